//! Making and reading PHP arrays.

use std::mem::ManuallyDrop;
use std::ops::Deref;

use super::{Owned, Value, sys};

/// A packed array's element: a zval from PHP 8.2, a bucket that starts with one before.
#[cfg(php82)]
type PackedElement = sys::zval;
#[cfg(not(php82))]
type PackedElement = sys::Bucket;

const HASH_FLAG_PACKED: u32 = 1 << 2;

/// # Safety
/// The array is alive.
#[inline]
pub(super) unsafe fn elements(array: *mut sys::HashTable) -> *mut sys::Bucket {
    #[cfg(php82)]
    // SAFETY: the union's members are one pointer under several types.
    return unsafe { (*array).__bindgen_anon_1.arData };
    #[cfg(not(php82))]
    // SAFETY: as the caller promises.
    return unsafe { (*array).arData };
}

/// A list that takes all its memory at the start, so that filling it cannot fail.
pub struct List {
    owner: Owned,
    first: *mut PackedElement,
    length: usize,
    capacity: usize,
}

impl List {
    #[inline]
    pub fn with_capacity(capacity: usize) -> Self {
        if capacity == 0 {
            // SAFETY: PHP's shared empty array is immutable, and so not counted.
            let owner = unsafe { Owned::adopt((&raw const sys::zend_empty_array).cast_mut(), sys::IS_ARRAY) };
            return Self { owner, first: std::ptr::null_mut(), length: 0, capacity };
        }
        // SAFETY: the array is new. PHP refuses a size that it cannot hold with a fatal error.
        unsafe {
            let array = sys::_zend_new_array(u32::try_from(capacity).unwrap_or(u32::MAX));
            sys::zend_hash_real_init_packed(array);
            Self { owner: Owned::adopt(array, sys::IS_ARRAY_EX), first: elements(array).cast(), length: 0, capacity }
        }
    }

    #[inline]
    pub fn push(&mut self, value: impl Into<Owned>) {
        let position = self.length;
        assert!(position < self.capacity, "the list is full");
        self.length += 1;
        // SAFETY: the array has room, and nothing else refers to it yet.
        unsafe {
            let element = self.first.add(position);
            value.into().move_to(element.cast());
            #[cfg(not(php82))]
            {
                (*element).h = position as _;
                (*element).key = std::ptr::null_mut();
            }
        }
    }

    pub fn of<T: Into<Owned>>(values: impl ExactSizeIterator<Item = T>) -> Owned {
        let mut list = Self::with_capacity(values.len());
        values.for_each(|value| list.push(value));
        list.into()
    }
}

impl From<List> for Owned {
    #[inline]
    fn from(list: List) -> Self {
        if let Some(array) = list.owner.pointer_if::<sys::HashTable>(sys::IS_ARRAY).filter(|_| list.length > 0) {
            // SAFETY: the array is the list's alone, and its first `length` elements are written.
            unsafe {
                (*array).nNumUsed = list.length as u32;
                (*array).nNumOfElements = list.length as u32;
                (*array).nNextFreeElement = list.length as _;
            }
        }
        list.owner
    }
}

/// An array's key.
#[derive(Clone, Copy)]
pub enum Key<'a> {
    Index(i64),
    Name(&'a [u8]),
}

/// An array's value. What a PHP reference points to is copied, since PHP code can change it.
pub enum Element<'a> {
    Plain(&'a Value),
    Copied(Owned),
}

impl Deref for Element<'_> {
    type Target = Value;

    #[inline]
    fn deref(&self) -> &Value {
        match self {
            Self::Plain(value) => value,
            Self::Copied(value) => value,
        }
    }
}

impl Owned {
    /// An array with these keys, none of which looks like a number.
    pub fn keyed<'a>(fields: impl IntoIterator<Item = (&'a str, Self)>) -> Self {
        // SAFETY: the array is new, and takes over each value's reference.
        unsafe {
            let array = sys::_zend_new_array(0);
            for (key, value) in fields {
                sys::zend_hash_str_update(array, key.as_ptr().cast(), key.len(), ManuallyDrop::new(value).as_ptr());
            }
            Self::adopt(array, sys::IS_ARRAY_EX)
        }
    }
}

impl Value {
    /// An array's keys and values in order. References are not followed.
    pub fn array_entries(&self) -> Option<impl Iterator<Item = (Key<'_>, &Self)>> {
        let is_packed = self.is_packed();
        let entries = self.array_slots()?.enumerate().filter(|(_, value)| value.kind() != sys::IS_UNDEF);
        Some(entries.map(move |(position, value)| {
            let bucket = value.as_ptr().cast::<sys::Bucket>();
            // SAFETY: unless the array is packed, the value starts a bucket, which keeps its key alive.
            let key = unsafe {
                match is_packed {
                    true => Key::Index(position as i64),
                    false if (*bucket).key.is_null() => Key::Index((*bucket).h as sys::zend_long as _),
                    false => Key::Name(super::string::bytes_of((*bucket).key)),
                }
            };
            (key, value)
        }))
    }

    #[inline]
    fn is_packed(&self) -> bool {
        // SAFETY: the value keeps the array alive.
        self.pointer_if::<sys::HashTable>(sys::IS_ARRAY)
            .is_some_and(|array| unsafe { (*array).u.flags } & HASH_FLAG_PACKED != 0)
    }

    /// An array's values in order, with references followed.
    #[inline]
    pub fn array_values(&self) -> Option<impl Iterator<Item = Element<'_>>> {
        Some(self.array_slots()?.filter(|value| value.kind() != sys::IS_UNDEF).map(|value| {
            if value.is_reference() { Element::Copied(value.dereferenced()) } else { Element::Plain(value) }
        }))
    }

    /// The elements and the gaps between them.
    #[inline]
    pub fn array_slots(&self) -> Option<impl Iterator<Item = &Self>> {
        let array = self.pointer_if::<sys::HashTable>(sys::IS_ARRAY)?;
        // SAFETY: the value keeps the array alive, and PHP copies a shared array before changing it.
        let (first, used) = unsafe { (elements(array), (*array).nNumUsed as usize) };
        let stride = if self.is_packed() { size_of::<PackedElement>() } else { size_of::<sys::Bucket>() };
        // SAFETY: the first `used` elements are initialised, and each starts with a zval.
        Some((0..used).map(move |position| unsafe { Self::from_raw(first.byte_add(position * stride).cast()) }))
    }
}
