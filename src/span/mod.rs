//! The arithmetic of `Time\Duration`: a signed length of time, exact to the nanosecond.

#![forbid(unsafe_code)]

mod iso8601;

use std::time::Duration;

pub use self::iso8601::ParseError;

pub const NANOSECOND: i64 = 1;
pub const MICROSECOND: i64 = 1_000;
pub const MILLISECOND: i64 = 1_000_000;
pub const SECOND: i64 = 1_000_000_000;
pub const MINUTE: i64 = 60 * SECOND;
pub const HOUR: i64 = 60 * MINUTE;

/// The last whole second that fits 63 bits of nanoseconds, to its end.
const LONGEST: i64 = i64::MAX / SECOND * SECOND - 1;

/// Nanoseconds, at most `LONGEST` either way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Span(i64);

/// The messages are PHP 8.6's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Overflow {
    #[error("The maximum representable range is 9_223_372_035 seconds (roughly 292 years)")]
    Range,
    /// A product whose seconds take more than 64 bits.
    #[error("Failed to create a Time\\Duration: Integer Overflow")]
    Integer,
}

impl Span {
    #[inline]
    fn checked(nanoseconds: Option<i64>) -> Result<Self, Overflow> {
        nanoseconds.filter(|nanoseconds| (-LONGEST..=LONGEST).contains(nanoseconds)).map(Self).ok_or(Overflow::Range)
    }

    /// `count` times a unit such as [`SECOND`].
    #[inline]
    pub fn of(count: i64, unit: i64) -> Result<Self, Overflow> {
        Self::checked(count.checked_mul(unit))
    }

    /// The inverse of [`Self::parts`]; `None` unless both numbers are in range.
    #[inline]
    pub fn from_parts(seconds: i64, nanoseconds: i64, negative: bool) -> Option<Self> {
        let in_range = (0..=LONGEST / SECOND).contains(&seconds) && (0..SECOND).contains(&nanoseconds);
        in_range.then(|| Self(seconds * SECOND + nanoseconds)).map(|span| if negative { span.negate() } else { span })
    }

    /// The seconds and nanoseconds of its length, and whether it is below zero.
    #[inline]
    pub fn parts(self) -> (i64, i64, bool) {
        (self.0.abs() / SECOND, self.0.abs() % SECOND, self.is_negative())
    }

    #[inline]
    pub fn is_negative(self) -> bool {
        self.0 < 0
    }

    /// `None` below zero.
    #[inline]
    pub fn to_duration(self) -> Option<Duration> {
        self.0.try_into().ok().map(Duration::from_nanos)
    }

    #[inline]
    pub fn negate(self) -> Self {
        Self(-self.0)
    }

    #[inline]
    pub fn plus(self, other: Self) -> Result<Self, Overflow> {
        Self::checked(self.0.checked_add(other.0))
    }

    pub fn times(self, factor: i64) -> Result<Self, Overflow> {
        Self::of(factor, self.0).map_err(|range| {
            let seconds = (i128::from(self.0) * i128::from(factor) / i128::from(SECOND)).unsigned_abs();
            if seconds > u64::MAX.into() { Overflow::Integer } else { range }
        })
    }

    /// Rounds towards zero. `None` if the divisor is zero.
    pub fn divided_by(self, divisor: i64) -> Option<Self> {
        self.0.checked_div(divisor).map(Self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_range_is_the_same_either_way() {
        let longest = Span::from_parts(9_223_372_035, 999_999_999, false).unwrap();
        assert_eq!(longest.plus(Span(1)), Err(Overflow::Range));
        assert_eq!(longest.negate().plus(Span(-1)), Err(Overflow::Range));
        assert_eq!(longest.plus(longest), Err(Overflow::Range));
        assert_eq!(longest.negate().parts(), (9_223_372_035, 999_999_999, true));
        assert_eq!(Span::from_parts(9_223_372_036, 0, false), None);
        assert_eq!(Span::from_parts(0, SECOND, false), None);
        assert_eq!(Span::from_parts(1, -1, false), None);
    }

    #[test]
    fn division_rounds_towards_a_zero_without_a_sign() {
        assert_eq!(Span(-7).divided_by(2), Some(Span(-3)));
        assert_eq!(Span(-7).divided_by(8).map(Span::parts), Some((0, 0, false)));
        assert_eq!(Span(1).divided_by(0), None);
    }
}
