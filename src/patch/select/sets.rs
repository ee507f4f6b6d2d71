//! select(2) with sets of any size. Only C's `fd_set` has a limit, not the kernel.
//!
//! poll(2) would not do: it wakes for hang-ups that select(2) sleeps through.

use std::ffi::c_int;

use errno::Errno;
use libc::{fd_set, timeval};

use crate::backend::Descriptor;

/// `FD_SETSIZE`.
const PER_BLOCK: usize = 8 * size_of::<fd_set>();

#[cfg(not(target_os = "macos"))]
use libc::select;

#[cfg(target_os = "macos")]
unsafe extern "C" {
    /// The usual one refuses a bound above `FD_SETSIZE`.
    #[link_name = "select$DARWIN_EXTSN"]
    fn select(bound: c_int, read: *mut fd_set, write: *mut fd_set, except: *mut fd_set, timeout: *mut timeval)
    -> c_int;
}

/// The three sets, each as `fd_set`s laid end to end.
#[derive(Default)]
pub struct Sets {
    blocks: [Vec<fd_set>; 3],
    highest: Option<Descriptor>,
}

impl Sets {
    /// `None` while they are empty.
    pub fn highest(&self) -> Option<Descriptor> {
        self.highest
    }

    pub fn insert(&mut self, set: usize, descriptor: Descriptor) {
        let Ok(number) = usize::try_from(descriptor) else { return };
        if Some(descriptor) > self.highest {
            self.highest = Some(descriptor);
            // SAFETY: zeroes are an empty set.
            let empty = unsafe { std::mem::zeroed() };
            self.blocks.iter_mut().for_each(|blocks| blocks.resize(number / PER_BLOCK + 1, empty));
        }
        // SAFETY: the remainder is within a block.
        unsafe { libc::FD_SET((number % PER_BLOCK) as c_int, &raw mut self.blocks[set][number / PER_BLOCK]) };
    }

    pub fn contains(&self, set: usize, descriptor: Descriptor) -> bool {
        let number = descriptor as usize;
        // SAFETY: as above.
        let is_set = |block| unsafe { libc::FD_ISSET((number % PER_BLOCK) as c_int, std::ptr::from_ref(block)) };
        self.blocks[set].get(number / PER_BLOCK).is_some_and(is_set)
    }

    /// Leaves what is ready in the sets, and counts it. Without `seconds` there is no timeout.
    pub fn select(&mut self, seconds: Option<i64>, microseconds: i64) -> Result<i64, Errno> {
        let carried = microseconds.max(0) / 1_000_000;
        let mut timeout = seconds.map(|seconds| timeval {
            tv_sec: seconds.wrapping_add(carried) as _,
            tv_usec: (microseconds - carried * 1_000_000) as _,
        });
        let timeout = timeout.as_mut().map_or(std::ptr::null_mut(), std::ptr::from_mut);
        let [read, write, except] = self.blocks.each_mut().map(Vec::as_mut_ptr);
        // SAFETY: each set has a bit for every number below the bound.
        let count = unsafe { select(self.highest.map_or(0, |highest| highest + 1), read, write, except, timeout) };
        if count < 0 { Err(errno::errno()) } else { Ok(count.into()) }
    }
}
