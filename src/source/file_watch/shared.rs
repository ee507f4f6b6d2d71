//! The monitor that a thread's handles share, trees aside. It hands each event to the handles that want it.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::io;
use std::rc::{Rc, Weak};

use super::follower::{Follower, Subject};
use super::monitor::{Event, Monitor, ProcessMonitor, Topic, WatchId};
use super::queue::Queue;
use super::schedule::{SHORTEST_PAUSE, Schedule};
use super::system::SystemMonitor;
use crate::backend::Descriptor;
use crate::error::Result;
use crate::reactor::Moment;

thread_local! {
    /// The subscriptions own it, so it closes with the last of them.
    static SHARED: RefCell<Weak<RefCell<SharedMonitor<SystemMonitor>>>> = const { RefCell::new(Weak::new()) };
}

/// Has a queue filled with the changes at one path, until it is dropped.
pub struct Subscription {
    monitor: Rc<RefCell<SharedMonitor<SystemMonitor>>>,
    id: MemberId,
}

impl Subscription {
    pub fn new(subject: Subject, queue: &Rc<RefCell<Queue>>) -> Result<Self> {
        let monitor = SHARED.with_borrow(Weak::upgrade).unwrap_or_default();
        SHARED.set(Rc::downgrade(&monitor));
        let id = monitor.borrow_mut().add(Follower::new(subject), queue);
        let subscription = Self { monitor, id };
        subscription.start().map(|()| subscription)
    }

    /// Starts from now, in this process.
    pub fn start(&self) -> Result<()> {
        self.monitor.borrow_mut().start(self.id)
    }

    /// Moves to a monitor of its own, whose descriptor nobody else empties.
    pub fn isolate(&mut self, queue: &Rc<RefCell<Queue>>) -> Result<()> {
        if SHARED.with_borrow(|shared| shared.as_ptr() != Rc::as_ptr(&self.monitor)) {
            return Ok(());
        }
        self.collect()?;
        let mut monitor = SharedMonitor::<SystemMonitor>::default();
        if !queue.borrow().is_empty() {
            monitor.open()?.make_readable();
        }
        let id = monitor.add(self.monitor.borrow().members[&self.id].follower.unwatched(), queue);
        let own = Self { monitor: Rc::new(monitor.into()), id };
        if !queue.borrow().has_ended() {
            own.start()?;
        }
        self.collect()?;
        *self = own;
        Ok(())
    }

    pub fn descriptor(&self) -> Result<Descriptor> {
        Ok(self.monitor.borrow_mut().open()?.descriptor())
    }

    pub fn wake_for_looks(&self) -> Result<()> {
        Ok(self.monitor.borrow_mut().open()?.wake_every(SHORTEST_PAUSE)?)
    }

    /// Moves the system's events into the queues of all that share the monitor.
    pub fn collect(&self) -> io::Result<()> {
        self.monitor.borrow_mut().collect()
    }

    /// When to collect even without an event.
    pub fn next_look(&self) -> Option<Moment> {
        self.monitor.borrow().next_look(self.id)
    }
}

impl Drop for Subscription {
    fn drop(&mut self) {
        self.monitor.borrow_mut().remove(self.id);
    }
}

pub type MemberId = u64;

struct Member {
    follower: Follower,
    queue: Rc<RefCell<Queue>>,
    /// What `listeners` has of it.
    topics: Vec<(WatchId, Topic)>,
}

pub struct SharedMonitor<M> {
    monitor: ProcessMonitor<M>,
    members: BTreeMap<MemberId, Member>,
    last_id: MemberId,
    /// Who wants which events. A watch is removed with its last listener.
    listeners: BTreeSet<(WatchId, Topic, MemberId)>,
    /// The members that are checked at intervals.
    polled: BTreeSet<MemberId>,
    schedule: Schedule,
}

impl<M: Monitor> Default for SharedMonitor<M> {
    fn default() -> Self {
        let (members, last_id, listeners, polled, schedule) = Default::default();
        Self { monitor: ProcessMonitor::unopened(), members, last_id, listeners, polled, schedule }
    }
}

impl<M: Monitor> SharedMonitor<M> {
    /// Opens the monitor, if this process has not yet. Each of a parent's members is then to be started again.
    fn open(&mut self) -> Result<&mut M> {
        if self.monitor.get().is_none() && !self.listeners.is_empty() {
            (self.listeners, self.polled) = Default::default();
            for member in self.members.values_mut() {
                (member.follower, member.topics) = (member.follower.unwatched(), Vec::new());
            }
        }
        self.monitor.get_or_open()
    }

    pub fn add(&mut self, follower: Follower, queue: &Rc<RefCell<Queue>>) -> MemberId {
        self.last_id += 1;
        self.members.insert(self.last_id, Member { follower, queue: Rc::clone(queue), topics: Vec::new() });
        self.last_id
    }

    pub fn start(&mut self, id: MemberId) -> Result<()> {
        // What the others' watches have seen so far is not for this member.
        if !self.listeners.is_empty() {
            self.collect()?;
        }
        self.open()?;
        self.update(id, Follower::start).unwrap_or(Ok(()))
    }

    pub fn remove(&mut self, id: MemberId) {
        let Some(member) = self.members.remove(&id) else { return };
        self.polled.remove(&id);
        for (watch, topic) in &member.topics {
            self.listeners.remove(&(*watch, topic.clone(), id));
        }
        if self.unwatch_unused(member.follower.watch_ids().collect()) {
            // Many removals would overflow the kernel's queue. After a failure its events are still there.
            let _ = self.collect();
        }
    }

    pub fn next_look(&self, id: MemberId) -> Option<Moment> {
        self.polled.contains(&id).then(|| self.schedule.due())
    }

    pub fn collect(&mut self) -> io::Result<()> {
        let Some(monitor) = self.monitor.get() else { return Ok(()) };
        let mut events = VecDeque::new();
        let read = monitor.read(&mut events);
        self.dispatch(events);
        if !self.polled.is_empty()
            && let Some(began) = self.schedule.begin()
        {
            self.look();
            self.schedule.pause(began);
        }
        read
    }

    /// Finds the changes that no event tells of.
    fn look(&mut self) {
        let mut events = VecDeque::new();
        let directories: BTreeSet<_> = self.polled.iter().filter_map(|id| listed(&self.members[id].follower)).collect();
        if let Some(monitor) = self.monitor.get() {
            directories.into_iter().for_each(|watch| monitor.find_modified(watch, &mut events));
        }
        self.dispatch(events);
        for id in self.polled.clone() {
            self.update(id, Follower::check);
        }
    }

    fn dispatch(&mut self, events: VecDeque<Event>) {
        let mut involved = BTreeSet::new();
        for event in events {
            let followers: Vec<_> = match &event {
                Event::Entry { watch, entry, kind } => {
                    for id in self.listening(*watch, Topic::Entries) {
                        self.members[&id].queue.borrow_mut().note(&entry.name, *kind);
                    }
                    self.listening(*watch, Topic::Entry(entry.name.clone())).collect()
                }
                Event::Itself { watch, .. } => self.listening(*watch, Topic::Itself).collect(),
                Event::Overflow => {
                    let started = self.members.iter().filter(|(_, member)| !member.topics.is_empty());
                    started.inspect(|(_, member)| member.queue.borrow_mut().overflow()).map(|(id, _)| *id).collect()
                }
            };
            for id in followers {
                self.update(id, |follower, monitor, queue| follower.apply(&event, monitor, queue));
                involved.insert(id);
            }
        }
        for id in involved {
            self.update(id, Follower::finish);
        }
    }

    /// Lets a follower act, and then brings the listeners and the watches in line with it.
    fn update<R>(&mut self, id: MemberId, act: impl FnOnce(&mut Follower, &mut M, &mut Queue) -> R) -> Option<R> {
        let Member { follower, queue, topics } = self.members.get_mut(&id)?;
        let result = act(follower, self.monitor.get()?, &mut queue.borrow_mut());
        if !follower.is_polled() {
            self.polled.remove(&id);
        } else if self.polled.insert(id) {
            queue.borrow_mut().ring();
        }
        let released = follower.take_released();
        if topics.is_empty() || !released.is_empty() {
            for (watch, topic) in topics.drain(..) {
                self.listeners.remove(&(watch, topic, id));
            }
            topics.extend(follower.topics().cloned().chain(listed(follower).map(|watch| (watch, Topic::Entries))));
            self.listeners.extend(topics.iter().map(|(watch, topic)| (*watch, topic.clone(), id)));
            self.unwatch_unused(released);
        }
        Some(result)
    }

    /// Removes those of the watches that have no listener. Returns whether there were any.
    fn unwatch_unused(&mut self, mut watches: Vec<WatchId>) -> bool {
        let Some(monitor) = self.monitor.get() else { return false };
        watches.dedup();
        watches.retain(|&watch| {
            self.listeners.range((watch, Topic::Itself, 0)..).next().is_none_or(|next| next.0 != watch)
        });
        watches.iter().for_each(|&watch| monitor.unwatch(watch));
        !watches.is_empty()
    }

    fn listening(&self, watch: WatchId, topic: Topic) -> impl Iterator<Item = MemberId> {
        self.listeners.range((watch, topic.clone(), 0)..=(watch, topic, MemberId::MAX)).map(|(.., id)| *id)
    }
}

/// The watch of the directory, if all its entries are wanted.
fn listed(follower: &Follower) -> Option<WatchId> {
    follower.directory().filter(|_| !follower.is_for_file())?.1
}
