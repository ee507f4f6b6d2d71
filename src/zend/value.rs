//! PHP values: borrowed, owned, and stored in an object.

use std::cell::Cell;
use std::ffi::c_void;
use std::mem::ManuallyDrop;
use std::ops::Deref;
use std::ptr;

use super::counted::{GC_COLOUR, GC_POSITION, release};
use super::string::bytes_of;
use super::{Obj, Object, sys};

const REFCOUNTED: u32 = sys::IS_TYPE_REFCOUNTED << sys::Z_TYPE_FLAGS_SHIFT;
const GC_IMMUTABLE: u32 = 1 << 6;

#[derive(Clone, Copy)]
#[repr(C)]
union Payload {
    int: sys::zend_long,
    pointer: *mut c_void,
    float: f64,
}

/// A zval that something else keeps alive.
#[repr(C)]
pub struct Value {
    payload: Payload,
    type_info: u32,
    _reserved: u32,
}

impl Value {
    const fn new(payload: Payload, type_info: u32) -> Self {
        Self { payload, type_info, _reserved: 0 }
    }

    /// # Safety
    /// `zval` stays valid and unchanged for `'a`.
    pub unsafe fn from_raw<'a>(zval: *const sys::zval) -> &'a Self {
        // SAFETY: `Value` has a zval's layout.
        unsafe { &*zval.cast() }
    }

    pub fn as_ptr(&self) -> *mut sys::zval {
        ptr::from_ref(self).cast_mut().cast()
    }

    /// Overwrites `target` with the same bits, and counts no reference.
    ///
    /// # Safety
    /// `target` is writable.
    #[inline]
    pub(super) unsafe fn copy_to(&self, target: *mut sys::zval) {
        let target = target.cast::<Self>();
        // SAFETY: as the caller promises. The reserved field belongs to whatever holds the zval.
        unsafe { ((*target).payload, (*target).type_info) = (self.payload, self.type_info) };
    }

    #[inline]
    pub(super) fn kind(&self) -> u32 {
        self.type_info & 0xff
    }

    #[inline]
    pub fn pointer_if<T>(&self, kind: u32) -> Option<*mut T> {
        // SAFETY: any payload is fit to be read as a raw pointer.
        (self.kind() == kind).then(|| unsafe { self.payload.pointer.cast() })
    }

    #[inline]
    pub(super) fn counter(&self) -> Option<*mut sys::zend_refcounted_h> {
        // SAFETY: a counted value's payload is a pointer.
        (self.type_info & REFCOUNTED != 0).then(|| unsafe { self.payload.pointer.cast() })
    }

    #[inline]
    pub fn is_null(&self) -> bool {
        self.kind() == sys::IS_NULL
    }

    #[inline]
    pub fn as_int(&self) -> Option<i64> {
        // SAFETY: the kind says what the payload is.
        if self.kind() == sys::IS_LONG { Some(unsafe { self.payload.int } as _) } else { None }
    }

    #[inline]
    pub fn as_float(&self) -> Option<f64> {
        // SAFETY: the kind says what the payload is, and a float fills the room of an integer.
        (self.kind() == sys::IS_DOUBLE).then(|| f64::from_bits(unsafe { self.payload.int } as u64))
    }

    #[inline]
    pub fn as_bool(&self) -> Option<bool> {
        matches!(self.kind(), sys::IS_TRUE | sys::IS_FALSE).then_some(self.kind() == sys::IS_TRUE)
    }

    pub fn as_bytes(&self) -> Option<&[u8]> {
        // SAFETY: the value keeps its string alive.
        self.pointer_if(sys::IS_STRING).map(|string| unsafe { bytes_of(string) })
    }

    #[inline]
    pub fn as_object(&self) -> Option<&Object> {
        // SAFETY: the value keeps its object alive.
        self.pointer_if(sys::IS_OBJECT).map(|object| unsafe { Object::from_raw(object) })
    }

    pub fn is_reference(&self) -> bool {
        self.kind() == sys::IS_REFERENCE
    }

    /// What PHP's type errors call it.
    pub fn type_name(&self) -> String {
        if let Some(object) = self.as_object() {
            return object.class().name();
        }
        #[cfg(not(php83))]
        use sys::zend_zval_type_name as describe;
        #[cfg(php83)]
        use sys::zend_zval_value_name as describe;
        // SAFETY: the value is alive, and the name of a type is static.
        unsafe { std::ffi::CStr::from_ptr(describe(self.as_ptr())) }.to_string_lossy().into_owned()
    }

    /// What a PHP reference points to, or else the value itself. It is a copy, since PHP code can change the former.
    pub fn dereferenced(&self) -> Owned {
        // SAFETY: nothing runs during the borrow.
        unsafe { self.behind_reference() }.to_owned()
    }

    /// As `dereferenced`, without the copy.
    ///
    /// # Safety
    /// No PHP code runs during the borrow.
    #[inline]
    pub unsafe fn behind_reference(&self) -> &Self {
        // SAFETY: the value keeps its reference alive.
        self.pointer_if::<sys::zend_reference>(sys::IS_REFERENCE)
            .map_or(self, |reference| unsafe { Self::from_raw(&raw const (*reference).val) })
    }

    /// What `(int)` gives for a scalar.
    #[cfg(unix)]
    pub fn to_int(&self) -> Option<i64> {
        // SAFETY: PHP only reads a scalar, and raises nothing when it is not strict.
        (self.kind() <= sys::IS_STRING).then(|| unsafe { sys::zval_get_long_func(self.as_ptr(), false) })
    }

    #[inline]
    pub fn to_owned(&self) -> Owned {
        if let Some(counter) = self.counter() {
            // SAFETY: the value is alive.
            unsafe { (*counter).refcount += 1 };
        }
        Owned(Self::new(self.payload, self.type_info))
    }
}

/// A value that counts as a reference. Dropping it can run PHP code.
#[repr(transparent)]
pub struct Owned(Value);

impl Owned {
    pub const NULL: Self = Self::scalar(0, sys::IS_NULL);

    const fn scalar(int: sys::zend_long, kind: u32) -> Self {
        Self(Value::new(Payload { int }, kind))
    }

    /// # Safety
    /// `pointer` is of the kind that `type_info` says, and the caller gives up a reference to it.
    #[inline]
    pub(super) unsafe fn adopt<T>(pointer: *mut T, type_info: u32) -> Self {
        Self(Value::new(Payload { pointer: pointer.cast() }, type_info))
    }

    pub fn string(bytes: &[u8]) -> Self {
        // SAFETY: this takes the one reference to a new string. A very short one is interned, and not counted.
        unsafe {
            let string = sys::ext_php_rs_zend_string_init(bytes.as_ptr().cast(), bytes.len(), false);
            let is_interned = (*string).gc.u.type_info & GC_IMMUTABLE != 0;
            Self::adopt(string, if is_interned { sys::IS_INTERNED_STRING_EX } else { sys::IS_STRING_EX })
        }
    }

    /// Hands the reference over to `target`, whose old content is not released.
    ///
    /// # Safety
    /// `target` is writable.
    #[inline]
    pub unsafe fn move_to(self, target: *mut sys::zval) {
        // SAFETY: as the caller promises.
        unsafe { ManuallyDrop::new(self).copy_to(target) };
    }

    /// For a function that writes its result over a null.
    pub(super) fn as_mut_ptr(&mut self) -> *mut sys::zval {
        ptr::from_mut(self).cast()
    }

    /// True if dropping it frees the value.
    #[inline]
    pub(super) fn is_last_reference(&self) -> bool {
        // SAFETY: the reference keeps the value alive.
        self.counter().is_some_and(|counter| unsafe { (*counter).refcount } == 1)
    }

    /// `None`, with the reference given up, for garbage that the running cycle collector is about to
    /// free whoever holds it. Runs no PHP code.
    #[inline]
    pub(super) fn unless_condemned(self) -> Option<Self> {
        let Some(counter) = self.counter() else { return Some(self) };
        // SAFETY: the reference keeps the value alive until here. Only garbage is listed without a colour.
        unsafe {
            let flags = (*counter).u.type_info;
            if flags & GC_POSITION == 0 || flags & GC_COLOUR != 0 {
                return Some(self);
            }
            (*counter).refcount -= 1;
        }
        std::mem::forget(self);
        None
    }
}

impl Drop for Owned {
    #[inline]
    fn drop(&mut self) {
        match self.counter() {
            // SAFETY: this owns a reference, and gives it up once.
            Some(_) if self.kind() == sys::IS_REFERENCE => unsafe { sys::zval_ptr_dtor(self.as_mut_ptr()) },
            // SAFETY: as above.
            Some(counter) => unsafe { release(counter) },
            None => {}
        }
    }
}

impl Default for Owned {
    fn default() -> Self {
        Self::NULL
    }
}

impl Deref for Owned {
    type Target = Value;

    fn deref(&self) -> &Value {
        &self.0
    }
}

impl From<()> for Owned {
    fn from((): ()) -> Self {
        Self::NULL
    }
}

impl From<bool> for Owned {
    fn from(flag: bool) -> Self {
        Self::scalar(0, if flag { sys::IS_TRUE } else { sys::IS_FALSE })
    }
}

impl From<i64> for Owned {
    fn from(int: i64) -> Self {
        Self::scalar(int as _, sys::IS_LONG)
    }
}

impl From<f64> for Owned {
    fn from(float: f64) -> Self {
        Self(Value::new(Payload { float }, sys::IS_DOUBLE))
    }
}

impl From<&str> for Owned {
    fn from(text: &str) -> Self {
        Self::string(text.as_bytes())
    }
}

impl<T> From<Obj<T>> for Owned {
    #[inline]
    fn from(object: Obj<T>) -> Self {
        // SAFETY: the object's reference moves here.
        unsafe { Self::adopt(object.into_raw(), sys::IS_OBJECT_EX) }
    }
}

impl<T: Into<Self>> From<Option<T>> for Owned {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::NULL, Into::into)
    }
}

/// A value that an object holds and may replace while PHP code is using it.
#[derive(Default)]
pub struct ValueCell(Cell<Owned>);

impl ValueCell {
    #[inline]
    pub fn get(&self) -> Owned {
        // SAFETY: nothing runs during the borrow that could replace the content.
        unsafe { (*self.0.as_ptr()).to_owned() }
    }

    /// The new value is in place before the caller can drop the old one.
    #[inline]
    #[must_use]
    pub fn replace(&self, value: Owned) -> Owned {
        self.0.replace(value)
    }

    pub(super) fn as_ptr(&self) -> *mut sys::zval {
        self.0.as_ptr().cast()
    }
}
