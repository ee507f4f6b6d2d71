//! Finding and declaring classes.

use std::ffi::{CStr, c_int};
use std::ptr::{self, NonNull};
use std::sync::atomic::{AtomicPtr, Ordering};

use super::module::assert_starting;
use super::{Instance, Method, Native, Obj, Object, Owned, Record, sys, value};

const ZEND_ACC_EXPLICIT_ABSTRACT_CLASS: u32 = 1 << 6;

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
        let name = unsafe { value::bytes_of((*self.as_ptr()).name) };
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
            CStr::from_ptr(module.name) == extension && value::bytes_of((*self.as_ptr()).name) == name.to_bytes()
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

    /// A case that this enum is known to have.
    pub fn case(self, name: &CStr) -> Obj {
        // SAFETY: the class has a table of constants, and an enum keeps its cases alive for the request.
        unsafe {
            let constant =
                sys::zend_hash_str_find(&raw const (*self.as_ptr()).constants_table, name.as_ptr(), name.count_bytes());
            assert!(self.is_enum() && !constant.is_null(), "the enum has no such case");
            Object::from_raw(sys::zend_enum_get_case_cstr(self.as_ptr(), name.as_ptr())).share()
        }
    }

    /// The case at this position in an enum that has no other constants. Faster than by name.
    #[inline]
    pub fn case_at(self, position: usize) -> Obj {
        // SAFETY: the table of constants is keyed by name, has no gaps and outlives the request, for
        // which the enum keeps its cases alive.
        unsafe {
            let constants = &raw mut (*self.as_ptr()).constants_table;
            assert!(self.is_enum() && position < (*constants).nNumUsed as usize, "the enum has no such case");
            let name = (*super::array::elements(constants).add(position)).key;
            Object::from_raw(sys::zend_enum_get_case(self.as_ptr(), name)).share()
        }
    }

    /// Declares an interface without methods, which only extensions' classes may implement.
    pub fn declare_sealed_interface(name: &CStr) -> Self {
        unsafe extern "C" fn vet(interface: *mut sys::zend_class_entry, class: *mut sys::zend_class_entry) -> c_int {
            // SAFETY: PHP passes two live classes. The fatal error jumps past nothing that is to be dropped.
            unsafe {
                if (*class).type_ as u32 != sys::ZEND_INTERNAL_CLASS {
                    let message = c"%s cannot be implemented by user classes";
                    sys::zend_error(sys::E_ERROR as c_int, message.as_ptr(), &raw const (*(*interface).name).val);
                }
            }
            sys::ZEND_RESULT_CODE_SUCCESS
        }
        // SAFETY: the module is starting. PHP copies the template, for which zeroes are the defaults.
        unsafe {
            let mut template: sys::zend_class_entry = std::mem::zeroed();
            template.name = intern(name.to_bytes());
            let interface = sys::zend_register_internal_interface(&mut template);
            (*interface).__bindgen_anon_2.interface_gets_implemented = Some(vet);
            Self::from_raw(interface)
        }
    }

    /// Declares a public constant with the type `int`, where PHP has typed constants.
    pub fn declare_typed_constant(self, name: &str, value: i64) {
        let (name, mut value, flags) = (intern(name.as_bytes()), Owned::from(value), sys::ZEND_ACC_PUBLIC as c_int);
        let (class, value, comment) = (self.as_ptr(), value.as_mut_ptr(), ptr::null_mut());
        // SAFETY: the module is starting, and PHP copies the value.
        unsafe {
            #[cfg(php83)]
            sys::zend_declare_typed_class_constant(class, name, value, flags, comment, super::Type::INT.to_raw());
            #[cfg(not(php83))]
            sys::zend_declare_class_constant_ex(class, name, value, flags, comment);
        }
    }

    /// Declares an enum. Its cases are all backed by a string, or none is.
    pub fn declare_enum(name: &'static CStr, cases: &[(&CStr, Option<&str>)], methods: Vec<Method>) -> Self {
        assert_starting();
        let backing = if cases.iter().any(|(_, value)| value.is_some()) { sys::IS_STRING } else { sys::IS_UNDEF };
        // SAFETY: the module is starting, and interned strings are not counted.
        unsafe {
            let class = sys::zend_register_internal_enum(name.as_ptr(), backing as _, Method::table(methods));
            for (case, value) in cases {
                let mut value = value.map(|value| Owned::adopt(intern(value.as_bytes()), sys::IS_INTERNED_STRING_EX));
                sys::zend_enum_add_case_cstr(
                    class,
                    case.as_ptr(),
                    value.as_mut().map_or(ptr::null_mut(), Owned::as_mut_ptr),
                );
            }
            Self::from_raw(class)
        }
    }
}

/// A string that lasts as long as the module. Every declaration begins with one.
pub(super) fn intern(text: &[u8]) -> *mut sys::zend_string {
    assert_starting();
    // SAFETY: PHP sets the function before any extension starts, and it copies the text.
    unsafe { sys::zend_string_init_interned.expect("PHP has started")(text.as_ptr().cast(), text.len(), true) }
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

/// Declares a class while the module starts.
#[must_use]
pub struct ClassBuilder {
    name: &'static CStr,
    parent: Option<Class>,
    interfaces: Vec<Class>,
    flags: u32,
    methods: Vec<Method>,
    constants: Vec<(&'static str, i64)>,
    install_native: Option<unsafe fn(Class)>,
}

impl ClassBuilder {
    pub fn new(name: &'static CStr) -> Self {
        let (interfaces, methods, constants) = Default::default();
        Self { name, parent: None, interfaces, flags: 0, methods, constants, install_native: None }
    }

    pub fn extends(self, parent: Class) -> Self {
        Self { parent: Some(parent), ..self }
    }

    pub fn implements(mut self, interfaces: impl IntoIterator<Item = Class>) -> Self {
        self.interfaces.extend(interfaces);
        self
    }

    pub fn abstract_class(self) -> Self {
        Self { flags: self.flags | ZEND_ACC_EXPLICIT_ABSTRACT_CLASS, ..self }
    }

    /// A final class whose objects carry `T`, take no other property and cannot be serialized.
    pub fn native<T: Native>(self) -> Self {
        let closed = sys::ZEND_ACC_FINAL | sys::ZEND_ACC_NO_DYNAMIC_PROPERTIES | sys::ZEND_ACC_NOT_SERIALIZABLE;
        Self { flags: self.flags | closed, install_native: Some(Instance::<T>::install), ..self }
    }

    /// A final readonly class with the properties of `T`.
    pub fn record<T: Record>(self) -> Self {
        let closed = sys::ZEND_ACC_FINAL | sys::ZEND_ACC_NO_DYNAMIC_PROPERTIES;
        Self { flags: self.flags | closed, install_native: Some(Instance::<T>::install_record), ..self }
    }

    pub fn methods(mut self, methods: impl IntoIterator<Item = Method>) -> Self {
        self.methods.extend(methods);
        self
    }

    pub fn constants(mut self, constants: impl IntoIterator<Item = (&'static str, i64)>) -> Self {
        self.constants.extend(constants);
        self
    }

    pub fn declare(self) -> Class {
        // SAFETY: the module is starting. PHP copies the template, for which zeroes are the defaults.
        unsafe {
            let mut template: sys::zend_class_entry = std::mem::zeroed();
            template.name = intern(self.name.to_bytes());
            template.info.internal.builtin_functions = Method::table(self.methods);
            let class =
                sys::zend_register_internal_class_ex(&mut template, self.parent.map_or(ptr::null_mut(), Class::as_ptr));
            (*class).ce_flags |= self.flags;
            for interface in self.interfaces {
                sys::zend_class_implements(class, 1, interface.as_ptr());
            }
            for (name, value) in self.constants {
                sys::zend_declare_class_constant_long(class, name.as_ptr().cast(), name.len(), value as _);
            }
            let class = Class::from_raw(class);
            if let Some(install) = self.install_native {
                install(class);
            }
            class
        }
    }
}
