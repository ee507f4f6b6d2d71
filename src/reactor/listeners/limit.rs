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

/// What a reactor says to an accept.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Admission {
    /// The program is to find no client.
    Refused,
    /// It is the first since a report, so the program need not expect it to fail.
    Reported,
}

impl Listeners {
    /// What is to be polled now, of the interest that a listener's owner asks for.
    pub(in crate::reactor) fn withhold(&mut self, descriptor: Descriptor, interest: Events) -> Events {
        let Some(withheld) = self.resting.get_mut(&descriptor) else { return interest };
        *withheld = interest;
        Events::empty()
    }
}

impl<S: Source> Reactor<S> {
    /// Call before the program accepts from this socket. Of several reactors' answers, the greatest counts.
    #[inline]
    pub fn admission(&mut self, descriptor: Descriptor) -> Option<Admission> {
        let listener = self.listeners.known.get(&descriptor).filter(|_| !self.lineage.is_inherited())?;
        if listener.unanswered > 0 {
            return Some(Admission::Reported);
        }
        (self.listeners.resting.contains_key(&descriptor) && self.holds_back(descriptor)).then_some(Admission::Refused)
    }

    #[cold]
    fn holds_back(&mut self, descriptor: Descriptor) -> bool {
        if self.recover().is_err() {
            return false;
        }
        self.wake_if_room();
        let is_watched = self.listener_slot(descriptor).is_some();
        let Some(listener) = self.listeners.known.get_mut(&descriptor) else { return false };
        // A program that was refused and has not added it again learns of clients elsewhere, and would spin.
        if std::mem::replace(&mut listener.is_refused_unwatched, !is_watched) || !listener.file.holds() {
            self.listeners.forget(descriptor);
            self.slots.forget_past(descriptor);
        }
        self.listeners.resting.contains_key(&descriptor)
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
