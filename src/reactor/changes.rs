//! Keeps the backend's set in step with what the owners want.
//!
//! A level-triggered change waits for the next pass, so one that is undone by then costs nothing.

use std::io;

use super::slots::{Polled, State};
use super::{Reactor, Source};
use crate::backend::{Backend, Descriptor};
use crate::error::Result;
use crate::event::Events;
use crate::fork::Lineage;

impl<S: Source> Reactor<S> {
    /// Sets the wanted interest. A refusal changes nothing.
    #[inline(always)]
    pub(super) fn change(&mut self, index: u32, interest: Events) -> io::Result<()> {
        let (interest, is_urgent) = match self.slots[index].polled() {
            Polled::Own(_) => (interest, false),
            Polled::Listener(descriptor) => self.plan_listener(descriptor, interest),
            _ => {
                self.slots[index].wanted = interest;
                return Ok(());
            }
        };
        let slot = &mut self.slots[index];
        let before = std::mem::replace(&mut slot.wanted, interest);
        if is_urgent || !slot.may_defer() {
            return self.install(index).inspect_err(|_| self.slots[index].wanted = before);
        }
        self.router.note_change(index, &mut slot.state);
        Ok(())
    }

    /// Changes with no caller left to refuse, so a failure becomes an event.
    pub(super) fn change_late(&mut self, index: u32, interest: Events) {
        if self.change(index, interest).is_err() {
            self.lose(index);
        }
    }

    /// What is to be polled of a listener's new interest, and whether it gains or loses exclusive wake-ups.
    #[inline(never)]
    fn plan_listener(&mut self, descriptor: Descriptor, interest: Events) -> (Events, bool) {
        let interest = self.listeners.withhold(descriptor, interest);
        let switches = self.listeners.wants_exclusive(descriptor, interest) != self.listeners.is_exclusive(descriptor);
        (interest, switches && !interest.is_empty())
    }

    /// Installs the changes that the router has chosen.
    #[inline]
    pub(super) fn install_planned(&mut self) {
        for position in 0..self.router.to_install.len() {
            self.install_late(self.router.to_install[position]);
        }
        self.router.to_install.clear();
    }

    fn install(&mut self, index: u32) -> io::Result<()> {
        let token = self.slots.token(index);
        let slot = &mut self.slots[index];
        let interest = self.router.for_kernel(slot.wanted);
        let Some(descriptor) = slot.installable() else { return Ok(()) };
        if interest.is_empty() {
            self.uninstall(index);
            return Ok(());
        }
        if matches!(slot.polled(), Polled::Listener(_)) && self.install_exclusive(index, descriptor) {
            return Ok(());
        }
        let slot = &mut self.slots[index];
        if slot.installed.is_empty() {
            let add = if slot.state.contains(State::DEFERS) { Backend::add } else { Backend::add_now };
            match add(&mut *self.backend, descriptor, token, interest) {
                Err(error) if error.kind() == io::ErrorKind::Unsupported && error.raw_os_error().is_none() => {
                    slot.state |= State::FILE | State::READY_UNTIL_REPORTED;
                    self.touch(index);
                    return Ok(());
                }
                result => result?,
            }
            self.installed += 1;
        } else if interest != slot.installed || interest.contains(Events::EDGE) {
            self.backend.modify(descriptor, token, interest)?;
        }
        slot.installed = interest;
        Ok(())
    }

    /// False if the listener is to be installed as any other descriptor is.
    #[cold]
    fn install_exclusive(&mut self, index: u32, descriptor: Descriptor) -> bool {
        let slot = &self.slots[index];
        let is_wanted = slot.may_defer() && self.listeners.wants_exclusive(descriptor, slot.wanted);
        if is_wanted == self.listeners.is_exclusive(descriptor) {
            return is_wanted;
        }
        // The kernel cannot modify a registration to or from exclusive.
        self.uninstall(index);
        if !is_wanted {
            return false;
        }
        let is_accepted = self.backend.add_exclusive(descriptor, self.slots.token(index)).is_ok();
        self.listeners.note_exclusive(descriptor, is_accepted);
        if is_accepted {
            self.installed += 1;
            self.slots[index].installed = self.router.for_kernel(Events::READ);
        }
        is_accepted
    }

    /// Installs with no caller left to refuse, so a failure becomes an event.
    pub(super) fn install_late(&mut self, index: u32) {
        if self.install(index).is_err() {
            self.lose(index);
        }
    }

    /// Gives a registration up. Its next report is an error, and its last.
    #[cold]
    pub(super) fn lose(&mut self, index: u32) {
        self.withdraw(index);
        self.slots[index].state |= State::LOST;
        self.touch(index);
    }

    /// Stops polling for a registration, whoever serves it.
    #[inline(always)]
    pub(super) fn withdraw(&mut self, index: u32) {
        match self.slots[index].polled() {
            Polled::Nothing | Polled::Clock => {}
            Polled::Own(_) | Polled::Listener(_) => self.uninstall(index),
            Polled::Borrowed(_) => _ = self.router.borrowed.remove(&index),
            Polled::Shared(descriptor) => self.leave(index, descriptor),
        }
    }

    #[inline(always)]
    pub(super) fn uninstall(&mut self, index: u32) {
        let slot = &mut self.slots[index];
        if !std::mem::take(&mut slot.installed).is_empty()
            && let Some(descriptor) = slot.own_descriptor()
        {
            self.remove_from_backend(descriptor);
        }
    }

    pub(super) fn remove_from_backend(&mut self, descriptor: Descriptor) {
        self.installed -= 1;
        self.listeners.note_uninstalled(descriptor);
        // A forked child shares the parent's set until it has rebuilt its own.
        if !self.needs_rebuild && !self.lineage.is_inherited() {
            // If this fails and the entry stays, its first event is recognised as stale.
            let _ = self.backend.remove(descriptor);
        }
    }

    /// Makes sure that the backend's set is this process's own, and sound.
    #[inline]
    pub(super) fn recover(&mut self) -> Result<()> {
        if self.needs_rebuild || self.lineage.is_inherited() { self.rebuild() } else { Ok(()) }
    }

    #[cold]
    fn rebuild(&mut self) -> Result<()> {
        self.needs_rebuild = true;
        for index in self.slots.indices() {
            // Its number may be another file's by now, or go to a descriptor that is opened below.
            let slot = &self.slots[index];
            let has_closed = |known| slot.source().is_some_and(|source| source.current_descriptor(known).is_none());
            if slot.installable().filter(|_| !slot.state.contains(State::DEFERS)).is_some_and(has_closed) {
                self.lose(index);
            }
        }
        self.backend.reset()?;
        self.installed = 0;
        self.alarm = Default::default();
        self.listeners.note_rebuild();
        self.slots.indices().for_each(|index| self.slots[index].installed = Events::empty());
        if self.lineage.is_inherited() {
            self.renew_sources();
            self.lineage = Lineage::current();
        }
        self.needs_rebuild = false;
        self.reinstall_shared();
        self.slots.indices().for_each(|index| self.install_late(index));
        Ok(())
    }

    /// Has each source replace what it shares with the parent process.
    fn renew_sources(&mut self) {
        let mut changes = Vec::new();
        for index in self.slots.indices() {
            let slot = &mut self.slots[index];
            let (Some(source), before) = (slot.source(), slot.polled()) else { continue };
            let polled = match source.after_fork() {
                _ if matches!(before, Polled::Borrowed(_) | Polled::Clock) => before,
                Ok(renewed) if !slot.state.contains(State::LOST) => {
                    let descriptor = renewed.or(before.descriptor()).and_then(|known| source.current_descriptor(known));
                    descriptor.map_or(Polled::Nothing, |descriptor| before.renumbered(descriptor))
                }
                _ => {
                    slot.state |= State::LOST;
                    Polled::Nothing
                }
            };
            if polled != before {
                changes.push((index, polled));
            }
            if polled == Polled::Nothing {
                self.touch(index);
            }
        }
        self.slots.renumber(changes).into_iter().for_each(|index| self.lose(index));
    }
}
