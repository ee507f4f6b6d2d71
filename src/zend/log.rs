//! PHP's error log.

use std::ffi::{CString, c_int};

use super::sys;

/// Writes an entry to the error log, as `error_log()` does. No error handler runs, but it takes PHP's memory.
#[cold]
pub fn log(entry: &str) {
    const LOG_NOTICE: c_int = 5;
    let entry = CString::new(entry.replace('\0', " ")).unwrap_or_default();
    // SAFETY: PHP only reads the string.
    unsafe { sys::php_log_err_with_severity(entry.as_ptr(), LOG_NOTICE) };
}
