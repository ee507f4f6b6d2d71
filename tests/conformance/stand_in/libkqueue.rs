//! libkqueue, an implementation of kqueue for Linux that owes nothing to this project.

use std::io;
use std::time::Duration;

use poll::backend::kqueue::Kqueue;
use poll::backend::kqueue::sys::{Kevent, Queue};
use poll::backend::{Probe, timespec};

#[link(name = "kqueue")]
unsafe extern "C" {
    safe fn kqueue() -> i32;
    fn kevent(
        queue: i32,
        changes: *const Kevent,
        change_count: i32,
        events: *mut Kevent,
        room: i32,
        timeout: Option<&libc::timespec>,
    ) -> i32;
}

pub fn open() -> crate::Subject {
    (Box::new(Kqueue::<Library>::new().unwrap()), Probe::default())
}

/// Never closed: the library would clean up in a thread of its own, while the next test runs.
/// Nor is the descriptor offered for polling: it is the writing end of a pipe, by which the library sees a close.
struct Library(i32);

impl Queue for Library {
    fn create() -> io::Result<Self> {
        Some(kqueue()).filter(|&queue| queue >= 0).map(Self).ok_or_else(io::Error::last_os_error)
    }

    fn kevent(&mut self, changes: &[Kevent], events: &mut [Kevent], timeout: Option<Duration>) -> io::Result<usize> {
        let (count, room, timeout) = (changes.len() as i32, events.len() as i32, timeout.map(timespec));
        // SAFETY: the counts are those of the slices.
        let filled = unsafe { kevent(self.0, changes.as_ptr(), count, events.as_mut_ptr(), room, timeout.as_ref()) };
        usize::try_from(filled).map_err(|_| io::Error::last_os_error())
    }
}
