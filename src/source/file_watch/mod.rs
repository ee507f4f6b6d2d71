//! Changes to one entry of a directory, to all its entries, or to a whole tree.
//!
//! A [`monitor`] gives the system's events. A thread's handles share one, and each tree has its own.
//! Events are moved into a handle's [`queue`] before they count, which rings the reactors that watch it.

// Nothing makes an event on a system that cannot watch files.
#![cfg_attr(not(any(target_os = "linux", target_os = "android", kqueue)), allow(dead_code))]

#[cfg(any(target_os = "linux", target_os = "android", kqueue))]
mod directory;
#[cfg(any(kqueue, all(test, target_os = "linux")))]
mod listing;
mod monitor;
mod queue;
mod shared;
mod source;
#[cfg_attr(any(target_os = "linux", target_os = "android"), path = "inotify/mod.rs")]
#[cfg_attr(kqueue, path = "kqueue.rs")]
#[cfg_attr(not(any(target_os = "linux", target_os = "android", kqueue)), path = "unsupported.rs")]
mod system;
mod tree;

use std::cell::{Cell, RefCell};
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::{fs, io};

use self::monitor::{is_absent, leads_nowhere};
pub use self::queue::{Change, Changes, MOST_QUEUED};
use self::queue::{Filter, Queue};
use self::shared::Subscription;
pub use self::source::FileSource;
use self::system::SystemMonitor;
pub use self::system::{OBSERVABLE, SUPPORT};
use self::tree::Tree;
use crate::backend::Descriptor;
use crate::error::{Code, Error, Result};
use crate::fork::Lineage;

pub struct FileWatch {
    /// Absolute, so that a fork finds it again from any working directory.
    directory: PathBuf,
    queue: Rc<RefCell<Queue>>,
    feed: Feed,
    /// The process for which the feed fills the queue.
    lineage: Cell<Lineage>,
}

/// What fills a handle's queue.
enum Feed {
    Shared(RefCell<Subscription>),
    Tree { tree: Box<RefCell<Tree<SystemMonitor>>>, excluded: Vec<OsString> },
}

impl FileWatch {
    /// Watches a directory's entries. Any other path names one entry, which need not exist.
    pub fn open(path: &Path, changes: Changes) -> Result<Self> {
        check_support(changes)?;
        let (directory, only) = split(path)?;
        let queue = Rc::new(RefCell::new(Queue::new(Filter { only, changes })));
        let feed = Feed::Shared(RefCell::new(Subscription::new(&directory, &queue)?));
        Ok(Self { directory, queue, feed, lineage: Lineage::current().into() })
    }

    /// Watches a directory and all below it, but enters no directory that has an excluded name.
    pub fn open_tree(path: &Path, changes: Changes, excluded: Vec<OsString>) -> Result<Self> {
        check_support(changes)?;
        let directory = path.canonicalize()?;
        let mut queue = Queue::new(Filter { only: None, changes });
        let tree = Box::new(RefCell::new(Tree::open(&directory, &excluded, &mut queue)?));
        let queue = Rc::new(RefCell::new(queue));
        Ok(Self { directory, queue, feed: Feed::Tree { tree, excluded }, lineage: Lineage::current().into() })
    }

    /// The directory or the entry, as an absolute path.
    pub fn path(&self) -> PathBuf {
        self.queue.borrow().filter().only.as_ref().map_or(self.directory.clone(), |name| self.directory.join(name))
    }

    pub fn changes(&self) -> Changes {
        self.queue.borrow().filter().changes
    }

    pub fn is_recursive(&self) -> bool {
        matches!(self.feed, Feed::Tree { .. })
    }

    pub fn excluded(&self) -> &[OsString] {
        match &self.feed {
            Feed::Shared(_) => &[],
            Feed::Tree { excluded, .. } => excluded,
        }
    }

    /// The changes since the last call, oldest first.
    pub fn drain(&self) -> Result<Vec<Change>> {
        self.collect()?;
        Ok(self.queue.borrow_mut().take())
    }

    fn collect(&self) -> Result<()> {
        self.renew_after_fork()?;
        match &self.feed {
            Feed::Shared(subscription) => Ok(subscription.borrow().collect()?),
            Feed::Tree { tree, .. } => Ok(tree.borrow_mut().collect(&mut self.queue.borrow_mut())?),
        }
    }

    /// For someone who polls the handle without a reactor's help: readable when there may be something to drain.
    /// While a reactor has the handle, this is the descriptor that the reactor polls, and empties.
    pub fn descriptor(&self) -> Result<Descriptor> {
        self.renew_after_fork()?;
        if let Feed::Shared(subscription) = &self.feed
            && !self.queue.borrow().is_connected()
        {
            subscription.borrow_mut().isolate(&self.directory, &self.queue)?;
        }
        self.polled_descriptor()
    }

    fn polled_descriptor(&self) -> Result<Descriptor> {
        self.renew_after_fork()?;
        match &self.feed {
            Feed::Shared(subscription) => subscription.borrow().descriptor(),
            Feed::Tree { tree, .. } => tree.borrow_mut().descriptor(),
        }
    }

    /// After a failure, the next call tries again.
    fn renew_after_fork(&self) -> Result<()> {
        if !self.lineage.get().is_inherited() {
            return Ok(());
        }
        self.queue.borrow_mut().take();
        let has_ended = self.queue.borrow().has_ended();
        let renewed = match &self.feed {
            _ if has_ended => Ok(()),
            Feed::Shared(subscription) => subscription.borrow_mut().renew(&self.directory, &self.queue),
            Feed::Tree { tree, .. } => tree.borrow_mut().renew(&mut self.queue.borrow_mut()),
        };
        match renewed {
            Err(error) if is_absent(&error) => self.queue.borrow_mut().end(Changes::DELETED),
            renewed => renewed?,
        }
        self.lineage.set(Lineage::current());
        Ok(())
    }
}

fn check_support(changes: Changes) -> Result<()> {
    SUPPORT.map_err(|why| Error::explained(Code::NoSupport, why))?;
    match (changes - OBSERVABLE - Changes::OVERFLOW).iter_names().next() {
        Some((name, _)) => Err(Error::explained(Code::NoSupport, format!("this system cannot tell the change {name}"))),
        None => Ok(()),
    }
}

/// The directory to watch, and the one name in it that matters.
fn split(path: &Path) -> io::Result<(PathBuf, Option<OsString>)> {
    let path = std::path::absolute(path)?;
    let is_directory = match fs::metadata(&path) {
        Err(error) if leads_nowhere(&error) => false,
        metadata => metadata?.is_dir(),
    };
    // `Path` overlooks a final separator, which says that a directory is meant.
    let is_last = |name: &&OsStr| path.as_os_str().as_encoded_bytes().ends_with(name.as_encoded_bytes());
    match (path.parent(), path.file_name().filter(is_last)) {
        (Some(parent), Some(name)) if !is_directory => Ok((parent.canonicalize()?, Some(name.to_owned()))),
        _ => Ok((path.canonicalize()?, None)),
    }
}

/// A file name as PHP has it. Outside Unix, one that is not UTF-8 becomes empty.
pub fn to_os_str(bytes: &[u8]) -> &OsStr {
    #[cfg(unix)]
    return std::os::unix::ffi::OsStrExt::from_bytes(bytes);
    #[cfg(not(unix))]
    return OsStr::new(str::from_utf8(bytes).unwrap_or_default());
}
