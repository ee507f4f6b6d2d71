//! The two fields that `php_poll.h` puts in front of a handle object.

use std::ffi::{c_int, c_void};
use std::ptr;
use std::sync::atomic::{AtomicPtr, Ordering};

use crate::backend::Descriptor;

/// `php_poll_handle_ops`.
#[repr(C)]
pub struct HandleOperations {
    pub get_fd: Option<unsafe extern "C" fn(*mut HandleHeader) -> Descriptor>,
    pub is_valid: Option<unsafe extern "C" fn(*mut HandleHeader) -> c_int>,
    pub cleanup: Option<unsafe extern "C" fn(*mut HandleHeader)>,
}

/// `php_poll_handle_object`, up to the object.
#[repr(C)]
pub struct HandleHeader {
    pub operations: *const HandleOperations,
    pub data: *mut c_void,
}

static BUILT_IN: AtomicPtr<HandleOperations> = AtomicPtr::new(ptr::null_mut());

impl HandleHeader {
    /// Names the operations of this extension's own handles. Call while the module starts.
    #[cfg(not(php86))]
    pub fn set_built_in(operations: &'static HandleOperations) {
        BUILT_IN.store(ptr::from_ref(operations).cast_mut(), Ordering::Relaxed);
    }

    #[inline]
    pub(super) fn built_in() -> Self {
        Self { operations: BUILT_IN.load(Ordering::Relaxed), data: ptr::null_mut() }
    }
}
