//! Arrays that are passed by reference, and that the function replaces.

use std::marker::PhantomData;
use std::ptr::NonNull;

use super::{Owned, Value, sys};

/// The variable behind such an argument. Any PHP code may change it, so each method looks anew.
#[derive(Clone, Copy)]
pub struct ArrayArgument<'a>(NonNull<sys::zval>, PhantomData<&'a Value>);

impl ArrayArgument<'_> {
    /// # Safety
    /// `variable` is null, or what PHP's parser gave for an argument of a call that lasts for `'a`.
    pub unsafe fn from_parsed(variable: *mut sys::zval) -> Option<Self> {
        NonNull::new(variable).map(|variable| Self(variable, PhantomData))
    }

    fn array(self) -> Option<*mut sys::HashTable> {
        // SAFETY: the call keeps the variable alive, and nothing runs during the borrow.
        unsafe { Value::from_raw(self.0.as_ptr()) }.pointer_if(sys::IS_ARRAY)
    }

    /// Visits each value, with references followed. `visit` may run PHP code.
    pub fn for_each(self, mut visit: impl FnMut(&Value)) {
        self.scan(
            |value| {
                visit(value);
                false
            },
            |_, _| {},
        );
    }

    /// Passes each value to `test`, and if that holds, the entry as it is by then to `found`, which runs no PHP code.
    ///
    /// As in PHP's own loops, a change to the variable shows only if it is made in place: to an unshared array.
    fn scan(self, mut test: impl FnMut(&Value) -> bool, mut found: impl FnMut(&Value, &Value)) {
        let Some(first) = self.array() else { return };
        // SAFETY: a shared array is held until the end. Any other is looked up anew after PHP code has run, and PHP's
        // functions take a position past its end. The key and the value are copies.
        unsafe {
            let held = ((*first).gc.refcount > 1).then(|| Value::from_raw(self.0.as_ptr()).to_owned());
            let (mut position, end) = (0, (*first).nNumUsed);
            let scanned = || if held.is_some() { Some(first) } else { self.array() };
            while let Some(array) = scanned()
                && position < end
                && let Some(value) = NonNull::new(sys::zend_hash_get_current_data_ex(array, &raw mut position))
            {
                let (mut key, value) = (Owned::NULL, Value::from_raw(value.as_ptr()).to_owned());
                sys::zend_hash_get_current_key_zval_ex(array, key.as_mut_ptr(), &raw mut position);
                sys::zend_hash_move_forward_ex(array, &raw mut position);
                if !test(&value.dereferenced()) {
                    continue;
                }
                if value.is_reference() {
                    found(&key, value.behind_reference());
                } else if let Some(entry) = scanned().and_then(|array| find(array, &key)) {
                    found(&key, Value::from_raw(entry.as_ptr()).behind_reference());
                }
            }
        }
    }

    /// A new array of the entries that `keeps`, and their number. `None` if the variable is no array any more.
    pub fn filter(self, keeps: impl FnMut(&Value) -> bool) -> Option<(Owned, usize)> {
        self.array()?;
        // SAFETY: the array is new, and nothing else refers to it. PHP counts the references that it takes.
        unsafe {
            let array = sys::_zend_new_array(0);
            let kept = Owned::adopt(array, sys::IS_ARRAY_EX);
            self.scan(keeps, |key, value| _ = sys::array_set_zval_key(array, key.as_ptr(), value.as_ptr()));
            Some((kept, (*array).nNumOfElements as usize))
        }
    }

    /// Runs PHP code. A typed variable has held an array, and so takes another.
    pub fn assign(self, array: Owned) {
        // SAFETY: the variable's reference to its old value moves out before the new one moves in.
        unsafe {
            let old = self.0.cast::<Owned>().read();
            array.move_to(self.0.as_ptr());
            drop(old);
        }
    }
}

/// # Safety
/// The array is alive.
unsafe fn find(array: *mut sys::HashTable, key: &Value) -> Option<NonNull<sys::zval>> {
    // SAFETY: as the caller promises.
    NonNull::new(unsafe {
        match key.as_bytes() {
            Some(name) => sys::zend_hash_str_find(array, name.as_ptr().cast(), name.len()),
            None => sys::zend_hash_index_find(array, key.as_int()? as _),
        }
    })
}
