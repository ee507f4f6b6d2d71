//! What it means that a kernel has not taken a filter. Few of the refusals are failures.

use super::sys::{EVFILT_WRITE, Kevent};
use crate::backend::Descriptor;
use crate::backend::poll::is_pipe;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Refusal {
    /// The pipe's reader has gone.
    BrokenPipe,
    /// The file is never ready in this direction, like a named pipe on OpenBSD that is open for the other.
    WrongDirection,
    /// The file has no filters because it is always ready, like `/dev/null`.
    NeverBlocks,
    Failure,
}

impl Refusal {
    pub fn of(change: &Kevent, errno: libc::c_int) -> Self {
        let descriptor = change.ident as Descriptor;
        match errno {
            libc::EPIPE => Self::BrokenPipe,
            // NetBSD's word for it.
            libc::EBADF if change.filter == EVFILT_WRITE && is_pipe(descriptor) => Self::BrokenPipe,
            libc::EINVAL if is_pipe(descriptor) => Self::WrongDirection,
            // SAFETY: isatty takes any number.
            libc::EINVAL | libc::ENODEV | libc::EOPNOTSUPP if unsafe { libc::isatty(descriptor) } == 0 => {
                Self::NeverBlocks
            }
            _ => Self::Failure,
        }
    }
}
