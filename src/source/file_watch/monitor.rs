//! What a system must provide: watches on single directories, behind one descriptor.

use std::collections::VecDeque;
use std::ffi::OsString;
use std::io;
use std::path::Path;

use super::queue::{Changes, Filter};
use crate::backend::Descriptor;
use crate::error::{Error, Result};
use crate::fork::Lineage;

/// Names a watch within its monitor. Two watches on one directory may get the same.
pub type WatchId = i64;

pub enum Event {
    /// Something happened to an entry of a watched directory.
    Entry { watch: WatchId, entry: Entry, kind: Changes },
    /// The directory has left its path. Its watch is still to be removed.
    Ended { watch: WatchId, how: Changes },
    /// Events of any watch were lost.
    Overflow,
}

pub struct Entry {
    pub name: OsString,
    /// False for a symbolic link to one.
    pub is_directory: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// The directory that the user named.
    Root,
    /// A directory inside a tree. Its parent's watch tells of its end.
    Branch,
}

pub trait Monitor: Sized {
    /// True if an entry made between `watch` and `list` is both listed and announced by an event.
    const REPEATS_LISTED: bool;

    fn open() -> Result<Self>;

    /// Readable while `read` has something to do.
    fn descriptor(&self) -> Descriptor;

    /// Events that the filter would refuse may come too. A symbolic link is no directory.
    fn watch(&mut self, directory: &Path, filter: &Filter, role: Role) -> Result<WatchId>;

    /// May leave an event behind, which counts against the kernel's limit until it is read.
    fn unwatch(&mut self, watch: WatchId);

    /// The entries of a directory that has just been watched.
    fn list(&mut self, watch: WatchId, directory: &Path) -> io::Result<Vec<Entry>>;

    /// Makes the descriptor readable, if the system can. Only for a monitor that has no watch yet.
    fn stir(&mut self) {}

    /// Ends a run of calls that take paths. Within one, the monitor may remember where a path led.
    fn rest(&mut self) {}

    /// True if the path is known to lead to the watched directory no more.
    fn has_left(&mut self, watch: WatchId, directory: &Path) -> bool;

    /// Appends the events that are there now. Reading until there are none might never end.
    fn read(&mut self, events: &mut VecDeque<Event>) -> io::Result<()>;
}

/// A monitor that a forked child replaces, since the one it inherits is still its parent's.
pub struct ProcessMonitor<M> {
    monitor: Option<M>,
    lineage: Lineage,
}

impl<M: Monitor> ProcessMonitor<M> {
    pub fn unopened() -> Self {
        Self { monitor: None, lineage: Lineage::current() }
    }

    /// The monitor, if this process has opened it.
    pub fn get(&mut self) -> Option<&mut M> {
        self.monitor.as_mut().filter(|_| !self.lineage.is_inherited())
    }

    /// An inherited monitor is closed first, so that no spare descriptor is needed.
    pub fn get_or_open(&mut self) -> Result<&mut M> {
        if self.lineage.is_inherited() {
            *self = Self::unopened();
        }
        match &mut self.monitor {
            Some(monitor) => Ok(monitor),
            unopened => Ok(unopened.insert(M::open()?)),
        }
    }
}

/// True if the error says that there is no directory at a path.
pub fn is_absent(error: &Error) -> bool {
    matches!(error, Error::System(error) if leads_nowhere(error))
}

/// True if the error says that a path, or a symbolic link on it, leads to nothing that would do.
pub fn leads_nowhere(error: &io::Error) -> bool {
    // For a link that it may not follow, FreeBSD has EMLINK.
    matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory)
        || cfg!(unix) && matches!(error.raw_os_error(), Some(libc::ELOOP | libc::EMLINK))
}
