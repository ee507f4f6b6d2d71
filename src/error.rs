//! What can go wrong below PHP, and the numeric codes that PHP reports for it.

#![forbid(unsafe_code)]

use std::io;

use crate::backend::{Descriptor, Kind};

pub type Result<T> = std::result::Result<T, Error>;

/// The code of a `PollException`. The values are PHP 8.6's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Code {
    None = 0,
    System = 1,
    NoMemory = 2,
    Invalid = 3,
    Exists = 4,
    NotFound = 5,
    Timeout = 6,
    Interrupted = 7,
    Permission = 8,
    TooBig = 9,
    Again = 10,
    NoSupport = 11,
}

impl Code {
    /// By the names of PHP's constants.
    pub const NAMED: [(&str, Self); 12] = [
        ("ERROR_NONE", Self::None),
        ("ERROR_SYSTEM", Self::System),
        ("ERROR_NOMEM", Self::NoMemory),
        ("ERROR_INVALID", Self::Invalid),
        ("ERROR_EXISTS", Self::Exists),
        ("ERROR_NOTFOUND", Self::NotFound),
        ("ERROR_TIMEOUT", Self::Timeout),
        ("ERROR_INTERRUPTED", Self::Interrupted),
        ("ERROR_PERMISSION", Self::Permission),
        ("ERROR_TOOBIG", Self::TooBig),
        ("ERROR_AGAIN", Self::Again),
        ("ERROR_NOSUPPORT", Self::NoSupport),
    ];
}

/// Each message names the cause and, where there is one, the way out.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the {} backend is not available on this system, which has {}", .0.name(), available_names())]
    BackendUnavailable(Kind),
    #[error("the {} backend has no edge triggering", .0.name())]
    NoEdgeTriggering(Kind),
    #[error("it is already watched by this context; modify or remove its watcher{}", naming(.0))]
    Duplicate(Option<Descriptor>),
    #[error("the descriptor never blocks, so it cannot be polled")]
    Unpollable,
    #[error("{0}{hint}", hint = hint(.0))]
    System(#[from] io::Error),
    /// A failure that its origin explains better than an errno does.
    #[error("{1}")]
    Explained(Code, String),
}

impl Error {
    pub fn explained(code: Code, message: impl Into<String>) -> Self {
        Self::Explained(code, message.into())
    }

    pub fn code(&self) -> Code {
        match self {
            Self::BackendUnavailable(_) | Self::NoEdgeTriggering(_) | Self::Unpollable => Code::NoSupport,
            Self::Duplicate(_) => Code::Exists,
            Self::System(error) => Code::from(error),
            Self::Explained(code, _) => *code,
        }
    }
}

impl From<&io::Error> for Code {
    fn from(error: &io::Error) -> Self {
        #[cfg(unix)]
        match error.raw_os_error() {
            Some(libc::EBADF) => return Self::Invalid,
            Some(libc::EMFILE | libc::ENFILE) => return Self::TooBig,
            Some(libc::ENOTSUP) => return Self::NoSupport,
            #[cfg(any(target_os = "linux", target_os = "illumos", target_os = "solaris"))]
            Some(libc::ETIME) => return Self::Timeout,
            _ => {}
        }
        match error.kind() {
            io::ErrorKind::OutOfMemory => Self::NoMemory,
            io::ErrorKind::InvalidInput => Self::Invalid,
            io::ErrorKind::AlreadyExists => Self::Exists,
            io::ErrorKind::NotFound => Self::NotFound,
            io::ErrorKind::TimedOut => Self::Timeout,
            io::ErrorKind::Interrupted => Self::Interrupted,
            io::ErrorKind::PermissionDenied => Self::Permission,
            io::ErrorKind::WouldBlock => Self::Again,
            io::ErrorKind::Unsupported => Self::NoSupport,
            _ => Self::System,
        }
    }
}

/// This system's backends, as a list for people.
pub fn available_names() -> String {
    Kind::available().map(Kind::name).collect::<Vec<_>>().join(", ")
}

fn naming(descriptor: &Option<Descriptor>) -> String {
    descriptor.map_or_else(String::new, |descriptor| format!(" (descriptor {descriptor})"))
}

fn hint(error: &io::Error) -> &'static str {
    match error.raw_os_error() {
        Some(libc::EMFILE) if cfg!(unix) => "; close some descriptors or raise `ulimit -n`",
        Some(libc::ENOSPC) if cfg!(target_os = "linux") => "; raise the sysctl fs.epoll.max_user_watches",
        Some(libc::EAGAIN) if cfg!(event_ports) => "; raise the resource control process.max-port-events",
        _ => "",
    }
}
