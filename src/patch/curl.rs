//! The multi handles of the curl extension, which is not linked and need not be loaded.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::ffi::{CStr, c_int, c_void};
use std::ptr::{self, NonNull};
use std::rc::Rc;

use super::function::{Replaced, Replacement, replacement};
use super::object_hook::FreeHook;
use crate::source::curl::{Library, Multi};
use crate::zend::module::{RequestEnd, Startup};
use crate::zend::{Call, Class, Object, Thrown, Value, check_exception, contain, per_thread, sys};

const EXTENSION: &CStr = c"curl";
const CLASS: &CStr = c"CurlMultiHandle";
/// `CURLM_BAD_HANDLE`.
const BAD_HANDLE: c_int = 1;

static FREE_HOOK: FreeHook = FreeHook::new();

per_thread! {
    /// Each `CurlMultiHandle` that has been adopted, by address, until it is freed: libcurl does not
    /// repeat what it has announced.
    static ADOPTED: RefCell<BTreeMap<usize, Rc<Multi>>> = RefCell::new(BTreeMap::new());
}

per_thread! {
    /// The addresses of those that are in `curl_multi_exec()`, for a libcurl that cannot tell.
    static EXECUTING: RefCell<Vec<usize>> = RefCell::new(Vec::new());
}

per_thread! {
    /// The request has called `curl_pause()`.
    static HAS_PAUSED: Cell<bool> = Cell::new(false);
}

pub(super) fn start(module: &Startup) {
    FREE_HOOK.reset(module);
    INSTALLERS.iter().for_each(|(install, _)| install(module));
}

pub(super) fn end_request(_: &RequestEnd) {
    ADOPTED.with(|adopted| adopted.take());
    EXECUTING.with(|executing| executing.take());
    HAS_PAUSED.with(Cell::take);
}

fn find(address: usize) -> Option<Rc<Multi>> {
    ADOPTED.with(|adopted| adopted.borrow().get(&address).cloned())
}

/// How `php_curlm` starts.
#[repr(C)]
struct Fields {
    /// Null in an object whose construction PHP has refused.
    multi: *mut c_void,
    /// Its `CurlHandle`s.
    transfers: sys::zend_llist,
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
        !self.fields().transfers.head.is_null()
    }

    fn fields(self) -> Fields {
        // SAFETY: the class is the curl extension's, so the object is part of a `php_curlm`.
        unsafe { self.0.container().cast::<Fields>().read() }
    }

    /// How many bytes its transfers have sent and received.
    fn progress(self, library: Library) -> u64 {
        let (transfers, mut sum) = (self.fields().transfers, 0u64);
        let mut next = if transfers.size == size_of::<sys::zval>() { transfers.head } else { ptr::null_mut() };
        while !next.is_null() {
            // SAFETY: no PHP code runs meanwhile. Each element holds a `CurlHandle`, and `php_curl` starts with libcurl's.
            unsafe {
                let transfer = Value::from_raw((&raw const (*next).data).cast()).as_object();
                let raw = transfer.and_then(|transfer| NonNull::new(transfer.container().cast::<*mut c_void>().read()));
                sum = sum.wrapping_add(raw.map_or(0, |raw| library.progress(raw)));
                next = (*next).next;
            }
        }
        sum
    }

    /// Takes libcurl's handle from the curl extension, or gives it back. Without it, the extension's
    /// functions check their arguments and fail with `CURLM_BAD_HANDLE`.
    fn withhold(self, is_withheld: bool) {
        if let Some(raw) = self.state().and_then(Multi::raw) {
            let multi = if is_withheld { ptr::null_mut() } else { raw.as_ptr() };
            // SAFETY: as for `fields`. libcurl refuses a null handle, and `free` gives the real one back.
            unsafe { (*self.0.container().cast::<Fields>()).multi = multi };
        }
    }

    /// Gives libcurl's handle back. False if the curl extension had it, and so may have run the transfers.
    fn end_withholding(self) -> bool {
        let was_withheld = self.fields().multi.is_null();
        self.withhold(false);
        was_withheld
    }

    /// Sets what `curl_multi_errno()` returns, in place of the error that `withhold` has caused.
    fn correct_errno(self, code: c_int) {
        // SAFETY: the word before the object is the last field of its `php_curlm`: the error's number.
        unsafe {
            let errno = self.0.as_ptr().cast::<usize>().sub(1).cast::<c_int>();
            if *errno == BAD_HANDLE {
                *errno = code;
            }
        }
    }

    /// Follows it from now until it is freed. `None` if it is unconstructed or in one of its callbacks.
    pub fn adopt(self) -> Option<Rc<Multi>> {
        if let Some(multi) = self.adopted() {
            return Some(multi);
        }
        let library = Self::library().ok()?;
        if !library.knows_its_callbacks() && EXECUTING.with(|executing| executing.borrow().contains(&self.0.address()))
        {
            return None;
        }
        // SAFETY: `free` closes the result before libcurl's handle goes, and lets go of it afterwards.
        let multi = unsafe {
            let multi = Multi::adopt(library, NonNull::new(self.fields().multi)?, self.has_transfers())?;
            FREE_HOOK.install(self.0, free);
            multi
        };
        if HAS_PAUSED.with(Cell::get) {
            multi.note_earlier_pause();
        }
        ADOPTED.with(|adopted| adopted.borrow_mut().insert(self.0.address(), Rc::clone(&multi)));
        INSTALLERS.iter().for_each(|(_, install_late)| install_late());
        Some(multi)
    }
}

unsafe extern "C" fn free(object: *mut sys::zend_object) {
    // SAFETY: PHP passes an object that `adopt` has hooked, and that is whole until its own handler runs.
    let multi = CurlMulti(unsafe { Object::from_raw(object) });
    contain(|| {
        multi.withhold(false);
        multi.state().map(Multi::close)
    });
    // SAFETY: PHP has reached this through the hook.
    unsafe { FREE_HOOK.free_original(object) };
    contain(|| ADOPTED.with(|adopted| adopted.borrow_mut().remove(&object.addr())));
}

impl<'a> Call<'a> {
    pub fn curl_multi(self, index: u32) -> Result<CurlMulti<'a>, Thrown> {
        self.object_from(index, EXTENSION, CLASS).map(CurlMulti)
    }
}

/// The first argument of one of the curl extension's functions.
fn argument(call: Call<'_>) -> Option<CurlMulti<'_>> {
    CurlMulti::of(call.passed(0)?.as_object()?)
}

fn exec(replaced: &mut Replaced) {
    let call = replaced.call();
    let Some(multi) = argument(call).filter(|_| call.count() == 2) else { return };
    let Some(state) = multi.state() else { return exec_unadopted(multi.0.address(), replaced) };
    state.drain_wake_ups();
    if !state.needs_run() {
        give_back(replaced);
        replaced.forward();
        note_run(replaced.call());
        return;
    }
    // An old libcurl has to run the transfers in another way, to announce their sockets. PHP's function
    // must still check their streams, but is kept from running them too. Not if assigning to
    // `$still_running` could throw, or call a destructor.
    let count = call.value(1).dereferenced();
    let is_plain = count.is_null() || count.as_int().is_some();
    drop(count);
    multi.withhold(is_plain);
    replaced.forward();
    if let Some(code) = run_transfers(replaced) {
        replaced.set_result(i64::from(code));
    }
}

/// The rest of `exec` on a libcurl that lists its sockets.
fn note_run(call: Call) {
    let Some(multi) = argument(call) else { return };
    let running = call.value(1).dereferenced().as_int().unwrap_or(0);
    multi.state().inspect(|state| state.note_run(running, || multi.progress(state.library())));
}

/// The rest of `exec` on an old libcurl. Returns the code that is to replace the result of PHP's function.
fn run_transfers(replaced: &Replaced) -> Option<c_int> {
    let call = replaced.call();
    let multi = argument(call)?;
    let state = multi.state()?;
    let mut are_streams_checked = multi.end_withholding();
    let mut was_withheld = are_streams_checked;
    // libcurl would go on using a stream that a callback has closed, so PHP checks them before every pass.
    let may_go_on = || {
        if !are_streams_checked && check_exception().is_ok() {
            // PHP assigns the count after its check, when a destructor could still close a stream.
            call.assign_int(1, 0);
            multi.withhold(true);
            // SAFETY: the call is of `curl_multi_exec()`, which takes its arguments as they are and gives an integer.
            unsafe { Exec::forward_again(replaced) };
            are_streams_checked = multi.end_withholding();
            was_withheld |= are_streams_checked;
        }
        std::mem::take(&mut are_streams_checked) && check_exception().is_ok()
    };
    let outcome = state.run(may_go_on, || multi.progress(state.library()));
    let code = was_withheld.then(|| outcome.map_or(0, |outcome| outcome.code));
    code.inspect(|&code| multi.correct_errno(code));
    outcome.inspect(|outcome| call.assign_int(1, outcome.running.into()));
    code
}

fn exec_unadopted(address: usize, replaced: &mut Replaced) {
    EXECUTING.with(|executing| executing.borrow_mut().push(address));
    replaced.forward();
    EXECUTING.with(|executing| executing.borrow_mut().retain(|&other| other != address));
    // An error handler may have adopted it meanwhile.
    find(address).inspect(|state| state.note_change());
}

/// For each function that uses libcurl's handle: an error handler or a shutdown function may call it
/// while `exec` is under way.
fn give_back(replaced: &mut Replaced) {
    argument(replaced.call()).inspect(|multi| multi.withhold(false));
}

fn add(replaced: &mut Replaced) {
    give_back(replaced);
    argument(replaced.call()).and_then(CurlMulti::state).inspect(|state| state.note_new_work());
}

/// Tells every multi handle, since a `CurlHandle` does not say which one has it.
fn pause(_: &mut Replaced) {
    HAS_PAUSED.with(|has_paused| has_paused.set(true));
    ADOPTED.with(|adopted| adopted.borrow().values().for_each(|multi| multi.note_new_work()));
}

fn remove(replaced: &mut Replaced) {
    give_back(replaced);
    replaced.forward();
    if let Some(multi) = argument(replaced.call()) {
        multi.state().inspect(|state| state.note_removal(multi.has_transfers()));
    }
}

/// A replacement's `install` and `install_late`.
type Installers = (fn(&Startup), fn());

macro_rules! replacements {
    ($($name:ident: $function:literal => $body:expr,)*) => {
        $(replacement!($name: $function => $body);)*
        const INSTALLERS: &[Installers] = &[$(($name::install, $name::install_late)),*];
    };
}

replacements! {
    Exec: c"curl_multi_exec" => exec,
    Remove: c"curl_multi_remove_handle" => remove,
    Close: c"curl_multi_close" => remove,
    Add: c"curl_multi_add_handle" => add,
    Pause: c"curl_pause" => pause,
    Select: c"curl_multi_select" => give_back,
    ReadInfo: c"curl_multi_info_read" => give_back,
    SetOption: c"curl_multi_setopt" => give_back,
}
