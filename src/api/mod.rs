//! PHP's classes. Each set of names reads arguments, calls `context` and words its failures.

#![forbid(unsafe_code)]

mod backends;
mod duration;
mod exception;
pub mod handles;
mod io_poll;
mod loops;
mod rfc;

use std::ffi::CStr;

use crate::zend::Class;
use crate::zend::module::Startup;

/// A class that the extension cannot do without, and that is declared already. Declaring it again would free it.
pub fn taken_name() -> Option<&'static CStr> {
    [c"PollBackend", c"PollContext", c"PollException", c"PollHandle", c"PollWatcher"]
        .into_iter()
        .find(|name| Class::find(name).is_some())
}

pub fn declare(module: &Startup) {
    exception::declare();
    duration::declare();
    handles::declare(io_poll::declare());
    rfc::declare(module);
    loops::declare();
}
