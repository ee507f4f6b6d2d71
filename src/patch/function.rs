//! Standing in for a function of PHP or of another extension.

use std::cell::UnsafeCell;
use std::ffi::CStr;
use std::marker::PhantomData;

use crate::zend::module::Startup;
use crate::zend::{Call, Owned, Value, contain, php_handler, sys};

/// Declares a [`Replacement`] for the function or `class::method` of this lowercase name. `$body` takes a [`Replaced`].
macro_rules! replacement {
    ($(#[$meta:meta])* $name:ident: $function:literal => $body:expr) => {
        $(#[$meta])*
        struct $name;

        impl $crate::patch::function::Replacement for $name {
            const FUNCTION: &std::ffi::CStr = $function;
            const ORIGINAL: &'static $crate::patch::function::Original<Self> = {
                static ORIGINAL: $crate::patch::function::Original<$name> = $crate::patch::function::Original::new();
                &ORIGINAL
            };

            #[inline(always)]
            fn run(replaced: &mut $crate::patch::function::Replaced) {
                $body(replaced)
            }
        }
    };
}
pub(super) use replacement;

/// Remembers the handler that `R`'s function had.
pub struct Original<R>(UnsafeCell<sys::zif_handler>, PhantomData<fn(R) -> R>);

// SAFETY: written only while no other PHP thread runs.
unsafe impl<R> Sync for Original<R> {}

impl<R> Original<R> {
    pub const fn new() -> Self {
        Self(UnsafeCell::new(None), PhantomData)
    }
}

/// A call of a replaced function. Its arguments have not been checked yet.
pub struct Replaced {
    frame: *mut sys::zend_execute_data,
    result: *mut sys::zval,
    /// `None` once the call has a result.
    original: sys::zif_handler,
}

impl Replaced {
    #[inline]
    pub fn call(&self) -> Call<'_> {
        // SAFETY: PHP is running the frame. Only `forward` changes an argument, and it ends this borrow.
        unsafe { Call::from_raw(self.frame) }
    }

    /// Runs the function itself, unless the call has a result. That happens in the end in any case. Runs PHP code.
    #[inline]
    pub fn forward(&mut self) {
        if let Some(original) = self.original.take() {
            // SAFETY: the frame suits the handler that the function had, which gets it once.
            unsafe { original(self.frame, self.result) };
        }
    }

    pub fn result(&self) -> &Value {
        // SAFETY: PHP passes a null, which only methods that end this borrow write over.
        unsafe { Value::from_raw(self.result) }
    }

    /// Sets the result in place of the function's. One that it had already is not released, so must be a scalar.
    #[inline]
    pub fn set_result(&mut self, value: impl Into<Owned>) {
        self.original = None;
        // SAFETY: the result is writable.
        unsafe { value.into().move_to(self.result) };
    }
}

pub trait Replacement: Sized + 'static {
    const FUNCTION: &CStr;
    const ORIGINAL: &'static Original<Self>;

    fn run(replaced: &mut Replaced);

    /// Runs the function itself once more, after [`Replaced::forward`]. Runs PHP code.
    ///
    /// # Safety
    /// The call is of this function, which changes no argument and gives a scalar. Its result is not borrowed.
    unsafe fn forward_again(replaced: &Replaced) {
        // SAFETY: as the caller promises, so the frame is as PHP passed it.
        unsafe { (*Self::ORIGINAL.0.get()).inspect(|original| original(replaced.frame, replaced.result)) };
    }

    /// Does nothing if there is no such function.
    fn install(_: &Startup) {
        // SAFETY: no other PHP thread runs.
        unsafe { install::<Self>() };
    }

    /// For a function that `dl()` may have brought since the start.
    fn install_late() {
        // SAFETY: without thread safety there is no other PHP thread.
        unsafe {
            if cfg!(not(php_zts)) && (*Self::ORIGINAL.0.get()).is_none() {
                install::<Self>();
            }
        }
    }
}

/// # Safety
/// No other PHP thread runs.
unsafe fn install<R: Replacement>() {
    let ours: sys::zif_handler = Some(enter::<R>);
    // SAFETY: the tables map names to classes and to functions, and are this thread's alone for now.
    unsafe {
        let find = |table, name: &str| sys::zend_hash_str_find(table, name.as_ptr().cast(), name.len()).as_ref();
        let globals = sys::ext_php_rs_compiler_globals();
        let name = R::FUNCTION.to_str().expect("the name is ASCII");
        let found = match name.split_once("::") {
            Some((class, method)) => find((*globals).class_table.cast_const(), class)
                .and_then(|class| find(&raw const (*class.value.ce).function_table, method)),
            None => find((*globals).function_table, name),
        };
        let Some(found) = found else { return };
        // PHP code may have taken the name of a function that is disabled.
        if u32::from((*found.value.func).type_) != sys::ZEND_INTERNAL_FUNCTION {
            return;
        }
        let handler = &mut (*found.value.func).internal_function.handler;
        // With dl(), the module starts once for each request.
        if handler.map(|handler| handler as usize) != ours.map(|ours| ours as usize) {
            *R::ORIGINAL.0.get() = std::mem::replace(handler, ours);
        }
    }
}

php_handler! {
    fn enter<R: Replacement>(frame: *mut sys::zend_execute_data, result: *mut sys::zval) {
        // SAFETY: it was written before this handler could be reached.
        let mut replaced = Replaced { frame, result, original: unsafe { *R::ORIGINAL.0.get() } };
        contain(|| R::run(&mut replaced));
        replaced.forward();
    }
}
