//! A monitor for systems that say only that something happened to an open file, as kqueue does.
//! Names come from comparing a directory with its last listing.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::ffi::{OsStr, OsString};
use std::io;
use std::os::fd::{AsRawFd, OwnedFd, RawFd};
use std::path::{Path, PathBuf};

use rustix::fs::{AtFlags, Dir, FileType, OFlags, Stat};
use rustix::io::Errno;

use super::directory;
use super::monitor::{Entry, Event, Monitor, Role, WatchId, leads_nowhere};
use super::queue::{Changes, Filter};
use crate::error::Result;

/// The system's watches on open files and directories.
pub trait Vnodes: Sized {
    fn open() -> io::Result<Self>;

    fn descriptor(&self) -> RawFd;

    /// Lasts until the file is closed.
    fn watch(&mut self, file: RawFd) -> io::Result<()>;

    /// Up to `most` of the files that something has happened to.
    fn take_stirred(&mut self, most: usize) -> Vec<RawFd>;
}

pub struct ListingMonitor<V> {
    files: OpenFiles<V>,
    listings: BTreeMap<WatchId, Listing>,
    last_watch: WatchId,
}

struct OpenFiles<V> {
    vnodes: V,
    /// For each descriptor its watch, and its name unless it is the directory's own.
    owners: BTreeMap<RawFd, (WatchId, Option<OsString>)>,
}

struct Listing {
    watch: WatchId,
    directory: Dir,
    /// Where a root must stay.
    path: Option<PathBuf>,
    filter: Filter,
    entries: BTreeMap<OsString, Known>,
}

struct Known {
    status: Stat,
    /// Writing to a file is no event of its directory, so each is held open to see that.
    file: Option<OwnedFd>,
}

impl<V: Vnodes> Monitor for ListingMonitor<V> {
    const REPEATS_LISTED: bool = false;

    fn open() -> Result<Self> {
        let files = OpenFiles { vnodes: V::open()?, owners: BTreeMap::new() };
        Ok(Self { files, listings: BTreeMap::new(), last_watch: 0 })
    }

    fn descriptor(&self) -> RawFd {
        self.files.vnodes.descriptor()
    }

    fn watch(&mut self, path: &Path, filter: &Filter, role: Role) -> Result<WatchId> {
        self.last_watch += 1;
        let (watch, directory) = (self.last_watch, directory::open(path)?);
        let path = (role == Role::Root).then(|| path.to_owned());
        let listing = Listing { watch, directory, path, filter: filter.clone(), entries: BTreeMap::new() };
        self.files.watch(listing.descriptor()?, watch, None)?;
        let listing = self.listings.entry(watch).or_insert(listing);
        listing.rescan(&mut self.files, &mut VecDeque::new()).inspect_err(|_| self.unwatch(watch))?;
        Ok(watch)
    }

    fn unwatch(&mut self, watch: WatchId) {
        let Some(listing) = self.listings.remove(&watch) else { return };
        let files = listing.entries.values().filter_map(|known| known.file.as_ref().map(AsRawFd::as_raw_fd));
        for descriptor in files.chain(listing.descriptor()) {
            self.files.owners.remove(&descriptor);
        }
    }

    fn list(&mut self, watch: WatchId, _path: &Path) -> io::Result<Vec<Entry>> {
        let entries = self.listings.get(&watch).into_iter().flat_map(|listing| &listing.entries);
        Ok(entries.map(|(name, known)| entry(name, &known.status)).collect())
    }

    fn has_left(&mut self, watch: WatchId, _path: &Path) -> bool {
        self.listings.get(&watch).is_none_or(Listing::has_left)
    }

    fn read(&mut self, events: &mut VecDeque<Event>) -> io::Result<()> {
        let stirred = self.files.vnodes.take_stirred(self.files.owners.len());
        let stirred: BTreeSet<_> = stirred.iter().filter_map(|file| self.files.owners.get(file).cloned()).collect();
        for (watch, name) in stirred {
            let Some(listing) = self.listings.get_mut(&watch) else { continue };
            let compared = match name {
                _ if listing.has_left() => {
                    events.push_back(Event::Ended { watch, how: Changes::DELETED });
                    continue;
                }
                Some(name) => listing.compare(&name, &mut self.files, events),
                None => listing.rescan(&mut self.files, events),
            };
            events.extend(compared.err().map(|_| Event::Overflow));
        }
        Ok(())
    }
}

impl<V: Vnodes> OpenFiles<V> {
    fn watch(&mut self, file: RawFd, watch: WatchId, name: Option<&OsStr>) -> io::Result<()> {
        self.vnodes.watch(file)?;
        self.owners.insert(file, (watch, name.map(OsStr::to_owned)));
        Ok(())
    }
}

impl Listing {
    fn descriptor(&self) -> io::Result<RawFd> {
        Ok(self.directory.fd()?.as_raw_fd())
    }

    fn has_left(&self) -> bool {
        self.path.as_ref().is_some_and(|path| match rustix::fs::stat(path) {
            Ok(now) => self.directory.stat().is_ok_and(|held| !is_same(&now, &held)),
            Err(error) => leads_nowhere(&error.into()),
        })
    }

    fn rescan(&mut self, files: &mut OpenFiles<impl Vnodes>, events: &mut VecDeque<Event>) -> io::Result<()> {
        if let Some(name) = self.filter.only.clone() {
            return self.compare(&name, files, events);
        }
        self.directory.rewind();
        let present = match directory::entries(&mut self.directory) {
            Err(error) if leads_nowhere(&error) => Vec::new(),
            entries => entries?,
        };
        let names: BTreeSet<_> =
            present.into_iter().map(|entry| entry.name).chain(self.entries.keys().cloned()).collect();
        // One entry's failure must not hide the others.
        names.iter().map(|name| self.compare(name, files, events)).fold(Ok(()), io::Result::and)
    }

    /// Brings one entry up to date, and tells how it has changed.
    fn compare(
        &mut self,
        name: &OsStr,
        files: &mut OpenFiles<impl Vnodes>,
        events: &mut VecDeque<Event>,
    ) -> io::Result<()> {
        let now = match rustix::fs::statat(self.directory.fd()?, name, AtFlags::SYMLINK_NOFOLLOW) {
            Err(Errno::NOENT) => None,
            status => Some(status?),
        };
        let watch = self.watch;
        let mut tell = |status: &Stat, kind| events.push_back(Event::Entry { watch, entry: entry(name, status), kind });
        let mut file = None;
        match (self.entries.remove(name), &now) {
            (Some(known), Some(now)) if is_same(&known.status, now) => {
                if is_rewritten(&known.status, now) {
                    tell(now, Changes::MODIFIED);
                }
                file = known.file;
            }
            (known, now) => {
                if let Some(Known { status, file }) = known {
                    file.and_then(|file| files.owners.remove(&file.as_raw_fd()));
                    // A replacement is a creation, unless a directory's contents have gone with it.
                    if now.is_none() || file_type(&status) == FileType::Directory {
                        tell(&status, Changes::DELETED);
                    }
                }
                now.iter().for_each(|now| tell(now, Changes::CREATED));
            }
        }
        let Some(status) = now else { return Ok(()) };
        let is_wanted = file_type(&status) == FileType::RegularFile && self.filter.changes.contains(Changes::MODIFIED);
        let known = self.entries.entry(name.to_owned()).or_insert(Known { status, file });
        if is_wanted && known.file.is_none() {
            let file = match directory::open_at(self.directory.fd()?, name, OFlags::RDONLY | OFlags::NONBLOCK) {
                // It is gone again, or unreadable.
                Err(error) if leads_nowhere(&error) || error.kind() == io::ErrorKind::PermissionDenied => return Ok(()),
                file => file?,
            };
            files.watch(file.as_raw_fd(), watch, Some(name))?;
            known.file = Some(file);
            // A write between the look above and the watch stirs nothing.
            if rustix::fs::statat(self.directory.fd()?, name, AtFlags::SYMLINK_NOFOLLOW)
                .is_ok_and(|now| is_rewritten(&status, &now))
            {
                tell(&status, Changes::MODIFIED);
            }
        }
        Ok(())
    }
}

fn entry(name: &OsStr, status: &Stat) -> Entry {
    Entry { name: name.to_owned(), is_directory: file_type(status) == FileType::Directory }
}

fn file_type(status: &Stat) -> FileType {
    FileType::from_raw_mode(status.st_mode)
}

fn is_same(one: &Stat, other: &Stat) -> bool {
    (one.st_dev, one.st_ino, file_type(one)) == (other.st_dev, other.st_ino, file_type(other))
}

fn is_rewritten(before: &Stat, now: &Stat) -> bool {
    let version = |status: &Stat| (status.st_size, status.st_mtime, status.st_mtime_nsec);
    file_type(now) == FileType::RegularFile && version(before) != version(now)
}
