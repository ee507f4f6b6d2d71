//! Moments on the monotonic clock, with arithmetic that saturates.

use std::time::Duration;

use crate::backend::monotonic_nanoseconds;

/// Nanoseconds since some moment in the past. The last one is centuries away: never.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Moment(u64);

/// A duration in the form that is quick to add to a moment.
#[derive(Clone, Copy, Default)]
pub struct Delay(u64);

impl From<Duration> for Delay {
    #[inline]
    fn from(duration: Duration) -> Self {
        Self(duration.as_secs().saturating_mul(1_000_000_000).saturating_add(duration.subsec_nanos().into()))
    }
}

impl Moment {
    #[inline]
    pub fn now() -> Self {
        Self(monotonic_nanoseconds())
    }

    #[inline]
    pub fn after(self, delay: impl Into<Delay>) -> Self {
        Self(self.0.saturating_add(delay.into().0))
    }

    /// Zero if `earlier` is not earlier.
    pub fn since(self, earlier: Self) -> Duration {
        Duration::from_nanos(self.0.saturating_sub(earlier.0))
    }
}
