//! Why an operation failed, before a set of names has put it into its own words.

use crate::error::Error;
use crate::zend::{Class, Object, Thrown, throw};

#[derive(Debug)]
pub enum Failure {
    /// PHP code that ran inside the call has thrown.
    Thrown(Thrown),
    /// The handle has nothing to poll, for this reason.
    InvalidHandle(String),
    /// The write event was asked of a handle that only reads.
    ReadsOnly,
    Inactive,
    Reactor(Error),
}

impl From<Thrown> for Failure {
    fn from(thrown: Thrown) -> Self {
        Self::Thrown(thrown)
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Reactor(error)
    }
}

/// [`Failure::ReadsOnly`] reads the same under both sets of names.
#[cold]
pub fn reads_only() -> Thrown {
    throw(Class::value_error(), "This handle can only be watched for reading, so $events must not include writing", 0)
}

/// For an object that PHP code has reached while its constructor was failing.
#[cold]
pub fn unconstructed(object: &Object) -> Thrown {
    throw(Class::error(), &format!("{} object is not constructed", object.class().name()), 0)
}

#[cold]
pub fn constructed_twice(object: &Object) -> Thrown {
    throw(Class::error(), &format!("{} object is already constructed", object.class().name()), 0)
}
