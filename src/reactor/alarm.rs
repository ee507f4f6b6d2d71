//! Spares a busy loop the kernel timer that each wait with a timeout starts and cancels.
//!
//! The backend's alarm is set once. Every wait that may last longer than that then needs no timeout.

use std::time::Duration;

use super::Moment;
use crate::backend::Backend;

/// The alarm takes a descriptor, so it is first set once this many waits have ended before their timeout.
const EARLY_ENDS_AT_FIRST: u16 = 1000;

/// Setting it again takes a system call, which this many more make up for.
const EARLY_ENDS_BETWEEN: u16 = 16;

/// It rings after this long at most, so that a loop which has turned idle gives the descriptor back.
const LONGEST: Duration = Duration::from_millis(250);

pub struct Alarm {
    rings_at: Option<Moment>,
    /// How many more waits must end early before it is set.
    countdown: u16,
}

impl Default for Alarm {
    fn default() -> Self {
        Self { rings_at: None, countdown: EARLY_ENDS_AT_FIRST }
    }
}

impl Alarm {
    /// The timeout that a wait on the backend still needs, to end at `until`, which is `timeout` from now.
    #[inline]
    pub fn cover(&mut self, backend: &mut dyn Backend, timeout: Duration, until: Moment) -> Option<Duration> {
        if self.rings_at.is_some_and(|rings_at| rings_at <= until) {
            return None;
        }
        if self.countdown > 0 || !self.set(backend, timeout.min(LONGEST)) {
            return Some(timeout);
        }
        // The clock has moved on since `timeout` was taken, which must not leave the same deadline uncovered.
        self.rings_at = self.rings_at.min(Some(until));
        None
    }

    /// The timeout for a wait that leaves the backend out, and so would not hear the alarm ring.
    #[inline]
    pub fn limit(&mut self, backend: &mut dyn Backend, timeout: Option<Duration>) -> Option<Duration> {
        let Some(rings_at) = self.rings_at else { return timeout };
        let left = rings_at.since(Moment::now());
        if left.is_zero() {
            self.remove(backend);
            return timeout;
        }
        Some(timeout.map_or(left, |timeout| timeout.min(left)))
    }

    /// False if the system refuses.
    #[cold]
    fn set(&mut self, backend: &mut dyn Backend, delay: Duration) -> bool {
        let is_set = backend.set_alarm(delay).is_ok();
        if is_set {
            *self = Self { rings_at: Some(Moment::now().after(delay)), countdown: EARLY_ENDS_BETWEEN };
        } else {
            self.remove(backend);
        }
        is_set
    }

    fn remove(&mut self, backend: &mut dyn Backend) {
        backend.remove_alarm();
        *self = Self::default();
    }

    /// A wait that had a time limit has ended with events.
    #[inline]
    pub fn note_early_end(&mut self) {
        self.countdown = self.countdown.saturating_sub(1);
    }

    /// It is set again if the loop is still busy.
    pub fn note_rung(&mut self, backend: &mut dyn Backend) {
        if self.countdown > 0 { self.remove(backend) } else { _ = self.set(backend, LONGEST) }
    }
}
