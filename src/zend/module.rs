//! The module's entry and its life cycle.

use std::ffi::{CStr, CString, c_int};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use ext_php_rs::builders::ModuleBuilder;
use ext_php_rs::zend::{ModuleAllocations, StaticModuleEntry};

use super::exception::contain;
use super::{release, sys};

pub type Entry = sys::zend_module_entry;

pub trait Extension {
    const NAME: &str;
    const VERSION: &str;

    /// Why it cannot start, if so.
    fn obstacle() -> Option<String>;

    /// Declares classes and constants.
    fn start(module: &Startup);

    fn start_request();

    /// Runs after PHP has freed the request's objects and resources: nothing may touch them.
    fn end_request(proof: &RequestEnd);

    /// The rows of `php --ri`.
    fn describe() -> Vec<(String, String)>;
}

/// Proof that the module is starting, and so that no other PHP thread runs.
pub struct Startup {
    pub(super) number: c_int,
}

/// Proof that PHP has freed a request's objects, or never will.
pub struct RequestEnd(());

static IS_STARTING: AtomicBool = AtomicBool::new(false);

/// Classes can be declared only then.
pub(super) fn assert_starting() {
    assert!(IS_STARTING.load(Ordering::Relaxed), "the module is not starting");
}

impl Startup {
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

/// What `get_module` returns.
pub fn entry<E: Extension>() -> *mut Entry {
    static ENTRY: StaticModuleEntry = StaticModuleEntry::new();
    ENTRY.get_or_init(|| {
        let builder = ModuleBuilder::new(E::NAME, E::VERSION)
            .startup_function(start::<E>)
            .request_startup_function(start_request::<E>)
            .post_deactivate_function(end_request::<E>)
            .info_function(describe::<E>);
        let (entry, _, allocations): (Entry, _, ModuleAllocations) = builder.try_into().expect("the module is valid");
        (entry, allocations)
    })
}

fn status(finished: Option<()>) -> c_int {
    if finished.is_some() { sys::ZEND_RESULT_CODE_SUCCESS } else { sys::ZEND_RESULT_CODE_FAILURE }
}

extern "C" fn start<E: Extension>(_kind: c_int, number: c_int) -> c_int {
    if let Some(why) = contain(E::obstacle).flatten() {
        let message = CString::new(format!("Cannot load {}: {why}", E::NAME)).unwrap_or_default();
        // SAFETY: the format reads one string. No PHP code handles this kind of error.
        unsafe { sys::zend_error(sys::E_CORE_WARNING as c_int, c"%s".as_ptr(), message.as_ptr()) };
        return sys::ZEND_RESULT_CODE_FAILURE;
    }
    status(contain(|| {
        // The library stays loaded when a server restarts PHP, whose old classes are gone by now.
        KEPT.lock().expect("nothing panics under the lock").clear();
        IS_STARTING.store(true, Ordering::Relaxed);
        E::start(&Startup { number });
        IS_STARTING.store(false, Ordering::Relaxed);
    }))
}

extern "C" fn start_request<E: Extension>(_kind: c_int, _number: c_int) -> c_int {
    status(contain(E::start_request))
}

extern "C" fn end_request<E: Extension>() -> c_int {
    status(contain(|| {
        E::end_request(&RequestEnd(()));
        #[cfg(not(php86))]
        super::c_handle::end_request();
        release::forget();
    }))
}

extern "C" fn describe<E: Extension>(module: *mut Entry) {
    contain(|| {
        let text = |text| CString::new(text).unwrap_or_default();
        // SAFETY: each row passes as many strings as it announces, and the entry is the one that PHP has passed.
        unsafe {
            sys::php_info_print_table_start();
            for (name, value) in E::describe() {
                sys::php_info_print_table_row(2, text(name).as_ptr(), text(value).as_ptr());
            }
            sys::php_info_print_table_end();
            sys::display_ini_entries(module);
        }
    });
}
