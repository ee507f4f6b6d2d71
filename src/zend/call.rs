//! A method call's receiver and arguments.
//!
//! PHP checks no argument types for internal methods. Each reader here takes the expected type
//! inline, and leaves anything else to PHP's own parsing, for its coercions and its messages.

use std::ffi::{CStr, c_int, c_void};
use std::marker::PhantomData;
use std::mem::ManuallyDrop;
use std::ptr;

use super::array::Element;
use super::{Class, Instance, Native, Object, Owned, Thrown, Value, check_exception, sys};

/// Arguments are counted from 0.
#[derive(Clone, Copy)]
pub struct Call<'a>(*mut sys::zend_execute_data, PhantomData<&'a Value>);

impl<'a> Call<'a> {
    /// # Safety
    /// PHP is running this frame of an internal function for all of `'a`, and nothing changes an argument
    /// while it is borrowed.
    #[inline]
    pub unsafe fn from_raw(frame: *mut sys::zend_execute_data) -> Self {
        Self(frame, PhantomData)
    }

    #[inline]
    pub fn count(self) -> u32 {
        // SAFETY: a call frame keeps the number of arguments there.
        unsafe { (*self.0).This.u2.num_args }
    }

    #[inline]
    pub fn object(self) -> &'a Object {
        // SAFETY: the frame keeps its receiver alive.
        unsafe { Value::from_raw(&raw const (*self.0).This) }.as_object().expect("the method is not static")
    }

    #[inline]
    pub fn this<T: Native>(self) -> &'a Instance<T> {
        self.object().native().expect("PHP calls a method on its own class")
    }

    #[inline]
    fn slot(self, index: u32) -> *mut sys::zval {
        assert!(index < self.count(), "the argument was not passed");
        let header = size_of::<sys::zend_execute_data>().div_ceil(size_of::<sys::zval>());
        self.0.cast::<sys::zval>().wrapping_add(header + index as usize)
    }

    /// An argument that is required, or is known to have been passed.
    #[inline]
    pub fn value(self, index: u32) -> &'a Value {
        // SAFETY: the frame keeps its arguments alive.
        unsafe { Value::from_raw(self.slot(index)) }
    }

    /// Reads an optional argument with one of the other readers.
    #[inline]
    pub fn optional<T>(
        self,
        index: u32,
        read: impl FnOnce(Self, u32) -> Result<T, Thrown>,
    ) -> Result<Option<T>, Thrown> {
        (index < self.count()).then(|| read(self, index)).transpose()
    }

    #[inline]
    pub fn passed(self, index: u32) -> Option<&'a Value> {
        (index < self.count()).then(|| self.value(index))
    }

    #[inline]
    pub fn int(self, index: u32) -> Result<i64, Thrown> {
        match self.value(index).as_int() {
            Some(int) => Ok(int),
            // SAFETY: the specifier writes an integer.
            None => unsafe { self.parse::<sys::zend_long>(index, c"l") }.map(|int| int as _),
        }
    }

    #[inline]
    pub fn float(self, index: u32) -> Result<f64, Thrown> {
        // SAFETY: the specifier writes a double.
        self.value(index).as_float().map_or_else(|| unsafe { self.parse(index, c"d") }, Ok)
    }

    #[inline]
    pub fn nullable_int(self, index: u32) -> Result<Option<i64>, Thrown> {
        if self.value(index).is_null() { Ok(None) } else { self.int_in_union(index, "?int").map(Some) }
    }

    /// Reads the `int` of a parameter that is `declared` wider, once its other types are ruled out.
    #[inline]
    pub fn int_in_union(self, index: u32, declared: &str) -> Result<i64, Thrown> {
        if let Some(int) = self.value(index).as_int() {
            return Ok(int);
        }
        let mut int: sys::zend_long = 0;
        // SAFETY: the frame keeps the argument alive, and is the one that PHP is running.
        let coerced = unsafe { sys::zend_parse_arg_long_slow(self.slot(index), &raw mut int, index + 1) };
        check_exception()?;
        if coerced { Ok(int as _) } else { Err(self.type_error(index, declared)) }
    }

    #[cold]
    pub fn type_error(self, index: u32, declared: &str) -> Thrown {
        let complaint = format!("must be of type {declared}, {} given", self.value(index).type_name());
        self.argument_error(Class::type_error(), index, &complaint)
    }

    /// A string. Can run PHP code.
    pub fn string(self, index: u32) -> Result<Owned, Thrown> {
        // PHP converts in place, and the argument may be borrowed. A fatal error must jump past no destructor.
        let mut copy = ManuallyDrop::new(self.value(index).to_owned());
        if copy.as_bytes().is_none() {
            #[cfg(not(php86))]
            // SAFETY: this call is the one that PHP is running, and the copy is ours to change.
            let _ = unsafe { sys::zend_parse_arg_str_slow(copy.as_mut_ptr(), &mut ptr::null_mut(), index + 1) };
            #[cfg(php86)]
            // SAFETY: as above.
            let _ = unsafe { sys::zend_parse_arg_str_slow(copy.as_mut_ptr(), index + 1) };
        }
        let copy = ManuallyDrop::into_inner(copy);
        check_exception()?;
        if copy.as_bytes().is_some() { Ok(copy) } else { Err(self.type_error(index, "string")) }
    }

    pub fn bool(self, index: u32) -> Result<bool, Thrown> {
        // SAFETY: the specifier writes a bool.
        self.value(index).as_bool().map_or_else(|| unsafe { self.parse(index, c"b") }, Ok)
    }

    /// An array's values, as [`Value::array_values`] gives them.
    #[inline]
    pub fn array(self, index: u32) -> Result<impl Iterator<Item = Element<'a>>, Thrown> {
        self.value(index).array_values().ok_or_else(|| self.type_error(index, "array"))
    }

    #[inline(always)]
    pub fn instance_of(self, index: u32, class: Class) -> Result<&'a Object, Thrown> {
        match self.value(index).as_object() {
            Some(object) if object.class().is_a(class) => Ok(object),
            _ => Err(self.class_error(index, class)),
        }
    }

    #[cold]
    fn class_error(self, index: u32, class: Class) -> Thrown {
        self.type_error(index, &class.name())
    }

    /// An object of a final class of another extension, which need not be loaded.
    pub fn object_from(self, index: u32, extension: &CStr, name: &CStr) -> Result<&'a Object, Thrown> {
        let value = self.value(index);
        value.as_object().filter(|object| object.class().is_from(extension, name)).ok_or_else(|| {
            let given = value.type_name();
            let origin = match super::module::is_loaded(extension) {
                true => String::new(),
                false => format!(" from the {} extension, which is not loaded", extension.to_string_lossy()),
            };
            let complaint = format!("must be of type {}{origin}, {given} given", name.to_string_lossy());
            self.argument_error(Class::type_error(), index, &complaint)
        })
    }

    /// # Safety
    /// `T` is what the specifier writes, which leaves the argument as it is.
    #[cold]
    unsafe fn parse<T: Default>(self, index: u32, specifier: &CStr) -> Result<T, Thrown> {
        let mut parsed = T::default();
        // PHP 8.6 cannot parse one argument alone, so "z" passes over those before it.
        let position = index as usize;
        let mut specifiers = [0; 12];
        specifiers[..position].fill(b'z');
        specifiers[position..=position + specifier.count_bytes()].copy_from_slice(specifier.to_bytes_with_nul());
        let mut passed_over = ptr::null_mut::<sys::zval>();
        let mut targets = [(&raw mut passed_over).cast::<c_void>(); 6];
        targets[position] = (&raw mut parsed).cast();
        let [a, b, c, d, e, f] = targets;
        // SAFETY: this call is the one that PHP is running, and the targets are those that the specifiers take.
        let status = unsafe { sys::zend_parse_parameters(index + 1, specifiers.as_ptr().cast(), a, b, c, d, e, f) };
        check_exception()?;
        assert_eq!(status, 0, "PHP throws when it refuses an argument");
        Ok(parsed)
    }

    /// Sets an argument that was passed by reference, as far as its type allows. Can run PHP code.
    pub fn assign_int(self, index: u32, int: i64) {
        if let Some(reference) = self.value(index).pointer_if::<sys::zend_reference>(sys::IS_REFERENCE) {
            // SAFETY: the frame keeps the reference alive. The function also takes one that has no type.
            unsafe { sys::zend_try_assign_typed_ref_long(reference, int as _) };
        }
    }

    /// Throws "Class::method(): Argument #1 ($name) " followed by `complaint`.
    #[cold]
    pub fn argument_error(self, class: Class, index: u32, complaint: &str) -> Thrown {
        // SAFETY: the format reads that many bytes of the complaint.
        unsafe {
            sys::zend_argument_error(
                class.as_ptr(),
                index + 1,
                c"%.*s".as_ptr(),
                complaint.len() as c_int,
                complaint.as_ptr(),
            )
        };
        Thrown(())
    }
}
