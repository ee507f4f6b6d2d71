//! The header of a counted value: its number of references, and its place in the cycle collector.

use super::sys;

/// `GC_INFO_MASK | GC_NOT_COLLECTABLE`: the collector knows of the value already, or need not.
const NO_POSSIBLE_ROOT: u32 = 0xffff_fc10;
/// A value's position in the cycle collector's list, or 0.
pub(super) const GC_POSITION: u32 = 0x3fff_fc00;
/// All set for a suspect, and all clear for garbage.
pub(super) const GC_COLOUR: u32 = 0xc000_0000;
/// `IS_OBJ_WEAKLY_REFERENCED`.
pub(super) const WEAKLY_REFERENCED: u32 = 1 << 7;

/// Gives up a reference, as `zval_ptr_dtor` does. Can run PHP code.
///
/// # Safety
/// The caller owns that reference, and the value is not a PHP reference.
#[inline]
pub(super) unsafe fn release(counter: *mut sys::zend_refcounted_h) {
    // SAFETY: the reference keeps the value alive until here.
    unsafe {
        (*counter).refcount -= 1;
        if (*counter).refcount == 0 {
            sys::rc_dtor_func(counter);
        } else if (*counter).u.type_info & NO_POSSIBLE_ROOT == 0 {
            sys::gc_possible_root(counter.cast());
        }
    }
}
