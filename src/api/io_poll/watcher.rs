//! `Io\Poll\Watcher`.

use std::ffi::CStr;

use super::exception::{MODIFY, inactive};
use super::{HANDLE_NAME, event};
use crate::api::handles;
use crate::context::Watcher;
use crate::zend::{Call, Class, ClassBuilder, Method, Thrown, Type, throw};

pub const NAME: &CStr = c"Io\\Poll\\Watcher";

pub fn declare() -> Class {
    let methods = [
        Method::new(c"__construct", refuse_construction).private().final_method(),
        Method::new(c"getHandle", |call| Ok(this(call).handle())).returns(Type::class(HANDLE_NAME)),
        Method::new(c"getWatchedEvents", |call| Ok(event::list(this(call).watched()))).returns(Type::ARRAY),
        Method::new(c"getTriggeredEvents", |call| Ok(event::list(this(call).triggered(handles::is_closed))))
            .returns(Type::ARRAY),
        Method::new(c"getData", |call| Ok(this(call).data())).returns(Type::MIXED),
        Method::new(c"hasTriggered", has_triggered).required(c"event", Type::class(event::NAME)).returns(Type::BOOL),
        Method::new(c"isActive", |call| Ok(this(call).is_active())).returns(Type::BOOL),
        Method::new(c"modify", modify)
            .required(c"events", Type::ARRAY)
            .optional(c"data", Type::MIXED, c"null")
            .returns(Type::VOID),
        Method::new(c"modifyEvents", modify).required(c"events", Type::ARRAY).returns(Type::VOID),
        Method::new(c"modifyData", modify_data).required(c"data", Type::MIXED).returns(Type::VOID),
        Method::new(c"remove", |call| this(call).remove().map_err(|_| inactive("remove"))).returns(Type::VOID),
    ];
    ClassBuilder::new(NAME).native::<Watcher>().methods(methods).declare()
}

#[inline]
fn this(call: Call<'_>) -> &Watcher {
    call.this::<Watcher>()
}

fn refuse_construction(_: Call) -> Result<(), Thrown> {
    Err(throw(Class::error(), "Cannot directly construct Watcher, use Context::add", 0))
}

#[inline]
fn has_triggered(call: Call) -> Result<bool, Thrown> {
    let event = event::argument(call, 0)?;
    Ok(this(call).triggered(handles::is_closed).intersects(event))
}

#[inline]
fn modify(call: Call) -> Result<(), Thrown> {
    let events = event::array_argument(call, 0)?;
    this(call).modify(events, call.passed(1)).map_err(|failure| MODIFY.failed(failure))
}

fn modify_data(call: Call) -> Result<(), Thrown> {
    this(call).modify_data(call.value(0)).map_err(|failure| MODIFY.failed(failure))
}
