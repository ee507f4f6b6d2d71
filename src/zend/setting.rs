//! Settings of php.ini.

use std::ffi::{CStr, CString, c_int, c_void};
use std::time::Duration;

use super::exception::contain;
use super::module::{Startup, keep};
use super::string::bytes_of;
use super::sys;

/// A setting that is on or off, and that a script may change.
pub trait Switch {
    const NAME: &CStr;
    const DEFAULT: &CStr;

    /// Called on each thread with the first value, and with each change.
    fn changed(is_on: bool);
}

/// A setting that is a whole number of milliseconds, is 0 by default, and that a script may change.
pub trait Milliseconds {
    const NAME: &CStr;

    /// Called on each thread with the first value, and with each change.
    fn changed(duration: Duration);
}

type OnModify = unsafe extern "C" fn(
    *mut sys::zend_ini_entry,
    *mut sys::zend_string,
    *mut c_void,
    *mut c_void,
    *mut c_void,
    c_int,
) -> c_int;

impl Startup {
    pub fn switch<S: Switch>(&self) {
        self.setting(S::NAME, S::DEFAULT, switched::<S>);
    }

    pub fn milliseconds<S: Milliseconds>(&self) {
        self.setting(S::NAME, c"0", timed::<S>);
    }

    fn setting(&self, name: &'static CStr, default: &'static CStr, on_modify: OnModify) {
        const PHP_INI_ALL: u8 = 7;
        // SAFETY: zeroes are an entry with no callbacks, which ends a list.
        let [mut entry, end]: [sys::zend_ini_entry_def; 2] = unsafe { std::mem::zeroed() };
        (entry.name, entry.name_length) = (name.as_ptr(), name.count_bytes() as _);
        (entry.value, entry.value_length) = (default.as_ptr(), default.count_bytes() as _);
        entry.on_modify = Some(on_modify);
        entry.modifiable = PHP_INI_ALL;
        // SAFETY: the module is starting, and the list lasts as long as it does.
        unsafe { sys::zend_register_ini_entries(keep(vec![entry, end]), self.number) };
    }
}

unsafe extern "C" fn switched<S: Switch>(
    _entry: *mut sys::zend_ini_entry,
    value: *mut sys::zend_string,
    _: *mut c_void,
    _: *mut c_void,
    _: *mut c_void,
    _stage: c_int,
) -> c_int {
    // SAFETY: PHP passes a string or null.
    let is_on = !value.is_null() && unsafe { sys::zend_ini_parse_bool(value) };
    contain(|| S::changed(is_on));
    sys::ZEND_RESULT_CODE_SUCCESS
}

unsafe extern "C" fn timed<S: Milliseconds>(
    _entry: *mut sys::zend_ini_entry,
    value: *mut sys::zend_string,
    _: *mut c_void,
    _: *mut c_void,
    _: *mut c_void,
    _stage: c_int,
) -> c_int {
    // SAFETY: PHP passes a string or null.
    let text = if value.is_null() { &[] } else { unsafe { bytes_of(value) } }.trim_ascii();
    // php.ini turns Off into an empty string.
    let parsed =
        if text.is_empty() { Some(0) } else { str::from_utf8(text).ok().and_then(|it| it.parse::<u32>().ok()) };
    if let Some(milliseconds) = parsed {
        contain(|| S::changed(Duration::from_millis(milliseconds.into())));
        return sys::ZEND_RESULT_CODE_SUCCESS;
    }
    let format = c"%s must be a whole number of milliseconds up to %u, or 0 for off, but is \"%s\"";
    let given = CString::new(text[..text.len().min(40)].escape_ascii().to_string()).unwrap_or_default();
    // SAFETY: the format reads a string, a number and a string.
    unsafe { sys::zend_error(sys::E_WARNING as c_int, format.as_ptr(), S::NAME.as_ptr(), u32::MAX, given.as_ptr()) };
    sys::ZEND_RESULT_CODE_FAILURE
}
