//! `TimerHandle`: ready after a delay, once or periodically. It takes no descriptor.

use std::cell::{Cell, RefCell};
use std::ffi::CStr;
use std::rc::Rc;
use std::time::Duration;

use super::handle::{Fields, Handle};
use super::shared::Shared;
use crate::api::duration;
use crate::context::{ContextId, Failure, HandleSource, Place, Subject, notices};
use crate::reactor::{Schedule, Source, Target};
use crate::zend::{Call, Class, ClassBuilder, Instance, Method, Native, Thrown, Type, handlers, per_thread};

#[derive(Default)]
pub struct TimerHandle(Shared<Timer>);

/// Serves as its own source in every context. Each keeps the deadline, counted from its own `add()`.
pub(super) struct Timer {
    schedule: Schedule,
    /// Where it is active. Few timers are in more than one context.
    place: Cell<Option<Place>>,
    further_places: RefCell<Vec<Place>>,
}

per_thread! {
    /// The memory of the last timer that was freed. A timeout is mostly cancelled just before the next is made.
    static SPARE: Cell<Option<Rc<Timer>>> = Cell::new(None);
}

pub fn end_request() {
    SPARE.with(Cell::take);
}

impl Native for TimerHandle {
    handlers!(TimerHandle);

    #[inline]
    fn release(&self) {
        SPARE.with(|spare| spare.set(self.0.take()));
    }
}

impl Handle for TimerHandle {
    const NAME: &CStr = c"TimerHandle";
    const DESCRIBE: Option<fn(&Self) -> Fields> = Some(|this| {
        this.0.describe(
            |timer| (timer.schedule.delay.get(), timer.schedule.is_periodic),
            |(delay, periodic)| vec![("seconds", delay.as_secs_f64().into()), ("periodic", periodic.into())],
        )
    });

    fn members(class: ClassBuilder) -> ClassBuilder {
        class.methods([
            Method::new(c"__construct", construct).required(c"timeout", duration::TYPE.or(Type::INT)).optional(
                c"periodic",
                Type::BOOL,
                c"false",
            ),
            Method::new(c"isPeriodic", |call| Ok(timer(call.this())?.schedule.is_periodic)).returns(Type::BOOL),
            Method::new(c"getExpirations", |call| Ok(timer(call.this())?.schedule.expirations.get()))
                .returns(Type::INT),
            Method::new(c"restart", restart)
                .optional(c"timeout", duration::TYPE.or(Type::INT).or(Type::NULL), c"null")
                .returns(Type::BOOL),
        ])
    }

    fn subject(this: &Instance<Self>) -> Result<Subject, Failure> {
        Ok(Subject::shared(Target::Nothing, timer(this)?))
    }
}

#[inline]
pub(super) fn timer(this: &Instance<TimerHandle>) -> Result<Rc<Timer>, Thrown> {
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
    let schedule = Schedule::new(valid_delay(call, timeout, periodic)?, periodic);
    let (place, further_places) = Default::default();
    let timer = Timer { schedule, place, further_places };
    call.this::<TimerHandle>().0.construct_shared(call.object(), || Ok(allocate(timer)))
}

#[inline(always)]
fn allocate(timer: Timer) -> Rc<Timer> {
    if let Some(mut spare) = SPARE.with(Cell::take)
        && let Some(room) = Rc::get_mut(&mut spare)
    {
        *room = timer;
        return spare;
    }
    Rc::new(timer)
}

#[inline]
fn restart(call: Call) -> Result<bool, Thrown> {
    let this = call.this::<TimerHandle>();
    let has_new_delay = call.passed(0).is_some_and(|timeout| !timeout.is_null());
    if has_new_delay {
        set_delay(call, this)?;
    }
    this.0.with(this.object(), |timer| {
        let Some(place) = timer.place.get() else { return false };
        if !timer.further_places.borrow().is_empty() {
            restart_further(timer, has_new_delay);
        }
        notices::restart(place, has_new_delay);
        true
    })
}

#[cold]
fn restart_further(timer: &Timer, has_new_delay: bool) {
    timer.further_places.borrow().iter().for_each(|&place| notices::restart(place, has_new_delay));
}

#[inline(never)]
fn set_delay(call: Call, this: &Instance<TimerHandle>) -> Result<(), Thrown> {
    let timeout = timeout_argument(call, "Time\\Duration|int|null")?;
    let delay = valid_delay(call, timeout, this.0.with(this.object(), |timer| timer.schedule.is_periodic)?)?;
    this.0.with(this.object(), |timer| timer.schedule.delay.set(delay))
}

impl Source for Timer {
    fn schedule(&self) -> Option<&Schedule> {
        Some(&self.schedule)
    }
}

impl HandleSource for Timer {
    fn reports_once(&self) -> bool {
        !self.schedule.is_periodic
    }

    #[inline]
    fn attach(&self, place: Place) {
        if let Some(earlier) = self.place.replace(Some(place)) {
            self.further_places.borrow_mut().push(earlier);
        }
    }

    fn detach(&self, place: Place) {
        let mut further = self.further_places.borrow_mut();
        if self.place.get() == Some(place) {
            self.place.set(further.pop());
        } else {
            further.retain(|&held| held != place);
        }
    }

    #[inline]
    fn is_watched_in(&self, context: ContextId) -> bool {
        let is_there = |place: &Place| place.context == context;
        self.place.get().is_some_and(|place| is_there(&place) || self.further_places.borrow().iter().any(is_there))
    }
}
