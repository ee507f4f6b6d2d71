//! The operating systems' readiness interfaces behind one trait.
//!
//! A backend only translates to and from its system call. One-shot watchers, duplicates, regular
//! files, fairness and fork are the reactor's work.
//!
//! kqueue, event ports and WSAPoll are generic over their system calls, so that tests can run them
//! on Linux. Only [`Kind::open`] is reachable from PHP, and it knows only the system's own calls.

mod clock;
#[cfg(any(target_os = "linux", target_os = "android"))]
pub mod epoll;
#[cfg(unix)]
pub mod event_ports;
mod file;
#[cfg(unix)]
pub mod kqueue;
pub mod list;
pub mod listener;
mod open_file;
#[cfg(unix)]
pub mod poll;
#[cfg(unix)]
mod table;
pub mod wsapoll;

use std::io;
use std::time::Duration;

pub use self::clock::monotonic_nanoseconds;
#[cfg(unix)]
pub use self::file::{Identity, above_stdio, identity, raise_descriptor_limit};
pub use self::file::{descriptor_limit, hard_descriptor_limit, is_file};
pub use self::open_file::OpenFile;
use crate::event::Events;

#[cfg(unix)]
pub use self::poll::Probe;
#[cfg(windows)]
pub use self::wsapoll::Probe;

/// What the system polls: a file descriptor, or a `SOCKET` on Windows.
#[cfg(unix)]
pub type Descriptor = std::os::fd::RawFd;
#[cfg(windows)]
pub type Descriptor = std::os::windows::io::RawSocket;

/// Names a registration in events. A slot gets a new generation whenever it is vacated, so an
/// event that outlives its registration is recognised.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token {
    pub slot: u32,
    pub generation: u32,
}

impl Token {
    /// That of the event which a backend's alarm causes.
    pub const ALARM: Self = Self { slot: u32::MAX - 3, generation: 0 };

    pub fn to_bits(self) -> u64 {
        u64::from(self.generation) << 32 | u64::from(self.slot)
    }

    pub fn from_bits(bits: u64) -> Self {
        Self { slot: bits as u32, generation: (bits >> 32) as u32 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Event {
    pub token: Token,
    pub events: Events,
}

/// One set of descriptors and the call that waits on it.
///
/// An interest is never empty and never has `ONESHOT`. It has `EDGE` and `RDHUP` only if the
/// [`Kind`] supports them. Errors and hang-ups are reported whatever the interest.
pub trait Backend {
    fn kind(&self) -> Kind;

    /// Starts watching an open descriptor that is not in the set. A backend that batches its changes
    /// reports a refusal from the next `wait`, as `ERROR | LOST`.
    fn add(&mut self, descriptor: Descriptor, token: Token, interest: Events) -> io::Result<()>;

    /// As `add`, but a refusal comes at once. `ErrorKind::Unsupported` means that the descriptor
    /// never blocks, as with `/dev/null`, and so cannot be polled.
    fn add_now(&mut self, descriptor: Descriptor, token: Token, interest: Events) -> io::Result<()> {
        self.add(descriptor, token, interest)
    }

    /// True if `add_exclusive` may work.
    fn has_exclusive_wake_ups(&self) -> bool {
        false
    }

    /// As `add` for reading, but of all the idle sets that have added the descriptor so, only the first is
    /// woken. It cannot be modified.
    fn add_exclusive(&mut self, _descriptor: Descriptor, _token: Token) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }

    /// Has a wait report [`Token::ALARM`] once, after this delay, in place of any earlier alarm.
    fn set_alarm(&mut self, _delay: Duration) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }

    /// Cancels the alarm, and closes what it has opened for that.
    fn remove_alarm(&mut self) {}

    /// Replaces the interest, and reports present readiness afresh even if it is unchanged.
    fn modify(&mut self, descriptor: Descriptor, token: Token, interest: Events) -> io::Result<()>;

    /// Stops watching. The descriptor may be closed, and its number reused, straight afterwards.
    /// After an error it is out of the set all the same.
    fn remove(&mut self, descriptor: Descriptor) -> io::Result<()>;

    /// Appends everything that is ready, each descriptor once. `None` blocks, on an empty set too.
    /// A signal gives `ErrorKind::Interrupted`. It may return early with nothing, but rounds a
    /// timeout up, so that a caller who waits out the rest does not spin.
    fn wait(&mut self, ready: &mut Vec<Event>, timeout: Option<Duration>) -> io::Result<()>;

    /// Empties the set without touching the kernel's, which a parent process may share.
    /// After an error, only `reset` and dropping are allowed.
    fn reset(&mut self) -> io::Result<()>;

    /// A descriptor that is readable whenever `wait` has something to report. Only a backend that
    /// pays a system call for each change offers it: the reactor then serves short-lived interest
    /// with a [`Probe`] beside it.
    fn nestable(&self) -> Option<Descriptor> {
        None
    }

    /// As `nestable`, but it may know nothing of a change other than `add_now` until the next `wait`.
    fn descriptor(&self) -> Option<Descriptor> {
        self.nestable()
    }

    /// True if the kernel would miss events of this descriptor, which a [`Probe`] must then serve.
    fn is_blind_to(&self, _descriptor: Descriptor) -> bool {
        false
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Poll,
    Epoll,
    Kqueue,
    EventPorts,
    WsaPoll,
}

type Constructor = fn() -> io::Result<Box<dyn Backend>>;

/// This system's backends, best first.
const BUILT: &[(Kind, Constructor)] = &[
    #[cfg(any(target_os = "linux", target_os = "android"))]
    (Kind::Epoll, || Ok(Box::new(epoll::Epoll::new()?))),
    #[cfg(kqueue)]
    (Kind::Kqueue, || Ok(Box::new(kqueue::Kqueue::<kqueue::sys::System>::new()?))),
    #[cfg(event_ports)]
    (Kind::EventPorts, || Ok(Box::new(event_ports::EventPorts::<event_ports::System>::new()?))),
    #[cfg(unix)]
    (Kind::Poll, || Ok(Box::new(poll::Poll::default()))),
    #[cfg(windows)]
    (Kind::WsaPoll, || Ok(Box::new(wsapoll::WsaPoll::<wsapoll::System>::default()))),
];

impl Kind {
    pub const ALL: [Self; 5] = [Self::Poll, Self::Epoll, Self::Kqueue, Self::EventPorts, Self::WsaPoll];

    /// This system's backends, best first.
    pub fn available() -> impl Iterator<Item = Self> {
        BUILT.iter().map(|&(kind, _)| kind)
    }

    pub fn best() -> Self {
        BUILT[0].0
    }

    /// `None` if this system lacks the backend.
    pub fn open(self) -> Option<io::Result<Box<dyn Backend>>> {
        BUILT.iter().find(|(kind, _)| *kind == self).map(|(_, open)| open())
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Poll => "poll",
            Self::Epoll => "epoll",
            Self::Kqueue => "kqueue",
            Self::EventPorts => "eventport",
            Self::WsaPoll => "wsapoll",
        }
    }

    pub fn supports_edge(self) -> bool {
        matches!(self, Self::Epoll | Self::Kqueue)
    }

    pub fn supports_read_hangup(self) -> bool {
        self == Self::Epoll
    }
}

/// A timeout for calls that count in milliseconds: rounded up, and cut to what an `int` holds.
fn milliseconds(timeout: Option<Duration>) -> i32 {
    timeout.map_or(-1, |timeout| {
        if timeout.is_zero() {
            return 0;
        }
        let fraction = u64::from(timeout.subsec_nanos().div_ceil(1_000_000));
        let whole = timeout.as_secs().saturating_mul(1000);
        i32::try_from(whole.saturating_add(fraction)).unwrap_or(i32::MAX)
    })
}

/// A timeout for calls that take a `timespec`, cut to a day: some systems refuse long ones.
#[cfg(unix)]
pub fn timespec(timeout: Duration) -> libc::timespec {
    // SAFETY: all zeroes is a valid timespec; some targets give it private padding.
    let mut spec: libc::timespec = unsafe { std::mem::zeroed() };
    spec.tv_sec = timeout.as_secs().min(86_400) as _;
    spec.tv_nsec = timeout.subsec_nanos() as _;
    spec
}

/// The result of a system call that gives -1 on failure.
#[cfg(unix)]
pub(crate) fn check(result: libc::c_int) -> io::Result<libc::c_int> {
    if result < 0 { Err(io::Error::last_os_error()) } else { Ok(result) }
}

/// Owns the result of a call that opens a descriptor and has no flag for close-on-exec.
///
/// # Safety
/// Nothing else may own the descriptor.
#[cfg(any(kqueue, event_ports))]
unsafe fn adopt(result: libc::c_int) -> io::Result<std::os::fd::OwnedFd> {
    // SAFETY: the caller's promise.
    let descriptor = unsafe { std::os::fd::FromRawFd::from_raw_fd(check(result)?) };
    // SAFETY: the call takes no pointer.
    check(unsafe { libc::fcntl(result, libc::F_SETFD, libc::FD_CLOEXEC) }).and_then(|_| above_stdio(descriptor))
}
