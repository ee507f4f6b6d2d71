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
use rustix::io::Errno;

use self::closer::Instance;
use self::shortcut::Shortcut;
use super::directory;
use super::monitor::{Entry, Event, Monitor, Role, WatchId, is_absent};
use super::queue::{Changes, Filter};
use crate::backend::{Descriptor, above_stdio};
use crate::error::{Code, Error, Result};
use crate::source::Support;
use crate::source::waker::Waker;

pub const SUPPORT: Support = Ok("inotify");
pub const OBSERVABLE: Changes = Changes::all().difference(Changes::OVERFLOW);

const KINDS: [(Changes, WatchFlags); 6] = [
    (Changes::CREATED, WatchFlags::CREATE),
    (Changes::MODIFIED, WatchFlags::MODIFY),
    (Changes::CLOSE_WRITE, WatchFlags::CLOSE_WRITE),
    (Changes::MOVED_IN, WatchFlags::MOVED_TO),
    (Changes::MOVED_OUT, WatchFlags::MOVED_FROM),
    (Changes::DELETED, WatchFlags::DELETE),
];

/// A directory has one watch, whose mask only grows: replacing it goes by a path that may be another's by now.
const ALWAYS: WatchFlags =
    WatchFlags::MASK_ADD.union(WatchFlags::ONLYDIR).union(WatchFlags::DONT_FOLLOW).union(WatchFlags::EXCL_UNLINK);

pub struct SystemMonitor {
    instance: Instance,
    shortcut: Shortcut,
}

impl SystemMonitor {
    fn add_watch(&mut self, directory: &Path, flags: WatchFlags) -> Result<WatchId> {
        match inotify::add_watch(&self.instance, &*self.shortcut.shorten(directory)?, ALWAYS | flags) {
            Err(Errno::NOSPC) => Err(limit("watches")),
            watch => Ok(watch.map_err(io::Error::from)?.into()),
        }
    }
}

impl Monitor for SystemMonitor {
    const REPEATS_LISTED: bool = true;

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

    fn watch(&mut self, directory: &Path, filter: &Filter, role: Role) -> Result<WatchId> {
        let wanted = KINDS.iter().filter(|(kind, _)| filter.changes.contains(*kind));
        let end = if role == Role::Root { WatchFlags::MOVE_SELF } else { WatchFlags::empty() };
        self.add_watch(directory, wanted.fold(end, |flags, (_, flag)| flags | *flag))
    }

    fn unwatch(&mut self, watch: WatchId) {
        // This fails only if the kernel has dropped the watch itself.
        let _ = inotify::remove_watch(&self.instance, watch as i32);
    }

    fn list(&mut self, _watch: WatchId, path: &Path) -> io::Result<Vec<Entry>> {
        directory::entries(&mut directory::open(&self.shortcut.shorten(path)?)?)
    }

    fn stir(&mut self) {
        if let Ok(watch) = self.add_watch(Path::new("/"), WatchFlags::MOVE_SELF) {
            self.unwatch(watch);
        }
    }

    fn rest(&mut self) {
        self.shortcut = Shortcut::default();
    }

    fn has_left(&mut self, watch: WatchId, directory: &Path) -> bool {
        self.add_watch(directory, WatchFlags::MOVE_SELF).map_or_else(|error| is_absent(&error), |found| found != watch)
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
    if flags.contains(ReadFlags::QUEUE_OVERFLOW) {
        Some(Event::Overflow)
    } else if flags.contains(ReadFlags::IGNORED) {
        // The kernel has dropped the watch: the directory is deleted, or its file system unmounted.
        Some(Event::Ended { watch, how: Changes::DELETED })
    } else if flags.contains(ReadFlags::MOVE_SELF) {
        Some(Event::Ended { watch, how: Changes::MOVED_OUT })
    } else {
        let &(kind, _) = KINDS.iter().find(|(_, flag)| flags.bits() & flag.bits() != 0)?;
        let name = OsStr::from_bytes(event.file_name()?.to_bytes()).to_owned();
        Some(Event::Entry { watch, entry: Entry { name, is_directory: flags.contains(ReadFlags::ISDIR) }, kind })
    }
}

fn limit(what: &str) -> Error {
    let advice = format!("this user has too many inotify {what}; raise the sysctl fs.inotify.max_user_{what}");
    Error::explained(Code::TooBig, advice)
}
