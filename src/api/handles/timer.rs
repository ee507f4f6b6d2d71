//! `TimerHandle`: ready after a delay, once or periodically. It takes no descriptor.

use std::cell::{Cell, RefCell};
use std::ffi::CStr;
use std::rc::Rc;
use std::time::Duration;

use smallvec::SmallVec;

use super::handle::{Fields, Handle};
use super::shared::Shared;
use crate::api::duration;
use crate::context::{ContextId, Failure, HandleSource, Place, Subject, notices};
use crate::reactor::{Moment, Source, Target};
use crate::zend::{Call, Class, ClassBuilder, Instance, Method, Native, Thrown, Type, handlers};

#[derive(Default)]
pub struct TimerHandle(Shared<Timer>);

/// Serves as its own source in every context. Each keeps the deadline, counted from its own `add()`.
struct Timer {
    delay: Cell<Duration>,
    periodic: bool,
    /// The periods that the last report covered.
    expirations: Cell<i64>,
    places: RefCell<SmallVec<[Place; 2]>>,
}

impl Native for TimerHandle {
    handlers!(TimerHandle);

    fn release(&self) {
        self.0.release();
    }
}

impl Handle for TimerHandle {
    const NAME: &CStr = c"TimerHandle";
    const DESCRIBE: Option<fn(&Self) -> Fields> = Some(|this| {
        this.0.describe(|timer| {
            vec![("seconds", timer.delay.get().as_secs_f64().into()), ("periodic", timer.periodic.into())]
        })
    });

    fn members(class: ClassBuilder) -> ClassBuilder {
        class.methods([
            Method::new(c"__construct", construct).required(c"timeout", duration::TYPE.or(Type::INT)).optional(
                c"periodic",
                Type::BOOL,
                c"false",
            ),
            Method::new(c"isPeriodic", |call| Ok(timer(call.this())?.periodic)).returns(Type::BOOL),
            Method::new(c"getExpirations", |call| Ok(timer(call.this())?.expirations.get())).returns(Type::INT),
            Method::new(c"restart", restart)
                .optional(c"timeout", duration::TYPE.or(Type::INT).or(Type::NULL), c"null")
                .returns(Type::BOOL),
        ])
    }

    fn subject(this: &Instance<Self>) -> Result<Subject, Failure> {
        Ok(Subject::shared(Target::Nothing, timer(this)?))
    }
}

fn timer(this: &Instance<TimerHandle>) -> Result<Rc<Timer>, Thrown> {
    this.0.get(this.object())
}

/// `None` if it is negative. Can run PHP code.
#[inline]
fn timeout_argument(call: Call, declared: &str) -> Result<Option<Duration>, Thrown> {
    Ok(match duration::argument(call, 0)? {
        Some(span) => span.to_duration(),
        None => call.int_in_union(0, declared)?.try_into().ok().map(Duration::from_millis),
    })
}

#[inline]
fn valid_delay(call: Call, timeout: Option<Duration>, periodic: bool) -> Result<Duration, Thrown> {
    let refuse = |complaint| call.argument_error(Class::value_error(), 0, complaint);
    match timeout {
        None => Err(refuse("must be greater than or equal to 0")),
        Some(delay) if periodic && delay.is_zero() => Err(refuse("must be greater than 0 for a periodic timer")),
        Some(delay) => Ok(delay),
    }
}

fn construct(call: Call) -> Result<(), Thrown> {
    let timeout = timeout_argument(call, "Time\\Duration|int")?;
    let periodic = call.optional(1, Call::bool)?.unwrap_or(false);
    let delay = Cell::new(valid_delay(call, timeout, periodic)?);
    let timer = || Ok(Timer { delay, periodic, expirations: Cell::new(0), places: RefCell::default() });
    call.this::<TimerHandle>().0.construct(call.object(), timer)
}

#[inline]
fn restart(call: Call) -> Result<bool, Thrown> {
    let this = call.this::<TimerHandle>();
    if call.passed(0).is_some_and(|timeout| !timeout.is_null()) {
        set_delay(call, this)?;
    }
    this.0.with(this.object(), |timer| {
        let places = timer.places.borrow();
        places.iter().copied().for_each(notices::restart);
        !places.is_empty()
    })
}

#[inline(never)]
fn set_delay(call: Call, this: &Instance<TimerHandle>) -> Result<(), Thrown> {
    let timeout = timeout_argument(call, "Time\\Duration|int|null")?;
    let delay = valid_delay(call, timeout, this.0.with(this.object(), |timer| timer.periodic)?)?;
    this.0.with(this.object(), |timer| timer.delay.set(delay))
}

impl Source for Timer {
    fn reports_once(&self) -> bool {
        !self.periodic
    }

    fn delay(&self) -> Option<Duration> {
        Some(self.delay.get())
    }

    fn expired(&self, deadline: Moment) -> Option<Moment> {
        if !self.periodic {
            self.expirations.set(1);
            return None;
        }
        // Advancing by whole periods from the deadline, not from now, keeps it from drifting.
        let period = self.delay.get().as_nanos();
        let periods = Moment::now().since(deadline).as_nanos() / period + 1;
        self.expirations.set(periods.try_into().unwrap_or(i64::MAX));
        Some(deadline.after(Duration::from_nanos((periods * period).try_into().unwrap_or(u64::MAX))))
    }
}

impl HandleSource for Timer {
    fn attach(&self, place: Place) {
        self.places.borrow_mut().push(place);
    }

    fn detach(&self, place: Place) {
        let mut places = self.places.borrow_mut();
        places.iter().position(|&held| held == place).map(|position| places.swap_remove(position));
    }

    fn is_watched_in(&self, context: ContextId) -> bool {
        self.places.borrow().iter().any(|place| place.context == context)
    }
}
