//! The names of PHP 8.6: arrays of `Event`, `Time\Duration` and an exception class for each failure.

mod backend;
mod context;
mod event;
mod exception;
mod watcher;

use std::ffi::CStr;

use crate::context::Rules;
use crate::zend::{Class, ClassSlot};

static WATCHER: ClassSlot = ClassSlot::new();
static RULES: Rules = Rules {
    watcher_class: &WATCHER,
    retires_one_shot: false,
    clears_triggered: false,
    accepts_files: false,
    blocks_when_idle: false,
    shares_descriptors: false,
    reports_closes: false,
    ends_its_turns: false,
    manages_listeners: false,
};

const HANDLE_NAME: &CStr = c"Io\\Poll\\Handle";
static HANDLE: ClassSlot = ClassSlot::new();

/// Declares all of `Io\Poll`, or nothing if one of its names is taken. Returns the interface of handles.
pub fn declare() -> Option<Class> {
    // A server that embeds PHP may declare the interface alone, for handles of its own.
    let hosts_interface = Class::find(HANDLE_NAME);
    let names = [backend::NAME, event::NAME, watcher::NAME, context::NAME, c"StreamPollHandle"];
    if hosts_interface.is_some_and(|class| !class.is_internal() || !class.is_empty_interface())
        || names.into_iter().chain(exception::names()).any(|name| Class::find(name).is_some())
    {
        return None;
    }
    backend::declare();
    event::declare();
    HANDLE.set(hosts_interface.unwrap_or_else(|| Class::declare_sealed_interface(HANDLE_NAME)));
    WATCHER.set(watcher::declare());
    context::declare();
    exception::declare();
    Some(HANDLE.get())
}
