//! File changes on Linux: an inotify instance with one watch.

use std::ffi::{CString, OsStr, c_int};
use std::fs::File;
use std::io::{self, Read};
use std::mem::offset_of;
use std::os::fd::{AsRawFd, FromRawFd};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use libc::inotify_event;

use super::queue::{Changes, Filter, Queue};
use crate::backend::{Descriptor, check};
use crate::error::{Code, Error, Result};
use crate::source::Support;
use crate::source::waker::Waker;

pub const SUPPORT: Support = Ok("inotify");
pub const OBSERVABLE: Changes = Changes::all().difference(Changes::OVERFLOW);

const KINDS: [(Changes, u32); 6] = [
    (Changes::CREATED, libc::IN_CREATE),
    (Changes::MODIFIED, libc::IN_MODIFY),
    (Changes::CLOSE_WRITE, libc::IN_CLOSE_WRITE),
    (Changes::MOVED_IN, libc::IN_MOVED_TO),
    (Changes::MOVED_OUT, libc::IN_MOVED_FROM),
    (Changes::DELETED, libc::IN_DELETE),
];

pub struct Monitor(File);

impl Monitor {
    pub fn new() -> Result<Self> {
        // SAFETY: the call takes no pointer.
        match check(unsafe { libc::inotify_init1(libc::IN_CLOEXEC | libc::IN_NONBLOCK) }) {
            // SAFETY: nothing else owns the new descriptor.
            Ok(descriptor) => Ok(Self(unsafe { File::from_raw_fd(descriptor) })),
            // Two limits share this errno. If another kind of descriptor can be had, it is inotify's own.
            Err(error) if error.raw_os_error() == Some(libc::EMFILE) && Waker::new().is_ok() => Err(limit("instances")),
            Err(error) => Err(error.into()),
        }
    }

    pub fn descriptor(&self) -> Descriptor {
        self.0.as_raw_fd()
    }

    pub fn watch(&mut self, directory: &Path, filter: &Filter) -> Result<()> {
        let path = CString::new(directory.as_os_str().as_bytes()).map_err(io::Error::from)?;
        let always = libc::IN_ONLYDIR | libc::IN_EXCL_UNLINK | libc::IN_MOVE_SELF;
        let wanted = KINDS.iter().filter(|(kind, _)| filter.changes.contains(*kind));
        let mask = wanted.fold(always, |mask, (_, bit)| mask | bit);
        // SAFETY: the path ends in a NUL.
        match check(unsafe { libc::inotify_add_watch(self.descriptor(), path.as_ptr(), mask) }) {
            Err(error) if error.raw_os_error() == Some(libc::ENOSPC) => Err(limit("watches")),
            result => Ok(result.map(drop)?),
        }
    }

    /// Takes the events that are there now. Reading until there are none might never end.
    pub fn collect(&mut self, queue: &mut Queue) {
        let mut unread: c_int = 0;
        // SAFETY: the request writes one int.
        unsafe { libc::ioctl(self.descriptor(), libc::FIONREAD, &raw mut unread) };
        let mut buffer = [0; 4096];
        while unread > 0 {
            let Ok(length @ 1..) = self.0.read(&mut buffer) else { return };
            unread -= length as c_int;
            let mut events = &buffer[..length];
            while let Some((header, rest)) = events.split_at_checked(size_of::<inotify_event>()) {
                let field = |offset: usize| u32::from_ne_bytes(std::array::from_fn(|byte| header[offset + byte]));
                let padded_name;
                (padded_name, events) = rest.split_at(field(offset_of!(inotify_event, len)) as usize);
                let name = padded_name.split(|&byte| byte == 0).next().unwrap_or_default();
                let watch = field(offset_of!(inotify_event, wd)) as c_int;
                self.translate(watch, field(offset_of!(inotify_event, mask)), OsStr::from_bytes(name), queue);
            }
        }
    }

    fn translate(&self, watch: c_int, mask: u32, name: &OsStr, queue: &mut Queue) {
        if mask & libc::IN_Q_OVERFLOW != 0 {
            queue.overflow();
        } else if mask & libc::IN_IGNORED != 0 {
            // The kernel has dropped the watch: the directory is deleted, or its file system unmounted.
            queue.end(Changes::DELETED);
        } else if mask & libc::IN_MOVE_SELF != 0 {
            queue.end(Changes::MOVED_OUT);
            // SAFETY: the call takes no pointer.
            unsafe { libc::inotify_rm_watch(self.descriptor(), watch as _) };
        } else if let Some(&(kind, _)) = KINDS.iter().find(|(_, bit)| mask & bit != 0 && !name.is_empty()) {
            queue.note(name, kind);
        }
    }
}

fn limit(what: &str) -> Error {
    let advice = format!("this user has too many inotify {what}; raise the sysctl fs.inotify.max_user_{what}");
    Error::explained(Code::TooBig, advice)
}
