//! `php_poll_handle_object` and its helpers.

use std::ffi::c_int;

use crate::api::handles;
use crate::backend::Descriptor;
use crate::zend::c_handle::{self, CHandle};
use crate::zend::module::Startup;
use crate::zend::{Class, HandleHeader, HandleOperations, contain, sys};

const SOCK_ERR: Descriptor = !0;

/// Writable, as the header declares it.
#[unsafe(export_name = "php_poll_handle_default_ops")]
static mut DEFAULT_OPERATIONS: HandleOperations =
    HandleOperations { get_fd: Some(no_descriptor), is_valid: Some(has_descriptor), cleanup: Some(no_cleanup) };

static BUILT_IN_OPERATIONS: HandleOperations =
    HandleOperations { get_fd: Some(php_poll_handle_get_fd), is_valid: Some(is_open), cleanup: Some(no_cleanup) };

pub fn start(module: &Startup) {
    HandleHeader::set_built_in(&BUILT_IN_OPERATIONS);
    c_handle::start(module);
}

extern "C" fn no_descriptor(_: *mut HandleHeader) -> Descriptor {
    SOCK_ERR
}

extern "C" fn no_cleanup(_: *mut HandleHeader) {}

unsafe extern "C" fn has_descriptor(handle: *mut HandleHeader) -> c_int {
    // SAFETY: the caller passes a live handle.
    c_int::from(unsafe { php_poll_handle_get_fd(handle) } != SOCK_ERR)
}

unsafe extern "C" fn is_open(handle: *mut HandleHeader) -> c_int {
    // SAFETY: the caller passes a live handle.
    c_int::from(contain(|| handles::is_closed(unsafe { c_handle::object_of(handle) })) == Some(false))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn php_poll_handle_object_create(
    size: usize,
    class: *mut sys::zend_class_entry,
    operations: *const HandleOperations,
) -> *mut HandleHeader {
    let operations = if operations.is_null() { &raw const DEFAULT_OPERATIONS } else { operations };
    // SAFETY: the caller passes a class, and operations that outlive the object, during a request.
    unsafe { c_handle::create(size, Class::from_raw(class), operations) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn php_poll_handle_object_free(object: *mut sys::zend_object) {
    // SAFETY: the caller passes an object that PHP is freeing.
    unsafe { c_handle::free(object) }
}

/// Goes by the object, since a subclass of `PollHandle` in PHP code has no header.
#[unsafe(no_mangle)]
unsafe extern "C" fn php_poll_handle_get_fd(handle: *mut HandleHeader) -> Descriptor {
    if handle.is_null() {
        return SOCK_ERR;
    }
    // SAFETY: the caller passes the place of the header in front of a live object.
    let object = unsafe { c_handle::object_of(handle) };
    let find = || CHandle::of(object).map_or_else(|| handles::descriptor(object), CHandle::descriptor);
    contain(find).flatten().unwrap_or(SOCK_ERR)
}

#[unsafe(no_mangle)]
extern "C" fn php_poll_handle_base_class() -> *mut sys::zend_class_entry {
    handles::BASE_CLASS.if_set().map_or(std::ptr::null_mut(), Class::as_ptr)
}
