//! PHP's classes. Each set of names reads arguments, calls `context` and words its failures.

#![forbid(unsafe_code)]

mod backends;
mod duration;
mod exception;
pub mod handles;
mod io_poll;
mod rfc;

use crate::zend::module::Startup;

pub fn declare(module: &Startup) {
    exception::declare();
    duration::declare();
    handles::declare(io_poll::declare());
    rfc::declare(module);
}
