//! What may be done only when the module starts or a request ends, and what lasts as long as the module.

use std::ffi::{CStr, c_int};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use super::sys;

/// Proof that the module is starting, and so that no other PHP thread runs.
pub struct Startup {
    pub(super) number: c_int,
}

/// Proof that PHP has freed a request's objects, or never will.
pub struct RequestEnd(pub(super) ());

static IS_STARTING: AtomicBool = AtomicBool::new(false);

/// Classes can be declared only then.
pub(super) fn assert_starting() {
    assert!(IS_STARTING.load(Ordering::Relaxed), "the module is not starting");
}

impl Startup {
    /// For PHP's call that starts the module with this number.
    pub(super) fn run(number: c_int, start: fn(&Self)) {
        // The library stays loaded when a server restarts PHP, whose old classes are gone by now.
        KEPT.lock().expect("nothing panics under the lock").clear();
        IS_STARTING.store(true, Ordering::Relaxed);
        start(&Self { number });
        IS_STARTING.store(false, Ordering::Relaxed);
    }

    pub fn constant(&self, name: &CStr, value: i64) {
        let flags = (sys::CONST_CS | sys::CONST_PERSISTENT) as c_int;
        // SAFETY: the module is starting, and PHP copies the name.
        unsafe { sys::zend_register_long_constant(name.as_ptr(), name.count_bytes(), value as _, flags, self.number) };
    }
}

/// True if the extension of this lowercase name has started.
pub fn is_loaded(name: &CStr) -> bool {
    // SAFETY: PHP only reads the name.
    unsafe { sys::zend_get_module_started(name.as_ptr()) == sys::ZEND_RESULT_CODE_SUCCESS }
}

/// This thread's globals of the extension of this lowercase name.
#[cfg(unix)]
pub fn globals(name: &CStr) -> Option<std::ptr::NonNull<std::ffi::c_void>> {
    // SAFETY: the registry maps names to the entries of modules, and is only read while requests run.
    unsafe {
        let found = sys::zend_hash_str_find(&raw const sys::module_registry, name.as_ptr(), name.count_bytes());
        let module = found.as_ref()?.value.ptr.cast::<sys::zend_module_entry>();
        #[cfg(php_zts)]
        let globals = sys::ts_resource_ex(*(*module).globals_id_ptr.as_ref()?, std::ptr::null_mut());
        #[cfg(not(php_zts))]
        let globals = (*module).globals_ptr;
        std::ptr::NonNull::new(globals)
    }
}

/// Tables that PHP points into for as long as the module's classes exist.
static KEPT: Mutex<Vec<Box<dyn Send>>> = Mutex::new(Vec::new());

pub(super) fn keep<T: 'static>(table: Vec<T>) -> *const T {
    struct Kept<T>(Vec<T>);
    // SAFETY: the tables are plain data that is never written again.
    unsafe impl<T> Send for Kept<T> {}

    let kept = Kept(table);
    let address = kept.0.as_ptr();
    KEPT.lock().expect("nothing panics under the lock").push(Box::new(kept));
    address
}
