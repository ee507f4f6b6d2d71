//! `PollLoopQueue`: what is due in a loop, by number: its timers, its streams in order, and notices of all else.

use std::cell::{Cell, RefCell};
use std::time::Duration;

use super::reports::Reports;
use crate::api::exception::cannot;
use crate::context::{Context, Failure, Watcher};
use crate::error::Code;
use crate::fork::Lineage;
use crate::reactor::{Moment, TimerQueue};
use crate::zend::{Call, Class, ClassBuilder, ClassSlot, List, Method, Native, Owned, Thrown, Type, handlers};

static CONTEXT: ClassSlot = ClassSlot::new();

#[derive(Default)]
struct Queue {
    timers: RefCell<TimerQueue>,
    reports: RefCell<Reports>,
    /// The process that has last waited.
    lineage: Cell<Option<Lineage>>,
}

impl Native for Queue {
    const HAS_HANDLE_HEADER: bool = false;

    handlers!(Queue);

    fn release(&self) {
        self.timers.take();
        self.reports.take();
    }
}

pub fn declare(class: ClassBuilder) -> Class {
    CONTEXT.set(Class::find(c"PollContext"));
    let by_id = |method: Method| method.required(c"id", Type::INT);
    let by_key = |method: Method| method.required(c"key", Type::INT).returns(Type::VOID);
    let methods = [
        Method::new(c"__construct", construct),
        by_id(Method::new(c"startTimer", start)).required(c"seconds", Type::FLOAT).returns(Type::VOID),
        by_id(Method::new(c"repeatTimer", repeat))
            .required(c"seconds", Type::FLOAT)
            .optional(c"fromBatch", Type::BOOL, c"false")
            .returns(Type::BOOL),
        by_id(Method::new(c"cancelTimer", |call| call.int(0).map(|id| with(call, |timers| timers.cancel(id)))))
            .returns(Type::VOID),
        by_id(Method::new(c"isTimerDue", |call| call.int(0).map(|id| with(call, |timers| timers.is_due(id)))))
            .returns(Type::BOOL),
        by_id(Method::new(c"getSecondsLeft", get_seconds_left)).returns(Type::FLOAT.or(Type::NULL)),
        Method::new(c"getDueTimers", get_due).returns(Type::ARRAY),
        by_key(Method::new(c"setPlace", set_place)).required(c"place", Type::INT),
        by_key(Method::new(c"addNotice", |call| call.int(0).map(|key| reports(call, |all| all.add_notice(key))))),
        by_key(Method::new(c"dismiss", |call| call.int(0).map(|key| reports(call, |all| all.dismiss(key))))),
        Method::new(c"getNotices", |call| Ok(List::of(reports(call, |all| all.notices()).into_iter())))
            .returns(Type::ARRAY),
        Method::new(c"wait", wait)
            .required(c"context", Type::class(c"PollContext"))
            .optional(c"timeout", Type::INT, c"-1")
            .returns(Type::ARRAY),
    ];
    class.native::<Queue>().methods(methods).declare()
}

/// `work` runs no PHP code, and takes none of PHP's memory.
#[inline(always)]
fn with<R>(call: Call, work: impl FnOnce(&mut TimerQueue) -> R) -> R {
    work(&mut call.this::<Queue>().timers.borrow_mut())
}

/// As `with`.
#[inline(always)]
fn reports<R>(call: Call, work: impl FnOnce(&mut Reports) -> R) -> R {
    work(&mut call.this::<Queue>().reports.borrow_mut())
}

#[inline]
fn set_place(call: Call) -> Result<(), Thrown> {
    let (key, place) = (call.int(0)?, call.int(1)?);
    reports(call, |reports| reports.set_place(key.wrapping_abs(), key < 0, place));
    Ok(())
}

fn construct(call: Call) -> Result<(), Thrown> {
    call.this::<Queue>().lineage.set(Some(Lineage::current()));
    Ok(())
}

/// The conversion saturates, and makes zero of NAN.
#[inline]
fn nanoseconds(call: Call) -> Result<i64, Thrown> {
    Ok((call.float(1)? * 1e9) as i64)
}

#[inline]
fn start(call: Call) -> Result<(), Thrown> {
    let (id, delay) = (call.int(0)?, nanoseconds(call)?);
    with(call, |timers| timers.start(id, Moment::now(), delay));
    Ok(())
}

fn repeat(call: Call) -> Result<bool, Thrown> {
    let (id, period) = (call.int(0)?, Duration::from_nanos(nanoseconds(call)?.try_into().unwrap_or(0)));
    let from_batch = call.optional(2, Call::bool)?.unwrap_or(false);
    Ok(with(call, |timers| timers.repeat(id, Moment::now(), period, from_batch)))
}

fn get_seconds_left(call: Call) -> Result<Option<f64>, Thrown> {
    let id = call.int(0)?;
    Ok(with(call, |timers| timers.deadline(id)).map(|deadline| deadline.since(Moment::now()).as_secs_f64()))
}

#[inline]
fn get_due(call: Call) -> Result<Owned, Thrown> {
    let mut list = List::with_capacity(with(call, |timers| timers.collect(Moment::now())));
    with(call, |timers| timers.due().for_each(|id| list.push(id)));
    Ok(list.into())
}

#[inline]
fn wait(call: Call) -> Result<Owned, Thrown> {
    let context = call.instance_of(0, CONTEXT.get())?.native::<Context>().expect("the class is final");
    let mut timeout = call.optional(1, Call::int)?.and_then(|limit| limit.try_into().ok()).map(Duration::from_millis);
    let lineage = &call.this::<Queue>().lineage;
    if lineage.get().is_none_or(Lineage::is_inherited) {
        // Until this wait renews it, a child's `SignalHandle` misses signals, which wait in ext-pcntl's queue.
        lineage.set(Some(Lineage::current()));
        timeout = Some(Duration::ZERO);
    }
    if reports(call, |reports| reports.has_notices()) {
        timeout = Some(Duration::ZERO);
    } else if timeout != Some(Duration::ZERO)
        && let Some(left) = with(call, |timers| timers.time_to_next(Moment::now))
    {
        timeout = Some(timeout.map_or(left, |timeout| timeout.min(left)));
    }
    let batch = match context.wait(timeout, usize::MAX) {
        // Returning lets PHP run its signal handlers.
        Err(Failure::Reactor(error)) if error.code() == Code::Interrupted => List::with_capacity(0).into(),
        result => result.map_err(|failure| cannot("wait", failure))?,
    };
    reports(call, Reports::begin);
    for value in batch.array_values().into_iter().flatten() {
        if let Some(watcher) = value.as_object().and_then(|object| object.native::<Watcher>())
            && let Some(key) = watcher.data().as_int()
        {
            reports(call, |reports| reports.take_in(key, watcher));
        }
    }
    let mut keys = List::with_capacity(reports(call, Reports::finish));
    reports(call, |reports| reports.keys().for_each(|key| keys.push(key)));
    Ok(keys.into())
}
