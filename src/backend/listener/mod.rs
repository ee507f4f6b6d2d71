//! What the system can tell of a listening socket: who else accepts from it, and whether there is room for a client.

#[cfg(unix)]
mod acceptors;
mod room;

#[cfg(unix)]
pub use self::acceptors::{announce_accepting, has_other_acceptor};
pub use self::room::{Shortage, forget_room, is_near_limit, shortage};

#[cfg(windows)]
pub fn announce_accepting(_listener: super::Descriptor) {}

#[cfg(windows)]
pub fn has_other_acceptor(_listener: super::Descriptor) -> bool {
    false
}
