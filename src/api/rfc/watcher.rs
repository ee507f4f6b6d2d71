//! `PollWatcher`.

use super::{dump, events_argument, handle_type, mask};
use crate::api::exception::cannot;
use crate::api::handles;
use crate::context::Watcher;
use crate::zend::{Call, Class, ClassBuilder, Method, Thrown, Type, throw};

pub fn declare() -> Class {
    let methods = [
        Method::new(c"__construct", refuse_construction).private(),
        Method::new(c"getHandle", |call| Ok(this(call).handle())).returns(handle_type()),
        Method::new(c"getWatchedEvents", |call| Ok(mask(this(call).watched()))).returns(Type::INT),
        Method::new(c"getTriggeredEvents", |call| Ok(mask(this(call).triggered(handles::is_closed))))
            .returns(Type::INT),
        Method::new(c"getData", |call| Ok(this(call).data())),
        Method::new(c"hasTriggered", has_triggered).required(c"events", Type::INT).returns(Type::BOOL),
        Method::new(c"isActive", |call| Ok(this(call).is_active())).returns(Type::BOOL),
        Method::new(c"isLost", |call| Ok(this(call).is_lost())).returns(Type::BOOL),
        Method::new(c"modify", modify)
            .required(c"events", Type::INT)
            .optional(c"data", Type::UNDECLARED, c"null")
            .returns(Type::VOID),
        Method::new(c"modifyEvents", modify).required(c"events", Type::INT).returns(Type::VOID),
        Method::new(c"modifyData", modify_data).required(c"data", Type::UNDECLARED).returns(Type::VOID),
        Method::new(c"remove", remove).returns(Type::VOID),
        Method::new(c"__debugInfo", |call| Ok(dump::watcher(this(call)))).returns(Type::ARRAY),
    ];
    ClassBuilder::new(c"PollWatcher").native::<Watcher>().methods(methods).declare()
}

#[inline]
fn this(call: Call<'_>) -> &Watcher {
    call.this::<Watcher>()
}

/// Reflection can reach the private constructor.
fn refuse_construction(_: Call) -> Result<(), Thrown> {
    Err(throw(Class::error(), "Cannot directly construct PollWatcher", 0))
}

#[inline]
fn has_triggered(call: Call) -> Result<bool, Thrown> {
    let events = events_argument(call, 0)?;
    Ok(this(call).triggered(handles::is_closed).intersects(events))
}

#[inline]
fn modify(call: Call) -> Result<(), Thrown> {
    let events = events_argument(call, 0)?;
    this(call).modify(events, call.passed(1)).map_err(|failure| cannot("modify the watcher", failure))
}

fn modify_data(call: Call) -> Result<(), Thrown> {
    this(call).modify_data(call.value(0)).map_err(|failure| cannot("modify the watcher", failure))
}

#[inline]
fn remove(call: Call) -> Result<(), Thrown> {
    this(call).remove().map_err(|failure| cannot("remove the watcher", failure))
}
