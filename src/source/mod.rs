//! Signals, processes, notifications and file changes as things that a reactor can wait for.
//!
//! Each is polled through one descriptor, on any backend and by any number of reactors. Every
//! method notices a fork and renews that descriptor first, so nothing a child does reaches its parent.

pub mod curl;
pub mod file_watch;
mod fork_lock;
#[cfg(kqueue)]
mod kqueue;
pub mod notify;
#[cfg(unix)]
mod pipe;
#[cfg(unix)]
pub mod process;
#[cfg(unix)]
pub mod signal;
mod waker;
#[cfg(windows)]
mod windows;

use std::rc::Rc;

#[cfg(windows)]
pub use self::windows::{process, signal};
use crate::error::Result;
use crate::reactor::{Source, Target};

/// Registers the fork handlers now. First use does so too, but a child that another thread forks at
/// that moment would wait for ever for it to finish.
#[cfg(unix)]
pub fn prepare_for_forks() {
    crate::fork::count_forks();
    fork_lock::lock_across_forks();
    signal::reset_readers_in_children();
}

pub trait Watchable {
    type Source: Source;

    /// What one reactor registers. The target stays open for as long as the source lives.
    fn source(self: Rc<Self>) -> Result<(Target, Self::Source)>;
}

/// How this system provides something, or why it cannot.
pub type Support = std::result::Result<&'static str, &'static str>;
