//! Finds what is ready and hands it out.
//!
//! A pass asks the sources, the kernel and the clock for everything. What a limit holds back joins
//! the backlog, which later waits serve first, after checking that it is still ready. So nothing
//! starves, and a long backlog is not fetched again for each call.

use std::io;
use std::time::Duration;

use super::router::borrowed_descriptor;
use super::slots::{Occupant, Polled, State};
use super::{Moment, Reactor, Source};
use crate::backend::Token;
use crate::error::{Code, Result};
use crate::event::Events;

#[derive(Clone, Copy, Debug)]
pub struct Report {
    pub token: Token,
    /// With `LOST`, the registration is of no more use.
    pub events: Events,
    /// It was a one-shot, or is lost: nothing more is reported until a modify.
    pub disarmed: bool,
}

impl<S: Source> Reactor<S> {
    /// Waits until something is ready, and returns how many reports `deliver` has: at most `limit`,
    /// and none only at the timeout. A signal that makes nothing ready is an error.
    #[inline]
    pub fn wait(&mut self, timeout: Option<Duration>, limit: usize) -> Result<usize> {
        self.hold_back(0);
        let deadline = timeout.filter(|timeout| !timeout.is_zero()).map(|timeout| Moment::now().after(timeout));
        let mut rest = timeout;
        loop {
            if let Err(error) = self.pass(rest, deadline, limit) {
                // The handler of a watched signal has made its source ready by now.
                if error.code() != Code::Interrupted || !self.finds_any_now(limit) {
                    self.hold_back(0);
                    return Err(error);
                }
            }
            if !self.ready.is_empty() {
                self.hold_back(limit);
                if std::mem::take(&mut self.has_due) {
                    self.put_timers_last();
                }
                return Ok(self.ready.len());
            }
            if let Some(deadline) = deadline {
                rest = Some(deadline.since(Moment::now()));
            }
            if rest == Some(Duration::ZERO) {
                return Ok(0);
            }
        }
    }

    #[cold]
    fn finds_any_now(&mut self, limit: usize) -> bool {
        self.pass(Some(Duration::ZERO), None, limit).is_ok() && !self.ready.is_empty()
    }

    /// Hands out what `wait` found. If it is not called, the next wait loses nothing.
    #[inline]
    pub fn deliver(&mut self, mut receive: impl FnMut(&mut S, Report)) {
        let mut ready = std::mem::take(&mut self.ready);
        for &index in &ready {
            let token = self.slots.token(index);
            let slot = &mut self.slots[index];
            let events = std::mem::take(&mut slot.found);
            let Some(Occupant { source, polled }) = &mut slot.occupant else { continue };
            source.set_reported(true);
            let disarmed = (slot.wanted | events).intersects(Events::ONESHOT | Events::LOST);
            let listener = if let Polled::Listener(descriptor) = *polled { Some(descriptor) } else { None };
            if !disarmed && !slot.state.contains(State::READY_UNTIL_REPORTED) && listener.is_none() {
                // Nearly every report, which the compiler makes short work of on its own.
                receive(source, Report { token, events, disarmed: false });
                continue;
            }
            let schedule = source.schedule().filter(|_| slot.state.is_due_timer());
            let next = schedule.and_then(|schedule| schedule.expire(self.timers.deadline(index)));
            receive(source, Report { token, events, disarmed });
            // A file has no further edge, but stays level.
            if !slot.state.contains(State::FILE) || slot.wanted.contains(Events::EDGE) {
                slot.state -= State::READY_UNTIL_REPORTED;
            }
            if disarmed {
                self.disarm(index);
            } else if let Some(next) = next {
                self.timers.set(index, next);
            }
            listener.inspect(|&descriptor| self.note_listener_report(descriptor));
        }
        ready.clear();
        self.ready = ready;
    }

    /// A timeout that comes with its connection's data can then be restarted before it is handled.
    fn put_timers_last(&mut self) {
        self.due.clear();
        self.due.extend(self.ready.extract_if(.., |&mut index| self.slots[index].state.is_due_timer()));
        self.ready.append(&mut self.due);
    }

    /// Moves all but the first `limit` of the ready list to the front of the backlog.
    #[inline(always)]
    fn hold_back(&mut self, limit: usize) {
        if self.ready.len() > limit {
            self.move_to_backlog(limit);
        }
    }

    #[cold]
    fn move_to_backlog(&mut self, limit: usize) {
        for index in self.ready.drain(limit..).rev() {
            self.slots[index].found = Events::empty();
            self.slots[index].state |= State::HELD;
            self.backlog.push_front(self.slots.token(index));
        }
    }

    /// Inlining it with its parts takes about 1% off an echo.
    #[inline(always)]
    fn pass(&mut self, mut timeout: Option<Duration>, mut until: Option<Moment>, limit: usize) -> Result<()> {
        self.recover()?;
        while !self.backlog.is_empty() {
            self.start_restarted(Moment::now);
            self.serve_backlog(limit - self.ready.len().min(limit))?;
            if self.ready.len() >= limit {
                return Ok(());
            }
        }
        let mut now = None;
        if !self.timers.is_empty() || self.listeners.next_check.is_some() {
            self.follow_clock(*now.insert(Moment::now()));
        }
        let needs_backend = self.router.plan(&mut self.slots, !self.listeners.must_block_in_backend());
        if !self.router.to_install.is_empty() {
            self.install_planned();
        }
        if self.listeners.must_block_in_backend() {
            self.take_turns();
        }
        if !self.shared.is_empty() {
            self.shared.take_rung().for_each(|index| self.touch(index));
        }
        let wake_by = self.inspect_touched();
        if !self.ready.is_empty() {
            timeout = Some(Duration::ZERO);
        } else if (now.is_some() || wake_by.is_some() || self.listeners.next_check.is_some())
            && let Some(moment) = earlier(wake_by, earlier(self.timers.next_deadline(), self.listeners.next_check))
        {
            until = earlier(until, Some(moment));
            timeout = earlier(timeout, Some(moment.since(now.unwrap_or_else(Moment::now))));
        }
        self.ask_kernel(timeout, until, needs_backend)?;
        if !self.timers.is_empty() && timeout != Some(Duration::ZERO) {
            self.note_due(Moment::now());
        }
        Ok(())
    }

    fn follow_clock(&mut self, now: Moment) {
        self.start_restarted(|| now);
        self.note_due(now);
        if self.listeners.next_check.is_some_and(|moment| moment <= now) {
            self.check_listeners();
        }
    }

    #[inline]
    fn start_restarted(&mut self, now: impl FnOnce() -> Moment) {
        if self.timers.has_restarts() {
            self.timers.start_restarted(now());
        }
    }

    fn note_due(&mut self, now: Moment) {
        self.due.clear();
        self.timers.take_due(now, &mut self.due);
        self.has_due |= !self.due.is_empty();
        for position in 0..self.due.len() {
            let index = self.due[position];
            if matches!(self.slots[index].polled(), Polled::Clock) {
                self.slots[index].state |= State::READY_UNTIL_REPORTED;
                self.note(index, Events::READ);
            } else {
                self.touch(index);
            }
        }
    }

    /// Takes up to `count` from the backlog, and notes those that are still ready, in their order.
    #[cold]
    fn serve_backlog(&mut self, count: usize) -> io::Result<()> {
        let count = count.min(self.backlog.len());
        self.router.probe.clear();
        for &token in self.backlog.range(..count) {
            if let Some(index) = self.slots.resolve(token).filter(|&index| !self.slots[index].wanted.is_empty())
                && let Some(descriptor) =
                    self.slots[index].installable().or_else(|| borrowed_descriptor(&self.slots, index))
            {
                self.router.probe.push(descriptor, token, self.router.for_kernel(self.slots[index].wanted));
            }
        }
        let mut fetched = std::mem::take(&mut self.fetched);
        fetched.clear();
        if !self.router.probe.is_empty()
            && let Err(error) = self.router.probe.wait(&mut fetched, Some(Duration::ZERO))
        {
            // poll(2) refuses more entries than a lowered `ulimit -n`, or on macOS than `OPEN_MAX`.
            let is_too_long = error.kind() == io::ErrorKind::InvalidInput && count > 1;
            return if is_too_long { self.serve_backlog(count / 2) } else { Err(error) };
        }
        let mut answers = fetched.iter().peekable();
        for _ in 0..count {
            let Some(token) = self.backlog.pop_front() else { break };
            if let Some(event) = answers.next_if(|event| event.token == token) {
                // Whether a descriptor is lost is for the backend to say: macOS's poll(2) refuses terminals.
                self.note_from_kernel(token.slot, event.events - Events::LOST);
            }
            if let Some(index) = self.slots.resolve(token) {
                self.slots[index].state -= State::HELD;
                self.has_due |= self.slots[index].state.is_due_timer();
                self.inspect(index, &mut None);
            }
        }
        self.fetched = fetched;
        Ok(())
    }

    /// Returns the first moment at which a source wants to be inspected again.
    #[inline(always)]
    fn inspect_touched(&mut self) -> Option<Moment> {
        let mut wake_by = None;
        self.listed.clear();
        if !self.touched.is_empty() {
            let mut touched = std::mem::take(&mut self.touched);
            touched.retain(
                #[inline(always)]
                |&index| {
                    let again = self.inspect(index, &mut wake_by);
                    self.slots[index].state.set(State::TOUCHED, again);
                    again
                },
            );
            self.touched = touched;
        }
        wake_by
    }

    /// Inspects the sources whose doorbell has just been rung.
    pub(super) fn inspect_rung(&mut self) {
        for index in self.shared.take_rung() {
            self.touch(index);
            self.inspect(index, &mut None);
        }
    }

    /// Notes the readiness that the kernel does not know of. Returns whether to look again.
    #[inline(always)]
    fn inspect(&mut self, index: u32, wake_by: &mut Option<Moment>) -> bool {
        let slot = &self.slots[index];
        let Some(source) = slot.source().filter(|_| !slot.wanted.is_empty()) else { return false };
        let mut events = Events::empty();
        let mut again = false;
        if slot.state.contains(State::LOST) {
            events = Events::ERROR | Events::LOST;
        } else if slot.state.contains(State::READY_UNTIL_REPORTED) {
            events = slot.wanted & (Events::READ | Events::WRITE);
        } else if slot.wanted.contains(Events::READ) {
            let inspection = source.inspect(slot.wanted, &mut self.extras);
            events.set(Events::READ, inspection.readable);
            again = inspection.again;
            if let Some(moment) = inspection.wake_by {
                *wake_by = earlier(*wake_by, Some(moment));
                // Until then it costs no pass anything.
                if !again {
                    self.timers.set(index, moment);
                }
            }
            if !self.extras.is_empty() {
                self.listed.extend(self.extras.drain(..).map(|(descriptor, interest)| (index, descriptor, interest)));
            }
        }
        self.note(index, events);
        again || !events.is_empty()
    }

    #[inline(always)]
    pub(super) fn note(&mut self, index: u32, events: Events) {
        let found = &mut self.slots[index].found;
        if found.is_empty() && !events.is_empty() {
            self.ready.push(index);
        }
        *found |= events;
    }
}

/// The lesser of two limits, where `None` is no limit.
#[inline]
fn earlier<T: Ord>(one: Option<T>, other: Option<T>) -> Option<T> {
    match (one, other) {
        (Some(one), Some(other)) => Some(one.min(other)),
        (one, other) => one.or(other),
    }
}
