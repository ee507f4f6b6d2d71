//! The kqueue of macOS and the BSDs.
//!
//! A descriptor has a filter for reading and one for writing, whose events are merged into one.
//! Changes travel with the next waiting call and cost none of their own. So the queue is not
//! nestable: its descriptor knows nothing of them until then.

mod refusal;
mod registration;
pub mod sys;

use std::io;
use std::time::Duration;

use self::refusal::Refusal;
use self::registration::{Registration, is_deletion};
use self::sys::{EV_EOF, EV_ERROR, EVFILT_READ, Kevent, Queue};
use super::poll::is_pipe;
use super::table::Table;
use super::{Backend, Descriptor, Event, Kind, Probe, Token};
use crate::event::Events;

pub struct Kqueue<Q: Queue> {
    /// `None` only after a failed `reset`.
    queue: Option<Q>,
    registrations: Table<Registration>,
    watched: usize,
    /// Descriptors whose filters may not match their interest.
    changed: Vec<Descriptor>,
    changes: Vec<Kevent>,
    /// Has room for every filter, and for the failure of every change.
    buffer: Vec<Kevent>,
    /// Descriptors that the present wait has found something for.
    found: Vec<Descriptor>,
    /// Those of them with a filter at its end.
    ended: Probe,
}

impl<Q: Queue> Kqueue<Q> {
    pub fn new() -> io::Result<Self> {
        Ok(Self {
            queue: Some(Q::create()?),
            registrations: Table::default(),
            watched: 0,
            changed: Vec::new(),
            changes: Vec::new(),
            buffer: Vec::new(),
            found: Vec::new(),
            ended: Q::probe(),
        })
    }

    /// The registration, which the next wait will bring the queue in step with.
    fn change(&mut self, descriptor: Descriptor) -> &mut Registration {
        let registration = self.registrations.entry(descriptor);
        if !std::mem::replace(&mut registration.changed, true) {
            self.changed.push(descriptor);
        }
        registration
    }

    /// Makes the changes and takes in the answers. Returns false if a change failed, since the
    /// kernel then reports only that.
    fn exchange(&mut self, timeout: Option<Duration>) -> io::Result<bool> {
        self.changes.clear();
        for descriptor in self.changed.drain(..) {
            let registration = self.registrations.entry(descriptor);
            registration.changed = false;
            registration.write_changes::<Q>(descriptor, &mut self.changes);
        }
        let room = self.changes.len().max(2 * self.watched).max(1);
        if self.buffer.len() < room {
            self.buffer.resize(room, sys::blank());
        }
        let queue = self.queue.as_mut().ok_or(io::ErrorKind::NotConnected)?;
        let count = queue.kevent(&self.changes, &mut self.buffer, timeout)?;
        let mut complete = true;
        for position in 0..count {
            let answer = self.buffer[position];
            if answer.flags & EV_ERROR == 0 {
                self.take_event(&answer);
            } else {
                complete = false;
                // A deletion fails if closing the descriptor has done its work.
                if !is_deletion(&answer) {
                    self.take_refusal(&answer);
                }
            }
        }
        Ok(complete)
    }

    fn take_event(&mut self, event: &Kevent) {
        let descriptor = event.ident as Descriptor;
        let mut events = direction(event);
        if event.flags & EV_EOF != 0 {
            if event.fflags != 0 {
                // The flags hold the socket's error.
                events |= Events::UNASKED;
            } else if events == Events::WRITE && is_pipe(descriptor) {
                events |= Events::ERROR;
            } else {
                self.ended.push(descriptor, Token::from_bits(descriptor as u64), Events::UNASKED);
            }
        }
        self.note(descriptor, events);
    }

    fn take_refusal(&mut self, change: &Kevent) {
        let descriptor = change.ident as Descriptor;
        let registration = self.registrations.entry(descriptor);
        registration.refused(change);
        let lasting = match Refusal::of(change, change.data as libc::c_int) {
            Refusal::BrokenPipe => Events::WRITE | Events::ERROR,
            Refusal::NeverBlocks => direction(change),
            Refusal::WrongDirection => return,
            Refusal::Failure => return self.note(descriptor, Events::ERROR | Events::LOST),
        };
        // With no filter to report it again, being refused again keeps it level.
        if !registration.interest.contains(Events::EDGE) {
            self.change(descriptor);
        }
        self.note(descriptor, lasting);
    }

    fn note(&mut self, descriptor: Descriptor, events: Events) {
        let registration = self.registrations.entry(descriptor);
        let events = events & (registration.interest | Events::UNASKED | Events::LOST);
        if registration.found.is_empty() && !events.is_empty() {
            self.found.push(descriptor);
        }
        registration.found |= events;
    }

    /// `EV_EOF` is for one direction, and a hang-up is for both. poll(2) can tell.
    #[cold]
    fn find_hangups(&mut self) -> io::Result<()> {
        let mut states = Vec::new();
        let result = self.ended.wait(&mut states, Some(Duration::ZERO));
        self.ended.clear();
        for state in states {
            self.note(state.token.to_bits() as Descriptor, state.events & Events::UNASKED);
        }
        result
    }

    /// Makes one descriptor's changes now. With no room for events, a failure is the call's own.
    fn submit(&mut self, descriptor: Descriptor) -> io::Result<()> {
        let queue = self.queue.as_mut().ok_or(io::ErrorKind::NotConnected)?;
        let registration = self.registrations.entry(descriptor);
        self.changes.clear();
        registration.write_changes::<Q>(descriptor, &mut self.changes);
        for change in &self.changes {
            let result = queue.kevent(&[*change], &mut [], Some(Duration::ZERO));
            let Some(error) = result.err().filter(|_| !is_deletion(change)) else { continue };
            match Refusal::of(change, error.raw_os_error().unwrap_or(0)) {
                // The next wait asks again, and reports what that means.
                Refusal::BrokenPipe | Refusal::WrongDirection => registration.refused(change),
                Refusal::NeverBlocks => return Err(io::ErrorKind::Unsupported.into()),
                Refusal::Failure => return Err(error),
            }
        }
        Ok(())
    }
}

impl<Q: Queue> Backend for Kqueue<Q> {
    fn kind(&self) -> Kind {
        Kind::Kqueue
    }

    fn add(&mut self, descriptor: Descriptor, token: Token, interest: Events) -> io::Result<()> {
        self.watched += 1;
        self.modify(descriptor, token, interest)
    }

    fn add_now(&mut self, descriptor: Descriptor, token: Token, interest: Events) -> io::Result<()> {
        self.add(descriptor, token, interest)?;
        self.submit(descriptor).or_else(|error| self.remove(descriptor).and(Err(error)))
    }

    fn is_blind_to(&self, descriptor: Descriptor) -> bool {
        Q::is_blind_to(descriptor)
    }

    fn modify(&mut self, descriptor: Descriptor, token: Token, interest: Events) -> io::Result<()> {
        let registration = self.change(descriptor);
        (registration.token, registration.interest) = (Some(token), interest);
        Ok(())
    }

    fn remove(&mut self, descriptor: Descriptor) -> io::Result<()> {
        self.watched = self.watched.saturating_sub(1);
        self.change(descriptor).end();
        Ok(())
    }

    fn wait(&mut self, ready: &mut Vec<Event>, timeout: Option<Duration>) -> io::Result<()> {
        let mut result = self.exchange(timeout).and_then(|complete| {
            if !complete {
                let retries = std::mem::take(&mut self.changed);
                let result = self.exchange(if self.found.is_empty() { timeout } else { Some(Duration::ZERO) });
                self.changed = retries;
                result?;
            }
            Ok(())
        });
        if !self.ended.is_empty() {
            result = self.find_hangups();
        }
        for position in 0..self.found.len() {
            let descriptor = self.found[position];
            let registration = self.registrations.entry(descriptor);
            let events = std::mem::take(&mut registration.found);
            ready.extend(registration.token.map(|token| Event { token, events }));
            // Its filter is edge-triggered, and a new one reports afresh.
            if registration.is_for_hangup_alone() && !registration.interest.contains(Events::EDGE) {
                self.change(descriptor);
            }
            // Edges are not reported twice, so they come before an error.
            result = Ok(());
        }
        self.found.clear();
        result
    }

    fn reset(&mut self) -> io::Result<()> {
        // Closing first frees the descriptor that a process at its limit needs.
        self.queue = None;
        *self = Self::new()?;
        Ok(())
    }

    fn descriptor(&self) -> Option<Descriptor> {
        self.queue.as_ref()?.descriptor()
    }
}

fn direction(filter: &Kevent) -> Events {
    if filter.filter == EVFILT_READ { Events::READ } else { Events::WRITE }
}
