//! Methods, properties and enum cases.

use std::ffi::CStr;
use std::mem::ManuallyDrop;
use std::ptr;

use super::{Class, Obj, Object, Owned, Thrown, Value, check_exception, sys};

impl Object {
    /// The name of an enum case.
    pub fn case_name(&self) -> Option<&[u8]> {
        // SAFETY: a case's first property is its name, which never changes.
        self.class()
            .is_enum()
            .then(|| unsafe { Value::from_raw((&raw const (*self.as_ptr()).properties_table).cast()) })?
            .as_bytes()
    }

    /// Calls a method of any visibility, or `__call`; `None` if there is neither. Runs PHP code.
    pub fn call(&self, lowercase_name: &CStr, arguments: &[Owned]) -> Result<Option<Owned>, Thrown> {
        let (name, class) = (lowercase_name.to_bytes(), self.class().as_ptr());
        let (count, arguments) = (arguments.len() as u32, arguments.as_ptr().cast_mut().cast());
        // SAFETY: the class is alive, and its table maps names to functions.
        let (found, has_fallback) = unsafe {
            let found = sys::zend_hash_str_find(&raw const (*class).function_table, name.as_ptr().cast(), name.len());
            (found.as_ref().map(|found| found.value.func), !(*class).__call.is_null())
        };
        if found.is_none() && !has_fallback {
            return Ok(None);
        }
        let name = if found.is_none() { Owned::string(name) } else { Owned::NULL };
        // A fatal error in the call must jump past no destructor.
        let mut held = ManuallyDrop::new([self.share().into(), name, Owned::NULL]);
        let ([this, name, result], named) = (held.each_mut().map(Owned::as_mut_ptr), ptr::null_mut());
        // SAFETY: `held` keeps the object alive, and PHP copies the arguments.
        unsafe {
            match found {
                Some(method) => {
                    sys::zend_call_known_function(method, self.as_ptr(), class, result, count, arguments, named)
                }
                None => _ = sys::_call_user_function_impl(this, name, result, count, arguments, named),
            }
        }
        let result = held[2].dereferenced();
        drop(ManuallyDrop::into_inner(held));
        check_exception().map(|()| Some(result))
    }

    /// Reads a public property, or null if there is none. Runs PHP code.
    pub fn read_property(&self, name: &CStr) -> Result<Owned, Thrown> {
        // A fatal error in a getter must jump past no destructor.
        let mut held = ManuallyDrop::new([self.share().into(), Owned::NULL]);
        // SAFETY: `held` keeps the object alive. PHP returns either a slot or the value that it has computed there.
        let value = unsafe {
            let (scope, computed) = (ptr::null_mut(), held[1].as_mut_ptr());
            let found =
                sys::zend_read_property(scope, self.as_ptr(), name.as_ptr(), name.count_bytes(), true, computed);
            Value::from_raw(found).dereferenced()
        };
        drop(ManuallyDrop::into_inner(held));
        check_exception().map(|()| value)
    }
}

impl Class {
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
}
