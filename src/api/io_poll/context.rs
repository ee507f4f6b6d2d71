//! `Io\Poll\Context`.

use std::ffi::CStr;

use super::exception::{ADD, INITIALIZE, WAIT};
use super::{HANDLE, HANDLE_NAME, RULES, backend, event, watcher};
use crate::api::{backends, duration, handles};
use crate::context::{Context, Watcher};
use crate::span::Span;
use crate::zend::{Call, Class, ClassBuilder, Method, Obj, Owned, Thrown, Type};

pub const NAME: &CStr = c"Io\\Poll\\Context";

pub fn declare() {
    let methods = [
        Method::new(c"__construct", construct).optional(
            c"backend",
            Type::class(backend::NAME),
            c"Io\\Poll\\Backend::Auto",
        ),
        Method::new(c"add", add)
            .required(c"handle", Type::class(HANDLE_NAME))
            .required(c"events", Type::ARRAY)
            .optional(c"data", Type::MIXED, c"null")
            .returns(Type::class(watcher::NAME)),
        Method::new(c"wait", wait)
            .optional(c"timeout", duration::TYPE.or(Type::NULL), c"null")
            .optional(c"maxEvents", Type::INT.or(Type::NULL), c"null")
            .returns(Type::ARRAY),
        Method::new(c"getBackend", |call| call.this::<Context>().kind().map(backend::case))
            .returns(Type::class(backend::NAME)),
    ];
    ClassBuilder::new(NAME).native::<Context>().methods(methods).declare();
}

fn construct(call: Call) -> Result<(), Thrown> {
    let kind = call.optional(0, |call, index| call.instance_of(index, backend::CLASS.get()))?.and_then(backends::kind);
    call.this::<Context>().construct(kind, &RULES).map_err(|failure| INITIALIZE.failed(failure))
}

#[inline]
fn add(call: Call) -> Result<Obj<Watcher>, Thrown> {
    let (handle, events) = (call.instance_of(0, HANDLE.get())?, event::array_argument(call, 1)?);
    handles::add(call.this(), handle, events, call.passed(2)).map_err(|failure| ADD.failed(failure))
}

#[inline]
fn timeout_argument(call: Call, index: u32) -> Result<Option<Span>, Thrown> {
    if call.value(index).is_null() {
        return Ok(None);
    }
    duration::argument(call, index)?.map(Some).ok_or_else(|| call.type_error(index, "?Time\\Duration"))
}

#[inline]
fn wait(call: Call) -> Result<Owned, Thrown> {
    let (timeout, limit) =
        (call.optional(0, timeout_argument)?.flatten(), call.optional(1, Call::nullable_int)?.flatten());
    let refuse = |index, complaint| call.argument_error(Class::value_error(), index, complaint);
    let timeout =
        timeout.map(|span| span.to_duration().ok_or_else(|| refuse(0, "must not be negative"))).transpose()?;
    let limit = match limit {
        None => usize::MAX,
        Some(..=0) => return Err(refuse(1, "must be greater than 0")),
        Some(limit @ ..=0x7fff_ffff) => limit as usize,
        Some(_) => return Err(refuse(1, "must be less than or equal to 2147483647")),
    };
    call.this::<Context>().wait(timeout, limit).map_err(|failure| WAIT.failed(failure))
}
