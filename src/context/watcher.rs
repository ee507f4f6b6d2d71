//! The state of a watcher object, under either set of names.

use std::cell::Cell;

use super::place::Place;
use super::rules::Rules;
use crate::event::Events;
use crate::zend::{Instance, Native, Obj, ObjCell, Object, Owned, Tracer, Value, ValueCell, handlers, release};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Status {
    /// Registered. `place` says where.
    Active,
    /// As `Active`, but its handle closes without an announcement, so it has to be asked.
    ActiveIfOpen,
    /// Its handle has closed, and the context still holds it. `place` is its position in the list of those.
    Retiring,
    /// Ended by its last report.
    Fired,
    /// Its handle has closed, and the context has let go of it.
    Retired,
    /// By `remove()`, or with its context.
    #[default]
    Removed,
}

#[derive(Default)]
pub struct Watcher {
    data: ValueCell,
    handle: ObjCell,
    pub(super) place: Cell<Place>,
    pub(super) status: Cell<Status>,
    pub(super) triggered: Cell<Events>,
    pub(super) watched: Cell<Events>,
    /// Its last report was the system's refusal.
    pub(super) is_refused: Cell<bool>,
    pub(super) clears_triggered: Cell<bool>,
}

impl Native for Watcher {
    const HAS_HANDLE_HEADER: bool = false;

    handlers!(Watcher);

    #[inline]
    fn release(&self) {
        release::chained(self.data.replace(Owned::NULL));
        release::chained(self.handle.replace(None).into());
    }

    fn trace(&self, tracer: &mut Tracer) {
        tracer.value(&self.data);
        self.handle.trace(tracer);
    }
}

impl Watcher {
    /// Inactive until a registry takes it.
    #[inline(always)]
    pub(super) fn create(rules: &Rules, handle: &Object, events: Events, data: Option<&Value>) -> Obj<Self> {
        let watcher = Instance::<Self>::create(rules.watcher_class.get());
        drop(watcher.handle.replace(Some(handle.share_for_long())));
        if let Some(data) = data {
            watcher.set_data(data);
        }
        watcher.watched.set(events);
        watcher.clears_triggered.set(rules.clears_triggered);
        watcher
    }

    #[inline]
    pub fn handle(&self) -> Option<Obj> {
        self.handle.get()
    }

    #[inline]
    pub fn data(&self) -> Owned {
        self.data.get()
    }

    /// Can run PHP code, once the new data is in place.
    #[inline]
    pub fn set_data(&self, data: &Value) {
        drop(self.data.replace(data.to_owned()));
    }

    #[inline]
    pub fn watched(&self) -> Events {
        self.watched.get()
    }

    pub fn status(&self) -> Status {
        self.status.get()
    }

    #[inline]
    pub(super) fn registration(&self) -> Option<Place> {
        matches!(self.status.get(), Status::Active | Status::ActiveIfOpen).then(|| self.place.get())
    }
}
