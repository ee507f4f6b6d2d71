//! The methods of `Time\Duration`.

use std::fmt::Display;

use super::{CLASS, Duration, TYPE, create, time_exception, unserialize};
use crate::span::{HOUR, MICROSECOND, MILLISECOND, MINUTE, NANOSECOND, SECOND, Span};
use crate::zend::{Call, Class, Method, Obj, Thrown, Type, throw};

type Created = Result<Obj<Duration>, Thrown>;

pub fn all() -> [Method; 16] {
    let factory = |method: Method, name, declared| method.static_method().required(name, declared).returns(TYPE);
    [
        Method::new(c"__construct", refuse_construction).private(),
        Method::new(c"__unserialize", unserialize::restore).required(c"data", Type::ARRAY).returns(Type::VOID),
        factory(Method::new(c"fromSeconds", from_seconds), c"seconds", Type::INT).optional(
            c"nanoseconds",
            Type::INT,
            c"0",
        ),
        factory(Method::new(c"fromNanoseconds", from_count::<NANOSECOND>), c"nanoseconds", Type::INT),
        factory(Method::new(c"fromMicroseconds", from_count::<MICROSECOND>), c"microseconds", Type::INT),
        factory(Method::new(c"fromMilliseconds", from_count::<MILLISECOND>), c"milliseconds", Type::INT),
        factory(Method::new(c"fromMinutes", from_count::<MINUTE>), c"minutes", Type::INT),
        factory(Method::new(c"fromHours", from_count::<HOUR>), c"hours", Type::INT),
        factory(Method::new(c"fromIso8601DurationString", from_iso8601), c"specification", Type::STRING),
        Method::new(c"negate", |call| Ok(create(this(call)?.negate()))).returns(TYPE),
        Method::new(c"absolute", absolute).returns(TYPE),
        Method::new(c"add", add).required(c"duration", TYPE).returns(TYPE),
        Method::new(c"sub", sub).required(c"duration", TYPE).returns(TYPE),
        Method::new(c"multiplyBy", multiply_by).required(c"factor", Type::INT).returns(TYPE),
        Method::new(c"divideBy", divide_by).required(c"divisor", Type::INT).returns(TYPE),
        Method::new(c"compare", compare).static_method().required(c"a", TYPE).required(c"b", TYPE).returns(Type::INT),
    ]
}

fn this(call: Call) -> Result<Span, Thrown> {
    call.this::<Duration>().span()
}

fn operand(call: Call, index: u32) -> Result<Span, Thrown> {
    call.instance_of(index, CLASS.get())?.native::<Duration>().expect("the class is final").span()
}

#[inline]
fn count(call: Call, index: u32) -> Result<i64, Thrown> {
    let refuse = || call.argument_error(Class::value_error(), index, "must be greater than or equal to 0");
    Some(call.int(index)?).filter(|&count| count >= 0).ok_or_else(refuse)
}

#[inline]
fn created(outcome: Result<Span, impl Display>) -> Created {
    outcome.map(create).map_err(time_exception)
}

fn refuse_construction(_: Call) -> Result<(), Thrown> {
    Err(throw(
        Class::error(),
        "Cannot directly construct Time\\Duration, use Time\\Duration::from*() methods instead",
        0,
    ))
}

fn from_seconds(call: Call) -> Created {
    let (seconds, nanoseconds) = (count(call, 0)?, call.optional(1, count)?.unwrap_or(0));
    if nanoseconds >= SECOND {
        return Err(call.argument_error(Class::value_error(), 1, "must be less than 1_000_000_000"));
    }
    created(Span::of(seconds, SECOND).and_then(|whole| whole.plus(Span::of(nanoseconds, NANOSECOND)?)))
}

fn from_count<const UNIT: i64>(call: Call) -> Created {
    created(Span::of(count(call, 0)?, UNIT))
}

fn from_iso8601(call: Call) -> Created {
    created(Span::parse_iso8601(call.string(0)?.as_bytes().unwrap_or_default()))
}

fn absolute(call: Call) -> Created {
    let span = this(call)?;
    Ok(if span.is_negative() { create(span.negate()) } else { call.this::<Duration>().share() })
}

fn add(call: Call) -> Created {
    created(this(call)?.plus(operand(call, 0)?))
}

fn sub(call: Call) -> Created {
    created(this(call)?.plus(operand(call, 0)?.negate()))
}

fn multiply_by(call: Call) -> Created {
    created(this(call)?.times(count(call, 0)?))
}

fn divide_by(call: Call) -> Created {
    let quotient = this(call)?.divided_by(count(call, 0)?);
    quotient.map(create).ok_or_else(|| throw(Class::division_by_zero_error(), "Division by zero", 0))
}

fn compare(call: Call) -> Result<i64, Thrown> {
    Ok(operand(call, 0)?.cmp(&operand(call, 1)?) as i64)
}
