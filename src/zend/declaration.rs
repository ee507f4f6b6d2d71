//! Declaring classes, interfaces and enums.

use std::ffi::{CStr, c_int};
use std::ptr;

use super::module::assert_starting;
use super::string::intern;
use super::{Class, Instance, Method, Native, Owned, Record, sys};

const ZEND_ACC_EXPLICIT_ABSTRACT_CLASS: u32 = 1 << 6;

impl Class {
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
