//! `poll.slow_turn_ms`: logs where a program is when it has stayed away from its wait for too long.
//!
//! A turn lasts from the end of one wait to the start of the next, on whichever contexts. A watchdog thread sets the
//! engine's interrupt flag, and PHP's own thread then writes its stack to the log.

mod hooks;
mod reports;
mod stack;
mod watchdog;

use std::cell::{Cell, RefCell};
use std::time::Duration;

use self::reports::Reports;
use self::stack::Stack;
use self::watchdog::Watchdog;
use crate::zend::module::Startup;
use crate::zend::{self, Setting, per_thread};

per_thread! {
    /// Zero is off.
    static LIMIT: Cell<Duration> = Cell::new(Duration::ZERO);
}

per_thread! {
    /// From the end of the first wait with a limit.
    static WATCH: RefCell<Option<(Watchdog, Reports)>> = RefCell::new(None);
}

struct Limit;

impl Setting for Limit {
    const NAME: &std::ffi::CStr = c"poll.slow_turn_ms";
    const DEFAULT: &std::ffi::CStr = c"0";
    type Value = Duration;

    fn changed(limit: Duration) {
        LIMIT.with(|setting| setting.set(limit));
        if limit.is_zero() {
            stop();
        } else {
            with_watch(|watchdog, _| watchdog.set_limit(limit));
        }
    }
}

pub(super) fn start(module: &Startup) {
    module.setting::<Limit>();
    hooks::install(module, interrupted);
}

#[inline(always)]
pub fn is_on() -> bool {
    !LIMIT.with(Cell::get).is_zero()
}

/// `None` before the first turn, which a forked child has yet to begin.
fn with_watch<R>(work: impl FnOnce(&mut Watchdog, &mut Reports) -> R) -> Option<R> {
    WATCH.with(|watch| {
        let mut watch = watch.borrow_mut();
        let (watchdog, reports) = watch.as_mut().filter(|(watchdog, _)| !watchdog.is_inherited())?;
        Some(work(watchdog, reports))
    })
}

/// Call when a wait has ended, if it `is_on`.
#[inline(never)]
pub fn begin_turn() {
    if with_watch(|watchdog, _| watchdog.begin_turn()).is_some() {
        return;
    }
    match Watchdog::start(LIMIT.with(Cell::get), hooks::InterruptFlag::of_this_thread()) {
        Ok(watchdog) => WATCH.with(|watch| *watch.borrow_mut() = Some((watchdog, Reports::default()))),
        Err(error) => {
            LIMIT.with(Cell::take);
            let process = std::process::id();
            zend::log(&format!("poll: process {process} turns poll.slow_turn_ms off, as it has no thread: {error}"));
        }
    }
}

/// Call before a wait, if it `is_on`.
#[inline(never)]
pub fn end_turn() {
    log_all(with_watch(|watchdog, reports| reports.repeats_if_due(watchdog.end_turn()?)).flatten());
}

/// Call when the loop has stopped.
pub fn end_last_turn() {
    log_all(with_watch(|watchdog, reports| reports.repeats_early(watchdog.end_turn()?)).flatten());
}

/// Ends the thread, and logs what has only been counted.
pub fn stop() {
    let repeats = with_watch(|_, reports| reports.repeats());
    drop(WATCH.with(RefCell::take));
    log_all(repeats);
}

#[inline]
fn log_all(entries: Option<Vec<String>>) {
    entries.iter().flatten().for_each(|entry| zend::log(entry));
}

/// Logs the turn if it is overdue. True if the watchdog has asked for this interrupt.
fn interrupted(is_flag_cleared: bool) -> bool {
    let alarm = with_watch(|watchdog, _| watchdog.alarm(is_flag_cleared)).flatten();
    let Some(alarm) = alarm else { return false };
    if let Some(blocked) = alarm.blocked {
        let stack = Stack::capture();
        let entry = with_watch(|_, reports| reports.note(&stack, blocked, alarm.was_in_call, alarm.now));
        entry.flatten().inspect(|entry| zend::log(entry));
    }
    true
}
