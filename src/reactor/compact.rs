//! Gives memory back after a burst of registrations, by moving those that are left to the table's start.

use super::slots::Polled;
use super::{Reactor, Source};
use crate::backend::Token;
use crate::event::Events;

impl<S: Source> Reactor<S> {
    #[inline]
    pub fn is_sparse(&self) -> bool {
        self.slots.is_sparse() && self.backlog.is_empty() && self.ready.is_empty()
    }

    /// Call when `is_sparse`. `moved` hears of each registration that gets another token, with its old slot.
    #[cold]
    pub fn compact(&mut self, mut moved: impl FnMut(&S, u32, Token)) {
        if self.recover().is_err() {
            return;
        }
        let count = self.slots.count() as u32;
        let mut gaps = 0..count;
        for from in count..self.slots.indices().end {
            let slot = &self.slots[from];
            // Telling the kernel of a new token would repeat an edge, or name a descriptor that may have closed.
            let is_fixed = !slot.installed.is_empty() && (!slot.may_defer() || slot.installed.contains(Events::EDGE));
            if slot.occupant.is_some()
                && !is_fixed
                && let Some(to) = gaps.find(|&index| self.slots[index].occupant.is_none())
            {
                self.relocate(from, to);
                self.slots[to].source().inspect(|source| moved(source, from, self.slots.token(to)));
            }
        }
        self.slots.give_back();
        let end = self.slots.indices().end;
        self.router.truncate(end);
        self.timers.truncate(end);
        self.touched.retain(|&index| index < end);
        self.touched.shrink_to_fit();
        (self.ready, self.due, self.backlog, self.fetched) = Default::default();
    }

    fn relocate(&mut self, from: u32, to: u32) {
        self.slots.relocate(from, to);
        self.timers.relocate(from, to);
        let token = self.slots.token(to);
        let slot = &mut self.slots[to];
        match slot.polled() {
            Polled::Nothing | Polled::Clock => {}
            Polled::Borrowed(_) => _ = self.router.borrowed.remove(&from) && self.router.borrowed.insert(to),
            Polled::Shared(descriptor) => self.shared.relocate(descriptor, from, to),
            Polled::Listener(descriptor) if self.listeners.is_exclusive(descriptor) => {
                self.uninstall(to);
                self.install_late(to);
            }
            Polled::Own(descriptor) | Polled::Listener(descriptor) => {
                self.router.note_change(to, &mut slot.state);
                if !slot.installed.is_empty() && self.backend.modify(descriptor, token, slot.installed).is_err() {
                    self.lose(to);
                }
            }
        }
        self.touch(to);
    }
}
