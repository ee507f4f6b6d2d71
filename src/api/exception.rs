//! `PollException`, which the RFC's classes and the handles throw.

use crate::context::{Failure, reads_only};
use crate::error::Code;
use crate::zend::{Class, ClassBuilder, ClassSlot, Thrown, run_signal_handlers, throw};

static CLASS: ClassSlot = ClassSlot::new();

pub fn declare() {
    let codes = Code::NAMED.map(|(name, code)| (name, code as i64));
    CLASS.set(ClassBuilder::new(c"PollException").extends(Class::exception()).constants(codes).declare());
}

/// Throws "Cannot `action`: " and the cause.
#[cold]
pub fn cannot(action: &str, failure: impl Into<Failure>) -> Thrown {
    let (code, cause) = match failure.into() {
        Failure::Thrown(thrown) => return thrown,
        Failure::InvalidHandle(why) => (Code::Invalid, why),
        Failure::ReadsOnly => return reads_only(),
        Failure::Inactive => (Code::NotFound, "it is inactive; add its handle again for a new one".to_owned()),
        Failure::Reactor(error) => (error.code(), error.to_string()),
    };
    if let Err(thrown) = run_signal_handlers() {
        return thrown;
    }
    throw(CLASS.get(), &format!("Cannot {action}: {cause}"), code as i64)
}
