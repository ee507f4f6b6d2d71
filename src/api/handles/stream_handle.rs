//! `StreamPollHandle`: ours, or the one that PHP 8.6 declares.

use std::ffi::CStr;

use super::handle::{Fields, Handle, subjects_descriptor};
use crate::backend::Descriptor;
use crate::context::{Failure, Subject, constructed_twice, stream};
use crate::zend::{
    Call, Class, ClassBuilder, ClassSlot, Instance, Method, Native, Object, Resource, ResourceCell, Stream, Thrown,
    Type, handlers,
};

static FOREIGN_CLASS: ClassSlot = ClassSlot::new();

#[derive(Default)]
pub struct StreamHandle {
    stream: ResourceCell,
}

impl Native for StreamHandle {
    handlers!(StreamHandle);

    #[inline]
    fn release(&self) {
        drop(self.stream.replace(None));
    }
}

impl Handle for StreamHandle {
    const NAME: &CStr = c"StreamPollHandle";
    const DESCRIBE: Option<fn(&Self) -> Fields> = None;

    fn members(class: ClassBuilder) -> ClassBuilder {
        class.methods([
            Method::new(c"__construct", construct).required(c"stream", Type::UNDECLARED),
            Method::new(c"getStream", |call| Ok(call.this::<Self>().stream.get())),
            Method::new(c"isValid", is_valid).returns(Type::BOOL),
        ])
    }

    #[inline(always)]
    fn subject(this: &Instance<Self>) -> Result<Subject, Failure> {
        stream::subject(this.stream.get())
    }

    fn descriptor(this: &Instance<Self>) -> Result<Option<Descriptor>, Failure> {
        subjects_descriptor(this)
    }

    fn is_closed(&self) -> bool {
        self.stream.get().is_none_or(|resource| stream::is_closed(resource.stream()))
    }
}

fn construct(call: Call) -> Result<(), Thrown> {
    let (this, stream) = (call.this::<StreamHandle>(), call.stream(0)?);
    if this.stream.get().is_some() {
        return Err(constructed_twice(this.object()));
    }
    drop(this.stream.replace(Some(stream.share())));
    Ok(())
}

fn is_valid(call: Call) -> Result<bool, Thrown> {
    Ok(call.this::<StreamHandle>().stream.get().is_some_and(|resource| !resource.stream().is_at_end()))
}

pub fn find_foreign_class() {
    FOREIGN_CLASS.set(Class::find(StreamHandle::NAME).filter(|class| class.is_internal()));
}

/// The `StreamPollHandle` of PHP or of another extension.
#[inline]
pub fn foreign_class() -> Option<Class> {
    FOREIGN_CLASS.if_set()
}

/// Its layout is not ours to know, so it is asked for its stream.
fn foreign_stream(handle: &Object) -> Option<Result<Option<Resource>, Thrown>> {
    foreign_class().filter(|&class| handle.class().is_a(class))?;
    let stream = handle.call(c"getstream", &[]);
    Some(stream.map(|stream| stream.and_then(|stream| Stream::of(&stream).map(Stream::share))))
}

pub fn foreign_subject(handle: &Object) -> Option<Result<Subject, Failure>> {
    foreign_stream(handle).map(|found| stream::subject(found?))
}

pub fn foreign_is_closed(handle: &Object) -> bool {
    matches!(foreign_stream(handle), Some(Ok(None)))
}
