//! The names of the Polling API RFC: event masks, milliseconds and one exception class.

mod backend;
mod context;
mod dump;
mod watcher;

use std::ffi::CStr;

use super::handles;
use crate::context::Rules;
use crate::event::Events;
use crate::zend::module::Startup;
use crate::zend::{Call, Class, ClassSlot, Thrown, Type};

static WATCHER: ClassSlot = ClassSlot::new();

const RULES: Rules = Rules {
    watcher_class: &WATCHER,
    retires_one_shot: true,
    clears_triggered: true,
    accepts_files: true,
    blocks_when_idle: true,
    shares_descriptors: false,
    reports_closes: false,
    ends_its_turns: false,
    manages_listeners: true,
};

/// Those of `PollContext::forLoop()`.
const LOOP_RULES: Rules = Rules { shares_descriptors: true, reports_closes: true, ends_its_turns: true, ..RULES };

const CONSTANTS: [(&CStr, Events); 7] = [
    (c"POLL_EVENT_READ", Events::READ),
    (c"POLL_EVENT_WRITE", Events::WRITE),
    (c"POLL_EVENT_ERROR", Events::ERROR),
    (c"POLL_EVENT_HUP", Events::HUP),
    (c"POLL_EVENT_RDHUP", Events::RDHUP),
    (c"POLL_EVENT_ONESHOT", Events::ONESHOT),
    (c"POLL_EVENT_ET", Events::EDGE),
];

pub fn declare(module: &Startup) {
    for (name, events) in CONSTANTS {
        module.constant(name, mask(events));
    }
    backend::declare();
    WATCHER.set(watcher::declare());
    context::declare();
}

/// PHP 8.6's `StreamPollHandle` has no parent.
fn handle_type() -> Type {
    Type::class(if handles::foreign_stream_class().is_some() { c"PollHandle|StreamPollHandle" } else { c"PollHandle" })
}

fn mask(events: Events) -> i64 {
    events.bits().into()
}

#[inline]
fn events_argument(call: Call, index: u32) -> Result<Events, Thrown> {
    let complaint = "must be a combination of POLL_EVENT_* constants";
    Events::from_mask(call.int(index)?).ok_or_else(|| call.argument_error(Class::value_error(), index, complaint))
}
