//! Method signatures, and the way from PHP's call into a Rust function.

use std::ffi::CStr;
use std::ptr;

use super::exception::contain;
use super::{Call, Class, Owned, Thrown, Value, sys, throw};

#[cfg(php83)]
const NAMES_CLASS: u32 = sys::_ZEND_TYPE_LITERAL_NAME_BIT;
#[cfg(not(php83))]
const NAMES_CLASS: u32 = sys::_ZEND_TYPE_NAME_BIT;

/// A declared type.
#[derive(Clone, Copy)]
pub struct Type {
    class: Option<&'static CStr>,
    mask: u32,
}

impl Type {
    /// No declaration, as for a resource.
    pub const UNDECLARED: Self = Self::builtin(0);
    pub const ARRAY: Self = Self::builtin(1 << sys::IS_ARRAY);
    pub const BOOL: Self = Self::builtin(sys::MAY_BE_BOOL);
    pub const FLOAT: Self = Self::builtin(1 << sys::IS_DOUBLE);
    pub const INT: Self = Self::builtin(1 << sys::IS_LONG);
    pub const MIXED: Self = Self::builtin(sys::MAY_BE_ANY);
    pub const NULL: Self = Self::builtin(1 << sys::IS_NULL);
    pub const OBJECT: Self = Self::builtin(1 << sys::IS_OBJECT);
    pub const STRING: Self = Self::builtin(1 << sys::IS_STRING);
    pub const VOID: Self = Self::builtin(1 << sys::IS_VOID);

    const fn builtin(mask: u32) -> Self {
        Self { class: None, mask }
    }

    /// One class, or several joined by `|`.
    pub const fn class(name: &'static CStr) -> Self {
        Self { class: Some(name), mask: NAMES_CLASS }
    }

    pub const fn or(self, builtin: Self) -> Self {
        Self { class: self.class, mask: self.mask | builtin.mask }
    }

    /// True if one of its built-in types is the value's.
    #[inline]
    pub(super) fn admits(self, value: &Value) -> bool {
        self.mask & (1 << value.kind()) != 0
    }

    pub(super) fn to_raw(self) -> sys::zend_type {
        sys::zend_type { ptr: self.class.map_or(ptr::null(), CStr::as_ptr).cast_mut().cast(), type_mask: self.mask }
    }

    fn describe(self, name: *const std::ffi::c_char, default: Option<&'static CStr>) -> sys::zend_internal_arg_info {
        let type_ = self.to_raw();
        sys::zend_internal_arg_info { name, type_, default_value: default.map_or(ptr::null(), CStr::as_ptr) }
    }
}

pub struct Method {
    name: &'static CStr,
    handler: sys::zif_handler,
    flags: u32,
    required: usize,
    parameters: Vec<sys::zend_internal_arg_info>,
    returns: Type,
}

impl Method {
    /// A public method. `body` is a function, or a closure that captures nothing; the number of
    /// arguments has been checked when it runs.
    pub fn new<F, R>(name: &'static CStr, _body: F) -> Self
    where
        F: Fn(Call) -> Result<R, Thrown> + Copy,
        R: Into<Owned>,
    {
        const { assert!(size_of::<F>() == 0, "a method captures nothing") };
        let handler: sys::zif_handler = Some(enter::<F, R>);
        Self {
            name,
            handler,
            flags: sys::ZEND_ACC_PUBLIC,
            required: 0,
            parameters: Vec::new(),
            returns: Type::UNDECLARED,
        }
    }

    pub fn required(mut self, name: &'static CStr, declared: Type) -> Self {
        self.required += 1;
        self.parameters.push(declared.describe(name.as_ptr(), None));
        self
    }

    /// `default` is PHP source.
    pub fn optional(mut self, name: &'static CStr, declared: Type, default: &'static CStr) -> Self {
        self.parameters.push(declared.describe(name.as_ptr(), Some(default)));
        self
    }

    pub fn returns(self, returns: Type) -> Self {
        Self { returns, ..self }
    }

    pub fn protected(self) -> Self {
        Self { flags: self.flags & !sys::ZEND_ACC_PUBLIC | sys::ZEND_ACC_PROTECTED, ..self }
    }

    pub fn private(self) -> Self {
        Self { flags: self.flags & !sys::ZEND_ACC_PUBLIC | sys::ZEND_ACC_PRIVATE, ..self }
    }

    pub fn final_method(self) -> Self {
        Self { flags: self.flags | sys::ZEND_ACC_FINAL, ..self }
    }

    pub fn static_method(self) -> Self {
        Self { flags: self.flags | sys::ZEND_ACC_STATIC, ..self }
    }

    #[allow(clippy::needless_update, reason = "an entry has more fields from PHP 8.4")]
    fn into_entry(mut self) -> sys::zend_function_entry {
        let num_args = self.parameters.len() as u32;
        // The first entry describes the function, with the number of required arguments for a name.
        self.parameters.insert(0, self.returns.describe(ptr::without_provenance(self.required), None));
        let arg_info = super::module::keep(self.parameters);
        sys::zend_function_entry {
            fname: self.name.as_ptr(),
            handler: self.handler,
            arg_info,
            num_args,
            flags: self.flags as _,
            ..end_of_table()
        }
    }

    /// The table that PHP registers a class from.
    pub(super) fn table(methods: Vec<Self>) -> *const sys::zend_function_entry {
        super::module::keep(methods.into_iter().map(Self::into_entry).chain([end_of_table()]).collect())
    }
}

fn end_of_table() -> sys::zend_function_entry {
    // SAFETY: an entry holds only numbers and nullable pointers.
    unsafe { std::mem::zeroed() }
}

/// Defines a function that PHP calls as it calls any internal function.
macro_rules! php_handler {
    (fn $($rest:tt)*) => {
        #[cfg(not(windows))]
        unsafe extern "C" fn $($rest)*
        #[cfg(windows)]
        unsafe extern "vectorcall" fn $($rest)*
    };
}
pub(crate) use php_handler;

php_handler! {
    fn enter<F, R>(frame: *mut sys::zend_execute_data, result: *mut sys::zval)
    where
        F: Fn(Call) -> Result<R, Thrown> + Copy,
        R: Into<Owned>,
    {
        // SAFETY: PHP passes the frame of this call and a null to write the result over. `F` has no
        // bytes, and `Method::new` was given one, so a copy can be made from nothing.
        let finished = contain(|| unsafe {
            let (call, signature) = (Call::from_raw(frame), &(*(*frame).func).common);
            if call.count() < signature.required_num_args || call.count() > signature.num_args {
                return sys::zend_wrong_parameters_count_error(signature.required_num_args, signature.num_args);
            }
            if let Ok(value) = std::mem::zeroed::<F>()(call) {
                value.into().move_to(result);
            }
        });
        if finished.is_none() {
            throw(Class::error(), "Internal error in the poll extension; see standard error", 0);
        }
    }
}
