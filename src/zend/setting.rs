//! Settings of php.ini.

use std::ffi::{CStr, c_int, c_void};

use super::exception::contain;
use super::module::{Startup, keep};
use super::sys;

/// A setting that is on or off, and that a script may change.
pub trait Switch {
    const NAME: &CStr;
    const DEFAULT: &CStr;

    /// Called on each thread with the first value, and with each change.
    fn changed(is_on: bool);
}

impl Startup {
    pub fn switch<S: Switch>(&self) {
        const PHP_INI_ALL: u8 = 7;
        // SAFETY: zeroes are an entry with no callbacks, which ends a list.
        let [mut entry, end]: [sys::zend_ini_entry_def; 2] = unsafe { std::mem::zeroed() };
        (entry.name, entry.name_length) = (S::NAME.as_ptr(), S::NAME.count_bytes() as _);
        (entry.value, entry.value_length) = (S::DEFAULT.as_ptr(), S::DEFAULT.count_bytes() as _);
        entry.on_modify = Some(modified::<S>);
        entry.modifiable = PHP_INI_ALL;
        // SAFETY: the module is starting, and the list lasts as long as it does.
        unsafe { sys::zend_register_ini_entries(keep(vec![entry, end]), self.number) };
    }
}

unsafe extern "C" fn modified<S: Switch>(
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
