//! Values to give up later, from code that must not run PHP now or is nested too deeply.
//!
//! They wait outside any stack frame, so a destructor that ends in a fatal error leaks none of them.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;

use super::{Owned, per_thread, sys};

/// How many releases may nest. One can lead to the next without end, through a chain of watchers or
/// through destructors that call the extension. Past this depth they take turns instead.
const DEEPEST: u32 = 32;

per_thread! {
    static WAITING: RefCell<VecDeque<Owned>> = RefCell::new(VecDeque::new());
}

per_thread! {
    /// The fiber that last released a value, and how many releases are nested on its stack.
    static DEPTH: Cell<(usize, u32)> = Cell::new((0, 0));
}

pub fn later(value: impl Into<Owned>) {
    if let Some(value) = value.into().unless_condemned() {
        WAITING.with(|waiting| waiting.borrow_mut().push_back(value));
    }
}

/// Gives up a value that may hold a chain of others, here or in an enclosing release. Can run PHP code.
#[inline(always)]
pub fn chained(value: Owned) {
    if value.is_last_reference() { free_chained(value) } else { drop(value) }
}

fn free_chained(value: Owned) {
    match Level::enter() {
        Some(level) => {
            drop(value);
            if level.depth == DEEPEST {
                drain();
            }
        }
        None => later(value),
    }
}

/// Gives up all that is waiting, unless an enclosing release must, and says whether it gave up
/// anything. Can run PHP code.
#[inline]
pub fn now() -> bool {
    !WAITING.with(|waiting| waiting.borrow().is_empty()) && Level::enter().map(|_level| drain()).is_some()
}

#[cold]
fn drain() {
    while let Some(value) = WAITING.with(|waiting| waiting.borrow_mut().pop_front()) {
        drop(value);
    }
    WAITING.with(|waiting| waiting.borrow_mut().shrink_to(1024));
}

/// One release in progress. A fatal error skips its drop, which only makes later ones nest less.
struct Level {
    fiber: usize,
    depth: u32,
}

impl Level {
    /// `None` inside the deepest level.
    #[inline]
    fn enter() -> Option<Self> {
        // SAFETY: the executor's globals exist whenever PHP calls into an extension.
        let fiber = unsafe { (*sys::ext_php_rs_executor_globals()).active_fiber }.addr();
        let (last_fiber, last_depth) = DEPTH.with(Cell::get);
        let depth = if last_fiber == fiber { last_depth + 1 } else { 1 };
        (depth <= DEEPEST).then(|| {
            DEPTH.with(|current| current.set((fiber, depth)));
            Self { fiber, depth }
        })
    }
}

impl Drop for Level {
    #[inline]
    fn drop(&mut self) {
        DEPTH.with(|current| current.set((self.fiber, self.depth - 1)));
    }
}

/// For the end of a request, when PHP has freed the values itself.
pub(super) fn forget() {
    WAITING.with(|waiting| waiting.take()).into_iter().for_each(std::mem::forget);
    DEPTH.with(Cell::take);
}
