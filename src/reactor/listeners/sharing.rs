//! Has a client wake only one of the processes that accept from the same listener.
//!
//! The kernel queues those that ask for *exclusive* wake-ups, and wakes the first that is idle. A
//! process goes to the back of that queue when it has gained a connection that lasts. So brief
//! connections stay with one warm process, and lasting ones go round.

use std::time::Duration;

use super::Listeners;
use crate::backend::listener::has_other_acceptor;
use crate::backend::{Descriptor, Probe, Token};
use crate::event::Events;
use crate::reactor::{Reactor, Source};

/// How often to look for a client whose wake-up went to a process that then died, blocked or stopped listening.
const STRANDED_CHECK: Duration = Duration::from_millis(500);

/// In a burst the queue decides nothing, since all are awake: whichever has a processor would take every client.
/// So a process that has gained a connection leaves the next to the others for about as long as they take to wake.
const BURST_PAUSE: Duration = Duration::from_micros(250);

/// How many closed connections a process may replace and keep its place. Slow brief ones come and go by as many.
const SLACK: usize = 4;

impl Listeners {
    /// A process that blocks in poll(2) does not count as idle, and is woken as well as the one that does.
    #[inline]
    pub(in crate::reactor) fn must_block_in_backend(&self) -> bool {
        !self.exclusive.is_empty()
    }

    /// True if a registration with this interest is to have exclusive wake-ups.
    pub(in crate::reactor) fn wants_exclusive(&self, descriptor: Descriptor, interest: Events) -> bool {
        interest - Events::UNASKED == Events::READ
            && self.known.get(&descriptor).is_some_and(|listener| listener.is_shared)
    }

    pub(in crate::reactor) fn is_exclusive(&self, descriptor: Descriptor) -> bool {
        self.exclusive.contains(&descriptor)
    }

    /// The backend has accepted or refused exclusive wake-ups.
    pub(in crate::reactor) fn note_exclusive(&mut self, descriptor: Descriptor, is_accepted: bool) {
        if is_accepted {
            self.exclusive.insert(descriptor);
            self.check_within(STRANDED_CHECK);
        } else {
            self.known.entry(descriptor).and_modify(|listener| listener.is_shared = false);
        }
    }

    pub(in crate::reactor) fn note_uninstalled(&mut self, descriptor: Descriptor) {
        self.exclusive.remove(&descriptor);
    }

    /// The backend's set has been emptied. A forked child has yet to show that it accepts.
    pub(in crate::reactor) fn note_rebuild(&mut self) {
        self.exclusive.clear();
        for listener in self.known.values_mut() {
            (listener.trusted_until, listener.attempts, listener.is_shared) = Default::default();
        }
    }

    pub(super) fn note_served(&mut self, descriptor: Descriptor) {
        self.served.insert(descriptor);
    }
}

impl<S: Source> Reactor<S> {
    #[cold]
    pub(super) fn look_for_other_acceptors(&mut self, descriptor: Descriptor) {
        if self.backend.has_exclusive_wake_ups() && has_other_acceptor(descriptor) {
            self.set_shared(descriptor, true);
        }
    }

    #[cold]
    pub(super) fn set_shared(&mut self, descriptor: Descriptor, is_shared: bool) {
        self.listeners.known.entry(descriptor).and_modify(|listener| listener.is_shared = is_shared);
        let Some(index) = self.listener_slot(descriptor) else { return };
        if self.listeners.wants_exclusive(descriptor, self.slots[index].wanted)
            != self.listeners.is_exclusive(descriptor)
        {
            self.install_late(index);
        }
    }

    /// Sends the process to the back of its listeners' queues, if it has gained a lasting connection.
    pub(in crate::reactor) fn take_turns(&mut self) {
        if self.installed <= self.listeners.high_water {
            self.listeners.high_water = self.listeners.high_water.min(self.installed + SLACK);
            return;
        }
        self.listeners.high_water = self.installed;
        while let Some(descriptor) = self.listeners.served.pop_first() {
            if self.listeners.is_exclusive(descriptor) && has_client(descriptor) {
                self.rest(descriptor, BURST_PAUSE);
            } else {
                self.requeue(descriptor);
            }
        }
    }

    /// Adds an exclusive listener anew. That also makes the backend see a client that it was not told of.
    fn requeue(&mut self, descriptor: Descriptor) {
        if let Some(index) = self.listener_slot(descriptor).filter(|_| self.listeners.is_exclusive(descriptor)) {
            self.uninstall(index);
            self.install_late(index);
        }
    }

    pub(super) fn check_exclusive(&mut self) {
        for descriptor in self.listeners.exclusive.clone() {
            if !has_other_acceptor(descriptor) {
                self.set_shared(descriptor, false);
                continue;
            }
            if has_client(descriptor) {
                self.requeue(descriptor);
            }
            self.listeners.check_within(STRANDED_CHECK);
        }
    }
}

fn has_client(listener: Descriptor) -> bool {
    let (mut probe, mut ready) = (Probe::default(), Vec::new());
    probe.push(listener, Token::from_bits(0), Events::READ);
    probe.wait(&mut ready, Some(Duration::ZERO)).is_ok() && !ready.is_empty()
}
