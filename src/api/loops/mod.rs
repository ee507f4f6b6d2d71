//! What an event loop in PHP needs beside a context.

mod queue;
mod reports;
mod support;

use std::ffi::CStr;

use crate::zend::{Class, ClassBuilder};

/// Declares the classes whose names are free.
pub fn declare() {
    let builder = |name: &'static CStr| Class::find(name).is_none().then(|| ClassBuilder::new(name));
    builder(c"PollLoopSupport").map(support::declare);
    builder(c"PollLoopQueue").map(queue::declare);
}
