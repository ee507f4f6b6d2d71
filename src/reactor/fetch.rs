//! The part of a pass that asks the kernel: through the backend, the probe, or both.

use std::io;
use std::time::Duration;

use super::shared::SHARED_SLOT;
use super::{Moment, Reactor, Source};
use crate::backend::{Event, Token};
use crate::event::Events;

/// Stands for the backend's own descriptor in the probe.
const BACKEND: Token = Token { slot: u32::MAX, generation: 0 };

/// Marks a descriptor that a source has listed. The token's generation is then that source's slot.
const LISTED_SLOT: u32 = u32::MAX - 2;

const AT_ONCE: Option<Duration> = Some(Duration::ZERO);

impl<S: Source> Reactor<S> {
    /// `until` is the moment of the timeout, and `needs_backend` the router's plan.
    #[inline(always)]
    pub(super) fn ask_kernel(
        &mut self,
        mut timeout: Option<Duration>,
        until: Option<Moment>,
        needs_backend: bool,
    ) -> io::Result<()> {
        self.fetched.clear();
        let has_extras = !self.router.borrowed.is_empty() || !self.listed.is_empty();
        let uses_probe = has_extras || !self.router.probe.is_empty();
        if uses_probe && !has_extras && self.listeners.must_block_in_backend() {
            timeout = AT_ONCE;
        }
        let may_time_out = match (timeout, until) {
            _ if uses_probe && !(needs_backend && self.installed > 0) => {
                timeout = self.alarm.limit(&mut *self.backend, timeout);
                false
            }
            (Some(rest), Some(until)) if !rest.is_zero() => {
                timeout = self.alarm.cover(&mut *self.backend, rest, until);
                true
            }
            _ => false,
        };
        let probed = if uses_probe {
            self.fetch_with_probe(timeout, needs_backend, has_extras)?
        } else {
            self.backend.wait(&mut self.fetched, timeout).map(|()| 0)?
        };
        if may_time_out && !self.fetched.is_empty() {
            self.alarm.note_early_end();
        }
        self.router.note_pass(self.fetched.len(), self.slots.with_descriptors().len(), self.installed);
        self.note_fetched(probed);
        Ok(())
    }

    /// Returns how many of the fetched events, the first ones, are the probe's.
    #[inline(always)]
    fn fetch_with_probe(
        &mut self,
        timeout: Option<Duration>,
        needs_backend: bool,
        has_extras: bool,
    ) -> io::Result<usize> {
        let timeout = if has_extras { self.probe_extras(timeout)? } else { timeout };
        match self.wait_on_probe(timeout, needs_backend) {
            Err(error) if error.kind() != io::ErrorKind::Interrupted => self.fetch_with_least_probe(),
            result => result,
        }
    }

    /// Adds what only the probe can serve. Returns the timeout that is left.
    fn probe_extras(&mut self, timeout: Option<Duration>) -> io::Result<Option<Duration>> {
        self.router.probe_borrowed(&self.slots);
        for &(index, descriptor, interest) in &self.listed {
            self.router.probe.push(descriptor, Token { slot: LISTED_SLOT, generation: index }, interest);
        }
        // The descriptor of a backend that batches its changes knows nothing of them before a wait.
        if self.backend.nestable().is_none() && self.backend.descriptor().is_some() {
            self.backend.wait(&mut self.fetched, AT_ONCE)?;
            if !self.fetched.is_empty() {
                self.note_fetched(0);
                self.fetched.clear();
                return Ok(AT_ONCE);
            }
        }
        Ok(timeout)
    }

    #[inline(always)]
    fn wait_on_probe(&mut self, timeout: Option<Duration>, needs_backend: bool) -> io::Result<usize> {
        match needs_backend.then(|| self.backend.descriptor()) {
            Some(Some(descriptor)) if self.installed > 0 => self.router.probe.push(descriptor, BACKEND, Events::READ),
            Some(Some(_)) => {}
            unnested => {
                if unnested.is_some() {
                    self.router.probe_installed(&self.slots);
                }
                if !self.shared.is_empty() {
                    let probe = &mut self.router.probe;
                    self.shared.tokens().for_each(|(descriptor, token)| probe.push(descriptor, token, Events::READ));
                }
            }
        }
        self.router.probe.wait(&mut self.fetched, timeout)?;
        let backend_is_ready = self.fetched.pop_if(|event| event.token == BACKEND).is_some();
        let probed = self.fetched.len();
        if backend_is_ready {
            self.backend.wait(&mut self.fetched, AT_ONCE)?;
        }
        Ok(probed)
    }

    /// Unlike epoll, poll(2) allocates, and refuses more entries than a lowered `ulimit -n`. A change
    /// that the backend refuses too is reported by the next pass, and what sources have listed is left
    /// out, so this one does not block.
    #[cold]
    fn fetch_with_least_probe(&mut self) -> io::Result<usize> {
        self.fetched.clear();
        self.router.plan_without_probe(&mut self.slots);
        self.install_planned();
        self.router.probe_borrowed(&self.slots);
        if self.router.probe.is_empty() {
            self.backend.wait(&mut self.fetched, AT_ONCE).map(|()| 0)
        } else {
            self.wait_on_probe(AT_ONCE, true)
        }
    }

    #[inline(always)]
    fn note_fetched(&mut self, probed: usize) {
        let fetched = std::mem::take(&mut self.fetched);
        for (position, &Event { token, events }) in fetched.iter().enumerate() {
            match self.slots.resolve(token) {
                Some(index) if !self.slots[index].installed.is_empty() || position < probed => {
                    self.note_from_kernel(index, events);
                }
                _ => self.note_slotless(token, events),
            }
        }
        self.fetched = fetched;
    }

    #[cold]
    fn note_slotless(&mut self, token: Token, events: Events) {
        match token.slot {
            _ if token == Token::ALARM => self.alarm.note_rung(&mut *self.backend),
            LISTED_SLOT => self.note_from_kernel(token.generation, Events::READ),
            SHARED_SLOT if self.collect_shared(token, events) => self.inspect_rung(),
            // Its descriptor closed unannounced while a duplicate lives on, so it cannot be deleted.
            _ => self.needs_rebuild = true,
        }
    }

    #[inline(always)]
    pub(super) fn note_from_kernel(&mut self, index: u32, events: Events) {
        let slot = &self.slots[index];
        let events = match slot.source() {
            Some(source) if !events.is_empty() && !events.contains(Events::LOST) => source.confirm(events),
            _ => events,
        };
        if events.contains(Events::LOST) {
            self.lose(index);
            self.note(index, Events::ERROR | Events::LOST);
        } else {
            self.note(index, events & (slot.wanted | Events::UNASKED));
        }
    }
}
