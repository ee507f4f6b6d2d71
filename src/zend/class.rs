//! Finding classes, and asking about them.

use std::ffi::CStr;
use std::ptr::{self, NonNull};
use std::sync::atomic::{AtomicPtr, Ordering};

use super::string::bytes_of;
use super::sys;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Class(NonNull<sys::zend_class_entry>);

macro_rules! builtin_classes {
    ($($name:ident: $global:ident,)*) => {$(
        pub fn $name() -> Self {
            // SAFETY: PHP declares it before any extension starts.
            unsafe { Self::from_raw(sys::$global) }
        }
    )*};
}

impl Class {
    builtin_classes! {
        countable: zend_ce_countable,
        division_by_zero_error: zend_ce_division_by_zero_error,
        error: zend_ce_error,
        exception: zend_ce_exception,
        type_error: zend_ce_type_error,
        value_error: zend_ce_value_error,
    }

    /// # Safety
    /// The class entry outlives every use of the result.
    #[inline]
    pub unsafe fn from_raw(class: *mut sys::zend_class_entry) -> Self {
        // SAFETY: as the caller promises.
        Self(unsafe { NonNull::new_unchecked(class) })
    }

    #[inline]
    pub fn as_ptr(self) -> *mut sys::zend_class_entry {
        self.0.as_ptr()
    }

    /// A class that is declared already. Nothing is autoloaded.
    pub fn find(name: &CStr) -> Option<Self> {
        let name = name.to_bytes();
        // SAFETY: the class table exists from before the module starts, and maps names to classes.
        let found = unsafe {
            sys::zend_hash_str_find_ptr_lc(
                (*sys::ext_php_rs_compiler_globals()).class_table,
                name.as_ptr().cast(),
                name.len(),
            )
        };
        NonNull::new(found.cast()).map(Self)
    }

    /// The name for messages, without the NUL and location that an anonymous class's has.
    pub fn name(self) -> String {
        // SAFETY: the class keeps its name alive.
        let name = unsafe { bytes_of((*self.as_ptr()).name) };
        String::from_utf8_lossy(name.split(|&byte| byte == 0).next().unwrap_or(name)).into_owned()
    }

    #[inline]
    pub fn is_a(self, other: Self) -> bool {
        // SAFETY: both are live, linked classes.
        unsafe {
            self == other
                || (*self.as_ptr()).__bindgen_anon_1.parent == other.as_ptr()
                || sys::instanceof_function_slow(self.as_ptr(), other.as_ptr())
        }
    }

    /// The extension that declared it; `None` for a class in PHP code.
    pub fn module(self) -> Option<&'static sys::zend_module_entry> {
        // SAFETY: the type says which half of `info` is in use, and a module outlives its classes.
        unsafe {
            let class = &*self.as_ptr();
            if class.type_ as u32 == sys::ZEND_INTERNAL_CLASS { class.info.internal.module.as_ref() } else { None }
        }
    }

    /// True for that extension's class. A namesake or an alias would have another layout.
    pub fn is_from(self, extension: &CStr, name: &CStr) -> bool {
        // SAFETY: a module and a class keep their names alive.
        self.module().is_some_and(|module| unsafe {
            CStr::from_ptr(module.name) == extension && bytes_of((*self.as_ptr()).name) == name.to_bytes()
        })
    }

    pub fn is_internal(self) -> bool {
        // SAFETY: the class is alive.
        unsafe { (*self.as_ptr()).type_ as u32 == sys::ZEND_INTERNAL_CLASS }
    }

    /// True for an interface that asks nothing of a class.
    pub fn is_empty_interface(self) -> bool {
        // SAFETY: the class is alive.
        let class = unsafe { &*self.as_ptr() };
        class.ce_flags & sys::ZEND_ACC_INTERFACE != 0 && class.function_table.nNumOfElements == 0
    }

    pub(super) fn is_enum(self) -> bool {
        // SAFETY: the class is alive.
        unsafe { (*self.as_ptr()).ce_flags & sys::ZEND_ACC_ENUM != 0 }
    }
}

/// Where a class is kept from the module's start, for all threads.
pub struct ClassSlot(AtomicPtr<sys::zend_class_entry>);

impl ClassSlot {
    pub const fn new() -> Self {
        Self(AtomicPtr::new(ptr::null_mut()))
    }

    pub fn set(&self, class: impl Into<Option<Class>>) {
        let class = class.into();
        assert!(class.is_none_or(Class::is_internal), "a class in PHP code ends with its request");
        self.0.store(class.map_or(ptr::null_mut(), Class::as_ptr), Ordering::Relaxed);
    }

    #[inline]
    pub fn if_set(&self) -> Option<Class> {
        NonNull::new(self.0.load(Ordering::Relaxed)).map(Class)
    }

    #[inline]
    pub fn get(&self) -> Class {
        self.if_set().expect("the class is declared")
    }
}
