//! Handle objects that other extensions define through `php_poll.h`.

use std::cell::RefCell;
use std::collections::BTreeSet;

use super::module::Startup;
use super::native::{allocate, properties_end};
use super::{Class, HandleHeader, HandleOperations, Handlers, Object, per_thread, sys};
use crate::backend::Descriptor;

const OFFSET: usize = size_of::<HandleHeader>();

/// For a class that brings no handlers of its own.
static DEFAULT_HANDLERS: Handlers = Handlers::new();

per_thread! {
    /// The classes that `create` has been given. Nothing else tells their objects from others.
    static CLASSES: RefCell<BTreeSet<usize>> = RefCell::new(BTreeSet::new());
}

/// An object that is known to have a header from another extension.
#[derive(Clone, Copy)]
pub struct CHandle<'a>(&'a Object);

impl<'a> CHandle<'a> {
    pub fn of(object: &'a Object) -> Option<Self> {
        let is_known = CLASSES.with(|classes| classes.borrow().contains(&object.class().as_ptr().addr()));
        (is_known && object.container() == Self(object).header().cast()).then_some(Self(object))
    }

    fn header(self) -> *mut HandleHeader {
        self.0.as_ptr().wrapping_byte_sub(OFFSET).cast()
    }

    fn operations(self) -> Option<&'a HandleOperations> {
        // SAFETY: the object has a header, whose operations outlive it.
        unsafe { (*self.header()).operations.as_ref() }
    }

    /// Can run PHP code.
    pub fn descriptor(self) -> Option<Descriptor> {
        // SAFETY: the operation takes its own handle.
        Some(unsafe { self.operations()?.get_fd?(self.header()) }).filter(|&descriptor| descriptor != !0)
    }

    pub fn is_valid(self) -> bool {
        // SAFETY: the operation takes its own handle.
        self.operations()
            .and_then(|table| table.is_valid)
            .is_none_or(|is_valid| unsafe { is_valid(self.header()) } != 0)
    }
}

/// The object that follows a header. Sound for any object, since the header is not read.
///
/// # Safety
/// The object stays alive for `'a`.
pub unsafe fn object_of<'a>(header: *mut HandleHeader) -> &'a Object {
    // SAFETY: as the caller promises.
    unsafe { Object::from_raw(header.wrapping_byte_add(OFFSET).cast()) }
}

/// # Safety
/// A request is running, and the operations outlive the object.
pub unsafe fn create(size: usize, class: Class, operations: *const HandleOperations) -> *mut HandleHeader {
    let class = class.as_ptr();
    CLASSES.with(|classes| classes.borrow_mut().insert(class.addr()));
    // SAFETY: the allocation has room for the header, the object and its declared properties.
    unsafe {
        let beyond = size.saturating_sub(OFFSET + size_of::<sys::zend_object>());
        let size = OFFSET + properties_end(class).max(size_of::<sys::zend_object>()) + beyond;
        let header = allocate(size).cast::<HandleHeader>();
        header.cast::<u8>().write_bytes(0, size);
        (*header).operations = operations;
        let object = header.byte_add(OFFSET).cast::<sys::zend_object>();
        sys::zend_object_std_init(object, class);
        sys::object_properties_init(object, class);
        if (*object).handlers.as_ref().is_none_or(|handlers| handlers.offset == 0) {
            (*object).handlers = DEFAULT_HANDLERS.as_ptr();
        }
        header
    }
}

/// Does nothing to an object that `create` did not make.
///
/// # Safety
/// The object is alive, and is not used afterwards.
pub unsafe extern "C" fn free(object: *mut sys::zend_object) {
    // SAFETY: as the caller promises. The operation takes its own handle.
    unsafe {
        let Some(handle) = CHandle::of(Object::from_raw(object)) else { return };
        // First, so that no weak reference hands the dying object to a destructor that the cleanup runs.
        sys::zend_object_std_dtor(object);
        if let Some(cleanup) = handle.operations().and_then(|table| table.cleanup) {
            cleanup(handle.header());
        }
    }
}

pub fn start(_: &Startup) {
    // SAFETY: the module is starting, so nothing else uses the table.
    unsafe {
        let handlers = DEFAULT_HANDLERS.as_ptr();
        handlers.write(std::ptr::read(&raw const sys::std_object_handlers));
        (*handlers).offset = OFFSET as _;
        (*handlers).free_obj = Some(free);
        (*handlers).clone_obj = None;
    }
}

/// A class in PHP code ends with the request.
pub fn end_request() {
    CLASSES.with(|classes| classes.take());
}
