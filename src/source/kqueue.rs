//! A kqueue of a source's own. Its descriptor is readable while it holds an event.

use std::io;
use std::os::fd::RawFd;
use std::time::Duration;

use crate::backend::kqueue::sys::{Kevent, Queue, System, blank};

pub struct Kqueue(System);

impl Kqueue {
    pub fn new() -> io::Result<Self> {
        System::create().map(Self)
    }

    pub fn descriptor(&self) -> RawFd {
        self.0.descriptor
    }

    pub fn watch_exit(&self, pid: libc::pid_t) -> io::Result<()> {
        self.add(Kevent { ident: pid as _, filter: libc::EVFILT_PROC, fflags: libc::NOTE_EXIT, ..blank() })
    }

    /// Watches a directory for its move and deletion, and perhaps for changes to its entries, until it is closed.
    pub fn watch_directory(&self, directory: RawFd, with_entries: bool) -> io::Result<()> {
        let entries = if with_entries { libc::NOTE_WRITE | libc::NOTE_EXTEND } else { 0 };
        let fflags = entries | libc::NOTE_DELETE | libc::NOTE_RENAME | libc::NOTE_REVOKE;
        self.add(Kevent { ident: directory as _, filter: libc::EVFILT_VNODE, fflags, ..blank() })
    }

    /// Starts the one periodic timer, or starts it again. Its identifier is 0, which no watched descriptor has.
    pub fn start_timer(&self, interval: Duration) -> io::Result<()> {
        self.add(Kevent { filter: libc::EVFILT_TIMER, data: interval.as_millis() as _, ..blank() })
    }

    fn add(&self, change: Kevent) -> io::Result<()> {
        self.0.call(&[Kevent { flags: libc::EV_ADD | libc::EV_CLEAR, ..change }], &mut [], None).map(drop)
    }

    /// Takes up to `most` events, and gives the descriptors that they are about.
    pub fn take_identifiers(&self, most: usize) -> Vec<RawFd> {
        let next = |_| {
            let mut events = [blank()];
            let count = self.0.call(&[], &mut events, Some(Duration::ZERO));
            matches!(count, Ok(1)).then(|| events[0].ident as RawFd)
        };
        (0..most).map_while(next).collect()
    }
}
