//! `stream_select()` and `socket_select()` at any descriptor number.
//!
//! A call that is known to stay below `FD_SETSIZE` goes to PHP's own function. Any other takes the same steps here,
//! with larger sets.

mod sets;
mod sockets;
mod streams;

use std::ffi::{CStr, c_int};

use super::descriptor_limit;
use crate::backend::Descriptor;
use crate::zend::module::Startup;
use crate::zend::{ArrayArgument, Call, Value, sys};

pub(super) fn start(module: &Startup) {
    streams::start(module);
    sockets::start(module);
}

/// True if PHP's own function can serve the call: no descriptor is too high for it, or near the soft limit.
///
/// # Safety
/// `descriptor` runs no PHP code. It gives `UNKNOWN` for an entry whose number it cannot tell.
#[inline(always)]
unsafe fn fits_php(call: Call<'_>, descriptor: impl Fn(&Value) -> Descriptor) -> bool {
    let bound = descriptor_limit::raised_from().min(libc::FD_SETSIZE as Descriptor);
    call.count() < 4
        || (0..3).all(|index| {
            // SAFETY: as the caller promises, so no reference changes during the borrows.
            let entries = unsafe { call.value(index).behind_reference() }.array_slots();
            entries.is_none_or(|mut entries| entries.all(|entry| descriptor(entry) < bound))
        })
}

/// For an entry that PHP refuses or passes over.
const NONE: Descriptor = -1;
const UNKNOWN: Descriptor = Descriptor::MAX;

/// The arguments of either function.
struct Arguments<'a> {
    /// To read, to write, and for exceptional conditions.
    arrays: [Option<ArrayArgument<'a>>; 3],
    seconds: Option<i64>,
    /// 0 for null.
    microseconds: i64,
    /// Null unless one was passed.
    #[cfg(php86)]
    context: *mut sys::zval,
}

impl<'a> Arguments<'a> {
    /// `None` if PHP has refused them, and thrown. Can run PHP code.
    ///
    /// # Safety
    /// The specifiers are `a!a!a!l!|l`, `a!a!a!l!|l!` or `a!a!a!l!|l!r!`.
    unsafe fn parse(call: Call<'a>, specifiers: &CStr) -> Option<Self> {
        let [mut read, mut write, mut except, mut context] = [std::ptr::null_mut::<sys::zval>(); 4];
        let (mut seconds, mut microseconds, mut waits_for_ever, mut has_no_microseconds) = (0_i64, 0_i64, false, false);
        // SAFETY: PHP is running this call, and those specifiers write to these targets or the first of them.
        unsafe {
            let status = sys::zend_parse_parameters(
                call.count(),
                specifiers.as_ptr(),
                &raw mut read,
                &raw mut write,
                &raw mut except,
                &raw mut seconds,
                &raw mut waits_for_ever,
                &raw mut microseconds,
                &raw mut has_no_microseconds,
                &raw mut context,
            );
            (status == 0).then(|| Self {
                arrays: [read, write, except].map(|variable| ArrayArgument::from_parsed(variable)),
                seconds: (!waits_for_ever).then_some(seconds),
                microseconds,
                #[cfg(php86)]
                context,
            })
        }
    }
}

/// Raises PHP's warning for a select(2) that has failed. Runs PHP code.
fn warn_of_failure(errno::Errno(code): errno::Errno, suffix: &str) {
    let (format, length) = (c"Unable to select [%d]: %s%.*s".as_ptr(), suffix.len() as c_int);
    // SAFETY: the format reads a number, a string, and that many bytes of the suffix.
    unsafe {
        let text = libc::strerror(code);
        sys::php_error_docref(std::ptr::null(), sys::E_WARNING as c_int, format, code, text, length, suffix.as_ptr());
    }
}
