//! What the kernels of macOS and the BSDs make of one direction of a descriptor. Their kqueue and
//! their poll(2) are both built on this. Comments name the kernel function that a rule is from.

use std::cell::Cell;
use std::io;
use std::time::Duration;

use poll::backend::{Descriptor, identity};

use super::{file_type, poll_all};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum System {
    FreeBsd,
    MacOs,
    NetBsd,
    OpenBsd,
}

/// A system as a type, since the backends take their calls as one.
pub trait Bsd: 'static {
    const SYSTEM: System;
}

macro_rules! systems {
    ($($name:ident)*) => {$(
        pub struct $name;

        impl Bsd for $name {
            const SYSTEM: System = System::$name;
        }
    )*};
}
systems!(FreeBsd MacOs NetBsd OpenBsd);

thread_local! {
    /// The system of the stand-in that this test has opened.
    pub static IMITATED: Cell<Option<System>> = const { Cell::new(None) };
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Read,
    Write,
}

/// A direction in which a call would not block.
pub struct Readiness {
    pub has_ended: bool,
    pub has_error: bool,
}

impl System {
    pub fn name(self) -> &'static str {
        match self {
            Self::FreeBsd => "freebsd",
            Self::MacOs => "macos",
            Self::NetBsd => "netbsd",
            Self::OpenBsd => "openbsd",
        }
    }

    /// Whether kqueue takes a filter. `has_low_water` is `NOTE_LOWAT` with a mark of one byte.
    pub fn admit(self, descriptor: Descriptor, direction: Direction, has_low_water: bool) -> io::Result<()> {
        identity(descriptor)?;
        let is_broken = direction == Direction::Write && state(descriptor) & libc::POLLERR != 0;
        let refusal = match (self, FileKind::of(descriptor)) {
            // filt_specattach
            (Self::MacOs, FileKind::Device | FileKind::ControllingTerminal) if !has_low_water => libc::EINVAL,
            (Self::MacOs, _) => return Ok(()),
            // A driver without a d_kqfilter
            (_, FileKind::Device) => libc::ENODEV,
            // pipe_kqfilter
            (Self::NetBsd, FileKind::Pipe) if is_broken => libc::EBADF,
            (_, FileKind::Pipe) if is_broken => libc::EPIPE,
            // fifo_kqfilter
            (Self::OpenBsd, FileKind::NamedPipe) if !is_open_for(descriptor, direction) => libc::EINVAL,
            _ => return Ok(()),
        };
        Err(io::Error::from_raw_os_error(refusal))
    }

    /// `None` while the filter for this direction is not active.
    pub fn readiness(self, descriptor: Descriptor, direction: Direction) -> Option<Readiness> {
        let (kind, state) = (FileKind::of(descriptor), state(descriptor));
        let is_ready = state & if direction == Direction::Read { libc::POLLIN } else { libc::POLLOUT } != 0;
        let has_ended = match (self, kind, direction) {
            // filt_vnode_common only counts bytes.
            (Self::MacOs, FileKind::NamedPipe, _) => false,
            // filt_pipenotsup
            (Self::FreeBsd, FileKind::NamedPipe, _) if !is_open_for(descriptor, direction) => return None,
            (_, FileKind::Socket, Direction::Read) => state & (libc::POLLRDHUP | libc::POLLHUP) != 0,
            (_, FileKind::Socket, Direction::Write) => state & libc::POLLHUP != 0 || has_ended_sending(descriptor),
            _ => state & (libc::POLLHUP | libc::POLLERR) != 0,
        };
        (is_ready || has_ended).then(|| Readiness { has_ended, has_error: has_error(descriptor) })
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FileKind {
    Socket,
    Pipe,
    NamedPipe,
    /// `/dev/tty`.
    ControllingTerminal,
    /// Any other character device, such as `/dev/null`.
    Device,
    Other,
}

impl FileKind {
    pub fn of(descriptor: Descriptor) -> Self {
        let path = || std::fs::read_link(format!("/proc/thread-self/fd/{descriptor}")).unwrap_or_default();
        match file_type(descriptor) {
            Some(libc::S_IFSOCK) => Self::Socket,
            Some(libc::S_IFIFO) if path().is_absolute() => Self::NamedPipe,
            Some(libc::S_IFIFO) => Self::Pipe,
            Some(libc::S_IFCHR) if path().ends_with("tty") => Self::ControllingTerminal,
            Some(libc::S_IFCHR) => Self::Device,
            _ => Self::Other,
        }
    }
}

/// All that Linux's poll(2) has to say.
pub fn state(descriptor: Descriptor) -> i16 {
    let asked = (descriptor, libc::POLLIN | libc::POLLOUT | libc::POLLRDHUP);
    loop {
        if let Ok(found) = poll_all([asked].into_iter(), Some(Duration::ZERO)) {
            return found[0];
        }
    }
}

/// Linux cannot show a socket's error without clearing it, only that it has one.
pub fn has_error(descriptor: Descriptor) -> bool {
    file_type(descriptor) == Some(libc::S_IFSOCK) && state(descriptor) & libc::POLLERR != 0
}

fn is_open_for(descriptor: Descriptor, direction: Direction) -> bool {
    // SAFETY: the command takes no argument.
    let mode = unsafe { libc::fcntl(descriptor, libc::F_GETFL) } & libc::O_ACCMODE;
    mode != if direction == Direction::Read { libc::O_WRONLY } else { libc::O_RDONLY }
}

fn has_ended_sending(socket: Descriptor) -> bool {
    const FIN_WAIT: [u8; 2] = [4, 5];
    // The first byte of a `tcp_info` is the connection's state.
    let (mut state, mut size) = (0u8, 1);
    // SAFETY: `state` has `size` bytes.
    unsafe { libc::getsockopt(socket, libc::IPPROTO_TCP, libc::TCP_INFO, (&raw mut state).cast(), &mut size) };
    FIN_WAIT.contains(&state)
}
