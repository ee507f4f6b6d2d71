//! Changes to the entries of one directory, or to one entry of it.
//!
//! The system's events are moved into a queue before they count, since many are for other entries.
//! So each reactor looks at the queue in every wait: another may have emptied the descriptor.

#[cfg_attr(any(target_os = "linux", target_os = "android"), path = "inotify.rs")]
#[cfg_attr(kqueue, path = "kqueue.rs")]
mod monitor;
mod queue;

use std::cell::{Cell, RefCell, RefMut};
use std::ffi::{OsStr, OsString};
use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use self::monitor::Monitor;
pub use self::monitor::{OBSERVABLE, SUPPORT};
pub use self::queue::{Change, Changes, MOST_QUEUED};
use self::queue::{Filter, Queue};
use super::Watchable;
use crate::backend::Descriptor;
use crate::error::{Code, Error, Result};
use crate::event::Events;
use crate::fork::Lineage;
use crate::reactor::{Inspection, Moment, Source, Target};

pub struct FileWatch {
    /// Absolute, so that a fork finds it again from any working directory.
    directory: PathBuf,
    state: RefCell<State>,
}

struct State {
    monitor: Monitor,
    queue: Queue,
    lineage: Lineage,
}

impl FileWatch {
    /// Watches a directory's entries. Any other path names one entry, which need not exist.
    pub fn open(path: &Path, changes: Changes) -> Result<Self> {
        let mut monitor = Monitor::new()?;
        if let Some((name, _)) = (changes - OBSERVABLE - Changes::OVERFLOW).iter_names().next() {
            return Err(Error::explained(Code::NoSupport, format!("this system cannot tell the change {name}")));
        }
        let (directory, only) = split(path)?;
        let queue = Queue::new(Filter { only, changes });
        monitor.watch(&directory, queue.filter())?;
        Ok(Self { directory, state: RefCell::new(State { monitor, queue, lineage: Lineage::current() }) })
    }

    /// The changes since the last call, oldest first.
    pub fn drain(&self) -> Result<Vec<Change>> {
        let mut state = self.own_state()?;
        state.collect();
        Ok(state.queue.take())
    }

    fn own_state(&self) -> Result<RefMut<'_, State>> {
        let mut state = self.state.borrow_mut();
        if state.lineage.is_inherited() {
            let mut monitor = Monitor::new()?;
            state.queue.take();
            if !state.queue.has_ended() {
                match monitor.watch(&self.directory, state.queue.filter()) {
                    Err(_) if !self.directory.is_dir() => state.queue.end(Changes::DELETED),
                    result => result?,
                }
            }
            (state.monitor, state.lineage) = (monitor, Lineage::current());
        }
        Ok(state)
    }
}

impl State {
    fn collect(&mut self) {
        self.monitor.collect(&mut self.queue);
    }
}

/// The directory to watch, and the one name in it that matters.
fn split(path: &Path) -> io::Result<(PathBuf, Option<OsString>)> {
    let path = std::path::absolute(path)?;
    // `Path` overlooks a final separator, which says that a directory is meant.
    let is_last = |name: &&OsStr| path.as_os_str().as_encoded_bytes().ends_with(name.as_encoded_bytes());
    match (path.parent(), path.file_name().filter(is_last)) {
        (Some(parent), Some(name)) if !path.is_dir() => Ok((parent.canonicalize()?, Some(name.to_owned()))),
        _ => Ok((path.canonicalize()?, None)),
    }
}

impl Watchable for FileWatch {
    type Source = FileSource;

    fn source(self: Rc<Self>) -> Result<(Target, FileSource)> {
        let target = Target::Pollable(self.own_state()?.monitor.descriptor());
        Ok((target, FileSource { files: self, is_edge: Cell::new(false), reported_at: Cell::new(None) }))
    }
}

pub struct FileSource {
    files: Rc<FileWatch>,
    is_edge: Cell<bool>,
    /// The queue's count of arrivals at the last report.
    reported_at: Cell<Option<u64>>,
}

impl FileSource {
    fn is_ready(&self) -> bool {
        let queue = &self.files.state.borrow().queue;
        let is_old_news = self.is_edge.get() && self.reported_at.get() == Some(queue.arrivals());
        !queue.is_empty() && !is_old_news
    }
}

impl Source for FileSource {
    fn arm(&self) -> Option<Moment> {
        self.reported_at.set(None);
        None
    }

    fn inspect(&self, interest: Events) -> Inspection {
        self.is_edge.set(interest.contains(Events::EDGE));
        Inspection { readable: self.is_ready(), again: true, ..Inspection::default() }
    }

    fn confirm(&self, _events: Events) -> Events {
        self.files.state.borrow_mut().collect();
        if self.is_ready() { Events::READ } else { Events::empty() }
    }

    fn reported(&self) {
        self.reported_at.set(Some(self.files.state.borrow().queue.arrivals()));
    }

    fn after_fork(&self) -> Result<Option<Descriptor>> {
        Ok(Some(self.files.own_state()?.monitor.descriptor()))
    }
}
