//! A context's reactor, and the watchers that it holds.
//!
//! Nothing here runs PHP code or takes PHP's memory, so stream hooks can call in at any time and a
//! fatal error never finds a change half made. Watchers that are let go are returned, for the
//! caller to drop.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

use slab::Slab;

use super::entry::Entry;
use super::failure::Failure;
use super::place::{ContextId, Place};
use super::retired::Retired;
use super::rules::Rules;
use super::statistics::Statistics;
use super::subject::{AnySource, HandleSource, on_source};
use super::watcher::{Status, Watcher};
use crate::backend::{Descriptor, Kind, Token};
use crate::error::{self, Error};
use crate::event::Events;
use crate::reactor::{Reactor, Target};
use crate::zend::{Instance, List, Obj, Stream, per_thread, release};

/// How many watchers an `add()` checks, on average, so that adding many user wrappers stays linear.
const CHECKED_PER_ADD: usize = 64;

/// How far the list of parked registrations may outgrow them, in a program that never waits.
const MOST_PARKED_REPEATS: usize = 4096;

per_thread! {
    static REGISTRIES: RefCell<Slab<Registry>> = RefCell::new(Slab::new());
}

pub struct Registry {
    id: ContextId,
    rules: &'static Rules,
    reactor: Reactor<Entry>,
    /// Registrations that have been parked since the last wait. Some may be in use again, or have ended.
    parked: Vec<Token>,
    /// Registrations that do not announce their close. Some may have ended.
    unannounced: Vec<Token>,
    adds_since_check: usize,
    pub(super) retired: Retired,
    /// How many of those the present wait reports.
    closes_to_report: usize,
    /// It has waited, and its loop has not stopped since.
    is_in_turn: bool,
    /// `None` until they are asked for.
    statistics: Option<Box<Statistics>>,
}

pub fn open(kind: Kind, rules: &'static Rules) -> error::Result<ContextId> {
    #[cfg(unix)]
    crate::patch::descriptor_limit::raise();
    let reactor = Reactor::open(kind)?;
    Ok(REGISTRIES.with(|registries| {
        let mut registries = registries.borrow_mut();
        let id = ContextId(registries.vacant_key() as u32);
        let (parked, unannounced, adds_since_check, retired, closes_to_report, is_in_turn, statistics) =
            Default::default();
        registries.insert(Registry {
            id,
            rules,
            reactor,
            parked,
            unannounced,
            adds_since_check,
            retired,
            closes_to_report,
            is_in_turn,
            statistics,
        });
        id
    }))
}

#[inline(always)]
pub fn with<R>(id: ContextId, work: impl FnOnce(&mut Registry) -> R) -> R {
    REGISTRIES.with(
        #[inline(always)]
        |registries| work(&mut registries.borrow_mut()[id.0 as usize]),
    )
}

/// Asks each reactor that manages listeners, and returns the greatest answer.
#[cfg(unix)]
#[inline]
pub(super) fn ask_for_listeners<R: Ord>(mut ask: impl FnMut(&mut Reactor<Entry>) -> Option<R>) -> Option<R> {
    REGISTRIES.with(|registries| {
        let mut registries = registries.borrow_mut();
        let managing = registries.iter_mut().filter(|(_, registry)| registry.rules.manages_listeners);
        managing.filter_map(|(_, registry)| ask(&mut registry.reactor)).max()
    })
}

pub(super) fn is_any_in_turn(counts: fn(&Rules) -> bool) -> bool {
    REGISTRIES.with(|registries| registries.borrow().iter().any(|(_, it)| it.is_in_turn && counts(it.rules)))
}

/// Its watchers turn inactive, and wait in `zend::release`.
pub fn close(id: ContextId) {
    with(id, Registry::retire_closed);
    REGISTRIES.with(|registries| registries.borrow_mut().remove(id.0 as usize)).dismantle();
}

/// Closes the contexts that a fatal error kept PHP from freeing. Their watchers are gone.
pub fn end_request() {
    for (_, registry) in REGISTRIES.with(|registries| registries.take()) {
        let (registered, retired) = registry.end_all();
        registered.for_each(std::mem::forget);
        retired.forget();
    }
}

impl Registry {
    pub fn kind(&self) -> Kind {
        self.reactor.kind()
    }

    #[inline]
    pub(super) fn add(
        &mut self,
        mut target: Target,
        source: AnySource,
        stream: Option<Stream>,
        events: Events,
        watcher: &Instance<Watcher>,
    ) -> Result<(), Failure> {
        let events = interest(&source, events)?;
        let needs_checking = on_source!(source, needs_checking());
        let token = match self.make_way(&mut target, &source)? {
            Some(parked) => self.reactor.modify(parked, events).map(|()| parked)?,
            None => self.register(target, source, stream, events)?,
        };
        if needs_checking {
            self.unannounced.push(token);
        }
        watcher.place.set(self.place(token.slot));
        watcher.status.set(if needs_checking { Status::ActiveIfOpen } else { Status::Active });
        self.entry(token).watcher = Some(watcher.share());
        Ok(())
    }

    /// As `add`, for a source that is ready after a delay and has no descriptor.
    #[inline(always)]
    pub(super) fn add_timer(
        &mut self,
        timer: &Rc<impl HandleSource + 'static>,
        events: Events,
        watcher: &Instance<Watcher>,
    ) -> Result<(), Failure> {
        if events.contains(Events::WRITE) {
            return Err(Failure::ReadsOnly);
        }
        if timer.is_watched_in(self.id) {
            return Err(Error::Duplicate(None).into());
        }
        let entry = || Entry { watcher: Some(watcher.share()), source: AnySource::Other(timer.clone()) };
        let delay = timer.schedule().map_or(Duration::ZERO, |schedule| schedule.delay.get());
        let slot = self.reactor.register_timer(with_one_shot(events, timer.reports_once()), delay, entry)?;
        timer.attach(self.place(slot));
        watcher.place.set(self.place(slot));
        watcher.status.set(Status::Active);
        Ok(())
    }

    /// Ends a dead registration of the target's descriptor. Returns the source's own, if it is parked.
    #[inline]
    fn make_way(&mut self, target: &mut Target, source: &AnySource) -> error::Result<Option<Token>> {
        if let Some(descriptor) = target.descriptor() {
            let mut holder = self.reactor.find(descriptor)?;
            if holder.is_none() && !self.rules.shares_descriptors {
                holder = self.reactor.find_borrower(descriptor);
            }
            if let Some(token) = holder {
                let entry = self.entry(token);
                match (&entry.watcher, &entry.source, source) {
                    (None, AnySource::Stream(parked), AnySource::Stream(stream)) if parked == stream => {
                        return Ok(Some(token));
                    }
                    (Some(_), held, _) if !on_source!(held, is_closed()) => *target = self.share(descriptor, source)?,
                    _ => self.retire(token.slot),
                }
            }
        }
        if on_source!(source, is_watched_in(self.id)) { Err(Error::Duplicate(None)) } else { Ok(None) }
    }

    /// How to watch a descriptor that is watched already.
    #[cold]
    fn share(&self, descriptor: Descriptor, source: &AnySource) -> error::Result<Target> {
        let is_users = !on_source!(source, reads_only());
        match is_users && self.rules.shares_descriptors {
            true => Ok(Target::Borrowed(descriptor)),
            false => Err(Error::Duplicate(is_users.then_some(descriptor))),
        }
    }

    #[inline]
    fn register(
        &mut self,
        target: Target,
        source: AnySource,
        stream: Option<Stream>,
        events: Events,
    ) -> error::Result<Token> {
        let token = self.reactor.register(target, events, Entry { watcher: None, source })?;
        if !self.rules.accepts_files && self.kind() == Kind::Epoll && self.reactor.is_file(token) {
            self.reactor.deregister(token);
            return Err(Error::Unpollable);
        }
        let place = self.place(token.slot);
        match stream {
            Some(stream) => stream.subscribe(place.into()),
            None => on_source!(self.entry(token).source, attach(place)),
        }
        Ok(token)
    }

    #[inline]
    pub fn modify(&mut self, slot: u32, events: Events) -> Result<(), Failure> {
        let token = self.reactor.token(slot);
        if self.retire_if_closed(slot) {
            return Err(Failure::Inactive);
        }
        let events = interest(&self.entry(token).source, events)?;
        Ok(self.reactor.modify(token, events)?)
    }

    /// Has a timer count anew, and withdraws its last report.
    #[inline(always)]
    pub fn restart(&mut self, slot: u32, has_new_delay: bool) {
        if has_new_delay || !self.reactor.restart_again(slot) {
            self.restart_afresh(slot);
        }
    }

    #[inline(never)]
    fn restart_afresh(&mut self, slot: u32) {
        let token = self.reactor.token(slot);
        let Entry { watcher: Some(watcher), source } = self.entry(token) else { return };
        watcher.triggered.set(Events::empty());
        let events = with_one_shot(watcher.watched.get(), on_source!(*source, reports_once()));
        if !self.reactor.restart(slot) {
            self.reactor.rearm(slot, events);
        }
    }

    /// Parks or ends a registration.
    #[inline(always)]
    #[must_use]
    pub fn remove(&mut self, slot: u32) -> Option<Obj<Watcher>> {
        let token = self.reactor.token(slot);
        if matches!(self.entry(token).source, AnySource::Stream(_)) && self.reactor.suspend(token) {
            if self.parked.len() > 2 * self.reactor.count() + MOST_PARKED_REPEATS {
                self.end_parked();
            }
            self.parked.push(token);
            return self.entry(token).watcher.take();
        }
        self.end(token)
    }

    fn end_parked(&mut self) {
        while let Some(token) = self.parked.pop() {
            if self.reactor.source(token).is_some_and(|entry| entry.watcher.is_none()) {
                self.retire(token.slot);
            }
        }
    }

    #[inline]
    pub fn touch(&mut self, slot: u32) {
        self.reactor.touch(slot);
    }

    /// `None` if it is parked.
    #[inline]
    pub fn is_level_triggered(&mut self, slot: u32) -> Option<bool> {
        let watcher = self.entry(self.reactor.token(slot)).watcher.as_ref()?;
        Some(!watcher.watched.get().intersects(Events::EDGE | Events::ONESHOT))
    }

    /// Ends a registration whose handle is closing or closed.
    pub fn retire(&mut self, slot: u32) {
        if let Some(watcher) = self.end(self.reactor.token(slot)) {
            if self.rules.clears_triggered {
                watcher.triggered.set(Events::empty());
            }
            self.retired.push(self.id, watcher);
        }
    }

    #[inline]
    pub fn retire_if_closed(&mut self, slot: u32) -> bool {
        let is_closed = on_source!(self.entry(self.reactor.token(slot)).source, is_closed());
        if is_closed {
            self.retire(slot);
        }
        is_closed
    }

    /// Retires what has closed without an announcement.
    #[inline]
    pub fn retire_closed(&mut self) {
        if !self.unannounced.is_empty() {
            self.check_unannounced();
        }
    }

    #[inline(never)]
    fn check_unannounced(&mut self) {
        self.adds_since_check = 0;
        let mut tokens = std::mem::take(&mut self.unannounced);
        tokens.retain(|&token| self.reactor.source(token).is_some() && !self.retire_if_closed(token.slot));
        self.unannounced = tokens;
    }

    /// As `retire_closed`, but not for every add if there is much to check.
    #[inline]
    pub fn retire_closed_for_add(&mut self) {
        if !self.unannounced.is_empty() {
            self.adds_since_check += 1;
            if self.adds_since_check.saturating_mul(CHECKED_PER_ADD) >= self.unannounced.len() {
                self.check_unannounced();
            }
        }
    }

    /// Hands the retired watchers to `zend::release`, unless a wait is to report them.
    #[inline]
    pub fn release_retired(&mut self) {
        if !self.retired.is_empty() && !self.rules.reports_closes {
            self.retired.take_all().for_each(release::later);
        }
    }

    /// Returns how many watchers `deliver` has.
    #[inline]
    pub fn wait(&mut self, timeout: Option<Duration>, limit: usize) -> error::Result<usize> {
        if !self.parked.is_empty() {
            self.end_parked();
        }
        if self.reactor.is_sparse() {
            self.compact();
        }
        self.is_in_turn = true;
        self.statistics.iter_mut().for_each(|statistics| statistics.begin_wait());
        let count = self.find_ready(timeout, limit);
        self.statistics.iter_mut().for_each(|statistics| statistics.end_wait(*count.as_ref().unwrap_or(&0)));
        count
    }

    #[inline(always)]
    fn find_ready(&mut self, mut timeout: Option<Duration>, limit: usize) -> error::Result<usize> {
        if !self.rules.blocks_when_idle && timeout.is_none() && self.kind() == Kind::Poll && self.reactor.is_idle() {
            return Ok(0);
        }
        self.closes_to_report = 0;
        if !self.retired.is_empty() && self.rules.reports_closes {
            self.closes_to_report = self.retired.iter().take(limit).count();
            timeout = Some(Duration::ZERO);
        }
        Ok(self.closes_to_report + self.reactor.wait(timeout, limit - self.closes_to_report)?)
    }

    #[inline]
    pub fn deliver(&mut self, list: &mut List) {
        for _ in 0..self.closes_to_report {
            list.push(self.retired.pop().inspect(|watcher| watcher.triggered.set(Events::ERROR)));
        }
        let retires_one_shot = self.rules.retires_one_shot;
        let mut finished = Vec::new();
        self.reactor.deliver(
            #[inline(always)]
            |entry, report| {
                let Some(watcher) = &entry.watcher else { return };
                watcher.triggered.set(report.events - Events::LOST);
                if report.disarmed && (retires_one_shot || report.events.contains(Events::LOST)) {
                    watcher.status.set(Status::Fired);
                    watcher.is_refused.set(report.events.contains(Events::LOST));
                    list.push(entry.watcher.take());
                    finished.push(report.token.slot);
                } else {
                    list.push(watcher.share());
                }
            },
        );
        for slot in finished {
            // The list has taken the watcher over, so there is none to drop.
            let _ = self.remove(slot);
        }
    }

    #[cold]
    fn compact(&mut self) {
        let context = self.id;
        self.reactor.compact(|entry, from, to| {
            let place = Place { context, slot: to.slot };
            entry.source.relocate(Place { context, slot: from }, place);
            entry.watcher.iter().for_each(|watcher| watcher.place.set(place));
            if on_source!(entry.source, needs_checking()) {
                self.unannounced.push(to);
            }
        });
        self.parked = Vec::new();
    }

    /// How many watchers are active.
    pub fn count(&mut self) -> usize {
        self.retire_closed();
        self.end_parked();
        self.reactor.count()
    }

    pub fn registered(&self) -> impl Iterator<Item = &Obj<Watcher>> {
        self.reactor.sources().filter_map(|(_, entry)| entry.watcher.as_ref())
    }

    /// Every watcher that is held.
    pub fn held(&self) -> impl Iterator<Item = &Obj<Watcher>> {
        self.registered().chain(self.retired.iter())
    }

    /// They count from the first call.
    pub fn statistics(&mut self) -> Statistics {
        **self.statistics.get_or_insert_with(|| Box::new(Statistics::starting_now(self.is_in_turn)))
    }

    /// The loop has stopped, so the time until its next wait is no turn. False if it was in none.
    pub fn end_turn(&mut self) -> bool {
        self.statistics.iter_mut().for_each(|statistics| statistics.end_turn());
        std::mem::take(&mut self.is_in_turn)
    }

    pub fn descriptor(&self, slot: u32) -> Option<Descriptor> {
        self.reactor.descriptor(slot)
    }

    pub fn time_left(&self, slot: u32) -> Option<Duration> {
        self.reactor.time_left(slot)
    }

    #[inline]
    fn place(&self, slot: u32) -> Place {
        Place { context: self.id, slot }
    }

    #[inline]
    fn entry(&mut self, token: Token) -> &mut Entry {
        self.reactor.source_mut(token).expect("the registration has not ended")
    }

    #[inline(always)]
    fn end(&mut self, token: Token) -> Option<Obj<Watcher>> {
        let entry = self.reactor.deregister(token)?;
        on_source!(entry.source, detach(self.place(token.slot)));
        entry.watcher
    }

    fn dismantle(self) {
        let (registered, mut retired) = self.end_all();
        let registered = registered.inspect(|watcher| watcher.status.set(Status::Removed));
        registered.chain(retired.take_all()).for_each(release::later);
    }

    /// Closing the kernel's set ends every registration with one system call.
    fn end_all(self) -> (impl Iterator<Item = Obj<Watcher>>, Retired) {
        let context = self.id;
        let registered = self.reactor.into_sources().filter_map(move |(slot, entry)| {
            on_source!(entry.source, detach(Place { context, slot }));
            entry.watcher
        });
        (registered, self.retired)
    }
}

/// What the reactor is to be asked for, when a watcher asks for these events.
#[inline]
fn interest(source: &AnySource, events: Events) -> Result<Events, Failure> {
    if events.contains(Events::WRITE) && on_source!(source, reads_only()) {
        return Err(Failure::ReadsOnly);
    }
    Ok(with_one_shot(events, on_source!(source, reports_once())))
}

#[inline]
fn with_one_shot(events: Events, reports_once: bool) -> Events {
    if reports_once && !events.is_empty() { events | Events::ONESHOT } else { events }
}
