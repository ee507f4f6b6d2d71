//! `Time\Duration` and `Time\TimeException`, as PHP 8.6 has them. The arithmetic is in `span`.

mod argument;
mod methods;
mod unserialize;

use std::cmp::Ordering;
use std::ffi::CStr;
use std::fmt::Display;

pub use self::argument::argument;
use crate::span::Span;
use crate::zend::{
    Class, ClassBuilder, ClassSlot, Instance, Native, Obj, Record, Thrown, Type, Value, handlers, throw,
};

const NAME: &CStr = c"Time\\Duration";
const EXCEPTION_NAME: &CStr = c"Time\\TimeException";
pub const TYPE: Type = Type::class(NAME);

static CLASS: ClassSlot = ClassSlot::new();
static EXCEPTION: ClassSlot = ClassSlot::new();

/// Declares both classes, or neither if one of the names is taken.
pub fn declare() {
    if [NAME, EXCEPTION_NAME].into_iter().all(|name| Class::find(name).is_none()) {
        EXCEPTION.set(ClassBuilder::new(EXCEPTION_NAME).extends(Class::exception()).declare());
        CLASS.set(ClassBuilder::new(NAME).record::<Duration>().methods(methods::all()).declare());
    }
}

#[derive(Default)]
struct Duration;

impl Native for Duration {
    handlers!(Duration);

    fn release(&self) {}
}

impl Record for Duration {
    const PROPERTIES: &[(&CStr, Type)] =
        &[(c"seconds", Type::INT), (c"nanoseconds", Type::INT), (c"negative", Type::BOOL)];

    fn compare(one: &Instance<Self>, other: &Instance<Self>) -> Option<Ordering> {
        Some(one.span().ok()?.cmp(&other.span().ok()?))
    }
}

impl Instance<Duration> {
    #[inline]
    fn span(&self) -> Result<Span, Thrown> {
        span_of([self.property(0), self.property(1), self.property(2)])
    }

    #[inline]
    fn fill(&self, (seconds, nanoseconds, negative): (i64, i64, bool)) {
        self.initialize(0, seconds);
        self.initialize(1, nanoseconds);
        self.initialize(2, negative);
    }
}

#[inline]
fn create(span: Span) -> Obj<Duration> {
    let duration = Instance::<Duration>::create(CLASS.get());
    duration.fill(span.parts());
    duration
}

/// Nothing is trusted: PHP code can meet an object that `unserialize()` has not filled, and fill it itself.
#[inline]
fn span_of([seconds, nanoseconds, negative]: [Option<&Value>; 3]) -> Result<Span, Thrown> {
    let read = || Span::from_parts(seconds?.as_int()?, nanoseconds?.as_int()?, negative?.as_bool()?);
    read().ok_or_else(|| throw(Class::error(), "The Time\\Duration object has not been correctly initialized", 0))
}

#[cold]
fn time_exception(cause: impl Display) -> Thrown {
    throw(EXCEPTION.get(), &cause.to_string(), 0)
}
