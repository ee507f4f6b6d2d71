//! PHP's strings, outside a value.

use super::module::assert_starting;
use super::sys;

/// # Safety
/// The string stays alive for `'a`.
pub unsafe fn bytes_of<'a>(string: *const sys::zend_string) -> &'a [u8] {
    // SAFETY: a zend_string is followed by `len` bytes.
    unsafe { std::slice::from_raw_parts((&raw const (*string).val).cast(), (*string).len) }
}

/// A string that lasts as long as the module. Every declaration begins with one.
pub(super) fn intern(text: &[u8]) -> *mut sys::zend_string {
    assert_starting();
    // SAFETY: PHP sets the function before any extension starts, and it copies the text.
    unsafe { sys::zend_string_init_interned.expect("PHP has started")(text.as_ptr().cast(), text.len(), true) }
}
