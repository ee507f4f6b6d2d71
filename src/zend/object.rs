//! PHP objects, and counted references to them.

use std::cell::UnsafeCell;
use std::marker::PhantomData;
use std::mem::ManuallyDrop;
use std::ops::Deref;
use std::ptr::NonNull;

use super::{Class, counted, sys};

/// Any PHP object. Only ever behind a reference, as its size depends on its class.
#[repr(C)]
pub struct Object(UnsafeCell<sys::zend_refcounted_h>, [usize; 0]);

impl Object {
    /// # Safety
    /// The object stays alive for `'a`.
    #[inline]
    pub unsafe fn from_raw<'a>(object: *mut sys::zend_object) -> &'a Self {
        // SAFETY: an object starts with its counter.
        unsafe { &*object.cast() }
    }

    #[inline]
    pub fn as_ptr(&self) -> *mut sys::zend_object {
        self.0.get().cast()
    }

    #[inline]
    pub fn class(&self) -> Class {
        // SAFETY: a live object has a class.
        unsafe { Class::from_raw((*self.as_ptr()).ce) }
    }

    #[inline]
    pub fn address(&self) -> usize {
        self.as_ptr().addr()
    }

    pub fn references(&self) -> u32 {
        // SAFETY: the object is alive.
        unsafe { (*self.0.get()).refcount }
    }

    /// Whether a `WeakReference` or a `WeakMap` has it.
    pub fn is_weakly_referenced(&self) -> bool {
        // SAFETY: the object is alive.
        unsafe { (*self.0.get()).u.type_info & counted::WEAKLY_REFERENCED != 0 }
    }

    /// The start of the struct that the object's extension has put it in.
    pub fn container(&self) -> *mut std::ffi::c_void {
        // SAFETY: a live object has handlers, which give its place in its allocation.
        unsafe { self.as_ptr().byte_sub((*(*self.as_ptr()).handlers).offset as usize).cast() }
    }

    #[inline]
    pub fn share(&self) -> Obj<Self> {
        // SAFETY: the object is alive, and the new reference is counted.
        unsafe {
            (*self.0.get()).refcount += 1;
            Obj(NonNull::new_unchecked(self.as_ptr()), PhantomData)
        }
    }

    /// As `share`, and takes the object off the cycle collector's list of suspects, where its
    /// constructor has put it. Dropping the new reference puts it back.
    #[inline]
    pub fn share_for_long(&self) -> Obj<Self> {
        // SAFETY: the object is alive, and only one that is on the list has this colour.
        unsafe {
            if (*self.0.get()).u.type_info & counted::GC_COLOUR == counted::GC_COLOUR {
                sys::gc_remove_from_buffer(self.0.get());
            }
        }
        self.share()
    }
}

/// A counted reference to an [`Object`], or to an [`Instance`](super::Instance) of `T`. Dropping it can run PHP code.
pub struct Obj<T = Object>(NonNull<sys::zend_object>, PhantomData<T>);

impl<T> Obj<T> {
    /// # Safety
    /// The caller gives up a reference to the object, which carries `T` unless that is [`Object`].
    #[inline]
    pub(super) unsafe fn adopt(object: *mut sys::zend_object) -> Self {
        // SAFETY: as the caller promises.
        Self(unsafe { NonNull::new_unchecked(object) }, PhantomData)
    }

    #[inline]
    pub(super) fn raw(&self) -> *mut sys::zend_object {
        self.0.as_ptr()
    }

    #[inline]
    pub fn into_raw(self) -> *mut sys::zend_object {
        ManuallyDrop::new(self).0.as_ptr()
    }
}

impl Deref for Obj<Object> {
    type Target = Object;

    #[inline]
    fn deref(&self) -> &Object {
        // SAFETY: the reference keeps the object alive.
        unsafe { Object::from_raw(self.0.as_ptr()) }
    }
}

impl<T> Drop for Obj<T> {
    #[inline]
    fn drop(&mut self) {
        // SAFETY: this owns a reference, and gives it up once.
        unsafe { counted::release(self.0.as_ptr().cast()) };
    }
}

/// An object that another holds.
#[derive(Default)]
pub struct ObjCell(std::cell::Cell<Option<Obj>>);

impl ObjCell {
    /// The content, without a reference of its own.
    ///
    /// # Safety
    /// Nothing replaces it during the borrow.
    #[inline]
    pub(super) unsafe fn peek(&self) -> Option<&Obj> {
        // SAFETY: as the caller promises.
        unsafe { (*self.0.as_ptr()).as_ref() }
    }

    #[inline]
    pub fn get(&self) -> Option<Obj> {
        // SAFETY: sharing runs no other code.
        unsafe { self.peek() }.map(|object| object.share())
    }

    /// Dropping what `get` gives can start the cycle collector, and so run destructors. The end of a
    /// loan runs no PHP code, unless `visit` has replaced the object.
    pub fn lend<R>(&self, visit: impl FnOnce(&Object) -> R) -> Option<R> {
        let object = self.get()?;
        let result = visit(&object);
        // SAFETY: nothing runs during the comparison.
        if unsafe { self.peek() }.is_some_and(|held| held.0 == object.0) {
            // SAFETY: the loan's reference is given up once, and the cell has another.
            unsafe { (*object.into_raw()).gc.refcount -= 1 };
        }
        Some(result)
    }

    /// The new object is in place before the caller can drop the old one.
    #[inline]
    #[must_use]
    pub fn replace(&self, object: Option<Obj>) -> Option<Obj> {
        self.0.replace(object)
    }
}
