//! Other systems' calls, made of Linux's after their manual pages and sources. The backends run unchanged on top.

pub mod bsd;
pub mod bsd_poll;
pub mod event_ports;
pub mod kqueue;
#[cfg(libkqueue)]
pub mod libkqueue;
pub mod wsapoll;

use std::io;
use std::time::Duration;

use poll::backend::{Descriptor, timespec};

/// poll(2). Returns what it found for each descriptor.
fn poll_all(asked: impl Iterator<Item = (Descriptor, i16)>, timeout: Option<Duration>) -> io::Result<Vec<i16>> {
    let mut entries: Vec<_> = asked.map(|(fd, events)| libc::pollfd { fd, events, revents: 0 }).collect();
    let timeout = timeout.map(timespec);
    let timeout = timeout.as_ref().map_or(std::ptr::null(), std::ptr::from_ref);
    // SAFETY: the count is the vector's, and the timeout outlives the call.
    if unsafe { libc::ppoll(entries.as_mut_ptr(), entries.len() as _, timeout, std::ptr::null()) } < 0 {
        return Err(io::Error::last_os_error());
    }
    Ok(entries.iter().map(|entry| entry.revents).collect())
}

/// The `S_IF*` type of an open descriptor.
fn file_type(descriptor: Descriptor) -> Option<libc::mode_t> {
    let mut status = std::mem::MaybeUninit::<libc::stat>::uninit();
    // SAFETY: fstat fills `status` when it succeeds.
    unsafe { (libc::fstat(descriptor, status.as_mut_ptr()) == 0).then(|| status.assume_init().st_mode & libc::S_IFMT) }
}
