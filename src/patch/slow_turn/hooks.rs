//! The engine's interrupt: asking for one, and being called for it.

use std::ptr::NonNull;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU8, Ordering::SeqCst};

use crate::zend::module::Startup;
use crate::zend::{Owned, contain, sys};

/// Is told whether the interrupt flag is clear by now, and says whether it has set that itself.
pub type Listener = fn(bool) -> bool;

static LISTENER: OnceLock<Listener> = OnceLock::new();

/// The hooks that were there before. Written only while the module starts.
static mut NEXT_INTERRUPT: Option<unsafe extern "C" fn(*mut sys::zend_execute_data)> = None;
static mut NEXT_THROW: Option<unsafe extern "C" fn(*mut sys::zend_object)> = None;

/// A PHP thread's `vm_interrupt`, which the engine looks at after each call and jump. It lasts as long as the request.
pub struct InterruptFlag(NonNull<u8>);

// SAFETY: the engine lets any thread set it.
unsafe impl Send for InterruptFlag {}

impl InterruptFlag {
    pub fn of_this_thread() -> Self {
        // SAFETY: the executor's globals exist whenever PHP calls into an extension.
        Self(unsafe { NonNull::new_unchecked((&raw mut (*sys::ext_php_rs_executor_globals()).vm_interrupt).cast()) })
    }

    fn byte(&self) -> &AtomicU8 {
        // SAFETY: the flag is one byte, which PHP treats as atomic.
        unsafe { AtomicU8::from_ptr(self.0.as_ptr()) }
    }

    pub fn set(&self) {
        self.byte().store(1, SeqCst);
    }
}

/// It cannot wait until the setting is on: the JIT compiles in the hook that it finds when PHP starts.
pub fn install(_: &Startup, listener: Listener) {
    LISTENER.get_or_init(|| listener);
    // SAFETY: no other PHP thread runs, and the library is never unloaded.
    unsafe {
        let (ours, present): (unsafe extern "C" fn(_), _) = (interrupt, sys::zend_interrupt_function);
        // With dl(), the module starts once for each request.
        if !present.is_some_and(|present| std::ptr::fn_addr_eq(present, ours)) {
            (NEXT_INTERRUPT, sys::zend_interrupt_function) = (present, Some(ours));
            NEXT_THROW = sys::zend_throw_exception_hook;
            sys::zend_throw_exception_hook = Some(throw);
        }
    }
}

fn tell_listener(is_flag_cleared: bool) -> bool {
    contain(|| LISTENER.get().is_some_and(|listener| listener(is_flag_cleared))) == Some(true)
}

unsafe extern "C" fn interrupt(frame: *mut sys::zend_execute_data) {
    let is_ours = tell_listener(InterruptFlag::of_this_thread().byte().load(SeqCst) == 0);
    // SAFETY: PHP's argument goes on to the hook that was there before.
    unsafe {
        if let Some(next) = NEXT_INTERRUPT
            && !(is_ours && pcntl_awaits_dispatch())
        {
            next(frame);
        }
    }
}

/// A call that blocks and then throws, as a query that times out does, is not interrupted before the `catch`.
unsafe extern "C" fn throw(exception: *mut sys::zend_object) {
    tell_listener(false);
    // SAFETY: PHP's argument goes on to the hook that was there before.
    unsafe { NEXT_THROW.map(|next| next(exception)) };
}

/// True if the program runs its signal handlers itself, with `pcntl_signal_dispatch()`. ext-pcntl would run them at any
/// interrupt, so it must not hear of the watchdog's.
fn pcntl_awaits_dispatch() -> bool {
    const NAME: &str = "pcntl_async_signals";
    // SAFETY: the table maps names to functions. Without arguments this one reads no more of its frame than their
    // number, runs no PHP code and gives a bool. PHP's own way to call it does nothing while an exception is pending.
    unsafe {
        let functions = (*sys::ext_php_rs_executor_globals()).function_table;
        let function = sys::zend_hash_str_find(functions, NAME.as_ptr().cast(), NAME.len()).as_ref();
        let function = function.map(|found| found.value.func);
        let Some(function) = function.filter(|&it| u32::from((*it).type_) == sys::ZEND_INTERNAL_FUNCTION) else {
            // If it is disabled, nothing can have turned it on.
            return crate::zend::module::is_loaded(c"pcntl");
        };
        let mut frame = sys::zend_execute_data { func: function, ..std::mem::zeroed() };
        let mut is_async = Owned::NULL;
        (*function).internal_function.handler.inspect(|handler| handler(&raw mut frame, (&raw mut is_async).cast()));
        is_async.as_bool() == Some(false)
    }
}
