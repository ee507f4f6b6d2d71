//! When a timer is due. Each reactor that has the timer keeps a deadline of its own.

use std::cell::Cell;
use std::time::Duration;

use super::clock::Moment;

#[derive(Clone)]
pub struct Schedule {
    /// Never zero if it is periodic.
    pub delay: Cell<Duration>,
    pub is_periodic: bool,
    /// The periods that the last report covered.
    pub expirations: Cell<i64>,
}

impl Schedule {
    #[inline]
    pub fn new(delay: Duration, is_periodic: bool) -> Self {
        Self { delay: Cell::new(delay), is_periodic, expirations: Cell::new(0) }
    }

    #[inline]
    pub(super) fn first_deadline(&self) -> Moment {
        Moment::now().after(self.delay.get())
    }

    /// Notes a report of this deadline, and returns the next.
    pub(super) fn expire(&self, deadline: Moment) -> Option<Moment> {
        if !self.is_periodic {
            self.expirations.set(1);
            return None;
        }
        // Advancing by whole periods from the deadline, not from now, keeps it from drifting.
        let period = self.delay.get().as_nanos();
        let periods = Moment::now().since(deadline).as_nanos() / period + 1;
        self.expirations.set(periods.try_into().unwrap_or(i64::MAX));
        Some(deadline.after(Duration::from_nanos((periods * period).try_into().unwrap_or(u64::MAX))))
    }
}
