//! Descriptors that carry the news of many registrations, as an inotify instance does.
//!
//! Each is in the backend once, under a token that names no slot.

use std::collections::BTreeMap;
use std::io;

use super::doorbell::{Doorbell, Rung};
use super::slots::Polled;
use super::{Reactor, Source};
use crate::backend::{Descriptor, Token};
use crate::event::Events;

pub(super) const SHARED_SLOT: u32 = u32::MAX - 1;

#[derive(Default)]
pub(super) struct Shared {
    /// Each descriptor's registrations, by slot.
    members: BTreeMap<Descriptor, BTreeMap<u32, Doorbell>>,
    rung: Rung,
}

impl Shared {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.members.is_empty()
    }

    pub fn tokens(&self) -> impl Iterator<Item = (Descriptor, Token)> {
        self.members.keys().map(|&descriptor| (descriptor, token(descriptor)))
    }

    pub fn take_rung(&self) -> impl Iterator<Item = u32> + use<> {
        self.rung.take()
    }

    pub fn relocate(&mut self, descriptor: Descriptor, from: u32, to: u32) {
        if let Some(members) = self.members.get_mut(&descriptor)
            && let Some(doorbell) = members.remove(&from)
        {
            doorbell.set_slot(Some(to));
            members.insert(to, doorbell);
        }
    }
}

fn token(descriptor: Descriptor) -> Token {
    Token { slot: SHARED_SLOT, generation: descriptor as u32 }
}

impl<S: Source> Reactor<S> {
    pub(super) fn join(&mut self, index: u32, descriptor: Descriptor) -> io::Result<()> {
        let doorbell = self.shared.rung.doorbell(index);
        self.admit(index, descriptor, doorbell.clone())?;
        self.slots[index].source().inspect(|source| source.connect(doorbell));
        Ok(())
    }

    fn admit(&mut self, index: u32, descriptor: Descriptor, doorbell: Doorbell) -> io::Result<()> {
        if !self.shared.members.contains_key(&descriptor) {
            self.backend.add_now(descriptor, token(descriptor), Events::READ | Events::UNASKED)?;
            self.installed += 1;
        }
        self.shared.members.entry(descriptor).or_default().insert(index, doorbell);
        Ok(())
    }

    pub(super) fn leave(&mut self, index: u32, descriptor: Descriptor) {
        let Some(members) = self.shared.members.get_mut(&descriptor) else { return };
        members.remove(&index).inspect(|doorbell| doorbell.set_slot(None));
        if members.is_empty() {
            self.shared.members.remove(&descriptor);
            self.remove_from_backend(descriptor);
        }
    }

    /// Puts the members' present descriptors into a backend that has just been emptied.
    pub(super) fn reinstall_shared(&mut self) {
        for (index, doorbell) in std::mem::take(&mut self.shared.members).into_values().flatten() {
            if let Polled::Shared(descriptor) = self.slots[index].polled()
                && self.admit(index, descriptor, doorbell.clone()).is_ok()
            {
                self.touch(index);
            } else {
                doorbell.set_slot(None);
                self.lose(index);
            }
        }
    }

    /// Has a shared descriptor emptied. False if the token is of none.
    pub(super) fn collect_shared(&mut self, ready: Token, events: Events) -> bool {
        let Some(members) = self.shared.members.get(&(ready.generation as Descriptor)) else { return false };
        if events.contains(Events::LOST) {
            members.keys().copied().collect::<Vec<_>>().into_iter().for_each(|index| self.lose(index));
        } else if let Some(source) = members.keys().next().and_then(|&index| self.slots[index].source()) {
            source.confirm(events);
        }
        true
    }
}
