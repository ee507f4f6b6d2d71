//! Deadlines, in a heap that knows where each one is, so that cancelling frees it at once.
//!
//! Most timers never need a place in it. A new one stays on a plain list until the next wait, by
//! when it may be cancelled or due. One that is put off, as an idle timeout is with each request,
//! keeps its place until it comes to the top.

use super::clock::{Delay, Moment};

/// Four children to a node halve the depth, and so the cache misses, of a binary heap.
const ARITY: usize = 4;

/// The deadline, then the order of scheduling.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Rank(Moment, u64);

#[derive(Clone, Copy, Default)]
enum Whereabouts {
    #[default]
    Nowhere,
    New(u32),
    Heap(u32),
}

#[derive(Clone, Copy, Default)]
struct Timer {
    rank: Rank,
    whereabouts: Whereabouts,
}

#[derive(Clone, Copy)]
struct Node {
    /// Earlier than the timer's own, if that has been put off.
    rank: Rank,
    slot: u32,
}

#[derive(Clone, Copy, Default)]
struct Restart {
    stage: Stage,
    delay: Delay,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Stage {
    #[default]
    Unlisted,
    /// On the list of restarts, but cancelled or given a deadline since.
    Withdrawn,
    /// On that list.
    Pending,
    /// Runs from its last restart, and has not been due or changed since.
    Running,
}

#[derive(Default)]
pub struct Timers {
    by_slot: Vec<Timer>,
    new: Vec<u32>,
    heap: Vec<Node>,
    scheduled: u64,
    /// Slots that get their deadline at the next wait.
    restarted: Vec<u32>,
    restart_by_slot: Vec<Restart>,
}

impl Timers {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.heap.is_empty() && self.new.is_empty() && self.restarted.is_empty()
    }

    /// Exact straight after `take_due`.
    pub fn next_deadline(&self) -> Option<Moment> {
        self.heap.first().map(|node| node.rank.0)
    }

    /// The deadline that the slot was last given.
    pub fn deadline(&self, slot: u32) -> Moment {
        self.by_slot[slot as usize].rank.0
    }

    /// Replaces the slot's deadline.
    #[inline]
    pub fn set(&mut self, slot: u32, deadline: Moment) {
        self.withdraw_restart(slot);
        self.schedule(slot, deadline);
    }

    #[inline(always)]
    fn schedule(&mut self, slot: u32, deadline: Moment) {
        if self.by_slot.len() <= slot as usize {
            self.by_slot.resize(slot as usize + 1, Timer::default());
        }
        self.scheduled += 1;
        let (timer, rank) = (&mut self.by_slot[slot as usize], Rank(deadline, self.scheduled));
        let before = std::mem::replace(&mut timer.rank, rank);
        match timer.whereabouts {
            Whereabouts::Nowhere => {
                timer.whereabouts = Whereabouts::New(self.new.len() as u32);
                self.new.push(slot);
            }
            Whereabouts::Heap(position) if rank < before => self.settle(position as usize, Node { rank, slot }),
            Whereabouts::Heap(_) | Whereabouts::New(_) => {}
        }
    }

    #[inline]
    pub fn cancel(&mut self, slot: u32) {
        self.withdraw_restart(slot);
        match self.by_slot.get_mut(slot as usize).map(|timer| std::mem::take(&mut timer.whereabouts)) {
            None | Some(Whereabouts::Nowhere) => {}
            Some(Whereabouts::New(position)) => {
                self.new.swap_remove(position as usize);
                if let Some(&moved) = self.new.get(position as usize) {
                    self.by_slot[moved as usize].whereabouts = Whereabouts::New(position);
                }
            }
            Some(Whereabouts::Heap(position)) => {
                if let Some(last) = self.heap.pop().filter(|last| last.slot != slot) {
                    self.settle(position as usize, last);
                }
            }
        }
    }

    /// Voids the slot's deadline, until `start_restarted` gives it a new one.
    pub fn restart(&mut self, slot: u32, delay: Delay) {
        if self.restart_by_slot.len() <= slot as usize {
            self.restart_by_slot.resize(slot as usize + 1, Restart::default());
        }
        let restart = Restart { stage: Stage::Pending, delay };
        let before = std::mem::replace(&mut self.restart_by_slot[slot as usize], restart);
        if matches!(before.stage, Stage::Unlisted | Stage::Running) {
            self.restarted.push(slot);
        }
    }

    /// Repeats the slot's last restart. False, with nothing done, if anything else has happened to it since.
    #[inline(always)]
    pub fn restart_again(&mut self, slot: u32) -> bool {
        let Some(Restart { stage, .. }) = self.restart_by_slot.get_mut(slot as usize) else { return false };
        if !matches!(stage, Stage::Running | Stage::Pending) {
            return false;
        }
        // Without a branch, which the processor could not predict.
        let length = self.restarted.len() + usize::from(std::mem::replace(stage, Stage::Pending) == Stage::Running);
        self.restarted.push(slot);
        self.restarted.truncate(length);
        true
    }

    #[inline]
    pub fn has_restarts(&self) -> bool {
        !self.restarted.is_empty()
    }

    pub fn is_restarting(&self, slot: u32) -> bool {
        self.restart_by_slot.get(slot as usize).is_some_and(|restart| restart.stage == Stage::Pending)
    }

    #[inline]
    fn withdraw_restart(&mut self, slot: u32) {
        if let Some(Restart { stage, .. }) = self.restart_by_slot.get_mut(slot as usize) {
            *stage =
                if matches!(stage, Stage::Pending | Stage::Withdrawn) { Stage::Withdrawn } else { Stage::Unlisted };
        }
    }

    /// Call before `take_due`.
    pub fn start_restarted(&mut self, now: Moment) {
        let mut restarted = std::mem::take(&mut self.restarted);
        for &slot in &restarted {
            let Restart { stage, delay } = &mut self.restart_by_slot[slot as usize];
            if *stage == Stage::Pending {
                *stage = Stage::Running;
                let deadline = now.after(*delay);
                self.schedule(slot, deadline);
            } else {
                *stage = Stage::Unlisted;
            }
        }
        restarted.clear();
        self.restarted = restarted;
    }

    /// Gives one slot's timer to another that has none.
    pub fn relocate(&mut self, from: u32, to: u32) {
        if self.is_restarting(from) {
            self.restart(to, self.restart_by_slot[from as usize].delay);
        }
        self.withdraw_restart(from);
        let Some(timer) = self.by_slot.get_mut(from as usize).map(std::mem::take) else { return };
        self.by_slot[to as usize] = timer;
        match timer.whereabouts {
            Whereabouts::Nowhere => {}
            Whereabouts::New(position) => self.new[position as usize] = to,
            Whereabouts::Heap(position) => self.heap[position as usize].slot = to,
        }
    }

    /// Frees the room of the slots from `end` on, which have no timer.
    pub fn truncate(&mut self, end: u32) {
        self.restarted.retain(|&slot| slot < end);
        self.by_slot.truncate(end as usize);
        self.restart_by_slot.truncate(end as usize);
        self.by_slot.shrink_to_fit();
        self.restart_by_slot.shrink_to_fit();
        self.heap.shrink_to_fit();
        self.new.shrink_to_fit();
        self.restarted.shrink_to_fit();
    }

    /// Takes the timers that are due, and puts their slots in the empty `due`, earliest first.
    pub fn take_due(&mut self, now: Moment, due: &mut Vec<u32>) {
        while let Some(&Node { rank: placed_by, slot }) = self.heap.first() {
            let rank = self.by_slot[slot as usize].rank;
            if rank != placed_by {
                self.settle(0, Node { rank, slot });
            } else if rank.0 <= now {
                self.cancel(slot);
                due.push(slot);
            } else {
                break;
            }
        }
        let in_order = due.len();
        for position in 0..self.new.len() {
            let slot = self.new[position];
            let Timer { rank, whereabouts } = &mut self.by_slot[slot as usize];
            if rank.0 <= now {
                *whereabouts = Whereabouts::Nowhere;
                self.withdraw_restart(slot);
                due.push(slot);
            } else {
                let node = Node { rank: *rank, slot };
                self.heap.push(node);
                self.settle(self.heap.len() - 1, node);
            }
        }
        self.new.clear();
        if due.len() > in_order {
            due.sort_by_key(|&slot| self.by_slot[slot as usize].rank);
        }
    }

    /// Moves the hole up or down to where `node` belongs, and puts it there.
    fn settle(&mut self, mut hole: usize, node: Node) {
        while hole > 0 && node.rank < self.heap[(hole - 1) / ARITY].rank {
            hole = self.fill(hole, (hole - 1) / ARITY);
        }
        while let Some(child) = self.earliest_child(hole).filter(|&child| self.heap[child].rank < node.rank) {
            hole = self.fill(hole, child);
        }
        self.put(hole, node);
    }

    fn earliest_child(&self, parent: usize) -> Option<usize> {
        let first = parent * ARITY + 1;
        (first..self.heap.len().min(first + ARITY)).min_by_key(|&child| self.heap[child].rank)
    }

    /// Fills the hole from another position, which becomes the hole.
    fn fill(&mut self, hole: usize, from: usize) -> usize {
        self.put(hole, self.heap[from]);
        from
    }

    fn put(&mut self, position: usize, node: Node) {
        self.heap[position] = node;
        self.by_slot[node.slot as usize].whereabouts = Whereabouts::Heap(position as u32);
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;
    use std::time::Duration;

    use super::*;

    /// A fixed sequence for each seed, so that a failure repeats.
    struct Dice(u64);

    impl Dice {
        fn below(&mut self, bound: u64) -> u64 {
            self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
            (self.0 >> 33) % bound
        }
    }

    fn at(nanoseconds: u64) -> Moment {
        Moment::default().after(Duration::from_nanos(nanoseconds))
    }

    /// The model holds each slot's deadline and the step that set it. Returns how many timers fired.
    fn compare_with_model(seed: u64, slots: u64, longest_delay: u64) -> usize {
        let (mut dice, mut timers, mut model) = (Dice(seed), Timers::default(), BTreeMap::new());
        let (mut now, mut fired) = (0, 0);
        for step in 0..3000 {
            let case = (seed, slots, longest_delay, step);
            let slot = dice.below(slots) as u32;
            match dice.below(10) {
                0..=6 => {
                    let deadline = at(now + dice.below(longest_delay));
                    timers.set(slot, deadline);
                    model.insert(slot, (deadline, step));
                }
                7 | 8 => {
                    timers.cancel(slot);
                    model.remove(&slot);
                }
                _ => {
                    now += dice.below(4);
                    let mut expected: Vec<u32> =
                        model.keys().copied().filter(|slot| model[slot].0 <= at(now)).collect();
                    expected.sort_by_key(|slot| model[slot]);
                    let mut due = Vec::new();
                    timers.take_due(at(now), &mut due);
                    assert_eq!(due, expected, "{case:?}");
                    for &slot in &due {
                        assert_eq!(timers.deadline(slot), model.remove(&slot).unwrap().0, "{case:?}");
                    }
                    assert_eq!(timers.next_deadline(), model.values().map(|entry| entry.0).min(), "{case:?}");
                    fired += due.len();
                }
            }
            assert_eq!(timers.heap.len() + timers.new.len(), model.len(), "{case:?}");
            assert_eq!(timers.is_empty(), model.is_empty(), "{case:?}");
        }
        fired
    }

    /// Short delays give ties, and long ones a deep heap whose timers move both ways before they are due.
    #[test]
    fn random_changes_fire_as_a_sorted_list_would() {
        for (slots, longest_delay) in [(1, 4), (6, 3), (30, 20), (300, 10), (300, 400)] {
            let fired: usize = (0..20).map(|seed| compare_with_model(seed, slots, longest_delay)).sum();
            assert!(fired > 1000, "only {fired} of {slots} timers fired");
        }
    }
}
