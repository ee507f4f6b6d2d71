//! What a system must provide: watches on single files and directories, behind one descriptor.

use std::collections::VecDeque;
use std::ffi::OsString;
use std::io;
use std::path::Path;
use std::time::Duration;

use super::queue::Changes;
use crate::backend::Descriptor;
use crate::error::{Error, Result};
use crate::fork::Lineage;

/// Names a watch within its monitor. All who watch one file or directory get the same.
pub type WatchId = i64;

pub enum Event {
    /// Something happened to an entry of a watched directory.
    Entry { watch: WatchId, entry: Entry, kind: Changes },
    /// Something happened to the watched file or directory itself. `kind` is empty if that was no
    /// write, move or deletion, or if the system does not say.
    Itself { watch: WatchId, kind: Changes },
    /// Events of any watch were lost.
    Overflow,
}

/// A part of one watch's events.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Topic {
    Itself,
    Entries,
    Entry(OsString),
}

pub struct Entry {
    pub name: OsString,
    /// True for a directory, but not for a symbolic link to one.
    pub is_directory: bool,
}

/// The events that a watch must give. Others may come too.
#[derive(Clone, Copy)]
#[cfg_attr(kqueue, allow(dead_code, reason = "kqueue cannot choose among changes"))]
pub enum Interest {
    /// A directory's move or deletion.
    Directory,
    /// These changes to a few of a directory's entries. Without `NAMES_ENTRIES`, an `Event::Itself` will do.
    SomeEntries(Changes),
    /// These changes to all of a directory's entries, and its move or deletion.
    Entries(Changes),
    /// For a directory of a tree: these changes to its entries, and those of their permissions.
    Branch(Changes),
    /// A file's or symbolic link's loss or gain of a name, its attributes, and these writes. Needs `NAMES_ENTRIES`.
    File(Changes),
}

pub trait Monitor: Sized {
    /// True if the system's own events name each change to an entry, writes included. An entry made
    /// between `watch` and `list` is then both listed and announced.
    const NAMES_ENTRIES: bool;

    fn open() -> Result<Self>;

    /// The descriptor that is readable while `read` has something to do.
    fn descriptor(&self) -> Descriptor;

    /// Watches what a path names, or adds to the watch that it has. A final symbolic link is not followed.
    fn watch(&mut self, path: &Path, interest: Interest) -> Result<WatchId>;

    /// Removes a watch. That may leave an event behind, which counts against the kernel's limit until it is read.
    fn unwatch(&mut self, watch: WatchId);

    /// The entries of a directory that has just been watched.
    fn list(&mut self, watch: WatchId, directory: &Path) -> io::Result<Vec<Entry>>;

    /// Appends the events that are there now. Reading until there are none might never end.
    fn read(&mut self, events: &mut VecDeque<Event>) -> io::Result<()>;

    /// Appends the modifications of a directory's entries that `read` does not give.
    fn find_modified(&mut self, _watch: WatchId, _events: &mut VecDeque<Event>) {}

    /// True unless a file is known to be no mount point. Writes to one bypass its directory.
    fn may_be_mounted(_file: &Path) -> bool {
        true
    }

    /// Makes the descriptor readable, if the system can. Only for a monitor that has no watch yet.
    fn make_readable(&mut self) {}

    /// Makes the descriptor readable at intervals from now on, if the system can.
    fn wake_every(&mut self, _interval: Duration) -> io::Result<()> {
        Ok(())
    }

    /// Ends a run of calls that take paths. Within one, the monitor may remember where a path led.
    fn release_paths(&mut self) {}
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

    /// The monitor, opened if need be. An inherited one is closed first, so that no spare descriptor is needed.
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
