//! The multi handles of the curl extension, which is not linked and need not be loaded.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ffi::{CStr, c_void};
use std::ptr::NonNull;
use std::rc::Rc;

use super::function::{Replaced, Replacement, replacement};
use super::object_hook::FreeHook;
use crate::source::curl::{Library, Multi};
use crate::zend::module::{RequestEnd, Startup};
use crate::zend::{Call, Class, Object, Thrown, check_exception, contain, per_thread, sys};

const EXTENSION: &CStr = c"curl";
const CLASS: &CStr = c"CurlMultiHandle";

static FREE_HOOK: FreeHook = FreeHook::new();

per_thread! {
    /// Each `CurlMultiHandle` that has been adopted, by address, until it is freed: libcurl does not
    /// repeat what it has announced.
    static ADOPTED: RefCell<BTreeMap<usize, Rc<Multi>>> = RefCell::new(BTreeMap::new());
}

pub(super) fn start(module: &Startup) {
    FREE_HOOK.reset(module);
    Exec::install(module);
    Remove::install(module);
    Close::install(module);
}

pub(super) fn end_request(_: &RequestEnd) {
    ADOPTED.with(|adopted| adopted.take());
}

fn find(address: usize) -> Option<Rc<Multi>> {
    ADOPTED.with(|adopted| adopted.borrow().get(&address).cloned())
}

/// How `php_curlm` starts.
#[repr(C)]
struct Fields {
    /// Null in an object whose construction PHP has refused.
    multi: *mut c_void,
    /// The head of the list of its `CurlHandle`s.
    first_transfer: *mut c_void,
}

/// A `CurlMultiHandle`.
#[derive(Clone, Copy)]
pub struct CurlMulti<'a>(&'a Object);

impl<'a> CurlMulti<'a> {
    pub fn of(object: &'a Object) -> Option<Self> {
        object.class().is_from(EXTENSION, CLASS).then_some(Self(object))
    }

    /// The libcurl of the curl extension, or why there is none to use.
    pub fn library() -> Result<Library, &'static str> {
        let class = Class::find(CLASS).filter(|class| class.is_from(EXTENSION, CLASS));
        let module = class.and_then(Class::module).ok_or("the curl extension is not loaded")?;
        // SAFETY: a module's handle is from `dlopen`, or null if it is part of PHP.
        unsafe { Library::find(module.handle) }
    }

    pub fn object(self) -> &'a Object {
        self.0
    }

    /// What `adopt` made.
    pub fn adopted(self) -> Option<Rc<Multi>> {
        find(self.0.address())
    }

    /// As `adopted`, but borrowed, so that a fatal error in a transfer's callback jumps past no destructor.
    fn state(self) -> Option<&'a Multi> {
        // SAFETY: `ADOPTED` keeps it until the object is freed.
        self.adopted().map(|multi| unsafe { &*Rc::as_ptr(&multi) })
    }

    fn has_transfers(self) -> bool {
        !self.fields().first_transfer.is_null()
    }

    fn fields(self) -> Fields {
        // SAFETY: the class is the curl extension's, so the object is part of a `php_curlm`.
        unsafe { self.0.container().cast::<Fields>().read() }
    }

    /// Follows it from now until it is freed. `None` if it is unconstructed or in one of its callbacks.
    pub fn adopt(self) -> Option<Rc<Multi>> {
        if let Some(multi) = self.adopted() {
            return Some(multi);
        }
        // SAFETY: `free` closes the result before libcurl's handle goes, and lets go of it afterwards.
        let multi = unsafe {
            let multi = Multi::adopt(Self::library().ok()?, NonNull::new(self.fields().multi)?, self.has_transfers())?;
            FREE_HOOK.install(self.0, free);
            multi
        };
        ADOPTED.with(|adopted| adopted.borrow_mut().insert(self.0.address(), Rc::clone(&multi)));
        Exec::install_late();
        Remove::install_late();
        Close::install_late();
        Some(multi)
    }
}

unsafe extern "C" fn free(object: *mut sys::zend_object) {
    contain(|| find(object.addr()).map(|multi| multi.close()));
    // SAFETY: PHP has reached this through the hook.
    unsafe { FREE_HOOK.free_original(object) };
    contain(|| ADOPTED.with(|adopted| adopted.borrow_mut().remove(&object.addr())));
}

impl<'a> Call<'a> {
    pub fn curl_multi(self, index: u32) -> Result<CurlMulti<'a>, Thrown> {
        self.object_from(index, EXTENSION, CLASS).map(CurlMulti)
    }
}

/// The first argument of one of the curl extension's functions, if it has been adopted.
fn argument(call: Call<'_>) -> Option<(CurlMulti<'_>, &Multi)> {
    let multi = CurlMulti::of(call.passed(0)?.as_object()?)?;
    Some((multi, multi.state()?))
}

fn exec(replaced: &mut Replaced) {
    replaced.forward();
    let call = replaced.call();
    if let Some((_, state)) = argument(call).filter(|_| call.count() == 2)
        && let Some(running) = state.catch_up(|| check_exception().is_ok())
    {
        call.assign_int(1, running.into());
    }
}

fn remove(replaced: &mut Replaced) {
    replaced.forward();
    if let Some((multi, state)) = argument(replaced.call()) {
        state.note_removal(multi.has_transfers());
    }
}

replacement!(Exec: c"curl_multi_exec" => exec);
replacement!(Remove: c"curl_multi_remove_handle" => remove);
replacement!(Close: c"curl_multi_close" => remove);
