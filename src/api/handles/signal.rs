//! `SignalHandle`: ready while signals wait in it.

use std::ffi::CStr;
use std::rc::Rc;

use super::handle::{Fields, Handle};
use super::shared::Shared;
use crate::api::exception::cannot;
use crate::context::{Failure, HandleSource, Subject};
use crate::patch::signal::{is_for_timeouts, see_through};
use crate::source::Support;
use crate::source::signal::{self, Signals};
use crate::zend::{Call, Class, ClassBuilder, Instance, List, Method, Native, Owned, Thrown, Type, Value, handlers};

#[derive(Default)]
pub struct SignalHandle(Shared<Signals>);

impl Native for SignalHandle {
    handlers!(SignalHandle);

    fn release(&self) {
        self.0.release();
    }
}

impl Handle for SignalHandle {
    const NAME: &CStr = c"SignalHandle";
    const DESCRIBE: Option<fn(&Self) -> Fields> = Some(|this| {
        let show = |numbers: Vec<_>| vec![("signals", List::of(numbers.into_iter().map(i64::from)))];
        this.0.describe(Signals::numbers, show)
    });

    fn members(class: ClassBuilder) -> ClassBuilder {
        class.constants(signal::NAMED.iter().map(|&(name, number)| (name, number.into()))).methods([
            Method::new(c"__construct", construct).required(c"signals", Type::ARRAY).optional(
                c"exclusive",
                Type::BOOL,
                c"false",
            ),
            Method::new(c"addSignal", add_signal).required(c"signal", Type::INT).returns(Type::VOID),
            Method::new(c"removeSignal", remove_signal).required(c"signal", Type::INT).returns(Type::VOID),
            Method::new(c"getSignals", get_signals).returns(Type::ARRAY),
            Method::new(c"getDelivered", get_delivered).returns(Type::ARRAY),
        ])
    }

    fn subject(this: &Instance<Self>) -> Result<Subject, Failure> {
        this.0.subject(this.object())
    }

    fn support() -> Option<Support> {
        Some(signal::support())
    }
}

impl HandleSource for signal::SignalSource {}

fn signals(call: Call) -> Result<Rc<Signals>, Thrown> {
    call.this::<SignalHandle>().0.get(call.object())
}

fn construct(call: Call) -> Result<(), Thrown> {
    let numbers: Result<Vec<_>, _> = call.array(0)?.map(|value| watchable(&value)).collect();
    let numbers = numbers.map_err(|(class, complaint)| call.argument_error(class, 0, &complaint))?;
    if numbers.is_empty() {
        return Err(call.argument_error(Class::value_error(), 0, "must not be empty"));
    }
    let is_exclusive = call.optional(1, Call::bool)?.unwrap_or(false);
    let signals = || {
        Signals::new(&numbers, see_through)
            .map(|signals| signals.exclusive(is_exclusive))
            .map_err(|error| cannot("watch signals", error))
    };
    call.this::<SignalHandle>().0.construct(call.object(), signals)
}

fn watchable(value: &Value) -> Result<i32, (Class, String)> {
    let number =
        value.as_int().ok_or_else(|| (Class::type_error(), "must contain only values of type int".to_owned()))?;
    watchable_number(number).map_err(|why| (Class::value_error(), format!("must not contain {number}, which {why}")))
}

fn watchable_number(number: i64) -> Result<i32, &'static str> {
    let signal = signal::watchable(number)?;
    if is_for_timeouts(signal) { Err("PHP uses for max_execution_time") } else { Ok(signal) }
}

fn add_signal(call: Call) -> Result<(), Thrown> {
    let number = call.int(0)?;
    let refuse = |why| call.argument_error(Class::value_error(), 0, &format!("must not be {number}, which {why}"));
    let signal = watchable_number(number).map_err(refuse)?;
    let added = signals(call)?.add(signal);
    added.map_err(|error| cannot("watch the signal", error))
}

fn remove_signal(call: Call) -> Result<(), Thrown> {
    let signal = call.int(0)?.try_into().unwrap_or(0);
    signals(call).map(|signals| signals.remove(signal))
}

fn get_signals(call: Call) -> Result<Owned, Thrown> {
    let numbers = signals(call)?.numbers();
    Ok(List::of(numbers.into_iter().map(i64::from)))
}

fn get_delivered(call: Call) -> Result<Owned, Thrown> {
    let delivered = signals(call)?.drain();
    Ok(List::of(delivered.map_err(|error| cannot("read the signals", error))?.into_iter().map(i64::from)))
}
