//! Brings the poll(2) of macOS and the BSDs into line with Linux's.
//!
//! None of them gives `POLLERR` for a socket, and macOS and OpenBSD withhold `POLLOUT` after a
//! hang-up, so a refused connect would be neither writable nor an error.

use std::io;
use std::time::Duration;

use libc::{POLLERR, POLLHUP, POLLIN, POLLOUT, pollfd};

use crate::backend::Descriptor;

/// FreeBSD and macOS do not wake a caller who asks for a hang-up alone. It is looked for this often.
const HANGUP_CHECK: Duration = Duration::from_millis(100);

/// The system's own calls.
pub trait Calls {
    fn poll(entries: &mut [pollfd], timeout: Option<Duration>) -> io::Result<usize>;

    /// True for a socket with an error, which stays there for its reader.
    fn has_error(descriptor: Descriptor) -> bool;
}

/// poll(2). It may return early with nothing.
pub fn poll<C: Calls>(entries: &mut [pollfd], mut timeout: Option<Duration>) -> io::Result<usize> {
    for entry in entries.iter_mut() {
        // Asking for `POLLERR` would hide a hang-up on OpenBSD.
        entry.events &= POLLIN | POLLOUT;
        if entry.events == 0 {
            timeout = Some(timeout.map_or(HANGUP_CHECK, |timeout| timeout.min(HANGUP_CHECK)));
        }
    }
    let count = C::poll(entries, timeout)?;
    for entry in entries.iter_mut().filter(|entry| entry.revents & POLLHUP != 0) {
        entry.revents |= entry.events & POLLOUT | if C::has_error(entry.fd) { POLLERR } else { 0 };
    }
    Ok(count)
}

#[cfg(kqueue)]
pub struct System;

#[cfg(kqueue)]
impl Calls for System {
    fn poll(entries: &mut [pollfd], timeout: Option<Duration>) -> io::Result<usize> {
        super::system_call(entries, timeout)
    }

    /// These kernels do not clear the error for a read that only peeks.
    fn has_error(descriptor: Descriptor) -> bool {
        let mut byte = 0u8;
        // SAFETY: there is room for one byte, and the call takes any number as a descriptor.
        let count = unsafe { libc::recv(descriptor, (&raw mut byte).cast(), 1, libc::MSG_PEEK | libc::MSG_DONTWAIT) };
        count < 0 && !matches!(errno::errno().0, libc::EAGAIN | libc::EINTR | libc::ENOTCONN | libc::ENOTSOCK)
    }
}
