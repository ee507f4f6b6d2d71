//! Timers that their owner knows by number. One that is due stays so until it is cancelled or given a new deadline.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};
use std::time::Duration;

use super::clock::Moment;
use super::timers::Timers;

/// A queue that had more timers than this gives its memory back when the last one goes.
const KEPT_SLOTS: usize = 1024;

pub type IdMap<T> = HashMap<i64, T, BuildHasherDefault<IdHasher>>;

#[derive(Clone, Copy)]
struct Entry {
    id: i64,
    /// Where a periodic timer's deadline would be if no tick had been late.
    on_schedule: Moment,
    is_due: bool,
}

#[derive(Default)]
pub struct TimerQueue {
    slots: IdMap<u32>,
    entries: Vec<Entry>,
    vacant: Vec<u32>,
    deadlines: Timers,
    /// The slots that were due at the last `collect`, earliest first.
    due: Vec<u32>,
    newly_due: Vec<u32>,
    collected_at: Moment,
    /// Nothing more falls due before this. Cancelling leaves it as it is, which costs one wake-up at most, and so a
    /// timeout that is cancelled in time is never sorted into the heap.
    earliest: Option<Moment>,
}

impl TimerQueue {
    /// Replaces any deadline that the timer has. A negative delay, in nanoseconds, puts it before those that are due now.
    #[inline]
    pub fn start(&mut self, id: i64, now: Moment, delay: i64) {
        let span = Duration::from_nanos(delay.unsigned_abs());
        let deadline = if delay < 0 { before(now, span) } else { now.after(span) };
        let entry = Entry { id, on_schedule: deadline, is_due: false };
        let slot = *self.slots.entry(id).or_insert_with(|| {
            self.vacant.pop().unwrap_or_else(|| {
                self.entries.push(entry);
                self.entries.len() as u32 - 1
            })
        });
        self.entries[slot as usize] = entry;
        self.schedule(slot, deadline);
    }

    #[inline]
    fn schedule(&mut self, slot: u32, deadline: Moment) {
        self.earliest = Some(self.earliest.map_or(deadline, |earliest| earliest.min(deadline)));
        self.deadlines.set(slot, deadline);
    }

    /// Gives a due timer its next deadline. False, with nothing done, if it is not due.
    ///
    /// Late ticks catch up with their schedule, but by so little each that a heartbeat's peer still has its time to
    /// answer. After a missed tick the schedule begins anew: now, or `from_batch` at the last `collect`.
    pub fn repeat(&mut self, id: i64, now: Moment, period: Duration, from_batch: bool) -> bool {
        let Some(slot) = self.due_slot(id) else { return false };
        let entry = &mut self.entries[slot as usize];
        entry.is_due = false;
        entry.on_schedule = entry.on_schedule.after(period);
        if entry.on_schedule <= now {
            entry.on_schedule = if from_batch { self.collected_at } else { now }.after(period);
        }
        // A tenth of what is allowed is left for the way from here to the callback.
        let catch_up = (period / 20).max(Duration::from_millis(1)) * 9 / 10;
        let least_distance = period.checked_sub(catch_up);
        let deadline = least_distance.map_or(entry.on_schedule, |least| entry.on_schedule.max(now.after(least)));
        self.schedule(slot, deadline);
        true
    }

    #[inline]
    pub fn cancel(&mut self, id: i64) {
        let Some(slot) = self.slots.remove(&id) else { return };
        self.entries[slot as usize].is_due = false;
        self.deadlines.cancel(slot);
        self.vacant.push(slot);
        if self.slots.is_empty() && self.entries.len() > KEPT_SLOTS {
            *self = Self::default();
        }
    }

    pub fn is_due(&self, id: i64) -> bool {
        self.due_slot(id).is_some()
    }

    fn due_slot(&self, id: i64) -> Option<u32> {
        self.slots.get(&id).copied().filter(|&slot| self.entries[slot as usize].is_due)
    }

    pub fn deadline(&self, id: i64) -> Option<Moment> {
        self.slots.get(&id).map(|&slot| self.deadlines.deadline(slot))
    }

    /// Finds the timers that are due, and returns how many there are.
    #[inline]
    pub fn collect(&mut self, now: Moment) -> usize {
        self.collected_at = now;
        self.due.retain(|&slot| self.entries[slot as usize].is_due);
        if self.earliest.is_some_and(|earliest| earliest <= now) {
            self.deadlines.take_due(now, &mut self.newly_due);
            self.earliest = self.deadlines.next_deadline();
            self.newly_due.iter().for_each(|&slot| self.entries[slot as usize].is_due = true);
            let is_merged = !self.due.is_empty();
            self.due.append(&mut self.newly_due);
            if is_merged {
                self.due.sort_by_key(|&slot| self.deadlines.deadline(slot));
            }
        }
        self.due.len()
    }

    /// What `collect` has just counted, earliest first.
    pub fn due(&self) -> impl Iterator<Item = i64> {
        self.due.iter().map(|&slot| self.entries[slot as usize].id)
    }

    /// How long a wait may last. With no timer, the clock is not read.
    #[inline]
    pub fn time_to_next(&mut self, now: impl FnOnce() -> Moment) -> Option<Duration> {
        if self.slots.is_empty() {
            return None;
        }
        let now = now();
        if self.collect(now) > 0 { Some(Duration::ZERO) } else { Some(self.earliest?.since(now)) }
    }
}

fn before(moment: Moment, span: Duration) -> Moment {
    Moment::default().after(moment.since(Moment::default()).saturating_sub(span))
}

/// The ids are the program's own counters, so one multiplication spreads them well enough.
#[derive(Default)]
pub struct IdHasher(u64);

impl Hasher for IdHasher {
    fn write(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.write_i64(byte.into()));
    }

    #[inline]
    fn write_i64(&mut self, id: i64) {
        self.0 = (self.0 ^ id as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    }

    #[inline]
    fn finish(&self) -> u64 {
        self.0 ^ (self.0 >> 32)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at(microseconds: u64) -> Moment {
        Moment::default().after(Duration::from_micros(microseconds))
    }

    /// The times of a periodic timer's ticks, in microseconds, if each is as late as given.
    fn ticks(period: u64, lateness: impl IntoIterator<Item = u64>) -> Vec<u64> {
        let mut queue = TimerQueue::default();
        queue.start(7, at(0), period as i64 * 1000);
        let tick = |late| {
            let time = queue.deadline(7).unwrap().since(at(0)).as_micros() as u64 + late;
            assert_eq!(queue.collect(at(time)), 1);
            assert!(queue.repeat(7, at(time), Duration::from_micros(period), false));
            time
        };
        lateness.into_iter().map(tick).collect()
    }

    #[test]
    fn slightly_late_ticks_do_not_drift() {
        assert_eq!(ticks(10_000, [800; 1000])[999], 10_000_800);
    }

    #[test]
    fn ticks_keep_their_distance_after_a_stall() {
        for (period, least) in [(200_000, 190_000), (5000, 4000)] {
            for stall in (0..30).map(|tenths| period * tenths / 10) {
                let times = ticks(period, [0, stall].into_iter().chain([0; 40]));
                assert!(times.windows(2).all(|pair| pair[1] - pair[0] >= least), "{period}, {stall}");
                assert!(stall >= period || times[41] == 42 * period, "{period}, {stall}");
            }
        }
    }

    #[test]
    fn a_due_timer_stays_listed_once_until_it_is_changed() {
        let mut queue = TimerQueue::default();
        [(1, 5000), (2, 1000), (3, 5000), (4, 90_000)]
            .into_iter()
            .for_each(|(id, delay)| queue.start(id, at(0), delay));
        assert_eq!((queue.collect(at(10)), queue.time_to_next(|| at(10))), (3, Some(Duration::ZERO)));
        queue.cancel(1);
        queue.start(5, at(10), -20_000);
        queue.start(2, at(10), 0);
        queue.collect(at(10));
        assert_eq!(queue.due().collect::<Vec<_>>(), [5, 3, 2]);
        [5, 3, 2].into_iter().for_each(|id| queue.cancel(id));
        assert_eq!(queue.time_to_next(|| at(10)), Some(Duration::from_micros(80)));
    }
}
