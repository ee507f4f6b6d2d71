//! The sockets that a multi handle waits for.

use std::time::Duration;

use crate::backend::{Descriptor, Event, Probe, Token};
use crate::event::Events;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Socket {
    pub descriptor: Descriptor,
    /// What libcurl waits for. Never empty.
    pub interest: Events,
}

impl Socket {
    /// A socket with this interest. `None` if nothing is asked of it.
    pub fn new(descriptor: Descriptor, reads: bool, writes: bool) -> Option<Self> {
        let mut interest = Events::empty();
        interest.set(Events::READ, reads);
        interest.set(Events::WRITE, writes);
        (reads || writes).then_some(Self { descriptor, interest })
    }
}

/// The sockets that are ready now, each with its events. None if the kernel does not say.
pub fn ready(sockets: &[Socket]) -> impl Iterator<Item = (Socket, Events)> {
    let (mut probe, mut ready) = (Probe::default(), Vec::new());
    for (slot, socket) in (0..).zip(sockets) {
        probe.push(socket.descriptor, Token { slot, generation: 0 }, socket.interest);
    }
    if !probe.is_empty() {
        let _ = probe.wait(&mut ready, Some(Duration::ZERO));
    }
    ready.into_iter().map(|Event { token, events }| (sockets[token.slot as usize], events))
}
