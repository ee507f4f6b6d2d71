//! Asks the system how a process is, in ways that leave it unreaped.

use std::ffi::c_int;
use std::io;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Running,
    /// The system does not tell how: it is not our child, or it has been reaped.
    Ended,
    Exited(c_int),
    Killed(c_int),
}

impl Status {
    /// From what waitid(2) has found. macOS and FreeBSD give all 32 bits that were passed to `exit`.
    fn of(code: c_int, status: c_int) -> Self {
        match code {
            libc::CLD_EXITED => Self::Exited(status & 0xff),
            libc::CLD_KILLED | libc::CLD_DUMPED => Self::Killed(status),
            _ => Self::Running,
        }
    }

    pub fn is_final(self) -> bool {
        matches!(self, Self::Exited(_) | Self::Killed(_))
    }
}

/// `None` unless it is an unreaped child.
pub fn peek(kind: libc::idtype_t, id: libc::id_t, options: c_int) -> Option<Status> {
    // SAFETY: all zeroes is a siginfo, and stays if there is nothing to report. waitid fills in the status.
    unsafe {
        let mut info: libc::siginfo_t = std::mem::zeroed();
        let is_child = libc::waitid(kind, id, &mut info, libc::WEXITED | libc::WNOWAIT | options) == 0;
        is_child.then(|| Status::of(info.si_code, info.si_status()))
    }
}

pub fn of_child(pid: libc::pid_t, options: c_int) -> Option<Status> {
    peek(libc::P_PID, pid as libc::id_t, options)
}

pub fn exists(pid: libc::pid_t) -> bool {
    // SAFETY: signal 0 is not sent, and the call takes no pointer.
    unsafe { libc::kill(pid, 0) == 0 || io::Error::last_os_error().raw_os_error() != Some(libc::ESRCH) }
}

pub fn by_pid(pid: libc::pid_t) -> Status {
    let of_stranger = || if exists(pid) && !is_zombie(pid) { Status::Running } else { Status::Ended };
    of_child(pid, libc::WNOHANG).unwrap_or_else(of_stranger)
}

/// Only Linux has this file. Elsewhere a stranger is seen to end when its parent reaps it.
fn is_zombie(pid: libc::pid_t) -> bool {
    let Ok(status) = std::fs::read(format!("/proc/{pid}/status")) else { return false };
    let has_line = |line: &[u8]| status.split(|&byte| byte == b'\n').any(|other| other == line);
    has_line(b"State:\tZ (zombie)") && has_line(b"Threads:\t1")
}

#[cfg(test)]
mod tests {
    use super::Status;

    #[test]
    fn an_exit_code_has_eight_bits() {
        for (passed, code) in [(0, 0), (255, 255), (-1, 255), (256, 0), (0x0100_0003, 3), (i32::MIN, 0)] {
            assert_eq!(Status::of(libc::CLD_EXITED, passed), Status::Exited(code));
        }
    }
}
