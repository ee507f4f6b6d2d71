//! Throwing, and keeping panics away from PHP.

use std::panic::{AssertUnwindSafe, catch_unwind};

use super::{Class, sys};

/// Proof that an exception is pending. All that is left to do is to return to PHP.
#[derive(Debug)]
pub struct Thrown(pub(super) ());

#[cold]
pub fn throw(class: Class, message: &str, code: i64) -> Thrown {
    let (length, text) = (message.len() as std::ffi::c_int, message.as_ptr());
    // SAFETY: the format reads `length` bytes of the message.
    unsafe { sys::zend_throw_exception_ex(class.as_ptr(), code as _, c"%.*s".as_ptr(), length, text) };
    Thrown(())
}

/// An error if PHP code that has just run threw, or called `exit`.
#[inline]
pub fn check_exception() -> Result<(), Thrown> {
    // SAFETY: the executor's globals exist whenever PHP calls into an extension.
    if unsafe { (*sys::ext_php_rs_executor_globals()).exception.is_null() } { Ok(()) } else { Err(Thrown(())) }
}

/// Runs the `pcntl_signal()` handlers that PHP would run next. Call it before throwing: until PHP 8.6,
/// ext-pcntl drops the signals that it dispatches while an exception is pending. Runs PHP code.
#[cold]
pub fn run_signal_handlers() -> Result<(), Thrown> {
    check_exception()?;
    // SAFETY: the flag is one byte, which a signal handler may set. PHP itself passes the function the
    // frame of an internal call, and calls it once more afterwards, since the flag stays set.
    unsafe {
        let globals = sys::ext_php_rs_executor_globals();
        if (&raw const (*globals).vm_interrupt).cast::<u8>().read_volatile() != 0
            && let Some(interrupt) = sys::zend_interrupt_function
        {
            interrupt((*globals).current_execute_data);
        }
    }
    check_exception()
}

/// Runs code that PHP has called. A panic would abort the process; here it gives `None`.
#[inline(always)]
pub fn contain<R>(body: impl FnOnce() -> R) -> Option<R> {
    catch_unwind(AssertUnwindSafe(body)).ok()
}
