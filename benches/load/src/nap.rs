//! How the generator waits for a server: in short naps, never blocked on a socket.
//!
//! The kernel charges the wake-up of a blocked client to the server that writes to it. How many wake-ups there are
//! depends on the order of the replies, which would flatter a loop that answers in reverse.

use std::time::Duration;

/// How long a server may stay silent.
pub const PATIENCE: Duration = Duration::from_secs(30);

pub fn nap() {
    std::thread::sleep(Duration::from_micros(50));
}
