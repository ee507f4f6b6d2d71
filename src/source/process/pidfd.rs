//! Linux's process descriptors, from 5.3 on. One is readable once its process has ended.

use std::io;
use std::os::fd::{AsRawFd, OwnedFd};

use rustix::io::Errno;
use rustix::process::{Pid, PidfdFlags, pidfd_open};

use super::status::{self, Status};
use crate::backend::{Descriptor, above_stdio, check};

pub const MECHANISM: &str = "pidfd";

pub struct Monitor(OwnedFd);

impl Monitor {
    /// `None` if the process is gone or the call is refused. Sandboxes and emulators refuse it with any error.
    pub fn open(pid: libc::pid_t) -> io::Result<Option<Self>> {
        match pidfd_open(Pid::from_raw(pid.max(0)).ok_or(Errno::SRCH)?, PidfdFlags::empty()) {
            Ok(descriptor) => Ok(Some(Self(above_stdio(descriptor)?))),
            Err(error @ (Errno::MFILE | Errno::NFILE)) => Err(error.into()),
            Err(_) => Ok(None),
        }
    }

    pub fn descriptor(&self) -> Descriptor {
        self.0.as_raw_fd()
    }

    /// A fork may share the descriptor, since polling it consumes nothing.
    pub fn is_lost(&self) -> bool {
        false
    }

    /// Asks by descriptor, since the ID may be another child's by now. Linux 5.3 and some sandboxes cannot.
    pub fn status(&self, pid: libc::pid_t, _has_just_ended: bool) -> Status {
        let is_refused = || io::Error::last_os_error().raw_os_error() != Some(libc::ECHILD);
        status::peek(libc::P_PIDFD, self.descriptor() as libc::id_t, libc::WNOHANG)
            .or_else(|| if is_refused() { status::of_child(pid, libc::WNOHANG) } else { self.after_reaping() })
            .unwrap_or(Status::Running)
    }

    /// From Linux 6.15 on, the descriptor remembers how a reaped process ended.
    fn after_reaping(&self) -> Option<Status> {
        let wanted = u64::from(libc::PIDFD_INFO_EXIT);
        // SAFETY: all zeroes is a valid request, and the kernel writes no more than its size.
        let info = unsafe {
            let mut info: libc::pidfd_info = std::mem::zeroed();
            info.mask = wanted;
            check(libc::ioctl(self.descriptor(), libc::PIDFD_GET_INFO, &raw mut info)).ok()?;
            info
        };
        (info.mask & wanted != 0).then(|| match info.exit_code {
            status if libc::WIFEXITED(status) => Status::Exited(libc::WEXITSTATUS(status)),
            status => Status::Killed(libc::WTERMSIG(status)),
        })
    }
}
