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
        if self.countdown == 0 {
            if backend.set_alarm(timeout).is_ok() {
                *self = Self { rings_at: Some(until), countdown: EARLY_ENDS_BETWEEN };
                return None;
            }
            self.countdown = EARLY_ENDS_AT_FIRST;
        }
        Some(timeout)
    }

    /// A wait that had a timeout of its own has ended with events.
    #[inline]
    pub fn note_early_end(&mut self) {
        self.countdown = self.countdown.saturating_sub(1);
    }

    pub fn note_rung(&mut self) {
        self.rings_at = None;
    }
}
