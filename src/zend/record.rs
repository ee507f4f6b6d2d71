//! Value classes, whose whole state is their public readonly properties.

use std::cmp::Ordering;
use std::ffi::{CStr, c_int};

use super::exception::contain;
use super::string::intern;
use super::{Class, Instance, Native, Object, Owned, Type, Value, sys};

const ZEND_ACC_READONLY: u32 = 1 << 7;
const UNCOMPARABLE: c_int = 1;

/// Its objects can be cloned, serialized and compared.
pub trait Record: Native {
    /// All are scalars, so there is nothing to release or to trace.
    const PROPERTIES: &[(&CStr, Type)];

    /// What `<=>` gives for two objects of the class.
    fn compare(one: &Instance<Self>, other: &Instance<Self>) -> Option<Ordering>;
}

impl<T: Record> Instance<T> {
    #[inline]
    fn slot(&self, position: usize) -> *mut sys::zval {
        // SAFETY: a live object has a class.
        let declared = unsafe { (*self.object().class().as_ptr()).default_properties_count };
        assert!(position < declared as usize, "the class has no such property");
        // SAFETY: the object has a slot for each declared property.
        unsafe { (&raw mut (*self.object().as_ptr()).properties_table).cast::<sys::zval>().add(position) }
    }

    /// `None` while it is uninitialised, as it is in the middle of `unserialize()`.
    #[inline]
    pub fn property(&self, position: usize) -> Option<&Value> {
        // SAFETY: a readonly property that has a value keeps it.
        Some(unsafe { Value::from_raw(self.slot(position)) }).filter(|value| value.kind() != sys::IS_UNDEF)
    }

    /// Gives a property its value, unless it has one.
    #[inline(always)]
    pub fn initialize(&self, position: usize, value: impl Into<Owned>) {
        let value = value.into();
        // The JIT trusts a property's type. With constant arguments, this costs nothing.
        assert!(T::PROPERTIES[position].1.admits(&value), "the property has another type");
        if self.property(position).is_none() {
            let slot = self.slot(position);
            // SAFETY: the slot holds nothing. Its spare field has the flag that marks it uninitialised.
            unsafe {
                value.move_to(slot);
                (*slot).u2.extra = 0;
            }
        }
    }

    /// # Safety
    /// As for `install`.
    pub(super) unsafe fn install_record(class: Class) {
        // SAFETY: the module is starting, so nothing else uses the table or the class. PHP copies the default.
        unsafe {
            Self::install(class);
            let handlers = T::HANDLERS.as_ptr();
            (*handlers).clone_obj = Some(Self::clone_object);
            (*handlers).compare = Some(Self::compare_values);
            (*class.as_ptr()).unserialize = Some(refuse_custom_format);
            #[cfg(php82)]
            {
                (*class.as_ptr()).ce_flags |= sys::ZEND_ACC_READONLY_CLASS;
            }
            for (name, declared) in T::PROPERTIES {
                let mut undefined: sys::zval = std::mem::zeroed();
                sys::zend_declare_typed_property(
                    class.as_ptr(),
                    intern(name.to_bytes()),
                    &raw mut undefined,
                    (sys::ZEND_ACC_PUBLIC | ZEND_ACC_READONLY) as c_int,
                    std::ptr::null_mut(),
                    declared.to_raw(),
                );
            }
        }
    }

    unsafe extern "C" fn clone_object(original: *mut sys::zend_object) -> *mut sys::zend_object {
        // SAFETY: PHP passes an object with these handlers, and the copy is of the same class.
        unsafe {
            let copy = Self::create_unchecked(Object::from_raw(original).class()).into_raw();
            sys::zend_objects_clone_members(copy, original);
            copy
        }
    }

    unsafe extern "C" fn compare_values(one: *mut sys::zval, other: *mut sys::zval) -> c_int {
        // SAFETY: PHP passes two live values.
        unsafe {
            match [one, other].map(|value| Value::from_raw(value).as_object().and_then(Object::native::<T>)) {
                [Some(one), Some(other)] => {
                    contain(|| T::compare(one, other)).flatten().map_or(UNCOMPARABLE, |order| order as c_int)
                }
                _ => sys::zend_std_compare_objects(one, other),
            }
        }
    }
}

/// Before PHP 8.6, `unserialize()` would answer the `C:` format with an empty object.
unsafe extern "C" fn refuse_custom_format(
    _object: *mut sys::zval,
    class: *mut sys::zend_class_entry,
    _bytes: *const u8,
    _length: usize,
    _state: *mut sys::zend_unserialize_data,
) -> c_int {
    let message = c"Class %s has no unserializer";
    // SAFETY: PHP passes a live class, whose name ends in a NUL.
    unsafe { sys::zend_error(sys::E_WARNING as c_int, message.as_ptr(), &raw const (*(*class).name).val) };
    sys::ZEND_RESULT_CODE_FAILURE
}
