//! Tells an open file from another that has taken its number.

use std::io;

use super::Descriptor;

/// The file that a descriptor named at one moment.
pub struct OpenFile {
    descriptor: Descriptor,
    #[cfg(unix)]
    inode: super::Identity,
    #[cfg(target_os = "linux")]
    testimony: Option<witness::Testimony>,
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
            testimony: match status.st_mode & libc::S_IFMT {
                libc::S_IFSOCK | libc::S_IFREG | libc::S_IFDIR | libc::S_IFBLK => None,
                _ => witness::Testimony::on(descriptor),
            },
        })
    }

    /// True if the descriptor still names that file.
    pub fn holds(&self) -> bool {
        let has_inode = super::file::identity(self.descriptor).is_ok_and(|now| now == self.inode);
        #[cfg(target_os = "linux")]
        let has_inode = has_inode && self.testimony.as_ref().is_none_or(|testimony| testimony.holds(self.descriptor));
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
/// `/dev/ptmx` and all openings of a named pipe. An epoll set knows the file itself. So a *witness*,
/// a set that nobody waits on, is shown each such descriptor and asked later whether it is the same.
#[cfg(target_os = "linux")]
mod witness {
    use std::cell::RefCell;
    use std::collections::HashMap;
    use std::io;
    use std::os::fd::{AsRawFd, OwnedFd};
    use std::sync::{Arc, Mutex, Weak};

    use rustix::event::epoll;

    use crate::backend::{Descriptor, above_stdio, check};

    thread_local! {
        /// It lasts as long as a testimony needs it.
        static CURRENT: RefCell<Weak<Witness>> = const { RefCell::new(Weak::new()) };
    }

    struct Witness {
        set: OwnedFd,
        /// How many files it has been shown under each number.
        shown: Mutex<HashMap<Descriptor, u64>>,
    }

    impl Witness {
        fn current() -> Option<Arc<Self>> {
            CURRENT.with_borrow(Weak::upgrade).or_else(|| {
                let set = above_stdio(epoll::create(epoll::CreateFlags::CLOEXEC).ok()?).ok()?;
                let witness = Arc::new(Self { set, shown: Mutex::default() });
                CURRENT.set(Arc::downgrade(&witness));
                Some(witness)
            })
        }

        fn control(&self, operation: libc::c_int, descriptor: Descriptor) -> io::Result<()> {
            let mut nothing = libc::epoll_event { events: libc::EPOLLONESHOT as u32, u64: 0 };
            // SAFETY: the event outlives the call, which takes any number as a descriptor.
            check(unsafe { libc::epoll_ctl(self.set.as_raw_fd(), operation, descriptor, &mut nothing) }).map(drop)
        }
    }

    pub struct Testimony {
        witness: Arc<Witness>,
        /// Which of the files under that number it is about.
        nth: u64,
    }

    impl Testimony {
        /// `None` if the system refuses, which leaves the inode to go by.
        pub fn on(descriptor: Descriptor) -> Option<Self> {
            let witness = Witness::current()?;
            let is_new = match witness.control(libc::EPOLL_CTL_ADD, descriptor) {
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => false,
                added => added.ok().map(|()| true)?,
            };
            let nth =
                *witness.shown.lock().ok()?.entry(descriptor).and_modify(|nth| *nth += u64::from(is_new)).or_insert(0);
            Some(Self { witness, nth })
        }

        pub fn holds(&self, descriptor: Descriptor) -> bool {
            let is_latest = self.witness.shown.lock().is_ok_and(|shown| shown.get(&descriptor) == Some(&self.nth));
            let answer = self.witness.control(libc::EPOLL_CTL_MOD, descriptor);
            is_latest && !answer.is_err_and(|error| error.kind() == io::ErrorKind::NotFound)
        }
    }
}
