//! Where a registration is.

use crate::patch::stream_hooks::Subscriber;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct ContextId(pub(super) u32);

/// A slot of one context's reactor.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    pub context: ContextId,
    pub slot: u32,
}

impl From<Place> for Subscriber {
    #[inline]
    fn from(place: Place) -> Self {
        Self::from(place.context.0) | Self::from(place.slot) << 32
    }
}

impl From<Subscriber> for Place {
    #[inline]
    fn from(subscriber: Subscriber) -> Self {
        Self { context: ContextId(subscriber as u32), slot: (subscriber >> 32) as u32 }
    }
}
