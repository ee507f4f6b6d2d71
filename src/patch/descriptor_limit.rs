//! Raises the soft limit on descriptors, once, for a process that turns out to need many.
//!
//! The limit is the process's, so the state here spans requests and threads, and a fork inherits both.

use std::cell::Cell;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicI32, Ordering::Relaxed};

use super::function::{Replaced, Replacement, replacement};
use crate::backend::{self, Descriptor};
use crate::zend::module::Startup;
use crate::zend::{Setting, per_thread};

/// The soft limit when the module first started. Any other has been chosen by somebody.
static INHERITED: OnceLock<Option<u64>> = OnceLock::new();

/// The lowest descriptor in the upper half of that limit, or `SETTLED`.
static UPPER_HALF: AtomicI32 = AtomicI32::new(SETTLED);

/// The limit has been raised, or the script has set it.
const SETTLED: Descriptor = Descriptor::MAX;

per_thread! {
    static IS_ON: Cell<bool> = Cell::new(true);
}

struct RaiseLimit;

impl Setting for RaiseLimit {
    const NAME: &std::ffi::CStr = c"poll.raise_descriptor_limit";
    const DEFAULT: &std::ffi::CStr = c"1";
    type Value = bool;

    fn changed(is_on: bool) {
        IS_ON.with(|setting| setting.set(is_on));
    }
}

pub(super) fn start(module: &Startup) {
    module.setting::<RaiseLimit>();
    INHERITED.get_or_init(|| {
        backend::descriptor_limit()
            .inspect(|limit| UPPER_HALF.store((limit / 2).try_into().unwrap_or(SETTLED), Relaxed))
    });
    SetLimit::install(module);
    #[cfg(php86)]
    Construct::install(module);
}

/// The lowest descriptor for which a select call raises the limit.
#[inline]
pub(super) fn raised_from() -> Descriptor {
    if IS_ON.with(Cell::get) { UPPER_HALF.load(Relaxed) } else { SETTLED }
}

/// For the highest descriptor of a select call.
pub(super) fn raise_if_near(descriptor: Descriptor) {
    if descriptor >= raised_from() {
        raise();
    }
}

/// For a context that is about to open.
#[cold]
pub fn raise() {
    if IS_ON.with(Cell::get)
        && UPPER_HALF.swap(SETTLED, Relaxed) != SETTLED
        && INHERITED.get() == Some(&backend::descriptor_limit())
    {
        backend::raise_descriptor_limit();
    }
}

/// A script that asks for the limit that it has already means to keep it.
fn set_limit(replaced: &mut Replaced) {
    replaced.forward();
    if replaced.result().as_bool() == Some(true)
        && replaced.call().value(0).to_int() == Some(libc::RLIMIT_NOFILE as i64)
    {
        UPPER_HALF.store(SETTLED, Relaxed);
        backend::listener::forget_room();
    }
}

replacement!(SetLimit: c"posix_setrlimit" => set_limit);
#[cfg(php86)]
replacement!(Construct: c"io\\poll\\context::__construct" => |_| raise());
