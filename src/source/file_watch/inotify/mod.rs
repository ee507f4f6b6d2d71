//! File changes on Linux.

mod closer;
mod shortcut;

use std::collections::VecDeque;
use std::ffi::OsStr;
use std::io;
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, AsRawFd};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use rustix::fs::inotify::{self, CreateFlags, ReadFlags, WatchFlags};
use rustix::fs::{AtFlags, CWD, StatxAttributes, StatxFlags};
use rustix::io::Errno;

use self::closer::Instance;
use self::shortcut::Shortcut;
use super::directory;
use super::monitor::{Entry, Event, Interest, Monitor, WatchId};
use super::queue::Changes;
use crate::backend::{Descriptor, above_stdio};
use crate::error::{Code, Error, Result};
use crate::source::Support;
use crate::source::waker::Waker;

pub const SUPPORT: Support = Ok("inotify");
pub const OBSERVABLE: Changes = Changes::all().difference(Changes::OVERFLOW);

const KINDS: [(Changes, WatchFlags); 6] = [
    (Changes::CREATED, WatchFlags::CREATE),
    (Changes::MODIFIED, WatchFlags::MODIFY.union(WatchFlags::ATTRIB)),
    (Changes::CLOSE_WRITE, WatchFlags::CLOSE_WRITE),
    (Changes::MOVED_IN, WatchFlags::MOVED_TO),
    (Changes::MOVED_OUT, WatchFlags::MOVED_FROM),
    (Changes::DELETED, WatchFlags::DELETE),
];

/// The flags of every watch. Its mask only grows: replacing it goes by a path that may be another's by now.
const ALWAYS: WatchFlags = WatchFlags::MASK_ADD.union(WatchFlags::DONT_FOLLOW).union(WatchFlags::EXCL_UNLINK);

pub struct SystemMonitor {
    instance: Instance,
    shortcut: Shortcut,
}

impl Monitor for SystemMonitor {
    const NAMES_ENTRIES: bool = true;

    fn open() -> Result<Self> {
        let init = || inotify::init(CreateFlags::CLOEXEC | CreateFlags::NONBLOCK);
        match init().or_else(|error| if error == Errno::MFILE && closer::finish() { init() } else { Err(error) }) {
            // Two limits share this errno. If another kind of descriptor can be had, it is inotify's own.
            Err(Errno::MFILE) if Waker::new().is_ok() => Err(limit("instances")),
            descriptor => {
                let instance = Instance::new(above_stdio(descriptor.map_err(io::Error::from)?)?);
                Ok(Self { instance, shortcut: Shortcut::default() })
            }
        }
    }

    fn descriptor(&self) -> Descriptor {
        self.instance.as_fd().as_raw_fd()
    }

    fn watch(&mut self, path: &Path, interest: Interest) -> Result<WatchId> {
        let (changes, flags) = match interest {
            Interest::Directory => (Changes::empty(), WatchFlags::ONLYDIR | WatchFlags::MOVE_SELF),
            Interest::SomeEntries(changes) => (changes, WatchFlags::ONLYDIR),
            Interest::Entries(changes) => (changes, WatchFlags::ONLYDIR | WatchFlags::MOVE_SELF),
            Interest::Branch(changes) => (changes, WatchFlags::ONLYDIR | WatchFlags::ATTRIB),
            // The count of its names is an attribute.
            Interest::File(changes) => (changes, WatchFlags::ATTRIB | WatchFlags::MOVE_SELF),
        };
        let wanted = KINDS.iter().filter(|(kind, _)| changes.contains(*kind));
        let flags = wanted.fold(ALWAYS | flags, |flags, (_, flag)| flags | *flag);
        match inotify::add_watch(&self.instance, &*self.shortcut.shorten(path)?, flags) {
            Err(Errno::NOSPC) => Err(limit("watches")),
            watch => Ok(watch.map_err(io::Error::from)?.into()),
        }
    }

    fn unwatch(&mut self, watch: WatchId) {
        // This fails only if the kernel has dropped the watch itself.
        let _ = inotify::remove_watch(&self.instance, watch as i32);
    }

    fn list(&mut self, _watch: WatchId, path: &Path) -> io::Result<Vec<Entry>> {
        directory::entries(&mut directory::open(&self.shortcut.shorten(path)?)?)
    }

    fn may_be_mounted(file: &Path) -> bool {
        // A sandbox may refuse the call, and Linux before 5.8 lacks the attribute.
        !rustix::fs::statx(CWD, file, AtFlags::SYMLINK_NOFOLLOW, StatxFlags::empty()).is_ok_and(|status| {
            (status.stx_attributes_mask - status.stx_attributes).contains(StatxAttributes::MOUNT_ROOT)
        })
    }

    fn make_readable(&mut self) {
        if let Ok(watch) = self.watch(Path::new("/"), Interest::Directory) {
            self.unwatch(watch);
        }
    }

    fn release_paths(&mut self) {
        self.shortcut = Shortcut::default();
    }

    fn read(&mut self, events: &mut VecDeque<Event>) -> io::Result<()> {
        const HEADER: usize = size_of::<libc::inotify_event>();
        let mut unread = rustix::io::ioctl_fionread(&self.instance)? as usize;
        let mut buffer = [MaybeUninit::uninit(); 4096];
        let mut reader = inotify::Reader::new(&self.instance, &mut buffer);
        while unread > 0 || !reader.is_buffer_empty() {
            let event = match reader.next() {
                Err(Errno::AGAIN) => break,
                event => event?,
            };
            let padded_name = event.file_name().map_or(0, |name| (name.count_bytes() + 1).next_multiple_of(HEADER));
            unread = unread.saturating_sub(HEADER + padded_name);
            events.extend(translate(&event));
        }
        Ok(())
    }
}

fn translate(event: &inotify::Event) -> Option<Event> {
    let (watch, flags) = (event.wd().into(), event.events());
    let kind = KINDS.iter().find(|(_, flag)| flags.bits() & flag.bits() != 0).map(|&(kind, _)| kind);
    if flags.contains(ReadFlags::QUEUE_OVERFLOW) {
        Some(Event::Overflow)
    } else if let Some(name) = event.file_name() {
        let name = OsStr::from_bytes(name.to_bytes()).to_owned();
        Some(Event::Entry { watch, entry: Entry { name, is_directory: flags.contains(ReadFlags::ISDIR) }, kind: kind? })
    } else if flags.contains(ReadFlags::IGNORED) {
        // The kernel has dropped the watch: the file is deleted, or its file system unmounted.
        Some(Event::Itself { watch, kind: Changes::DELETED })
    } else if flags.contains(ReadFlags::MOVE_SELF) {
        Some(Event::Itself { watch, kind: Changes::MOVED_OUT })
    } else if flags.contains(ReadFlags::ATTRIB) {
        Some(Event::Itself { watch, kind: Changes::empty() })
    } else {
        Some(Event::Itself { watch, kind: kind? })
    }
}

fn limit(what: &str) -> Error {
    let advice = format!("this user has too many inotify {what}; raise the sysctl fs.inotify.max_user_{what}");
    Error::explained(Code::TooBig, advice)
}
