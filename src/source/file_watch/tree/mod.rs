//! Follows a directory and all below it, on any monitor.
//!
//! A directory is watched first and listed then, so nothing falls between the two. A move is a
//! departure and an arrival. All events in hand are applied before any arrival is visited, so paths
//! are up to date. One that goes stale meanwhile has an event on its way, which undoes the visit.

mod nodes;
#[cfg(all(test, target_os = "linux"))]
mod tests;

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::ffi::{OsStr, OsString};
use std::io;
use std::path::Path;

use self::nodes::{NodeId, Nodes, ROOT};
use super::monitor::{Entry, Event, Monitor, ProcessMonitor, Role, is_absent};
use super::queue::{Changes, Filter, MOST_QUEUED, Queue};
use super::to_os_str;
use crate::backend::Descriptor;
use crate::error::{Code, Result};

const ARRIVALS: Changes = Changes::CREATED.union(Changes::MOVED_IN);
const DEPARTURES: Changes = Changes::DELETED.union(Changes::MOVED_OUT);

/// Each removed watch leaves an event, so the kernel's queue is read after this many.
const REMOVALS_PER_READ: usize = 1024;

/// What a visit to a directory reports as created.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum News {
    Nothing,
    /// The directories below it that were not known, with their contents.
    UnknownDirectories,
    Contents,
    /// The directory too, if there is one.
    Itself,
}

pub struct Tree<M> {
    monitor: ProcessMonitor<M>,
    /// With a final slash.
    root: Vec<u8>,
    excluded: BTreeSet<OsString>,
    nodes: Nodes,
    events: VecDeque<Event>,
    /// Directories that are to be visited once the events are applied.
    arrived: Vec<(NodeId, News)>,
    /// Those whose visit failed, mostly at a limit. Each collection tries again.
    postponed: BTreeMap<NodeId, News>,
    /// What the last visits reported, in case an event repeats it.
    listed: BTreeSet<(NodeId, OsString)>,
    removals: usize,
}

impl<M: Monitor> Tree<M> {
    /// Fails unless every directory that can be read is watched.
    pub fn open(root: &Path, excluded: &[OsString], queue: &mut Queue) -> Result<Self> {
        let mut tree = Self {
            monitor: ProcessMonitor::unopened(),
            root: root.as_os_str().as_encoded_bytes().to_vec(),
            excluded: excluded.iter().cloned().collect(),
            nodes: Nodes::new(),
            events: VecDeque::new(),
            arrived: Vec::new(),
            postponed: BTreeMap::new(),
            listed: BTreeSet::new(),
            removals: 0,
        };
        if !tree.root.ends_with(b"/") {
            tree.root.push(b'/');
        }
        tree.watch_root(queue)?;
        let walked = tree.walk(ROOT, News::Nothing, queue);
        tree.monitor.get_or_open()?.rest();
        walked.map(|()| tree)
    }

    pub fn descriptor(&mut self) -> Result<Descriptor> {
        Ok(self.monitor.get_or_open()?.descriptor())
    }

    /// Watches the tree anew in a forked child.
    pub fn renew(&mut self, queue: &mut Queue) -> Result<()> {
        self.nodes.forget_watches();
        self.watch_root(queue)?;
        self.start_over();
        self.catch_up(queue);
        Ok(())
    }

    /// Moves the system's events into the queue, and follows them.
    pub fn collect(&mut self, queue: &mut Queue) -> io::Result<()> {
        let read = self.monitor.get().map_or(Ok(()), |monitor| monitor.read(&mut self.events));
        self.catch_up(queue);
        read
    }

    fn watch_root(&mut self, queue: &Queue) -> Result<()> {
        let monitor = self.monitor.get_or_open()?;
        let watch = monitor.watch(to_path(&self.root), &watched_changes(queue), Role::Root);
        monitor.rest();
        self.nodes.set_watch(ROOT, Some(watch?));
        Ok(())
    }

    /// Has every directory visited again, in silence.
    fn start_over(&mut self) {
        self.listed.clear();
        self.postponed.clear();
        self.arrived = vec![(ROOT, News::Nothing)];
    }

    fn catch_up(&mut self, queue: &mut Queue) {
        loop {
            while let Some(event) = self.events.pop_front() {
                self.apply(event, queue);
            }
            self.listed.clear();
            if !self.arrived.is_empty() || !self.postponed.is_empty() {
                self.visit_arrivals(queue);
            }
            if self.events.is_empty() {
                self.events.shrink_to_fit();
                return;
            }
        }
    }

    fn apply(&mut self, event: Event, queue: &mut Queue) {
        match event {
            Event::Entry { watch, entry, kind } => {
                for id in self.nodes.watched_by(watch).collect::<Vec<_>>() {
                    if self.nodes.contains(id) {
                        self.apply_to(id, &entry, kind, queue);
                    }
                }
            }
            Event::Ended { watch, how } if self.nodes.watch(ROOT) == Some(watch) => self.end(how, queue),
            Event::Ended { .. } => {}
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
                self.arrived.push((self.nodes.add(id, &entry.name), News::Contents));
            } else if kind == Changes::MOVED_OUT && replaced.is_some() {
                // When two entries are exchanged, the second's departure comes after the first's arrival.
                self.arrived.push((self.nodes.add(id, &entry.name), News::Itself));
            }
        }
        if queue.filter().changes.contains(kind) {
            note(queue, &self.nodes.prefix(id), &entry.name, kind);
        }
    }

    fn visit_arrivals(&mut self, queue: &mut Queue) {
        let arrived = std::mem::take(&mut self.arrived);
        let (Some(monitor), Some(root)) = (self.monitor.get(), self.nodes.watch(ROOT)) else { return };
        // No event says that a directory above the root has moved, but paths lead elsewhere then.
        if monitor.has_left(root, to_path(&self.root)) {
            self.end(Changes::DELETED, queue);
        }
        let mut next = ROOT;
        while let Some((&id, &news)) = self.postponed.range(next..).next() {
            next = id + 1;
            if self.walk(id, news, queue).is_err_and(|error| error.code() == Code::TooBig) {
                break;
            }
        }
        for (id, news) in arrived {
            // The walk has reported a failure as an overflow.
            let _ = self.walk(id, news, queue);
        }
        self.monitor.get().map(M::rest);
    }

    /// Visits a directory and all below it. Returns the first failure, but goes on after it.
    fn walk(&mut self, start: NodeId, news: News, queue: &mut Queue) -> Result<()> {
        if !self.nodes.contains(start) {
            return Ok(());
        }
        let mut outcome = Ok(());
        let mut path = [self.root.as_slice(), &self.nodes.prefix(self.nodes.parent(start))].concat();
        // With each directory, how much of `path` leads to its parent.
        let mut stack = vec![(start, news, path.len())];
        while let Some((id, news, length)) = stack.pop() {
            path.truncate(length);
            if id != ROOT {
                path.extend(self.nodes.name(id).as_encoded_bytes());
                path.push(b'/');
            }
            let earlier = self.postponed.remove(&id);
            let news = earlier.map_or(news, |earlier| earlier.max(news));
            let newest = self.nodes.newest();
            match self.visit(id, &path, news, queue) {
                Ok(()) => {}
                Err(error) if id != ROOT && (is_absent(&error) || error.code() == Code::Permission) => {
                    self.remove(id);
                    continue;
                }
                Err(error) => {
                    let missed = if self.nodes.watch(id).is_some() { News::UnknownDirectories } else { News::Contents };
                    self.postponed.insert(id, news.max(missed));
                    outcome = outcome.and(Err(error));
                    // Failing again is no news, and what is known below has had its visit.
                    if earlier.is_some() && id == start {
                        continue;
                    }
                    let is_unharmed = news == News::Nothing && self.knows_all_directories(id, to_path(&path));
                    if !is_unharmed {
                        queue.overflow();
                    }
                }
            }
            stack.extend(self.nodes.children(id).map(|child| match news {
                News::UnknownDirectories if child > newest => (child, News::Itself, path.len()),
                _ => (child, news.min(News::Contents), path.len()),
            }));
        }
        outcome
    }

    /// Watches and lists one directory, and gives it a node for each directory in it.
    fn visit(&mut self, id: NodeId, path: &[u8], news: News, queue: &mut Queue) -> Result<()> {
        let role = if id == ROOT { Role::Root } else { Role::Branch };
        let watch = self.monitor.get_or_open()?.watch(to_path(path), &watched_changes(queue), role)?;
        self.nodes.set_watch(id, Some(watch));
        self.remove_unused_watches();
        let entries = self.monitor.get_or_open()?.list(watch, to_path(path))?;
        let prefix = &path[self.root.len()..];
        if news == News::Itself {
            let (parent, name) = (self.nodes.parent(id), self.nodes.name(id).to_owned());
            self.note_listed(parent, &prefix[..prefix.len() - name.len() - 1], name, queue);
        }
        for entry in entries {
            if self.enters(&entry) && self.nodes.child(id, &entry.name).is_none() {
                self.nodes.add(id, &entry.name);
            }
            if news >= News::Contents {
                self.note_listed(id, prefix, entry.name, queue);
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

    fn note_listed(&mut self, id: NodeId, prefix: &[u8], name: OsString, queue: &mut Queue) {
        note(queue, prefix, &name, Changes::CREATED);
        if M::REPEATS_LISTED && self.listed.len() < MOST_QUEUED {
            self.listed.insert((id, name));
        }
    }

    fn enters(&self, entry: &Entry) -> bool {
        entry.is_directory && !self.excluded.contains(&entry.name)
    }

    fn end(&mut self, how: Changes, queue: &mut Queue) {
        queue.end(how);
        self.remove(ROOT);
    }

    fn remove(&mut self, id: NodeId) {
        for id in self.nodes.remove(id) {
            self.postponed.remove(&id);
        }
        self.remove_unused_watches();
    }

    fn remove_unused_watches(&mut self) {
        let Some(monitor) = self.monitor.get() else { return };
        for watch in self.nodes.take_unused() {
            monitor.unwatch(watch);
            self.removals += 1;
            if self.removals.is_multiple_of(REMOVALS_PER_READ) {
                // After a failure the events are still there.
                let _ = monitor.read(&mut self.events);
            }
        }
    }
}

/// A tree must hear of arrivals and departures, whatever its user asks for.
fn watched_changes(queue: &Queue) -> Filter {
    Filter { only: None, changes: queue.filter().changes | ARRIVALS | DEPARTURES }
}

/// On most file systems, two more than the directories in it.
fn link_count(_directory: &Path) -> Option<u64> {
    #[cfg(unix)]
    return _directory.metadata().ok().map(|status| std::os::unix::fs::MetadataExt::nlink(&status));
    #[cfg(not(unix))]
    return None;
}

fn note(queue: &mut Queue, prefix: &[u8], name: &OsStr, kind: Changes) {
    queue.note(to_os_str(&[prefix, name.as_encoded_bytes()].concat()), kind);
}

/// Without its final slash, with which a symbolic link would be followed.
fn to_path(directory: &[u8]) -> &Path {
    Path::new(to_os_str(directory.strip_suffix(b"/").filter(|path| !path.is_empty()).unwrap_or(directory)))
}
