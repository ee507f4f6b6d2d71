//! PHP objects, and counted references to them.

use std::cell::UnsafeCell;
use std::ffi::CStr;
use std::marker::PhantomData;
use std::mem::ManuallyDrop;
use std::ops::Deref;
use std::ptr::{self, NonNull};

use super::{Class, Owned, Thrown, Value, check_exception, sys, value};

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
            if (*self.0.get()).u.type_info & value::GC_COLOUR == value::GC_COLOUR {
                sys::gc_remove_from_buffer(self.0.get());
            }
        }
        self.share()
    }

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
        unsafe { value::release(self.0.as_ptr().cast()) };
    }
}

/// An object that another holds.
#[derive(Default)]
pub struct ObjCell(std::cell::Cell<Option<Obj>>);

impl ObjCell {
    #[inline]
    pub(super) fn peek(&self) -> Option<&Obj> {
        // SAFETY: this layer lets nothing run during the borrow that could replace the content.
        unsafe { (*self.0.as_ptr()).as_ref() }
    }

    #[inline]
    pub fn get(&self) -> Option<Obj> {
        self.peek().map(|object| object.share())
    }

    /// Dropping what `get` gives can start the cycle collector, and so run destructors. The end of a
    /// loan runs no PHP code, unless `visit` has replaced the object.
    pub fn lend<R>(&self, visit: impl FnOnce(&Object) -> R) -> Option<R> {
        let object = self.get()?;
        let result = visit(&object);
        if self.peek().is_some_and(|held| held.0 == object.0) {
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
