//! `PollContext`.

use std::ffi::CStr;
use std::time::Duration;

use super::{LOOP_RULES, RULES, backend, dump, events_argument, handle_type};
use crate::api::exception::cannot;
use crate::api::handles;
use crate::context::{Context, Failure, Watcher};
use crate::error::Code;
use crate::zend::{Call, Class, ClassBuilder, ClassSlot, Instance, List, Method, Obj, Object, Owned, Thrown, Type};

const NAME: &CStr = c"PollContext";
static CLASS: ClassSlot = ClassSlot::new();

pub fn declare() {
    let methods = [
        Method::new(c"__construct", construct).optional(c"backend", Type::class(c"PollBackend"), c"PollBackend::Auto"),
        Method::new(c"add", add)
            .required(c"handle", handle_type())
            .required(c"events", Type::INT)
            .optional(c"data", Type::UNDECLARED, c"null")
            .returns(Type::class(c"PollWatcher")),
        Method::new(c"wait", wait)
            .optional(c"timeout", Type::INT, c"-1")
            .optional(c"maxEvents", Type::INT, c"-1")
            .returns(Type::ARRAY),
        Method::new(c"getBackend", |call| call.this::<Context>().kind().map(backend::case))
            .returns(Type::class(c"PollBackend")),
        Method::new(c"takeRetired", |call| call.this::<Context>().take_retired()).returns(Type::ARRAY),
        Method::new(c"forLoop", for_loop)
            .static_method()
            .optional(c"backend", Type::class(c"PollBackend"), c"PollBackend::Auto")
            .returns(Type::class(NAME)),
        Method::new(c"count", |call| Ok(call.this::<Context>().count()? as i64)).returns(Type::INT),
        Method::new(c"getWatchers", |call| call.this::<Context>().watchers()).returns(Type::ARRAY),
        Method::new(c"getStatistics", get_statistics).returns(Type::ARRAY),
        Method::new(c"endTurn", |call| call.this::<Context>().end_turn()).returns(Type::VOID),
        Method::new(c"__debugInfo", |call| dump::context(call.this())).returns(Type::ARRAY),
    ];
    CLASS.set(ClassBuilder::new(NAME).native::<Context>().implements([Class::countable()]).methods(methods).declare());
}

fn for_loop(call: Call) -> Result<Obj<Context>, Thrown> {
    let kind = call.optional(0, backend::argument)?.flatten();
    let context = Instance::<Context>::create(CLASS.get());
    context.construct(kind, &LOOP_RULES).map_err(|failure| cannot("create the context", failure))?;
    Ok(context)
}

fn get_statistics(call: Call) -> Result<Owned, Thrown> {
    let statistics = call.this::<Context>().statistics()?;
    Ok(Owned::keyed([
        ("waits", (statistics.waits as i64).into()),
        ("events", (statistics.events as i64).into()),
        ("idleSeconds", statistics.idle.as_secs_f64().into()),
        ("busySeconds", statistics.busy.as_secs_f64().into()),
        ("longestBusySeconds", statistics.longest_busy.as_secs_f64().into()),
    ]))
}

fn construct(call: Call) -> Result<(), Thrown> {
    let kind = call.optional(0, backend::argument)?.flatten();
    call.this::<Context>().construct(kind, &RULES).map_err(|failure| cannot("create the context", failure))
}

#[inline]
fn handle_argument(call: Call<'_>) -> Result<&Object, Thrown> {
    let is_foreign_stream = |object: &&Object| handles::foreign_stream_class() == Some(object.class());
    call.value(0)
        .as_object()
        .filter(is_foreign_stream)
        .map_or_else(|| call.instance_of(0, handles::BASE_CLASS.get()), Ok)
}

#[inline]
fn add(call: Call) -> Result<Obj<Watcher>, Thrown> {
    let (handle, events) = (handle_argument(call)?, events_argument(call, 1)?);
    handles::add(call.this(), handle, events, call.passed(2)).map_err(|failure| cannot("watch the handle", failure))
}

#[inline]
fn wait(call: Call) -> Result<Owned, Thrown> {
    let timeout =
        call.optional(0, Call::int)?.and_then(|milliseconds| milliseconds.try_into().ok()).map(Duration::from_millis);
    let limit = call.optional(1, Call::int)?.filter(|&limit| limit > 0).and_then(|limit| limit.try_into().ok());
    match call.this::<Context>().wait(timeout, limit.unwrap_or(usize::MAX)) {
        // Returning lets PHP run its signal handlers.
        Err(Failure::Reactor(error)) if error.code() == Code::Interrupted => Ok(List::with_capacity(0).into()),
        result => result.map_err(|failure| cannot("wait", failure)),
    }
}
