//! Settings of php.ini.

use std::ffi::{CStr, CString, c_int, c_void};
use std::time::Duration;

use super::exception::contain;
use super::module::{Startup, keep};
use super::string::bytes_of;
use super::sys;

/// A setting that a script may change too.
pub trait Setting {
    const NAME: &CStr;
    const DEFAULT: &CStr;
    type Value: FromIni;

    /// Called on each thread with the first value, and with each change.
    fn changed(value: Self::Value);
}

/// What a setting can hold. The default is for one without a value.
pub trait FromIni: Default {
    /// An error says what the text must be.
    ///
    /// # Safety
    /// The string is alive.
    unsafe fn parse(text: *mut sys::zend_string) -> Result<Self, &'static CStr>;
}

impl FromIni for bool {
    unsafe fn parse(text: *mut sys::zend_string) -> Result<Self, &'static CStr> {
        // SAFETY: as the caller promises.
        Ok(unsafe { sys::zend_ini_parse_bool(text) })
    }
}

impl FromIni for Duration {
    unsafe fn parse(text: *mut sys::zend_string) -> Result<Self, &'static CStr> {
        // SAFETY: as the caller promises.
        let text = String::from_utf8_lossy(unsafe { bytes_of(text) }.trim_ascii());
        // php.ini turns Off into an empty string.
        let milliseconds = if text.is_empty() { Ok(0) } else { text.parse::<u32>() };
        let expected = c"a whole number of milliseconds up to 4294967295, or 0 for off";
        milliseconds.map(|milliseconds| Self::from_millis(milliseconds.into())).map_err(|_| expected)
    }
}

impl Startup {
    pub fn setting<S: Setting>(&self) {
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

unsafe extern "C" fn modified<S: Setting>(
    _entry: *mut sys::zend_ini_entry,
    text: *mut sys::zend_string,
    _: *mut c_void,
    _: *mut c_void,
    _: *mut c_void,
    _stage: c_int,
) -> c_int {
    // SAFETY: PHP passes a string or null.
    match if text.is_null() { Ok(S::Value::default()) } else { unsafe { S::Value::parse(text) } } {
        Ok(value) => {
            contain(|| S::changed(value));
            sys::ZEND_RESULT_CODE_SUCCESS
        }
        // SAFETY: only a string is refused, and the format reads three.
        Err(expected) => unsafe {
            let given: Vec<_> = bytes_of(text).escape_ascii().take(40).collect();
            let (format, given) = (c"%s must be %s, but is \"%s\"", CString::new(given).unwrap_or_default());
            let name = S::NAME.as_ptr();
            sys::zend_error(sys::E_WARNING as c_int, format.as_ptr(), name, expected.as_ptr(), given.as_ptr());
            sys::ZEND_RESULT_CODE_FAILURE
        },
    }
}
