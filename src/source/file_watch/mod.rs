//! Changes to one entry of a directory, to all its entries, or to a whole tree.
//!
//! A [`monitor`] gives the system's events. A thread's handles share one, and each tree has its own.
//! A [`follower`] keeps each handle on its path.
//! Events are moved into a handle's [`queue`] before they count, which rings the reactors that watch it.

// Nothing makes an event on a system that cannot watch files.
#![cfg_attr(not(any(target_os = "linux", target_os = "android", kqueue)), allow(dead_code))]

#[cfg(any(target_os = "linux", target_os = "android", kqueue))]
mod directory;
mod follower;
#[cfg(any(kqueue, all(test, target_os = "linux")))]
mod listing;
mod monitor;
mod queue;
mod route;
mod schedule;
mod shared;
mod source;
mod status;
#[cfg_attr(any(target_os = "linux", target_os = "android"), path = "inotify/mod.rs")]
#[cfg_attr(kqueue, path = "kqueue.rs")]
#[cfg_attr(not(any(target_os = "linux", target_os = "android", kqueue)), path = "unsupported.rs")]
mod system;
#[cfg(all(test, target_os = "linux"))]
mod tests;
mod tree;

use std::cell::{Cell, RefCell};
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::{fs, io};

use self::follower::Subject;
use self::monitor::leads_nowhere;
use self::queue::Queue;
pub use self::queue::{Change, Changes, MOST_QUEUED};
use self::shared::Subscription;
pub use self::source::FileSource;
use self::system::SystemMonitor;
pub use self::system::{OBSERVABLE, SUPPORT};
use self::tree::Tree;
use crate::backend::Descriptor;
use crate::error::{Code, Error, Result};
use crate::fork::Lineage;
use crate::reactor::Moment;

pub struct FileWatch {
    /// The path as it was given, but absolute.
    path: PathBuf,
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
    /// Watches a directory's entries. Any other path names one file, which need not exist.
    /// With `bounds`, it counts as absent while symbolic links lead it outside all of those paths.
    pub fn open(path: &Path, changes: Changes, bounds: Option<Vec<PathBuf>>) -> Result<Self> {
        check_support(changes)?;
        let path = std::path::absolute(path)?;
        let (directory, name) = split(&path)?;
        let bounds = bounds.map(|bounds| bounds.into_iter().flat_map(std::path::absolute).collect());
        let queue = Rc::new(RefCell::new(Queue::new(changes)));
        let feed = Feed::Shared(RefCell::new(Subscription::new(Subject { directory, name, bounds }, &queue)?));
        Ok(Self { path, queue, feed, lineage: Lineage::current().into() })
    }

    /// Watches a directory and all below it, but enters no directory that has an excluded name.
    pub fn open_tree(path: &Path, changes: Changes, excluded: Vec<OsString>) -> Result<Self> {
        check_support(changes)?;
        let path = std::path::absolute(path)?;
        let subject = Subject { directory: path.clone(), name: None, bounds: None };
        let mut queue = Queue::new(changes);
        let tree = Box::new(RefCell::new(Tree::open(subject, &excluded, &mut queue)?));
        let queue = Rc::new(RefCell::new(queue));
        Ok(Self { path, queue, feed: Feed::Tree { tree, excluded }, lineage: Lineage::current().into() })
    }

    /// The directory or the file, as an absolute path.
    pub fn path(&self) -> PathBuf {
        self.path.components().collect()
    }

    pub fn changes(&self) -> Changes {
        self.queue.borrow().mask()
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

    /// When to collect even without an event.
    fn next_look(&self) -> Option<Moment> {
        match &self.feed {
            Feed::Shared(subscription) => subscription.borrow().next_look(),
            Feed::Tree { tree, .. } => tree.borrow().next_look(),
        }
    }

    /// A descriptor to poll without a reactor's help. It is readable when there may be something to drain.
    /// While a reactor has the handle, this is the descriptor that the reactor polls, and empties.
    pub fn descriptor(&self) -> Result<Descriptor> {
        self.renew_after_fork()?;
        if !self.queue.borrow().is_connected() {
            if let Feed::Shared(subscription) = &self.feed {
                subscription.borrow_mut().isolate(&self.queue)?;
            }
            match &self.feed {
                _ if self.next_look().is_none() => {}
                Feed::Shared(subscription) => subscription.borrow().wake_for_looks()?,
                Feed::Tree { tree, .. } => tree.borrow_mut().wake_for_looks()?,
            }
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

    /// Gives a forked child watches of its own. After a failure, the next call tries again.
    fn renew_after_fork(&self) -> Result<()> {
        if !self.lineage.get().is_inherited() {
            return Ok(());
        }
        self.queue.borrow_mut().take();
        let has_ended = self.queue.borrow().has_ended();
        match &self.feed {
            _ if has_ended => {}
            Feed::Shared(subscription) => subscription.borrow().start()?,
            Feed::Tree { tree, .. } => tree.borrow_mut().renew(&mut self.queue.borrow_mut())?,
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
    let is_directory = match fs::metadata(path) {
        Err(error) if leads_nowhere(&error) => false,
        metadata => metadata?.is_dir(),
    };
    // `Path` overlooks a final separator, which says that a directory is meant.
    let is_last = |name: &&OsStr| path.as_os_str().as_encoded_bytes().ends_with(name.as_encoded_bytes());
    match (path.parent(), path.file_name().filter(is_last)) {
        (Some(parent), Some(name)) if !is_directory => Ok((parent.to_owned(), Some(name.to_owned()))),
        _ => Ok((path.to_owned(), None)),
    }
}

/// A file name as PHP has it. Outside Unix, one that is not UTF-8 becomes empty.
pub fn to_os_str(bytes: &[u8]) -> &OsStr {
    #[cfg(unix)]
    return std::os::unix::ffi::OsStrExt::from_bytes(bytes);
    #[cfg(not(unix))]
    return OsStr::new(str::from_utf8(bytes).unwrap_or_default());
}
