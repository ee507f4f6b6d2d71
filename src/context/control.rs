//! What can be done with a watcher, under either set of names.

use std::time::Duration;

use super::failure::Failure;
use super::registry;
use super::watcher::{Status, Watcher};
use crate::backend::Descriptor;
use crate::event::Events;
use crate::zend::{Object, Value, release};

impl Watcher {
    /// `is_closed` asks a handle.
    #[inline]
    pub fn triggered(&self, is_closed: fn(&Object) -> bool) -> Events {
        if self.status.get() != Status::Active && self.clears_triggered.get() {
            self.notice_close(is_closed);
        }
        self.triggered.get()
    }

    /// Catches up with a close that no context was told of.
    #[cold]
    fn notice_close(&self, is_closed: fn(&Object) -> bool) {
        match self.status.get() {
            Status::ActiveIfOpen => _ = self.is_active(),
            Status::Fired if self.handle().is_some_and(|handle| is_closed(&handle)) => {
                self.triggered.set(Events::empty());
            }
            _ => {}
        }
    }

    /// While it is active, the descriptor that is polled for it.
    pub fn descriptor(&self) -> Option<Descriptor> {
        self.registration().and_then(|place| registry::with(place.context, |registry| registry.descriptor(place.slot)))
    }

    /// For a timer that runs.
    pub fn time_left(&self) -> Option<Duration> {
        self.registration().and_then(|place| registry::with(place.context, |registry| registry.time_left(place.slot)))
    }

    pub fn is_active(&self) -> bool {
        self.registration()
            .is_some_and(|place| !registry::with(place.context, |registry| registry.retire_if_closed(place.slot)))
    }

    /// Whether it has ended because its handle closed, or the system refused it.
    pub fn is_lost(&self) -> bool {
        !self.is_active()
            && match self.status.get() {
                Status::Retiring | Status::Retired => true,
                Status::Fired => self.is_refused.get(),
                _ => false,
            }
    }

    /// Without `data`, the data is kept. A refusal changes nothing.
    #[inline]
    pub fn modify(&self, events: Events, data: Option<&Value>) -> Result<(), Failure> {
        let place = self.registration().ok_or(Failure::Inactive)?;
        registry::with(place.context, |registry| registry.modify(place.slot, events))?;
        self.watched.set(events);
        if let Some(data) = data {
            self.set_data(data);
        }
        Ok(())
    }

    pub fn modify_data(&self, data: &Value) -> Result<(), Failure> {
        if !self.is_active() {
            return Err(Failure::Inactive);
        }
        self.set_data(data);
        Ok(())
    }

    #[inline]
    pub fn remove(&self) -> Result<(), Failure> {
        if self.status.get() == Status::ActiveIfOpen {
            self.is_active();
        }
        let place = self.place.get();
        let held = match self.status.get() {
            Status::Removed => return Err(Failure::Inactive),
            Status::Active | Status::ActiveIfOpen => {
                self.status.set(Status::Removed);
                registry::with(place.context, |registry| registry.remove(place.slot))
            }
            Status::Retiring => registry::with(place.context, |registry| registry.retired.take(place.slot as usize)),
            Status::Fired | Status::Retired => None,
        };
        if self.clears_triggered.get() {
            self.triggered.set(Events::empty());
        }
        drop(held);
        release::now();
        Ok(())
    }
}
