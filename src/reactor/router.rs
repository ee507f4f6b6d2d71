//! Chooses, for each pass, which descriptors the probe serves and which changes the backend gets.
//!
//! The probe is a poll(2) call beside the backend. It needs no registering, and serves:
//!
//! - Borrowed descriptors, always: the backend would not notice when one is replaced.
//! - New interest, for one pass *on trial*. Write interest, and a connection that serves one
//!   request, are mostly gone by the next.
//! - Every descriptor while the reactor is *crowded*, with at least half of them ready pass after
//!   pass: poll(2) spends less on a descriptor than epoll does on an event.
//!
//! All but the first are only for a backend that pays a system call for each change.

use std::collections::BTreeSet;

use super::slots::{Polled, Slots, State};
use super::source::Source;
use crate::backend::{Descriptor, Kind, Probe};
use crate::event::Events;

/// More new descriptors than this in one pass are a start-up or a burst of connections, which will last.
const MOST_NEW_ON_TRIAL: usize = 256;

/// One busy pass may be a broadcast, after which most descriptors are idle again.
const PASSES_TO_CROWD: u8 = 2;

pub struct Router {
    pub probe: Probe,
    /// Slots whose wanted interest may differ from the installed one.
    changed: Vec<u32>,
    /// A new registration has taken over its slot's place on that list.
    is_out_of_order: bool,
    /// Slots whose change is to be installed before this pass.
    pub to_install: Vec<u32>,
    pub borrowed: BTreeSet<u32>,
    changes_are_calls: bool,
    unsupported: Events,
    /// How many passes in a row have found at least half of the descriptors ready.
    busy_passes: u8,
}

impl Router {
    pub fn new(kind: Kind, changes_are_calls: bool, probe: Probe) -> Self {
        let (changed, is_out_of_order, to_install, borrowed) = Default::default();
        let unsupported = if kind.supports_read_hangup() { Events::ONESHOT } else { Events::ONESHOT | Events::RDHUP };
        Self { probe, changed, is_out_of_order, to_install, borrowed, changes_are_calls, unsupported, busy_passes: 0 }
    }

    /// A wanted interest in the terms that a backend takes.
    #[inline]
    pub fn for_kernel(&self, wanted: Events) -> Events {
        if wanted.is_empty() { wanted } else { (wanted - self.unsupported) | Events::UNASKED }
    }

    /// Call before the first `note_change` of a registration.
    #[inline]
    pub fn note_new(&mut self, state: State) {
        self.is_out_of_order |= state.contains(State::CHANGED);
    }

    #[inline]
    pub fn note_change(&mut self, index: u32, state: &mut State) {
        if !state.contains(State::CHANGED) {
            self.changed.push(index);
        }
        *state = state.difference(State::TRIED) | State::CHANGED;
    }

    /// While none is installed, one busy pass makes a crowd: a descriptor in epoll slows every write to it.
    #[inline]
    pub fn note_pass(&mut self, ready: usize, descriptors: usize, installed: usize) {
        let is_busy = self.changes_are_calls && ready > 0 && ready * 2 >= descriptors;
        let weight = if installed == 0 { PASSES_TO_CROWD } else { 1 };
        self.busy_passes = if is_busy { self.busy_passes.saturating_add(weight) } else { 0 };
    }

    /// Fills the probe and `to_install`. Returns false if the backend has no part in this pass.
    #[inline(always)]
    pub fn plan<S: Source>(&mut self, slots: &mut Slots<S>, may_crowd: bool) -> bool {
        if self.busy_passes >= PASSES_TO_CROWD && may_crowd && self.probe_crowd(slots) {
            return false;
        }
        self.probe.clear();
        if !self.changed.is_empty() {
            self.sort_changes(slots, self.changes_are_calls);
        }
        true
    }

    /// As `plan`, with no trials and no crowd, for when the system has refused the probe.
    pub fn plan_without_probe<S>(&mut self, slots: &mut Slots<S>) {
        self.probe.clear();
        self.sort_changes(slots, false);
    }

    /// False if a registration needs the backend: for its edges, or to tell its file from the next
    /// one of that number.
    fn probe_crowd<S>(&mut self, slots: &Slots<S>) -> bool {
        self.probe.clear();
        for &index in slots.with_descriptors() {
            let slot = &slots[index];
            let Some(descriptor) = slot.installable().filter(|_| !slot.wanted.is_empty()) else { continue };
            if !slot.may_defer() {
                return false;
            }
            self.probe.push(descriptor, slots.token(index), slot.wanted);
        }
        !self.probe.is_empty()
    }

    /// Adds all that the backend has been given, for one that is itself a list and cannot be nested.
    pub fn probe_installed<S>(&mut self, slots: &Slots<S>) {
        for &index in slots.with_descriptors() {
            if let Some(descriptor) = slots[index].installable().filter(|_| !slots[index].installed.is_empty()) {
                self.probe.push(descriptor, slots.token(index), slots[index].installed);
            }
        }
    }

    pub fn probe_borrowed<S: Source>(&mut self, slots: &Slots<S>) {
        for &index in &self.borrowed {
            if let Some(descriptor) = borrowed_descriptor(slots, index).filter(|_| !slots[index].wanted.is_empty()) {
                self.probe.push(descriptor, slots.token(index), self.for_kernel(slots[index].wanted));
            }
        }
    }

    #[inline(always)]
    fn sort_changes<S>(&mut self, slots: &mut Slots<S>, trials: bool) {
        if std::mem::take(&mut self.is_out_of_order) {
            self.restore_order(slots);
        }
        let is_new = |&&index: &&u32| slots[index].installed.is_empty() && !slots[index].wanted.is_empty();
        let is_burst =
            self.changed.len() > MOST_NEW_ON_TRIAL && self.changed.iter().filter(is_new).count() > MOST_NEW_ON_TRIAL;
        // The list itself becomes that of the installs, so that a burst takes its room only once.
        let mut changed = std::mem::replace(&mut self.changed, std::mem::take(&mut self.to_install));
        changed.retain(
            #[inline(always)]
            |&index| {
                let token = slots.token(index);
                let slot = &mut slots[index];
                let interest = self.for_kernel(slot.wanted);
                let descriptor = slot.installable().filter(|_| interest != slot.installed);
                let may_be_brief = interest.contains(slot.installed) && !(is_burst && slot.installed.is_empty());
                if let Some(descriptor) = descriptor.filter(|_| trials && may_be_brief)
                    && !slot.state.contains(State::TRIED)
                {
                    slot.state |= State::TRIED;
                    self.probe.push(descriptor, token, interest);
                    self.changed.push(index);
                    return false;
                }
                slot.state -= State::CHANGED;
                descriptor.is_some()
            },
        );
        self.to_install = changed;
    }

    /// Programs that grew up on `stream_select()` expect streams that are added together to be reported in that order.
    #[inline(never)]
    fn restore_order<S>(&mut self, slots: &Slots<S>) {
        self.changed.sort_unstable_by_key(|&index| slots.position(index));
    }

    /// Forgets the slots from `end` on, which are gone.
    pub fn truncate(&mut self, end: u32) {
        self.changed.retain(|&index| index < end);
        self.changed.shrink_to_fit();
        self.to_install.shrink_to_fit();
    }
}

/// The number that a borrowed descriptor has now.
pub fn borrowed_descriptor<S: Source>(slots: &Slots<S>, index: u32) -> Option<Descriptor> {
    let slot = &slots[index];
    let Polled::Borrowed(known) = slot.polled() else { return None };
    slot.source().filter(|_| !slot.state.contains(State::LOST))?.current_descriptor(known)
}

#[cfg(test)]
mod tests {
    use super::*;

    struct Plain;

    impl Source for Plain {}

    struct Bench {
        router: Router,
        slots: Slots<Plain>,
    }

    impl Bench {
        /// With so many descriptors, all installed for reading.
        fn new(descriptors: u32) -> Self {
            let mut bench = Self { router: Router::new(Kind::Epoll, true, Probe::default()), slots: Slots::new() };
            (0..descriptors).for_each(|_| bench.add());
            bench.pass(0);
            bench.pass(0);
            bench
        }

        fn add(&mut self) {
            let descriptor = self.slots.with_descriptors().len() as Descriptor;
            let index = self.slots.occupy(Polled::Own(descriptor), State::DEFERS, || Plain);
            self.router.note_new(self.slots[index].state);
            self.want(index, Events::READ);
        }

        fn want(&mut self, index: u32, interest: Events) {
            self.slots[index].wanted = interest;
            self.router.note_change(index, &mut self.slots[index].state);
        }

        /// Returns how many descriptors the probe serves, and how many changes are installed.
        fn pass(&mut self, ready: usize) -> (usize, usize) {
            self.router.plan(&mut self.slots, true);
            self.router.probe_borrowed(&self.slots);
            let installed = std::mem::take(&mut self.router.to_install);
            for &index in &installed {
                self.slots[index].installed = self.router.for_kernel(self.slots[index].wanted);
            }
            let in_backend = self.slots.iter().filter(|(_, slot)| !slot.installed.is_empty()).count();
            self.router.note_pass(ready, self.slots.with_descriptors().len(), in_backend);
            (self.router.probe.len(), installed.len())
        }
    }

    #[test]
    fn new_interest_is_on_trial_for_one_pass() {
        let mut bench = Bench::new(10);
        bench.add();
        assert_eq!([0; 3].map(|ready| bench.pass(ready)), [(1, 0), (0, 1), (0, 0)]);
    }

    #[test]
    fn new_descriptors_keep_their_order_in_slots_that_are_used_again() {
        let mut bench = Bench::new(0);
        (0..3).for_each(|_| bench.add());
        (0..3).for_each(|index| _ = bench.slots.vacate(index));
        (0..3).for_each(|_| bench.add());
        bench.router.plan_without_probe(&mut bench.slots);
        let descriptors = bench.router.to_install.iter().filter_map(|&index| bench.slots[index].own_descriptor());
        assert_eq!(descriptors.collect::<Vec<_>>(), [0, 1, 2]);
    }

    #[test]
    fn a_burst_of_new_descriptors_is_installed_at_once() {
        let mut bench = Bench::new(0);
        (0..1000).for_each(|_| bench.add());
        assert_eq!(bench.pass(0), (0, 1000));
    }

    #[test]
    fn less_interest_is_installed_at_once() {
        let mut bench = Bench::new(10);
        bench.want(3, Events::empty());
        assert_eq!(bench.pass(0), (0, 1));
    }

    #[test]
    fn a_broadcast_of_any_size_installs_nothing_and_makes_no_crowd() {
        for members in [50, 5000] {
            let mut bench = Bench::new(members + 100);
            for _ in 0..3 {
                (0..members).for_each(|index| bench.want(index, Events::READ | Events::WRITE));
                assert_eq!(bench.pass(members as usize), (members as usize, 0));
                (0..members).for_each(|index| bench.want(index, Events::READ));
                assert_eq!(bench.pass(1), (0, 0));
            }
        }
    }

    #[test]
    fn a_crowd_counts_descriptors_and_not_timers_or_vacant_slots() {
        let mut bench = Bench::new(200);
        let timers: Vec<_> = (0..5000).map(|_| bench.slots.occupy(Polled::Nothing, State::empty(), || Plain)).collect();
        timers[..2500].iter().for_each(|&index| _ = bench.slots.vacate(index));
        assert_eq!([100, 100, 100, 99, 100].map(|ready| bench.pass(ready).0), [0, 0, 200, 200, 0]);
    }

    #[test]
    fn descriptors_that_are_busy_from_the_start_are_never_installed() {
        let mut bench = Bench::new(0);
        (0..2).for_each(|_| bench.add());
        assert_eq!([1; 4].map(|ready| bench.pass(ready)), [(2, 0); 4]);
    }

    #[test]
    fn an_edge_keeps_a_crowd_with_the_backend() {
        let mut bench = Bench::new(4);
        bench.slots[2].wanted |= Events::EDGE;
        assert_eq!([4; 4].map(|ready| bench.pass(ready).0), [0; 4]);
    }

    #[test]
    fn a_backend_that_batches_its_changes_gets_them_all() {
        let mut bench = Bench { router: Router::new(Kind::Kqueue, false, Probe::default()), slots: Slots::new() };
        bench.add();
        assert_eq!([1; 4].map(|ready| bench.pass(ready)), [(0, 1), (0, 0), (0, 0), (0, 0)]);
    }

    #[test]
    fn a_borrowed_descriptor_is_probed_in_every_pass_unless_paused() {
        let mut bench = Bench::new(10);
        let index = bench.slots.occupy(Polled::Borrowed(3), State::empty(), || Plain);
        bench.router.borrowed.insert(index);
        assert_eq!(bench.pass(0), (0, 0));
        bench.slots[index].wanted = Events::READ;
        assert_eq!([0; 3].map(|ready| bench.pass(ready)), [(1, 0); 3]);
    }
}
