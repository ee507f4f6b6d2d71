//! The state that a handle's constructor makes and its sources share.

use std::cell::RefCell;
use std::rc::Rc;

use super::handle::Fields;
use crate::context::{Failure, HandleSource, Subject, constructed_twice, unconstructed};
use crate::source::Watchable;
use crate::zend::{Object, Thrown};

pub struct Shared<T>(RefCell<Option<Rc<T>>>);

impl<T> Default for Shared<T> {
    fn default() -> Self {
        Self(RefCell::new(None))
    }
}

impl<T> Shared<T> {
    /// `make` runs no PHP code, unless it is to throw.
    pub fn construct(&self, handle: &Object, make: impl FnOnce() -> Result<T, Thrown>) -> Result<(), Thrown> {
        self.construct_shared(handle, || make().map(Rc::new))
    }

    #[inline(always)]
    pub fn construct_shared(
        &self,
        handle: &Object,
        make: impl FnOnce() -> Result<Rc<T>, Thrown>,
    ) -> Result<(), Thrown> {
        if self.0.borrow().is_some() {
            return Err(constructed_twice(handle));
        }
        self.0.replace(Some(make()?));
        Ok(())
    }

    /// Let go of the result before anything that can end in a fatal error, or the state leaks.
    #[inline]
    pub fn get(&self, handle: &Object) -> Result<Rc<T>, Thrown> {
        let state = self.0.borrow().clone();
        state.ok_or_else(|| unconstructed(handle))
    }

    /// What a dump shows of the state, or nothing before there is one. Only `show` may take PHP's memory:
    /// a fatal error there leaks a copy, not the state with its descriptors.
    pub fn describe<D>(&self, copy: fn(&T) -> D, show: fn(D) -> Fields) -> Fields {
        let copy = self.0.borrow().as_deref().map(copy);
        copy.map(show).unwrap_or_default()
    }

    /// `visit` runs no PHP code.
    #[inline]
    pub fn with<R>(&self, handle: &Object, visit: impl FnOnce(&T) -> R) -> Result<R, Thrown> {
        let result = self.0.borrow().as_deref().map(visit);
        result.ok_or_else(|| unconstructed(handle))
    }

    pub fn release(&self) {
        self.take();
    }

    #[inline]
    pub fn take(&self) -> Option<Rc<T>> {
        self.0.take()
    }
}

impl<T: Watchable<Source: HandleSource + 'static>> Shared<T> {
    pub fn subject(&self, handle: &Object) -> Result<Subject, Failure> {
        let (target, source) = self.get(handle)?.source()?;
        Ok(Subject::new(target, source))
    }
}
