//! File changes on macOS and the BSDs.

use std::io;
use std::os::fd::RawFd;
use std::time::Duration;

use super::listing::{ListingMonitor, Vnodes};
use super::queue::Changes;
use crate::source::Support;
use crate::source::kqueue::Kqueue;

pub const SUPPORT: Support = Ok("kqueue");
/// The changes that can be reported. A listing cannot tell a move from a creation or a deletion.
pub const OBSERVABLE: Changes = Changes::CREATED.union(Changes::MODIFIED).union(Changes::DELETED);

pub type SystemMonitor = ListingMonitor<Kqueue>;

impl Vnodes for Kqueue {
    fn open() -> io::Result<Self> {
        Self::new()
    }

    fn descriptor(&self) -> RawFd {
        self.descriptor()
    }

    fn watch(&mut self, directory: RawFd, with_entries: bool) -> io::Result<()> {
        self.watch_directory(directory, with_entries)
    }

    fn wake_every(&mut self, interval: Duration) -> io::Result<()> {
        self.start_timer(interval)
    }

    fn take_changed(&mut self, most: usize) -> Vec<RawFd> {
        self.take_identifiers(most)
    }
}
