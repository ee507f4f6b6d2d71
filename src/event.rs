//! The event mask that every layer shares.

#![forbid(unsafe_code)]

bitflags::bitflags! {
    /// What a registration asks for, or what happened to it. The values are PHP's `POLL_EVENT_*`.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Events: u8 {
        const READ = 1;
        const WRITE = 2;
        const ERROR = 4;
        const HUP = 8;
        const RDHUP = 16;
        const ONESHOT = 32;
        const EDGE = 64;
        /// The registration is dead: its descriptor is not open, or the kernel refused a change
        /// that was made late. Only backends report it, and PHP never sees it.
        const LOST = 128;
    }
}

impl Events {
    /// Reported whether or not they were asked for.
    pub const UNASKED: Self = Self::ERROR.union(Self::HUP);

    /// The mask that a caller's number stands for, unless it has unknown bits.
    pub fn from_mask(mask: i64) -> Option<Self> {
        let events = Self::from_bits(u8::try_from(mask).ok()?)?;
        (!events.contains(Self::LOST)).then_some(events)
    }
}
