//! kqueue(2) and kevent(2). Where the system lacks them, only their types are defined, so that the
//! backend can be tested there.

use std::io;
use std::time::Duration;

use crate::backend::{Descriptor, Probe};

#[cfg(kqueue)]
pub use libc::{
    EV_ADD, EV_CLEAR, EV_DELETE, EV_EOF, EV_ERROR, EVFILT_READ, EVFILT_WRITE, NOTE_LOWAT, kevent as Kevent,
};

#[cfg(kqueue)]
pub use self::system::System;
#[cfg(not(kqueue))]
pub use self::types::*;

/// The calls on a queue. Dropping it closes its descriptor, except in a forked child, which has none.
pub trait Queue: Sized {
    /// macOS takes a filter on most devices, `/dev/tty` among them, only with `NOTE_LOWAT`.
    const NEEDS_LOW_WATER: bool = cfg!(target_os = "macos");

    fn create() -> io::Result<Self>;

    /// Returns how many of `events` it has filled.
    fn kevent(&mut self, changes: &[Kevent], events: &mut [Kevent], timeout: Option<Duration>) -> io::Result<usize>;

    /// Readable while the queue holds an event. A stand-in may have none.
    fn descriptor(&self) -> Option<Descriptor> {
        None
    }

    /// As [`crate::backend::Backend::is_blind_to`].
    fn is_blind_to(_descriptor: Descriptor) -> bool {
        false
    }

    /// An empty list for the same system's poll(2).
    fn probe() -> Probe {
        Probe::default()
    }
}

/// The fields and their types differ from system to system.
pub fn blank() -> Kevent {
    // SAFETY: the structure holds only integers and a raw pointer.
    unsafe { std::mem::zeroed() }
}

#[cfg(not(kqueue))]
mod types {
    pub const EVFILT_READ: i16 = -1;
    pub const EVFILT_WRITE: i16 = -2;
    pub const EV_ADD: u16 = 0x1;
    pub const EV_DELETE: u16 = 0x2;
    pub const EV_CLEAR: u16 = 0x20;
    pub const EV_ERROR: u16 = 0x4000;
    pub const EV_EOF: u16 = 0x8000;
    pub const NOTE_LOWAT: u32 = 0x1;

    #[repr(C)]
    #[derive(Clone, Copy, Debug)]
    pub struct Kevent {
        pub ident: usize,
        pub filter: i16,
        pub flags: u16,
        pub fflags: u32,
        pub data: isize,
        pub udata: *mut std::ffi::c_void,
    }
}

#[cfg(kqueue)]
mod system {
    use std::os::fd::{IntoRawFd, RawFd};
    use std::time::Duration;
    use std::{io, ptr};

    use super::{Kevent, Queue};
    use crate::backend::{adopt, check, timespec};
    use crate::fork::Lineage;

    /// The kernel's queue.
    pub struct System {
        pub(crate) descriptor: RawFd,
        lineage: Lineage,
    }

    impl System {
        /// As [`Queue::kevent`].
        pub fn call(&self, changes: &[Kevent], events: &mut [Kevent], timeout: Option<Duration>) -> io::Result<usize> {
            let timeout = timeout.map(timespec);
            let timeout = timeout.as_ref().map_or(ptr::null(), ptr::from_ref);
            let (change_count, room) = (changes.len() as _, events.len() as _);
            // SAFETY: the counts are those of the slices, and the timeout outlives the call.
            let count = unsafe {
                libc::kevent(self.descriptor, changes.as_ptr(), change_count, events.as_mut_ptr(), room, timeout)
            };
            check(count).map(|count| count as usize)
        }
    }

    impl Queue for System {
        fn create() -> io::Result<Self> {
            // SAFETY: the call takes no pointer, and its result is a descriptor that nobody else owns.
            let descriptor = unsafe { adopt(libc::kqueue()) }?.into_raw_fd();
            Ok(Self { descriptor, lineage: Lineage::current() })
        }

        fn kevent(
            &mut self,
            changes: &[Kevent],
            events: &mut [Kevent],
            timeout: Option<Duration>,
        ) -> io::Result<usize> {
            self.call(changes, events, timeout)
        }

        fn descriptor(&self) -> Option<RawFd> {
            Some(self.descriptor)
        }

        /// The filters on a named pipe only count its bytes, so none reports its end.
        #[cfg(target_os = "macos")]
        fn is_blind_to(descriptor: RawFd) -> bool {
            use crate::backend::poll::bsd;
            use crate::backend::poll::macos::MacCalls;

            bsd::System::is_named_pipe(descriptor)
        }
    }

    impl Drop for System {
        fn drop(&mut self) {
            // A child inherits no kqueue, so there the number may be something else's by now.
            if !self.lineage.is_inherited() {
                // SAFETY: the descriptor is this value's own.
                unsafe { libc::close(self.descriptor) };
            }
        }
    }
}
