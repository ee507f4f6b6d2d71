//! A monitor for systems that say only that something happened to an open file, as kqueue does.
//!
//! Names come from comparing a directory with its last listing. Only directories are opened, since
//! closing a file drops the process's fcntl(2) locks on it. So a modification takes `find_modified`.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::ffi::{OsStr, OsString};
use std::io;
use std::os::fd::{AsRawFd, RawFd};
use std::path::Path;
use std::time::Duration;

use rustix::fs::{AtFlags, Dir};
use rustix::io::Errno;

use super::directory;
use super::monitor::{Entry, Event, Interest, Monitor, WatchId, leads_nowhere};
use super::queue::Changes;
use super::status::{Inode, Kind, Status};
use crate::error::Result;

/// The system's watches on open directories.
pub trait Vnodes: Sized {
    fn open() -> io::Result<Self>;

    fn descriptor(&self) -> RawFd;

    /// Watches a directory for its move and deletion, and perhaps for changes to its entries, until it is closed.
    fn watch(&mut self, directory: RawFd, with_entries: bool) -> io::Result<()>;

    /// Makes the descriptor readable at intervals from now on.
    fn wake_every(&mut self, interval: Duration) -> io::Result<()>;

    /// Up to `most` of the directories that something has happened to.
    fn take_changed(&mut self, most: usize) -> Vec<RawFd>;
}

pub struct ListingMonitor<V> {
    vnodes: V,
    directories: BTreeMap<WatchId, Directory>,
    by_inode: BTreeMap<Inode, WatchId>,
    by_descriptor: BTreeMap<RawFd, WatchId>,
    last_watch: WatchId,
}

struct Directory {
    stream: Dir,
    descriptor: RawFd,
    inode: Inode,
    /// True once the system tells of changes to its entries.
    with_entries: bool,
    /// The last listing, once its entries are wanted by name.
    entries: Option<BTreeMap<OsString, Status>>,
}

impl<V: Vnodes> ListingMonitor<V> {
    /// The watch of the directory at a path. A new one has still to be given to the system.
    fn find_or_open(&mut self, path: &Path) -> io::Result<(WatchId, bool)> {
        if let Some(&watch) = self.by_inode.get(&Status::of(path)?.inode) {
            return Ok((watch, false));
        }
        let stream = directory::open(path)?;
        let (descriptor, inode) = (stream.fd()?.as_raw_fd(), Status::from(stream.stat()?).inode);
        if let Some(&watch) = self.by_inode.get(&inode) {
            return Ok((watch, false));
        }
        self.last_watch += 1;
        self.by_inode.insert(inode, self.last_watch);
        self.by_descriptor.insert(descriptor, self.last_watch);
        let directory = Directory { stream, descriptor, inode, with_entries: false, entries: None };
        self.directories.insert(self.last_watch, directory);
        Ok((self.last_watch, true))
    }

    /// Adds an interest to a watch.
    fn widen(&mut self, watch: WatchId, is_new: bool, interest: Interest) -> io::Result<()> {
        let Some(directory) = self.directories.get_mut(&watch) else { return Ok(()) };
        let with_entries = !matches!(interest, Interest::Directory);
        if is_new || with_entries && !directory.with_entries {
            self.vnodes.watch(directory.descriptor, with_entries)?;
            directory.with_entries = with_entries;
        }
        if matches!(interest, Interest::Entries(_) | Interest::Branch(_)) && directory.entries.is_none() {
            directory.entries = Some(BTreeMap::new());
            directory.rescan(watch, &mut VecDeque::new()).inspect_err(|_| directory.entries = None)?;
        }
        Ok(())
    }
}

impl<V: Vnodes> Monitor for ListingMonitor<V> {
    const NAMES_ENTRIES: bool = false;

    fn open() -> Result<Self> {
        let (directories, by_inode, by_descriptor) = Default::default();
        Ok(Self { vnodes: V::open()?, directories, by_inode, by_descriptor, last_watch: 0 })
    }

    fn descriptor(&self) -> RawFd {
        self.vnodes.descriptor()
    }

    fn watch(&mut self, path: &Path, interest: Interest) -> Result<WatchId> {
        let (watch, is_new) = self.find_or_open(path)?;
        let widened = self.widen(watch, is_new, interest);
        if widened.is_err() && is_new {
            self.unwatch(watch);
        }
        Ok(widened.map(|()| watch)?)
    }

    fn unwatch(&mut self, watch: WatchId) {
        if let Some(directory) = self.directories.remove(&watch) {
            self.by_inode.remove(&directory.inode);
            self.by_descriptor.remove(&directory.descriptor);
        }
    }

    fn list(&mut self, watch: WatchId, _path: &Path) -> io::Result<Vec<Entry>> {
        let entries = self.directories.get(&watch).and_then(|directory| directory.entries.as_ref());
        Ok(entries.into_iter().flatten().map(|(name, status)| entry(name, status)).collect())
    }

    fn wake_every(&mut self, interval: Duration) -> io::Result<()> {
        self.vnodes.wake_every(interval)
    }

    fn find_modified(&mut self, watch: WatchId, events: &mut VecDeque<Event>) {
        let Some(Directory { stream, entries: Some(entries), .. }) = self.directories.get_mut(&watch) else { return };
        for (name, known) in entries {
            // An entry that has gone or been replaced has an event on its way.
            if let Ok(Some(now)) = status_in(stream, name)
                && now.is_same_file(known)
                && now.is_modified_since(known)
            {
                *known = now;
                events.push_back(Event::Entry { watch, entry: entry(name, &now), kind: Changes::MODIFIED });
            }
        }
    }

    fn read(&mut self, events: &mut VecDeque<Event>) -> io::Result<()> {
        let changed = self.vnodes.take_changed(self.directories.len() + 1);
        let changed: BTreeSet<_> = changed.iter().filter_map(|file| self.by_descriptor.get(file).copied()).collect();
        for &watch in &changed {
            let rescanned = self.directories.get_mut(&watch).map(|directory| directory.rescan(watch, events));
            events.extend(rescanned.and_then(io::Result::err).map(|_| Event::Overflow));
        }
        events.extend(changed.into_iter().map(|watch| Event::Itself { watch, kind: Changes::empty() }));
        Ok(())
    }
}

impl Directory {
    /// Brings the listing up to date, and tells how it has changed.
    fn rescan(&mut self, watch: WatchId, events: &mut VecDeque<Event>) -> io::Result<()> {
        let Some(entries) = &mut self.entries else { return Ok(()) };
        self.stream.rewind();
        let present = match directory::entries(&mut self.stream) {
            Err(error) if leads_nowhere(&error) => Vec::new(),
            present => present?,
        };
        let names: BTreeSet<_> = present.into_iter().map(|entry| entry.name).chain(entries.keys().cloned()).collect();
        let compare = |name: OsString| {
            let now = status_in(&self.stream, &name)?;
            let mut tell = |status, kind| events.push_back(Event::Entry { watch, entry: entry(&name, status), kind });
            let known = entries.remove(&name);
            match (&known, &now) {
                (Some(known), Some(now)) if now.is_same_file(known) => {
                    if now.is_modified_since(known) {
                        tell(now, Changes::MODIFIED);
                    }
                }
                (known, now) => {
                    // A replacement is a creation, unless a directory's contents have gone with it.
                    if let Some(known) = known.as_ref().filter(|known| now.is_none() || known.kind == Kind::Directory) {
                        tell(known, Changes::DELETED);
                    }
                    now.iter().for_each(|now| tell(now, Changes::CREATED));
                }
            }
            entries.extend(now.map(|now| (name, now)));
            Ok(())
        };
        // One entry's failure must not hide the others.
        names.into_iter().map(compare).fold(Ok(()), io::Result::and)
    }
}

fn status_in(directory: &Dir, name: &OsStr) -> io::Result<Option<Status>> {
    match rustix::fs::statat(directory.fd()?, name, AtFlags::SYMLINK_NOFOLLOW) {
        Err(Errno::NOENT) => Ok(None),
        status => Ok(Some(status?.into())),
    }
}

fn entry(name: &OsStr, status: &Status) -> Entry {
    Entry { name: name.to_owned(), is_directory: status.kind == Kind::Directory }
}
