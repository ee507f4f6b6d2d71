//! The module's entry, and PHP's calls through it.

use std::ffi::{CStr, CString, c_int};

use ext_php_rs::builders::ModuleBuilder;
use ext_php_rs::zend::{ModuleAllocations, StaticModuleEntry};

use super::exception::contain;
use super::module::{RequestEnd, Startup};
use super::{release, sys};

pub type Entry = sys::zend_module_entry;

/// `MODULE_TEMPORARY`.
const LOADED_BY_DL: c_int = 2;

pub trait Extension {
    const NAME: &str;
    const VERSION: &str;
    /// An extension that starts first, if PHP has it.
    const STARTS_AFTER: &CStr;

    /// Why it cannot start, if so.
    fn obstacle() -> Option<String>;

    /// Declares classes and constants.
    fn start(module: &Startup);

    fn start_request();

    /// Runs after the shutdown functions and destructors, while the request's settings still hold.
    fn end_script();

    /// Runs after PHP has freed the request's objects and resources: nothing may touch them.
    fn end_request(proof: &RequestEnd);

    /// The rows of `php --ri`.
    fn describe() -> Vec<(String, String)>;
}

/// What `get_module` returns.
pub fn entry<E: Extension>() -> *mut Entry {
    static ENTRY: StaticModuleEntry = StaticModuleEntry::new();
    ENTRY.get_or_init(|| {
        let builder = ModuleBuilder::new(E::NAME, E::VERSION)
            .startup_function(start::<E>)
            .request_startup_function(start_request::<E>)
            .request_shutdown_function(end_script::<E>)
            .post_deactivate_function(end_request::<E>)
            .info_function(describe::<E>);
        let (mut entry, _, allocations): (Entry, _, ModuleAllocations) =
            builder.try_into().expect("the module is valid");
        entry.deps = dependencies::<E>();
        (entry, allocations)
    })
}

fn dependencies<E: Extension>() -> *const sys::_zend_module_dep {
    const OPTIONAL: u8 = 3;
    let list: &[_; 2] = const {
        use std::ptr::null;
        let end = sys::_zend_module_dep { name: null(), rel: null(), version: null(), type_: 0 };
        &[sys::_zend_module_dep { name: E::STARTS_AFTER.as_ptr(), type_: OPTIONAL, ..end }, end]
    };
    list.as_ptr()
}

fn status(finished: Option<()>) -> c_int {
    if finished.is_some() { sys::ZEND_RESULT_CODE_SUCCESS } else { sys::ZEND_RESULT_CODE_FAILURE }
}

extern "C" fn start<E: Extension>(kind: c_int, number: c_int) -> c_int {
    if let Some(why) = contain(E::obstacle).flatten() {
        let message = CString::new(format!("Cannot load {}: {why}", E::NAME)).unwrap_or_default();
        // SAFETY: the format reads one string. No PHP code handles this kind of error.
        unsafe { sys::zend_error(sys::E_CORE_WARNING as c_int, c"%s".as_ptr(), message.as_ptr()) };
        if kind == LOADED_BY_DL {
            // `dl()` sets this only after a success. Without it, PHP reads the module's freed name at its shutdown.
            // SAFETY: the executor's globals exist whenever PHP calls into an extension.
            unsafe { (*sys::ext_php_rs_executor_globals()).full_tables_cleanup = true };
        }
        return sys::ZEND_RESULT_CODE_FAILURE;
    }
    status(contain(|| Startup::run(number, E::start)))
}

extern "C" fn start_request<E: Extension>(_kind: c_int, _number: c_int) -> c_int {
    status(contain(E::start_request))
}

extern "C" fn end_script<E: Extension>(_kind: c_int, _number: c_int) -> c_int {
    status(contain(E::end_script))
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
