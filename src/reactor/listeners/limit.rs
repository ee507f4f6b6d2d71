//! Has listeners rest while the process is short of descriptors. Their clients wait in the backlog.

use std::collections::btree_map::Entry;
use std::time::Duration;

use super::Listeners;
use crate::backend::Descriptor;
use crate::backend::listener::{Shortage, shortage};
use crate::event::Events;
use crate::reactor::{Reactor, Source};

/// How often a resting listener looks for room. Nothing announces the close of a file that is not watched.
const REST: Duration = Duration::from_millis(20);

impl Listeners {
    /// What is to be polled now, of the interest that a listener's owner asks for.
    pub(in crate::reactor) fn withhold(&mut self, descriptor: Descriptor, interest: Events) -> Events {
        let Some(withheld) = self.resting.get_mut(&descriptor) else { return interest };
        *withheld = interest;
        Events::empty()
    }
}

impl<S: Source> Reactor<S> {
    /// True if the program is to find this listener empty. The first accept after a report is always let
    /// through, since a program need not expect that one to fail.
    #[inline]
    pub fn holds_back(&mut self, descriptor: Descriptor) -> bool {
        if !self.listeners.resting.contains_key(&descriptor) || self.recover().is_err() {
            return false;
        }
        self.wake_if_room();
        self.listeners.resting.contains_key(&descriptor)
            && self.listeners.known.get(&descriptor).is_some_and(|known| known.unanswered == 0 && known.file.holds())
    }

    /// Returns the shortage, if there is one.
    #[cold]
    pub(super) fn rest_if_short(&mut self, is_suspect: bool) -> Option<Shortage> {
        let shortage = shortage(is_suspect)?;
        for descriptor in self.listeners.known.keys().copied().collect::<Vec<_>>() {
            if !self.listeners.known[&descriptor].file.holds() {
                self.listeners.forget(descriptor);
            } else {
                self.rest(descriptor, REST);
            }
        }
        Some(shortage)
    }

    /// Stops polling a listener, until the first look for room finds some. That comes within `delay`.
    pub(super) fn rest(&mut self, descriptor: Descriptor, delay: Duration) {
        if let Entry::Vacant(entry) = self.listeners.resting.entry(descriptor) {
            entry.insert(Events::empty());
            if let Some(index) = self.listener_slot(descriptor) {
                self.change_late(index, self.slots[index].wanted);
                self.uninstall(index);
            }
        }
        self.listeners.check_within(delay);
    }

    pub(super) fn wake_if_room(&mut self) {
        if self.listeners.resting.is_empty() {
            return;
        }
        if shortage(true).is_some() {
            return self.listeners.check_within(REST);
        }
        for (descriptor, withheld) in std::mem::take(&mut self.listeners.resting) {
            self.listener_slot(descriptor).inspect(|&index| self.change_late(index, withheld));
        }
    }
}
