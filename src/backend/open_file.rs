//! Tells an open file from another that has taken its number.

use std::io;

use super::Descriptor;

/// The file that a descriptor named at one moment.
pub struct OpenFile {
    descriptor: Descriptor,
    #[cfg(unix)]
    inode: super::Identity,
    #[cfg(target_os = "linux")]
    entry: Option<tracker::Entry>,
}

#[cfg(unix)]
impl OpenFile {
    /// An error if the descriptor is not open.
    pub fn of(descriptor: Descriptor) -> io::Result<Self> {
        let status = super::file::status(descriptor)?;
        Ok(Self {
            descriptor,
            inode: (status.st_dev, status.st_ino),
            #[cfg(target_os = "linux")]
            entry: match status.st_mode & libc::S_IFMT {
                libc::S_IFSOCK | libc::S_IFREG | libc::S_IFDIR | libc::S_IFBLK => None,
                _ => tracker::Entry::add(descriptor),
            },
        })
    }

    /// True if the descriptor still names that file.
    pub fn holds(&self) -> bool {
        let has_inode = super::file::identity(self.descriptor).is_ok_and(|now| now == self.inode);
        #[cfg(target_os = "linux")]
        let has_inode = has_inode && self.entry.as_ref().is_none_or(|entry| entry.holds(self.descriptor));
        has_inode
    }
}

#[cfg(windows)]
impl OpenFile {
    pub fn of(descriptor: Descriptor) -> io::Result<Self> {
        super::is_file(descriptor).map(|_| Self { descriptor })
    }

    pub fn holds(&self) -> bool {
        super::is_file(self.descriptor).is_ok()
    }
}

/// An inode does not name a file: all eventfds and timerfds share one, as do all terminals from
/// `/dev/ptmx` and all openings of a named pipe. An epoll set knows the file itself. So each such
/// descriptor is added to the *tracker*, a set that nobody waits on, which can tell later whether it is the same.
#[cfg(target_os = "linux")]
mod tracker {
    use std::cell::RefCell;
    use std::collections::HashMap;
    use std::io;
    use std::os::fd::{AsRawFd, OwnedFd};
    use std::sync::{Arc, Mutex, Weak};

    use rustix::event::epoll;

    use crate::backend::{Descriptor, above_stdio, check};

    thread_local! {
        /// It lasts as long as an entry needs it.
        static CURRENT: RefCell<Weak<Tracker>> = const { RefCell::new(Weak::new()) };
    }

    struct Tracker {
        set: OwnedFd,
        /// How many files have been added under each number.
        added: Mutex<HashMap<Descriptor, u64>>,
    }

    impl Tracker {
        fn current() -> Option<Arc<Self>> {
            CURRENT.with_borrow(Weak::upgrade).or_else(|| {
                let set = above_stdio(epoll::create(epoll::CreateFlags::CLOEXEC).ok()?).ok()?;
                let tracker = Arc::new(Self { set, added: Mutex::default() });
                CURRENT.set(Arc::downgrade(&tracker));
                Some(tracker)
            })
        }

        fn control(&self, operation: libc::c_int, descriptor: Descriptor) -> io::Result<()> {
            let mut nothing = libc::epoll_event { events: libc::EPOLLONESHOT as u32, u64: 0 };
            // SAFETY: the event outlives the call, which takes any number as a descriptor.
            check(unsafe { libc::epoll_ctl(self.set.as_raw_fd(), operation, descriptor, &mut nothing) }).map(drop)
        }
    }

    /// One file in the tracker.
    pub struct Entry {
        tracker: Arc<Tracker>,
        /// Which of the files under that number it is about.
        nth: u64,
    }

    impl Entry {
        /// `None` if the system refuses, which leaves the inode to go by.
        pub fn add(descriptor: Descriptor) -> Option<Self> {
            let tracker = Tracker::current()?;
            let is_new = match tracker.control(libc::EPOLL_CTL_ADD, descriptor) {
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => false,
                result => result.ok().map(|()| true)?,
            };
            let nth =
                *tracker.added.lock().ok()?.entry(descriptor).and_modify(|nth| *nth += u64::from(is_new)).or_insert(0);
            Some(Self { tracker, nth })
        }

        pub fn holds(&self, descriptor: Descriptor) -> bool {
            let is_latest = self.tracker.added.lock().is_ok_and(|added| added.get(&descriptor) == Some(&self.nth));
            let answer = self.tracker.control(libc::EPOLL_CTL_MOD, descriptor);
            is_latest && !answer.is_err_and(|error| error.kind() == io::ErrorKind::NotFound)
        }
    }
}
