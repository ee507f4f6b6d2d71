//! Keeps a handle on its path, on any monitor.
//!
//! Every step of the path's [`Route`] is watched. An event at a step leads to a *check*: the path is
//! resolved again, the watches move to the new route, and the difference is reported. A route with
//! a step that cannot be watched is checked at intervals too.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use super::monitor::{Event, Interest, Monitor, Topic, WatchId, is_absent};
use super::queue::{APPEARED, ARRIVALS, Changes, DEPARTURES, Queue, REPLACED, REWRITTEN, VANISHED, WRITES};
use super::route::{Role, Route, Step};
use super::status::{Inode, Status};
use crate::error::{Code, Error, Result};

/// How often one check starts again because the route changes under it.
const MOST_ATTEMPTS: usize = 4;

/// What a handle watches.
#[derive(Clone)]
pub struct Subject {
    /// Absolute, so that it means the same from any working directory. Its links are not resolved.
    pub directory: PathBuf,
    /// The one name in the directory that matters, if not all do.
    pub name: Option<OsString>,
    /// The absolute paths within which the name may lead, if it may not lead anywhere.
    pub bounds: Option<Vec<PathBuf>>,
}

/// What the events since the last check have shown.
#[derive(Default)]
struct Pending {
    needs_check: bool,
    /// A directory on the way was moved, so the watched one was not deleted.
    is_ancestor_moved: bool,
    /// The queue has been told that the file came or went.
    is_entry_reported: bool,
    /// The queue has been told of a write.
    is_write_reported: bool,
}

pub struct Follower {
    subject: Subject,
    route: Route,
    /// The subject's bounds, resolved with the route.
    bounds: Option<Vec<PathBuf>>,
    /// The watch of each step, where it has one.
    watches: Vec<Option<(WatchId, Topic)>>,
    /// The file as the reports so far have it.
    file: Option<Status>,
    pending: Pending,
    is_polled: bool,
    /// Watches that it has made or held since `take_released`, and may no longer need.
    released: Vec<WatchId>,
}

impl Follower {
    pub fn new(subject: Subject) -> Self {
        let (route, bounds, watches, file, pending, is_polled, released) = Default::default();
        Self { subject, route, bounds, watches, file, pending, is_polled, released }
    }

    /// A copy for another monitor, in which this one's watches mean nothing. It is still to be started.
    pub fn unwatched(&self) -> Self {
        let mut copy = Self::new(self.subject.clone());
        copy.route.steps = self.route.steps.clone();
        copy.file = self.file;
        copy.watches = vec![None; copy.route.steps.len()];
        copy
    }

    /// Watches the path from now on. A copy also reports how its file has changed meanwhile.
    /// Fails unless its directory can be watched, or the handle has ended.
    pub fn start<M: Monitor>(&mut self, monitor: &mut M, queue: &mut Queue) -> Result<()> {
        let (mut new, refusal) = self.trace(monitor, queue.mask());
        // A copy has a route, and ends if that is gone.
        let is_lost = new.directory().is_none() && (self.route.steps.is_empty() || new.route.is_obscured());
        if let Some(error) = new.route.failure.take_if(|_| is_lost).map(Error::from).or(refusal) {
            self.released.extend(new.watch_ids());
            return Err(error);
        }
        if !self.route.steps.is_empty() {
            self.report(self.difference::<M>(&new), queue);
        }
        self.adopt(new, queue);
        Ok(())
    }

    /// The watched directory's resolved path, and its watch.
    pub fn directory(&self) -> Option<(&Step, Option<WatchId>)> {
        self.route.find(&Role::Directory).map(|index| (&self.route.steps[index], self.watch(index)))
    }

    pub fn is_for_file(&self) -> bool {
        self.subject.name.is_some()
    }

    /// The events that `apply` is to be given, apart from overflows.
    pub fn topics(&self) -> impl Iterator<Item = &(WatchId, Topic)> {
        self.watches.iter().flatten()
    }

    pub fn watch_ids(&self) -> impl Iterator<Item = WatchId> {
        self.topics().map(|(watch, _)| *watch)
    }

    /// True if events do not tell everything, so that `check` is to be called at intervals.
    pub fn is_polled(&self) -> bool {
        self.is_polled
    }

    /// The watches to remove, unless they are still in use.
    pub fn take_released(&mut self) -> Vec<WatchId> {
        self.released.sort_unstable();
        self.released.dedup();
        std::mem::take(&mut self.released)
    }

    /// Takes one event. `finish` must follow once the events in hand are applied.
    pub fn apply<M: Monitor>(&mut self, event: &Event, monitor: &mut M, queue: &mut Queue) {
        let (watch, topic, kind) = match event {
            Event::Entry { watch, entry, kind } => (*watch, Topic::Entry(entry.name.clone()), *kind),
            Event::Itself { watch, kind } => (*watch, Topic::Itself, *kind),
            Event::Overflow => return self.check(monitor, queue),
        };
        let key = Some((watch, topic));
        // A route may pass one place several times.
        let directory = self.route.find(&Role::Directory).filter(|&index| self.watches[index] == key);
        let Some(index) = directory.or_else(|| self.watches.iter().rposition(|other| *other == key)) else { return };
        let is_displaced = (ARRIVALS | DEPARTURES).intersects(kind);
        let step = &self.route.steps[index];
        match step.role {
            Role::Directory if is_displaced => self.end(kind, queue),
            Role::FileName if M::NAMES_ENTRIES => {
                let is_last = self.route.find(&Role::FileName) == Some(index);
                if self.is_within_bounds(&step.path) {
                    self.report_named(kind, queue);
                }
                // The events that follow may be of a target that the name no longer links to.
                if is_displaced && !is_last {
                    self.check(monitor, queue);
                }
                self.pending.needs_check |= is_displaced && is_last;
            }
            Role::File { .. } if WRITES.intersects(kind) => {
                if self.file.is_some_and(|file| file.inode == step.inode) {
                    self.report_named(kind, queue);
                }
            }
            Role::File { .. } => self.pending.needs_check = true,
            _ if WRITES.intersects(kind) => {}
            _ => {
                self.pending.is_ancestor_moved = step.role == Role::Ancestor && kind == Changes::MOVED_OUT;
                self.pending.is_entry_reported = false;
                self.check(monitor, queue);
            }
        }
    }

    /// Makes the check that the applied events have put off.
    pub fn finish<M: Monitor>(&mut self, monitor: &mut M, queue: &mut Queue) {
        if self.pending.needs_check {
            self.check(monitor, queue);
        } else if std::mem::take(&mut self.pending).is_write_reported
            && let (Some(file), Some(step)) = (&mut self.file, self.route.steps.last())
        {
            // The next check must not find this write again.
            *file = Status::of(&step.path).ok().filter(|now| now.is_same_file(file)).unwrap_or(*file);
        }
    }

    /// Resolves the path again, moves the watches, and reports what the events have not.
    pub fn check<M: Monitor>(&mut self, monitor: &mut M, queue: &mut Queue) {
        if queue.has_ended() {
            return;
        }
        let (new, _) = self.trace(monitor, queue.mask());
        if new.route.is_obscured() && self.is_hidden_from(&new) {
            self.released.extend(new.watch_ids());
            (self.is_polled, self.pending) = (true, Pending::default());
        } else {
            self.report(self.difference::<M>(&new), queue);
            self.adopt(new, queue);
        }
    }

    /// True if the new route is this one cut short, as when the process has given up a permission.
    fn is_hidden_from(&self, new: &Self) -> bool {
        new.route.steps.len() < self.route.steps.len() && self.route.steps.starts_with(&new.route.steps)
    }

    /// The ways to report how the file has changed, unless an event has told of that or is going to.
    fn difference<M: Monitor>(&self, new: &Self) -> &'static [Changes] {
        let last_name = |follower: &Self| follower.watches[follower.route.find(&Role::FileName)?].clone();
        let has_events = M::NAMES_ENTRIES && last_name(self).is_some() && last_name(self) == last_name(new);
        let is_watched = new.watches.last().is_some_and(Option::is_some);
        match (&self.file, &new.file) {
            _ if self.pending.is_entry_reported => &[],
            (Some(old), Some(new)) if new.is_same_file(old) => {
                if self.pending.is_write_reported || !new.is_modified_since(old) {
                    &[]
                } else if (has_events || is_watched) && (old.has_hard_links || !new.has_hard_links) {
                    &[Changes::MODIFIED]
                } else {
                    // The file may have been closed unseen, as through a hard link that has just been made.
                    REWRITTEN
                }
            }
            _ if has_events => &[],
            (Some(_), Some(_)) => REPLACED,
            (None, Some(_)) => APPEARED,
            (Some(_), None) => VANISHED,
            (None, None) => &[],
        }
    }

    /// Takes a new route in place of the old, or ends the handle if its directory is gone.
    fn adopt(&mut self, mut new: Self, queue: &mut Queue) {
        let has_ended = self.directory().is_some_and(|(old, old_watch)| {
            // An inode number may be reused, but a watch is not.
            let is_same = new.directory().is_some_and(|(new, watch)| match old_watch.zip(watch) {
                Some((old, new)) => old == new,
                None => old.inode == new.inode,
            });
            let is_rerouted = || match new.directory() {
                Some((new, _)) => new.path != old.path,
                None => Status::of(&old.path).is_ok_and(|status| status.inode == old.inode),
            };
            !(is_same || self.is_for_file() && (self.pending.is_ancestor_moved || is_rerouted()))
        });
        new.released.append(&mut self.released);
        new.released.extend(self.watch_ids());
        *self = new;
        if has_ended {
            self.file = None;
            self.end(Changes::DELETED, queue);
        }
    }

    fn end(&mut self, how: Changes, queue: &mut Queue) {
        if self.file.take().is_some() {
            self.report(VANISHED, queue);
        }
        queue.end(how);
        self.released.extend(self.watches.drain(..).flatten().map(|(watch, _)| watch));
        (self.route, self.pending, self.is_polled) = Default::default();
    }

    /// Passes an event of the file on, under the watched name.
    fn report_named(&mut self, kind: Changes, queue: &mut Queue) {
        let is_reported = match kind {
            // To who asks only for modifications, a file that is saved by a rename is modified.
            Changes::MOVED_IN if self.file.is_some() => self.report(&[kind, Changes::MODIFIED], queue),
            _ => self.report(&[kind], queue),
        };
        if WRITES.contains(kind) {
            self.pending.is_write_reported |= is_reported;
        } else {
            self.pending.is_entry_reported = is_reported && ARRIVALS.contains(kind);
            self.file = ARRIVALS.contains(kind).then(Status::default);
        }
    }

    /// Reports the first of the changes that the mask has. Returns whether there was one.
    fn report(&self, changes: &[Changes], queue: &mut Queue) -> bool {
        self.subject.name.as_ref().is_some_and(|name| queue.note_first(name, changes))
    }

    /// Resolves the path and watches its steps, until a second look finds the same route.
    /// Returns a follower on that route, and why its directory has no watch if that is a fault.
    fn trace<M: Monitor>(&mut self, monitor: &mut M, mask: Changes) -> (Self, Option<Error>) {
        let mut new = Self::new(self.subject.clone());
        new.bounds =
            self.subject.bounds.as_ref().map(|bounds| bounds.iter().filter_map(|path| resolved(path)).collect());
        let mut route = new.resolve();
        for _ in 0..MOST_ATTEMPTS {
            self.released.extend(new.watch_ids());
            new.route = route;
            let failures = self.watch_steps(&mut new, monitor, mask);
            route = new.resolve();
            new.file = route.file.filter(|_| route.steps.last().is_some_and(|end| new.is_within_bounds(&end.path)));
            if route.steps == new.route.steps && !failures.iter().any(|(_, error)| is_absent(error)) {
                // A file can be followed in a directory that may not be read.
                let is_fault = |error: &Error| !self.is_for_file() || error.code() != Code::Permission;
                let refusal = failures.into_iter().find(|(role, error)| *role == Role::Directory && is_fault(error));
                return (new, refusal.map(|(_, error)| error));
            }
        }
        new.is_polled = true;
        (new, None)
    }

    /// Gives `new` its watches. Returns the failures.
    fn watch_steps<M: Monitor>(&self, new: &mut Self, monitor: &mut M, mask: Changes) -> Vec<(Role, Error)> {
        let (count, directory) = (new.route.steps.len(), new.route.find(&Role::Directory));
        new.watches = vec![None; count];
        let mut failures = Vec::new();
        // The directory comes first, since near a limit the others can do without.
        for index in directory.into_iter().chain((0..count).filter(|&index| Some(index) != directory)) {
            let Some((path, interest, topic)) = new.request::<M>(index, mask) else { continue };
            new.watches[index] =
                monitor.watch(path, interest).map(|watch| Some((watch, topic))).unwrap_or_else(|error| {
                    let step = &new.route.steps[index];
                    failures.push((step.role.clone(), error));
                    // A watch outlasts the permission that it took.
                    let known = self.route.steps.iter().position(|old| old == step && step.inode != Inode::default());
                    self.watches[known?].clone()
                });
        }
        monitor.release_paths();
        let misses_writes = !M::NAMES_ENTRIES && mask.contains(Changes::MODIFIED);
        new.is_polled = misses_writes || new.route.is_obscured() || !failures.is_empty();
        failures
    }

    /// What to watch for a step, and which of that watch's events are the step's.
    fn request<M: Monitor>(&self, index: usize, mask: Changes) -> Option<(&Path, Interest, Topic)> {
        let Step { path, role, .. } = &self.route.steps[index];
        let in_parent = |changes| {
            let name = path.file_name().map(OsStr::to_owned).filter(|_| M::NAMES_ENTRIES);
            Some((path.parent()?, Interest::SomeEntries(changes), name.map_or(Topic::Itself, Topic::Entry)))
        };
        let interest = match role {
            Role::Directory if !self.is_for_file() => Interest::Entries(mask),
            Role::Ancestor | Role::Directory => Interest::Directory,
            Role::Link(_) if M::NAMES_ENTRIES => Interest::File(Changes::empty()),
            Role::Link(_) | Role::Missing => return in_parent(ARRIVALS),
            Role::DirectoryName if M::NAMES_ENTRIES => return in_parent(Changes::DELETED),
            Role::FileName => return in_parent(mask | ARRIVALS | DEPARTURES),
            Role::File { has_hard_links } if M::NAMES_ENTRIES && self.is_within_bounds(path) => {
                // With each write told twice the kernel could not merge them, so the file is asked only
                // for those that may bypass its name's watch.
                let is_bypassed = *has_hard_links || self.watch(index - 1).is_none() || M::may_be_mounted(path);
                Interest::File(if is_bypassed { mask & WRITES } else { Changes::empty() })
            }
            Role::DirectoryName | Role::File { .. } => return None,
        };
        Some((path, interest, Topic::Itself))
    }

    fn resolve(&self) -> Route {
        Route::resolve(&self.subject.directory, self.subject.name.as_deref())
    }

    fn watch(&self, index: usize) -> Option<WatchId> {
        self.watches[index].as_ref().map(|(watch, _)| *watch)
    }

    fn is_within_bounds(&self, path: &Path) -> bool {
        self.bounds.as_ref().is_none_or(|bounds| bounds.iter().any(|bound| path.starts_with(bound)))
    }
}

/// An absolute path with its links resolved as far as it exists.
fn resolved(path: &Path) -> Option<PathBuf> {
    path.ancestors().find_map(|start| Some(start.canonicalize().ok()?.join(path.strip_prefix(start).ok()?)))
}
