//! Follows a directory and all below it, on any monitor.
//!
//! A directory is watched first and listed then, so nothing falls between the two. A move is a
//! departure and an arrival. All events in hand are applied before any arrival is visited, so paths
//! are up to date. One that goes stale meanwhile has an event on its way, which undoes the visit.

mod nodes;

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::ffi::{OsStr, OsString};
use std::io;
use std::path::Path;

use self::nodes::{NodeId, Nodes, ROOT};
use super::follower::{Follower, Subject};
use super::monitor::{Entry, Event, Interest, Monitor, ProcessMonitor, is_absent};
use super::queue::{APPEARED, ARRIVALS, Changes, DEPARTURES, MOST_QUEUED, Queue};
use super::schedule::{SHORTEST_PAUSE, Schedule};
use super::to_os_str;
use crate::backend::Descriptor;
use crate::error::{Code, Result};
use crate::reactor::Moment;

/// How many watches are removed between two reads of the kernel's queue. Each leaves an event there.
const REMOVALS_PER_READ: usize = 1024;

/// What a visit to a directory reports as created.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Announce {
    Nothing,
    /// The directories below it that were not known, with their contents.
    UnknownDirectories,
    Contents,
    /// The directory too, if there is one.
    Itself,
}

pub struct Tree<M> {
    monitor: ProcessMonitor<M>,
    /// Ends the tree when its path no longer names the root.
    follower: Follower,
    /// The root's resolved path, with a final slash.
    root: Vec<u8>,
    excluded: BTreeSet<OsString>,
    nodes: Nodes,
    events: VecDeque<Event>,
    /// Directories that are to be visited once the events are applied.
    arrived: Vec<(NodeId, Announce)>,
    /// Those whose visit failed, mostly at a limit. Each collection tries again.
    postponed: BTreeMap<NodeId, Announce>,
    /// Those that may not be read. They are tried again when a directory's permissions have changed.
    denied: BTreeSet<NodeId>,
    retries_denied: bool,
    schedule: Schedule,
    /// What the last visits reported, in case an event repeats it.
    listed: BTreeSet<(NodeId, OsString)>,
    removals: usize,
}

impl<M: Monitor> Tree<M> {
    /// Watches a tree. Fails unless every directory that can be read is watched.
    pub fn open(subject: Subject, excluded: &[OsString], queue: &mut Queue) -> Result<Self> {
        let mut tree = Self {
            monitor: ProcessMonitor::unopened(),
            follower: Follower::new(subject),
            root: Vec::new(),
            excluded: excluded.iter().cloned().collect(),
            nodes: Nodes::new(),
            events: VecDeque::new(),
            arrived: Vec::new(),
            postponed: BTreeMap::new(),
            denied: BTreeSet::new(),
            retries_denied: false,
            schedule: Schedule::default(),
            listed: BTreeSet::new(),
            removals: 0,
        };
        tree.follow(queue, Follower::start)?;
        let walked = tree.walk(ROOT, Announce::Nothing, queue);
        tree.monitor.get_or_open()?.release_paths();
        walked.map(|()| tree)
    }

    pub fn descriptor(&mut self) -> Result<Descriptor> {
        Ok(self.monitor.get_or_open()?.descriptor())
    }

    pub fn wake_for_looks(&mut self) -> Result<()> {
        Ok(self.monitor.get_or_open()?.wake_every(SHORTEST_PAUSE)?)
    }

    /// Watches the tree anew in a forked child.
    pub fn renew(&mut self, queue: &mut Queue) -> Result<()> {
        self.nodes.forget_watches();
        self.follower = self.follower.unwatched();
        self.follow(queue, Follower::start)?;
        self.start_over();
        self.catch_up(queue);
        Ok(())
    }

    /// Moves the system's events into the queue, and follows them.
    pub fn collect(&mut self, queue: &mut Queue) -> io::Result<()> {
        let was_polled = self.next_look().is_some();
        let read = self.monitor.get().map_or(Ok(()), |monitor| monitor.read(&mut self.events));
        let began = self.next_look().and_then(|_| self.schedule.begin());
        if began.is_some() {
            self.look(queue);
        }
        self.catch_up(queue);
        began.inspect(|&began| self.schedule.pause(began));
        if !was_polled && self.next_look().is_some() {
            queue.ring();
        }
        read
    }

    /// When to collect even without an event.
    pub fn next_look(&self) -> Option<Moment> {
        let is_waiting = !self.postponed.is_empty() || !M::NAMES_ENTRIES && !self.denied.is_empty();
        (is_waiting || self.follower.is_polled()).then(|| self.schedule.due())
    }

    /// Finds the changes that no event tells of.
    fn look(&mut self, queue: &mut Queue) {
        self.retries_denied = true;
        if let Some(monitor) = self.monitor.get().filter(|_| !M::NAMES_ENTRIES) {
            self.nodes.watches().for_each(|watch| monitor.find_modified(watch, &mut self.events));
        }
        self.apply_events(queue);
        self.check_path(queue);
    }

    fn check_path(&mut self, queue: &mut Queue) {
        // Only opening a monitor can fail, and without one there is nothing to check.
        let _ = self.follow(queue, |follower, monitor, queue| {
            follower.check(monitor, queue);
            Ok(())
        });
    }

    /// Lets the follower act, and then brings the root and the watches in line with it.
    fn follow(
        &mut self,
        queue: &mut Queue,
        act: impl FnOnce(&mut Follower, &mut M, &mut Queue) -> Result<()>,
    ) -> Result<()> {
        let monitor = self.monitor.get_or_open()?;
        let result = act(&mut self.follower, monitor, queue);
        for watch in self.follower.take_released() {
            if self.nodes.watched_by(watch).next().is_none() && !self.follower.watch_ids().any(|held| held == watch) {
                monitor.unwatch(watch);
            }
        }
        if queue.has_ended() {
            self.remove(ROOT);
        } else if let Some((root, watch)) = self.follower.directory() {
            self.root = root.path.join("").into_os_string().into_encoded_bytes();
            self.nodes.set_watch(ROOT, watch);
        }
        result
    }

    /// Has every directory visited again, in silence.
    fn start_over(&mut self) {
        self.listed.clear();
        self.postponed.clear();
        self.arrived = vec![(ROOT, Announce::Nothing)];
    }

    fn catch_up(&mut self, queue: &mut Queue) {
        loop {
            self.apply_events(queue);
            self.listed.clear();
            if std::mem::take(&mut self.retries_denied) {
                self.arrived.extend(self.denied.iter().map(|&id| (id, Announce::Contents)));
            }
            if !self.arrived.is_empty() || !self.postponed.is_empty() {
                self.visit_arrivals(queue);
            }
            if self.events.is_empty() {
                self.events.shrink_to_fit();
                return;
            }
        }
    }

    fn apply_events(&mut self, queue: &mut Queue) {
        while let Some(event) = self.events.pop_front() {
            self.apply(&event, queue);
            let is_of_path = match event {
                Event::Entry { watch, .. } | Event::Itself { watch, .. } => {
                    self.follower.watch_ids().any(|held| held == watch)
                }
                Event::Overflow => true,
            };
            if is_of_path {
                let _ = self.follow(queue, |follower, monitor, queue| {
                    follower.apply(&event, monitor, queue);
                    Ok(())
                });
            }
        }
    }

    fn apply(&mut self, event: &Event, queue: &mut Queue) {
        match *event {
            Event::Entry { watch, ref entry, kind } => {
                self.retries_denied |= entry.is_directory && kind == Changes::MODIFIED;
                for id in self.nodes.watched_by(watch).collect::<Vec<_>>() {
                    if self.nodes.contains(id) {
                        self.apply_to(id, entry, kind, queue);
                    }
                }
            }
            Event::Itself { watch, .. } => self.retries_denied |= self.nodes.watch(ROOT) == Some(watch),
            Event::Overflow => {
                queue.overflow();
                self.start_over();
            }
        }
    }

    fn apply_to(&mut self, id: NodeId, entry: &Entry, kind: Changes, queue: &mut Queue) {
        if (ARRIVALS | DEPARTURES).contains(kind) {
            if self.listed.remove(&(id, entry.name.clone())) && kind == Changes::CREATED {
                return;
            }
            let replaced = self.nodes.child(id, &entry.name).inspect(|&child| self.remove(child));
            if ARRIVALS.contains(kind) && self.enters(entry) {
                self.arrived.push((self.nodes.add(id, &entry.name), Announce::Contents));
            } else if kind == Changes::MOVED_OUT && replaced.is_some() {
                // When two entries are exchanged, the second's departure comes after the first's arrival.
                self.arrived.push((self.nodes.add(id, &entry.name), Announce::Itself));
            }
        }
        if queue.mask().contains(kind) {
            note(queue, &self.nodes.prefix(id), &entry.name, &[kind]);
        }
    }

    fn visit_arrivals(&mut self, queue: &mut Queue) {
        let arrived = std::mem::take(&mut self.arrived);
        // Paths lead elsewhere once a directory above the root has moved, and no event may have said so.
        if self.follower.is_polled() {
            self.check_path(queue);
        }
        let mut next = ROOT;
        while let Some((&id, &announce)) = self.postponed.range(next..).next() {
            next = id + 1;
            if self.walk(id, announce, queue).is_err_and(|error| error.code() == Code::TooBig) {
                break;
            }
        }
        for (id, announce) in arrived {
            // The walk has reported a failure as an overflow.
            let _ = self.walk(id, announce, queue);
        }
        self.monitor.get().map(M::release_paths);
    }

    /// Visits a directory and all below it. Returns the first failure, but goes on after it.
    fn walk(&mut self, start: NodeId, announce: Announce, queue: &mut Queue) -> Result<()> {
        if !self.nodes.contains(start) {
            return Ok(());
        }
        let mut outcome = Ok(());
        let mut path = [self.root.as_slice(), &self.nodes.prefix(self.nodes.parent(start))].concat();
        // With each directory, how much of `path` leads to its parent.
        let mut stack = vec![(start, announce, path.len())];
        while let Some((id, announce, length)) = stack.pop() {
            path.truncate(length);
            if id != ROOT {
                path.extend(self.nodes.name(id).as_encoded_bytes());
                path.push(b'/');
            }
            let earlier = self.postponed.remove(&id);
            let announce = earlier.map_or(announce, |earlier| earlier.max(announce));
            let newest = self.nodes.newest();
            self.denied.remove(&id);
            match self.visit(id, &path, announce, queue) {
                Ok(()) => {}
                Err(error) if id != ROOT && (is_absent(&error) || error.code() == Code::Permission) => {
                    let (parent, name) = (self.nodes.parent(id), self.nodes.name(id).to_owned());
                    self.remove(id);
                    if !is_absent(&error) {
                        self.denied.insert(self.nodes.add(parent, &name));
                    }
                    continue;
                }
                Err(error) => {
                    let missed =
                        if self.nodes.watch(id).is_some() { Announce::UnknownDirectories } else { Announce::Contents };
                    self.postponed.insert(id, announce.max(missed));
                    outcome = outcome.and(Err(error));
                    // Failing again is no news, and what is known below has had its visit.
                    if earlier.is_some() && id == start {
                        continue;
                    }
                    let is_unharmed = announce == Announce::Nothing && self.knows_all_directories(id, to_path(&path));
                    if !is_unharmed {
                        queue.overflow();
                    }
                }
            }
            stack.extend(self.nodes.children(id).map(|child| match announce {
                Announce::UnknownDirectories if child > newest => (child, Announce::Itself, path.len()),
                _ => (child, announce.min(Announce::Contents), path.len()),
            }));
        }
        outcome
    }

    /// Watches and lists one directory, and gives it a node for each directory in it.
    fn visit(&mut self, id: NodeId, path: &[u8], announce: Announce, queue: &mut Queue) -> Result<()> {
        // A tree must hear of arrivals and departures, whatever its user asks for.
        let interest = Interest::Branch(queue.mask() | ARRIVALS | DEPARTURES);
        let watch = self.monitor.get_or_open()?.watch(to_path(path), interest)?;
        self.nodes.set_watch(id, Some(watch));
        self.remove_unused_watches();
        let entries = self.monitor.get_or_open()?.list(watch, to_path(path))?;
        let prefix = &path[self.root.len()..];
        if announce == Announce::Itself {
            let (parent, name) = (self.nodes.parent(id), self.nodes.name(id).to_owned());
            self.note_listed(
                parent,
                &prefix[..prefix.len() - name.len() - 1],
                Entry { name, is_directory: true },
                queue,
            );
        }
        for entry in entries {
            if self.enters(&entry) && self.nodes.child(id, &entry.name).is_none() {
                self.nodes.add(id, &entry.name);
            }
            if announce >= Announce::Contents {
                self.note_listed(id, prefix, entry, queue);
            }
        }
        Ok(())
    }

    /// True if a directory is watched, and its link count shows that a listing would find no other
    /// directories than the known ones. This takes no descriptor, of which a forked child may have none.
    fn knows_all_directories(&self, id: NodeId, path: &Path) -> bool {
        let names =
            self.nodes.children(id).map(|child| self.nodes.name(child)).chain(self.excluded.iter().map(AsRef::as_ref));
        let known = names.filter(|name| path.join(name).symlink_metadata().is_ok_and(|status| status.is_dir())).count();
        self.nodes.watch(id).is_some() && link_count(path) == Some(2 + known as u64)
    }

    fn note_listed(&mut self, id: NodeId, prefix: &[u8], entry: Entry, queue: &mut Queue) {
        note(queue, prefix, &entry.name, if entry.is_directory { &[Changes::CREATED] } else { APPEARED });
        if M::NAMES_ENTRIES && self.listed.len() < MOST_QUEUED {
            self.listed.insert((id, entry.name));
        }
    }

    fn enters(&self, entry: &Entry) -> bool {
        entry.is_directory && !self.excluded.contains(&entry.name)
    }

    fn remove(&mut self, id: NodeId) {
        for id in self.nodes.remove(id) {
            self.postponed.remove(&id);
            self.denied.remove(&id);
        }
        self.remove_unused_watches();
    }

    fn remove_unused_watches(&mut self) {
        let Some(monitor) = self.monitor.get() else { return };
        for watch in self.nodes.take_unused() {
            if self.follower.watch_ids().any(|held| held == watch) {
                continue;
            }
            monitor.unwatch(watch);
            self.removals += 1;
            if self.removals.is_multiple_of(REMOVALS_PER_READ) {
                // After a failure the events are still there.
                let _ = monitor.read(&mut self.events);
            }
        }
    }
}

/// A directory's link count. On most file systems it is two more than the directories in it.
fn link_count(_directory: &Path) -> Option<u64> {
    #[cfg(unix)]
    return _directory.metadata().ok().map(|status| std::os::unix::fs::MetadataExt::nlink(&status));
    #[cfg(not(unix))]
    return None;
}

fn note(queue: &mut Queue, prefix: &[u8], name: &OsStr, changes: &[Changes]) {
    queue.note_first(to_os_str(&[prefix, name.as_encoded_bytes()].concat()), changes);
}

/// A directory's path without its final slash, with which a symbolic link would be followed.
fn to_path(directory: &[u8]) -> &Path {
    Path::new(to_os_str(directory.strip_suffix(b"/").filter(|path| !path.is_empty()).unwrap_or(directory)))
}
