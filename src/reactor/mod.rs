//! What all backends share, written once.
//!
//! A registration is a slot that holds its owner's [`Source`], the interest that the owner wants
//! and the interest that the backend has been given. `changes` brings the second up to the first,
//! as late as `router` allows. `wait` gathers readiness from the kernel, the clock and the sources
//! themselves, and hands it out fairly.

#![forbid(unsafe_code)]

mod alarm;
mod changes;
mod clock;
mod compact;
mod descriptors;
mod doorbell;
mod fetch;
mod listeners;
mod router;
mod schedule;
mod shared;
mod slots;
mod source;
mod timer_queue;
mod timers;
mod wait;

use std::collections::VecDeque;
use std::time::Duration;

use self::alarm::Alarm;
pub use self::clock::Moment;
pub use self::doorbell::Doorbell;
pub use self::listeners::Admission;
use self::listeners::Listeners;
use self::router::{Router, borrowed_descriptor};
pub use self::schedule::Schedule;
use self::shared::Shared;
use self::slots::{Occupant, Polled, Slots, State};
pub use self::source::{Extras, Inspection, Source, Target};
pub use self::timer_queue::{IdMap, TimerQueue};
use self::timers::Timers;
pub use self::wait::Report;
use crate::backend::{self, Backend, Descriptor, Event, Kind, Probe, Token};
use crate::error::{Error, Result};
use crate::event::Events;
use crate::fork::Lineage;

pub struct Reactor<S> {
    backend: Box<dyn Backend>,
    kind: Kind,
    /// The process whose kernel set the backend holds.
    lineage: Lineage,
    /// The backend's set is unusable, or holds an entry that cannot be deleted.
    needs_rebuild: bool,
    slots: Slots<S>,
    /// How many descriptors the backend has.
    installed: usize,
    router: Router,
    shared: Shared,
    listeners: Listeners,
    alarm: Alarm,
    /// Slots that may be ready without the kernel knowing.
    touched: Vec<u32>,
    /// What the inspection under way wants polled, and all of that for this pass, each with its slot.
    extras: Extras,
    listed: Vec<(u32, Descriptor, Events)>,
    timers: Timers,
    due: Vec<u32>,
    /// Slots that the present wait has found ready.
    ready: Vec<u32>,
    /// A timer may be among them.
    has_due: bool,
    /// Those that a limit held back. They go first in later waits.
    backlog: VecDeque<Token>,
    fetched: Vec<Event>,
}

impl<S: Source> Reactor<S> {
    pub fn open(kind: Kind) -> Result<Self> {
        Ok(Self::new(kind.open().ok_or(Error::BackendUnavailable(kind))??))
    }

    pub fn new(backend: Box<dyn Backend>) -> Self {
        Self::with_probe(backend, Probe::default())
    }

    pub fn with_probe(backend: Box<dyn Backend>, probe: Probe) -> Self {
        Self {
            kind: backend.kind(),
            router: Router::new(backend.kind(), backend.nestable().is_some(), probe),
            backend,
            lineage: Lineage::current(),
            needs_rebuild: false,
            slots: Slots::new(),
            installed: 0,
            shared: Shared::default(),
            listeners: Listeners::default(),
            alarm: Alarm::default(),
            touched: Vec::new(),
            extras: Vec::new(),
            listed: Vec::new(),
            timers: Timers::default(),
            due: Vec::new(),
            ready: Vec::new(),
            has_due: false,
            backlog: VecDeque::new(),
            fetched: Vec::new(),
        }
    }

    pub fn kind(&self) -> Kind {
        self.kind
    }

    /// How many registrations there are.
    #[inline]
    pub fn count(&self) -> usize {
        self.slots.count()
    }

    /// The registration whose own descriptor this is.
    #[inline]
    pub fn find(&mut self, descriptor: Descriptor) -> Result<Option<Token>> {
        self.recover()?;
        Ok(self.slots.find(descriptor).map(|index| self.slots.token(index)))
    }

    /// A registration that borrows this descriptor now. It asks them all.
    #[inline]
    pub fn find_borrower(&self, descriptor: Descriptor) -> Option<Token> {
        if self.router.borrowed.is_empty() {
            return None;
        }
        let has_it = |&&index: &&u32| borrowed_descriptor(&self.slots, index) == Some(descriptor);
        self.router.borrowed.iter().find(has_it).map(|&index| self.slots.token(index))
    }

    /// Starts a registration. An empty interest pauses it. A refusal changes nothing.
    #[inline]
    pub fn register(&mut self, target: Target, interest: Events, source: S) -> Result<Token> {
        self.recover()?;
        self.check_supported(interest)?;
        let (mut polled, state) = match target {
            Target::Nothing if source.schedule().is_some() => (Polled::Clock, State::empty()),
            Target::Nothing => (Polled::Nothing, State::empty()),
            Target::Pollable(descriptor) | Target::Drained(descriptor) => (Polled::Own(descriptor), State::DEFERS),
            Target::Announced(descriptor) | Target::Foreign(descriptor) => self.classify(descriptor)?,
            Target::Borrowed(descriptor) => (Polled::Borrowed(descriptor), State::empty()),
            Target::Shared(descriptor) => (Polled::Shared(descriptor), State::empty()),
        };
        if let Polled::Own(descriptor) = polled {
            if self.slots.find(descriptor).is_some() {
                return Err(Error::Duplicate(Some(descriptor)));
            }
            if !self.listeners.is_empty() {
                polled = self.listeners.classify(descriptor);
            }
        }
        let index = self.slots.occupy(polled, state, || source);
        self.router.note_new(self.slots[index].state);
        match polled {
            Polled::Borrowed(_) => _ = self.router.borrowed.insert(index),
            Polled::Shared(descriptor) => self.join(index, descriptor).inspect_err(|_| _ = self.slots.vacate(index))?,
            _ => {}
        }
        let token = self.slots.token(index);
        let result = match target {
            Target::Drained(_) => self.change(index, interest).map_err(Error::from),
            _ => self.want_in_full(index, interest),
        };
        if let Err(error) = result {
            self.refuse(token);
            return Err(error);
        }
        if matches!(target, Target::Announced(_)) {
            self.slots[index].state |= State::DEFERS;
        }
        Ok(token)
    }

    /// As `register` for a source with a delay and no descriptor, in far fewer steps.
    #[inline(always)]
    pub fn register_timer(&mut self, interest: Events, delay: Duration, source: impl FnOnce() -> S) -> Result<u32> {
        self.recover()?;
        self.check_supported(interest)?;
        let index = self.slots.occupy(Polled::Clock, State::empty(), source);
        self.slots[index].wanted = interest;
        if interest.contains(Events::READ) {
            self.timers.set(index, Moment::now().after(delay));
        }
        Ok(index)
    }

    fn classify(&self, descriptor: Descriptor) -> std::io::Result<(Polled, State)> {
        Ok(if backend::is_file(descriptor)? {
            (Polled::Own(descriptor), State::FILE)
        } else if self.backend.is_blind_to(descriptor) {
            (Polled::Borrowed(descriptor), State::empty())
        } else {
            (Polled::Own(descriptor), State::empty())
        })
    }

    #[cold]
    fn refuse(&mut self, token: Token) {
        self.deregister(token);
    }

    /// Replaces the interest, and reports present readiness afresh. A refusal changes nothing.
    #[inline(always)]
    pub fn modify(&mut self, token: Token, interest: Events) -> Result<()> {
        self.recover()?;
        let index = self.slots.resolve(token).ok_or(std::io::ErrorKind::NotFound).map_err(std::io::Error::from)?;
        self.want(index, interest)
    }

    /// Asks for nothing more, at no cost if the interest is back before the next wait. Returns
    /// false, having done nothing, if that would save no system call over deregistering, or leave a
    /// report in the backlog for the slot's next user.
    #[inline(always)]
    pub fn suspend(&mut self, token: Token) -> bool {
        let worthwhile = self.slots.resolve(token).is_some_and(|index| {
            let slot = &self.slots[index];
            slot.state & (State::DEFERS | State::LOST | State::HELD) == State::DEFERS && !slot.installed.is_empty()
        });
        if worthwhile {
            self.disarm(token.slot);
        }
        worthwhile
    }

    /// Ends a registration, in the kernel too: the descriptor may be closed straight afterwards.
    #[inline(always)]
    pub fn deregister(&mut self, token: Token) -> Option<S> {
        let index = self.slots.resolve(token)?;
        self.withdraw(index);
        self.timers.cancel(index);
        self.slots.vacate(index)
    }

    /// Has a timer count anew from the next wait, so that no clock is read. False if it is not armed.
    pub fn restart(&mut self, index: u32) -> bool {
        let slot = &mut self.slots[index];
        let delay = slot.delay().filter(|_| slot.wanted.contains(Events::READ));
        if let Some(delay) = delay {
            slot.state -= State::READY_UNTIL_REPORTED;
            self.timers.restart(index, delay.into());
        }
        delay.is_some()
    }

    /// Repeats a timer's last restart. False, with nothing done, if it has been due or modified since.
    #[inline(always)]
    pub fn restart_again(&mut self, index: u32) -> bool {
        self.timers.restart_again(index)
    }

    /// As `modify`, for a timer, which cannot be refused an interest that it has had.
    #[cold]
    pub fn rearm(&mut self, index: u32, interest: Events) {
        let _ = self.want_in_full(index, interest);
    }

    /// Has the source inspected in the next wait.
    #[inline]
    pub fn touch(&mut self, index: u32) {
        let state = &mut self.slots[index].state;
        if !state.contains(State::TOUCHED) {
            state.insert(State::TOUCHED);
            self.touched.push(index);
        }
    }

    /// The token of the registration in this slot. For owners that always know when one ends.
    #[inline]
    pub fn token(&self, index: u32) -> Token {
        self.slots.token(index)
    }

    #[inline]
    pub fn source(&self, token: Token) -> Option<&S> {
        self.slots[self.slots.resolve(token)?].source()
    }

    #[inline]
    pub fn source_mut(&mut self, token: Token) -> Option<&mut S> {
        let index = self.slots.resolve(token)?;
        self.slots[index].occupant.as_mut().map(|occupant| &mut occupant.source)
    }

    pub fn sources(&self) -> impl Iterator<Item = (Token, &S)> {
        self.slots.iter().filter_map(|(token, slot)| Some((token, slot.source()?)))
    }

    /// Closes the backend, and gives each source with its slot.
    pub fn into_sources(self) -> impl Iterator<Item = (u32, S)> {
        let mut slots = self.slots;
        slots.indices().filter_map(move |index| Some((index, slots[index].occupant.take()?.source)))
    }

    /// The descriptor that a registration has now.
    pub fn descriptor(&self, index: u32) -> Option<Descriptor> {
        match self.slots[index].polled() {
            Polled::Borrowed(_) => borrowed_descriptor(&self.slots, index),
            polled => polled.descriptor(),
        }
    }

    /// For a timer that runs or is due.
    pub fn time_left(&self, index: u32) -> Option<Duration> {
        let slot = &self.slots[index];
        let delay = slot.delay().filter(|_| slot.wanted.contains(Events::READ))?;
        Some(if self.timers.is_restarting(index) { delay } else { self.timers.deadline(index).since(Moment::now()) })
    }

    /// True if no registration asks for anything.
    pub fn is_idle(&self) -> bool {
        self.timers.is_empty() && self.slots.iter().all(|(_, slot)| slot.wanted.is_empty())
    }

    /// True for a regular file or the like, which is always ready and never reaches the kernel.
    pub fn is_file(&self, token: Token) -> bool {
        self.slots.resolve(token).is_some_and(|index| self.slots[index].state.contains(State::FILE))
    }

    #[inline(always)]
    fn check_supported(&self, interest: Events) -> Result<()> {
        if interest.contains(Events::EDGE) && !self.kind.supports_edge() {
            return Err(Error::NoEdgeTriggering(self.kind));
        }
        Ok(())
    }

    #[inline(always)]
    fn want(&mut self, index: u32, interest: Events) -> Result<()> {
        const MODE: Events = Events::READ.union(Events::EDGE);
        let slot = &mut self.slots[index];
        // The common change is that of a reader's write interest, which the next pass takes care of.
        if slot.wanted & MODE == Events::READ
            && interest & MODE == Events::READ
            && slot.state & (State::DEFERS | State::FILE) == State::DEFERS
            && let Some(Occupant { source, polled: Polled::Own(_) }) = &slot.occupant
        {
            source.set_reported(false);
            slot.wanted = interest;
            self.router.note_change(index, &mut slot.state);
            return Ok(());
        }
        self.want_in_full(index, interest)
    }

    fn want_in_full(&mut self, index: u32, interest: Events) -> Result<()> {
        self.check_supported(interest)?;
        // A source that is read level-triggered stays touched for as long as it is readable.
        let was_followed = self.slots[index].wanted & (Events::READ | Events::EDGE) == Events::READ;
        self.change(index, interest)?;
        let slot = &mut self.slots[index];
        slot.state.set(State::READY_UNTIL_REPORTED, slot.state.contains(State::FILE));
        if matches!(slot.polled(), Polled::Clock) {
            self.arm(index);
            return Ok(());
        }
        slot.source().filter(|_| interest.contains(Events::READ)).inspect(|source| source.set_reported(false));
        if !was_followed {
            self.touch(index);
        }
        Ok(())
    }

    #[inline(never)]
    fn arm(&mut self, index: u32) {
        let slot = &self.slots[index];
        match slot.source().and_then(S::schedule).filter(|_| slot.wanted.contains(Events::READ)) {
            Some(schedule) => self.timers.set(index, schedule.first_deadline()),
            None => self.timers.cancel(index),
        }
    }

    #[inline]
    fn disarm(&mut self, index: u32) {
        self.timers.cancel(index);
        // Asking for nothing cannot fail.
        let _ = self.change(index, Events::empty());
    }
}
