//! Learns when an object of another extension is freed.

use std::sync::Mutex;

use crate::zend::module::Startup;
use crate::zend::{Handlers, Object, sys};

pub type Free = unsafe extern "C" fn(*mut sys::zend_object);

/// A copy of one class's handlers, with another `free_obj`.
pub struct FreeHook {
    original: Handlers,
    hooked: Handlers,
    is_copied: Mutex<bool>,
}

impl FreeHook {
    pub const fn new() -> Self {
        Self { original: Handlers::new(), hooked: Handlers::new(), is_copied: Mutex::new(false) }
    }

    /// When a server restarts PHP, the other extension may load at another address.
    pub fn reset(&self, _: &Startup) {
        *self.is_copied.lock().expect("nothing panics under the lock") = false;
    }

    /// # Safety
    /// Every object is of one final class, and comes with the same `free`, which calls `free_original` once.
    pub unsafe fn install(&'static self, object: &Object, free: Free) {
        let mut is_copied = self.is_copied.lock().expect("nothing panics under the lock");
        // SAFETY: as the caller promises. The tables are written before any object points to them.
        unsafe {
            let handlers = &raw mut (*object.as_ptr()).handlers;
            if !std::mem::replace(&mut *is_copied, true) {
                self.original.as_ptr().write((*handlers).read());
                self.hooked.as_ptr().write((*handlers).read());
                (*self.hooked.as_ptr()).free_obj = Some(free);
            }
            *handlers = self.hooked.as_ptr();
        }
    }

    /// # Safety
    /// PHP is freeing the object, which `install` was given.
    pub unsafe fn free_original(&self, object: *mut sys::zend_object) {
        // SAFETY: the object goes on to the handler that it had.
        unsafe { (*self.original.as_ptr()).free_obj.inspect(|free| free(object)) };
    }
}
