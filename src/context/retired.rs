//! The watchers whose handle has closed, which a context holds until PHP code may run.

use super::place::{ContextId, Place};
use super::watcher::{Status, Watcher};
use crate::zend::Obj;

/// Each watcher knows its position, so that `remove()` finds it. That leaves gaps, though none at the end.
#[derive(Default)]
pub(super) struct Retired(Vec<Option<Obj<Watcher>>>);

impl Retired {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn push(&mut self, context: ContextId, watcher: Obj<Watcher>) {
        watcher.place.set(Place { context, slot: self.0.len() as u32 });
        watcher.status.set(Status::Retiring);
        self.0.push(Some(watcher));
    }

    /// The latest first.
    pub fn iter(&self) -> impl Iterator<Item = &Obj<Watcher>> {
        self.0.iter().rev().flatten()
    }

    #[must_use]
    pub fn take(&mut self, position: usize) -> Option<Obj<Watcher>> {
        let watcher = self.0.get_mut(position)?.take()?;
        watcher.status.set(Status::Retired);
        while self.0.pop_if(|last| last.is_none()).is_some() {}
        Some(watcher)
    }

    #[must_use]
    pub fn pop(&mut self) -> Option<Obj<Watcher>> {
        self.take(self.0.len().checked_sub(1)?)
    }

    /// For when PHP has freed the watchers itself.
    pub fn forget(self) {
        self.0.into_iter().for_each(std::mem::forget);
    }

    /// The earliest first.
    pub fn take_all(&mut self) -> impl Iterator<Item = Obj<Watcher>> + use<> {
        std::mem::take(&mut self.0).into_iter().flatten().inspect(|watcher| watcher.status.set(Status::Retired))
    }
}
