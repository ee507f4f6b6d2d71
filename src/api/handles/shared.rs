//! The state that a handle's constructor makes and its watches share.

use std::cell::RefCell;
use std::rc::Rc;

use crate::api::failure::{Failure, constructed_twice, unconstructed};
use crate::api::watch::{Subject, Watch};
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
        if self.0.borrow().is_some() {
            return Err(constructed_twice(handle));
        }
        self.0.replace(Some(Rc::new(make()?)));
        Ok(())
    }

    /// Let go of the result before anything that can end in a fatal error, or the state leaks.
    pub fn get(&self, handle: &Object) -> Result<Rc<T>, Thrown> {
        let state = self.0.borrow().clone();
        state.ok_or_else(|| unconstructed(handle))
    }

    pub fn release(&self) {
        self.0.take();
    }
}

impl<T: Watchable<Source: Watch + 'static>> Shared<T> {
    pub fn subject(&self, handle: &Object) -> Result<Subject, Failure> {
        let (target, watch) = self.get(handle)?.source()?;
        Ok(Subject::new(target, watch))
    }
}
