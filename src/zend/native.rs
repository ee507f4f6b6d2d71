//! PHP objects that carry Rust state.

use std::cell::UnsafeCell;
use std::ffi::c_int;
use std::marker::PhantomData;
use std::mem::MaybeUninit;
use std::ops::Deref;
use std::ptr;
use std::sync::atomic::{AtomicPtr, Ordering};

use super::exception::contain;
use super::{Class, HandleHeader, Obj, Object, Tracer, sys};

/// Rust state inside a PHP object.
///
/// It is never dropped: the cycle collector and shutdown free objects in any order, while others
/// still point to them. `release` empties it instead, and leaves it safe to use.
pub trait Native: Default + 'static {
    /// C code expects a [`HandleHeader`] in front of any handle. Other types may save its room.
    const HAS_HANDLE_HEADER: bool = true;

    /// Written by `handlers!`.
    const HANDLERS: &'static Handlers<Self>;

    /// Gives up all PHP values and Rust memory.
    fn release(&self);

    /// Shows the cycle collector each PHP value that is held.
    fn trace(&self, _tracer: &mut Tracer) {}
}

/// Defines [`Native::HANDLERS`] for a type.
macro_rules! handlers {
    ($native:ty) => {
        const HANDLERS: &'static $crate::zend::Handlers<Self> = {
            static TABLE: $crate::zend::Handlers<$native> = $crate::zend::Handlers::new();
            &TABLE
        };
    };
}
pub(crate) use handlers;

/// The handler table of objects that carry `T`, and of no others. Its address identifies the type.
pub struct Handlers<T = ()> {
    table: UnsafeCell<MaybeUninit<sys::zend_object_handlers>>,
    /// What the classes that were declared with it have as `create_object`. Null until the table is filled.
    creator: AtomicPtr<()>,
    native: PhantomData<fn(T) -> T>,
}

// SAFETY: written only while the module starts, before any other PHP thread runs.
unsafe impl<T> Sync for Handlers<T> {}

impl<T> Handlers<T> {
    pub const fn new() -> Self {
        let (table, creator) = (UnsafeCell::new(MaybeUninit::zeroed()), AtomicPtr::new(ptr::null_mut()));
        Self { table, creator, native: PhantomData }
    }

    #[inline]
    pub fn as_ptr(&self) -> *mut sys::zend_object_handlers {
        self.table.get().cast()
    }
}

/// A PHP object with the Rust state `T` in front of it.
#[repr(C)]
pub struct Instance<T> {
    native: T,
    /// Where the header starts, if there is one, and then the object.
    rest: Object,
}

impl<T: Native> Instance<T> {
    const HEADER: usize = if T::HAS_HANDLE_HEADER && cfg!(not(php86)) { size_of::<HandleHeader>() } else { 0 };
    const OFFSET: usize = std::mem::offset_of!(Self, rest) + Self::HEADER;

    #[inline]
    fn around(object: *mut sys::zend_object) -> *mut Self {
        object.wrapping_byte_sub(Self::OFFSET).cast()
    }

    #[inline]
    pub fn object(&self) -> &Object {
        // SAFETY: `create` has put the object there.
        unsafe { Object::from_raw(self.rest.as_ptr().byte_add(Self::HEADER)) }
    }

    #[inline]
    pub fn share(&self) -> Obj<T> {
        // SAFETY: the new reference is to an object that carries `T`.
        unsafe { Obj::adopt(self.object().share().into_raw()) }
    }

    /// An object of `class`, which was declared with this native type. No constructor runs.
    #[inline]
    pub fn create(class: Class) -> Obj<T> {
        // SAFETY: the class is alive, and has this function unless it is an interface.
        let creator = unsafe { (*class.as_ptr()).__bindgen_anon_2.create_object }.map(|create| create as *mut ());
        assert!(creator == Some(T::HANDLERS.creator.load(Ordering::Relaxed)), "the class carries another type");
        // SAFETY: as just checked.
        unsafe { Self::create_unchecked(class) }
    }

    /// # Safety
    /// `install` has been given the class.
    #[inline]
    pub(super) unsafe fn create_unchecked(class: Class) -> Obj<T> {
        const { assert!(align_of::<T>() <= 8, "PHP aligns its memory to 8 bytes") };
        // SAFETY: the allocation has room for the state, the object and its declared properties,
        // and all three are initialised before PHP can look at them.
        unsafe {
            let class = class.as_ptr();
            let instance = allocate(Self::OFFSET + properties_end(class)).cast::<Self>();
            (&raw mut (*instance).native).write(T::default());
            let object = instance.byte_add(Self::OFFSET).cast::<sys::zend_object>();
            if Self::HEADER > 0 {
                object.cast::<HandleHeader>().sub(1).write(HandleHeader::built_in());
            }
            (*object).handlers = T::HANDLERS.as_ptr();
            sys::zend_object_std_init(object, class);
            if (*class).default_properties_count > 0 {
                sys::object_properties_init(object, class);
            }
            Obj::adopt(object)
        }
    }

    /// Makes the class's objects carry `T`. They cannot be cloned or compared.
    ///
    /// # Safety
    /// The module is starting, and has just declared the class.
    pub(super) unsafe fn install(class: Class) {
        let creator: unsafe extern "C" fn(_) -> _ = Self::create_object;
        T::HANDLERS.creator.store(creator as *mut (), Ordering::Relaxed);
        // SAFETY: as the caller promises, so nothing else uses the table or the class.
        unsafe {
            let handlers = T::HANDLERS.as_ptr();
            handlers.write(ptr::read(&raw const sys::std_object_handlers));
            (*handlers).offset = Self::OFFSET as _;
            (*handlers).free_obj = Some(Self::free);
            (*handlers).get_gc = Some(Self::get_gc);
            (*handlers).clone_obj = None;
            (*handlers).compare = Some(sys::zend_objects_not_comparable);
            (*class.as_ptr()).__bindgen_anon_2.create_object = Some(creator);
            #[cfg(php83)]
            {
                (*class.as_ptr()).default_object_handlers = handlers;
            }
        }
    }

    unsafe extern "C" fn create_object(class: *mut sys::zend_class_entry) -> *mut sys::zend_object {
        // SAFETY: PHP passes the class that it is instantiating.
        unsafe { Self::create_unchecked(Class::from_raw(class)) }.into_raw()
    }

    unsafe extern "C" fn free(object: *mut sys::zend_object) {
        // SAFETY: PHP passes an object with these handlers, and frees its memory afterwards.
        unsafe {
            // First, so that no weak reference hands the dying object to a destructor that `release` runs.
            sys::zend_object_std_dtor(object);
            contain(|| (*Self::around(object)).native.release());
        }
    }

    unsafe extern "C" fn get_gc(
        object: *mut sys::zend_object,
        table: *mut *mut sys::zval,
        count: *mut c_int,
    ) -> *mut sys::HashTable {
        // SAFETY: PHP passes an object with these handlers, and reads the buffer before it is reused.
        unsafe {
            let buffer = sys::zend_get_gc_buffer_create();
            contain(|| (*Self::around(object)).native.trace(&mut Tracer(buffer)));
            *table = (*buffer).start;
            *count = (((*buffer).cur.addr() - (*buffer).start.addr()) / size_of::<sys::zval>()) as c_int;
            (*object).properties
        }
    }
}

/// The size of an object of this live class, with its declared properties.
///
/// # Safety
/// The class is alive.
#[inline]
pub(super) unsafe fn properties_end(class: *mut sys::zend_class_entry) -> usize {
    // SAFETY: as the caller promises.
    let class = unsafe { &*class };
    let slots = class.default_properties_count as usize + usize::from(class.ce_flags & sys::ZEND_ACC_USE_GUARDS != 0);
    std::mem::offset_of!(sys::zend_object, properties_table) + slots * size_of::<sys::zval>()
}

/// # Safety
/// A request is running.
#[inline]
pub(super) unsafe fn allocate(size: usize) -> *mut std::ffi::c_void {
    #[cfg(not(php_debug))]
    // SAFETY: a request is running.
    return unsafe { sys::_emalloc(size) };
    #[cfg(php_debug)]
    // SAFETY: a request is running, and the file name is static.
    return unsafe { sys::_emalloc(size, c"poll".as_ptr(), line!(), ptr::null(), 0) };
}

impl<T> Deref for Instance<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        &self.native
    }
}

impl<T: Native> Deref for Obj<T> {
    type Target = Instance<T>;

    #[inline]
    fn deref(&self) -> &Instance<T> {
        // SAFETY: it was made from an `Instance<T>`, which the reference keeps alive.
        unsafe { &*Instance::around(self.raw()) }
    }
}

impl Object {
    /// The object's Rust state, if it is of this type.
    #[inline]
    pub fn native<T: Native>(&self) -> Option<&Instance<T>> {
        // SAFETY: only `Instance::<T>::create` gives an object these handlers.
        unsafe { ptr::eq((*self.as_ptr()).handlers, T::HANDLERS.as_ptr()).then(|| &*Instance::around(self.as_ptr())) }
    }
}
