//! The sockets that a multi handle waits for.

use std::collections::BTreeMap;

use crate::backend::Descriptor;
use crate::event::Events;

/// Each socket with its interest, which is never empty.
pub type Sockets = BTreeMap<Descriptor, Events>;

pub fn interest(reads: bool, writes: bool) -> Events {
    let mut events = Events::empty();
    events.set(Events::READ, reads);
    events.set(Events::WRITE, writes);
    events
}
