//! Showing an object's references to the cycle collector.

use std::mem::ManuallyDrop;

use super::{Obj, ObjCell, Owned, Value, ValueCell, sys};

/// Collects an object's references for the cycle collector.
pub struct Tracer(pub(super) *mut sys::GcBuffer);

impl Tracer {
    /// Makes room for `count` more values, so that adding them cannot end in a fatal error.
    pub fn reserve(&mut self, count: usize) {
        // SAFETY: the buffer is PHP's, and growing it keeps its content but moves `cur` to the old end.
        unsafe {
            let used = (*self.0).cur.addr() - (*self.0).start.addr();
            while (*self.0).end.addr() - (*self.0).cur.addr() < count * size_of::<sys::zval>() {
                sys::zend_get_gc_buffer_grow(self.0);
                (*self.0).cur = (*self.0).start.byte_add(used);
            }
        }
    }

    pub fn value(&mut self, cell: &ValueCell) {
        // SAFETY: nothing runs during the borrow that could replace the content.
        self.add(unsafe { Value::from_raw(cell.as_ptr()) });
    }

    pub fn object<T>(&mut self, object: &Obj<T>) {
        // SAFETY: the copy is never dropped, so it takes no reference.
        self.add(&ManuallyDrop::new(unsafe { Owned::adopt(object.raw(), sys::IS_OBJECT_EX) }));
    }

    fn add(&mut self, value: &Value) {
        if value.counter().is_some() {
            self.reserve(1);
            // SAFETY: there is room at `cur`.
            unsafe {
                value.copy_to((*self.0).cur);
                (*self.0).cur = (*self.0).cur.add(1);
            }
        }
    }
}

impl ObjCell {
    pub fn trace(&self, tracer: &mut Tracer) {
        // SAFETY: the tracer runs no PHP code.
        if let Some(object) = unsafe { self.peek() } {
            tracer.object(object);
        }
    }
}
