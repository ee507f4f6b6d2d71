//! News for a registration that comes from its stream or its handle, not from its watcher.

use super::place::Place;
use super::registry;
use crate::patch::stream_hooks::Listener;

pub const STREAM_LISTENER: Listener = Listener {
    closing: |subscriber| closing(subscriber.into()),
    may_have_bytes: |subscriber| {
        let place = Place::from(subscriber);
        registry::with(place.context, |registry| registry.touch(place.slot));
    },
    is_level_triggered: |subscriber| {
        let place = Place::from(subscriber);
        registry::with(place.context, |registry| registry.is_level_triggered(place.slot))
    },
};

/// Its descriptor is about to be closed.
pub fn closing(place: Place) {
    registry::with(place.context, |registry| registry.retire(place.slot));
}

/// Its timer counts anew.
#[inline(always)]
pub fn restart(place: Place, has_new_delay: bool) {
    registry::with(place.context, |registry| registry.restart(place.slot, has_new_delay));
}
