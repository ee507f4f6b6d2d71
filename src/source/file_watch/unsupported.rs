//! For systems that have neither inotify nor kqueue.

use std::collections::VecDeque;
use std::io;
use std::path::Path;

use super::monitor::{Entry, Event, Interest, Monitor, WatchId};
use super::queue::Changes;
use crate::backend::Descriptor;
use crate::error::{Code, Error, Result};
use crate::source::Support;

const WHY_NOT: &str = "this system has neither inotify nor kqueue";

pub const SUPPORT: Support = Err(WHY_NOT);
pub const OBSERVABLE: Changes = Changes::all().difference(Changes::OVERFLOW);

pub enum SystemMonitor {}

impl Monitor for SystemMonitor {
    const NAMES_ENTRIES: bool = false;

    fn open() -> Result<Self> {
        Err(Error::explained(Code::NoSupport, WHY_NOT))
    }

    fn descriptor(&self) -> Descriptor {
        match *self {}
    }

    fn watch(&mut self, _path: &Path, _interest: Interest) -> Result<WatchId> {
        match *self {}
    }

    fn unwatch(&mut self, _watch: WatchId) {
        match *self {}
    }

    fn list(&mut self, _watch: WatchId, _directory: &Path) -> io::Result<Vec<Entry>> {
        match *self {}
    }

    fn read(&mut self, _events: &mut VecDeque<Event>) -> io::Result<()> {
        match *self {}
    }
}
