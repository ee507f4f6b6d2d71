//! The monitor that a thread's handles share, trees aside. It hands each event to the queues that want it.

use std::cell::RefCell;
use std::collections::{BTreeMap, VecDeque};
use std::ffi::OsString;
use std::io;
use std::path::Path;
use std::rc::{Rc, Weak};

use super::monitor::{Event, Monitor, ProcessMonitor, Role, WatchId};
use super::queue::Queue;
use super::system::SystemMonitor;
use crate::backend::Descriptor;
use crate::error::Result;

thread_local! {
    /// The subscriptions own it, so it closes with the last of them.
    static SHARED: RefCell<Weak<RefCell<SharedMonitor>>> = const { RefCell::new(Weak::new()) };
}

/// Has a queue filled with the changes in one directory, until it is dropped.
pub struct Subscription {
    monitor: Rc<RefCell<SharedMonitor>>,
    /// `None` if the directory had gone before this monitor could watch it.
    key: Option<Key>,
}

impl Subscription {
    pub fn new(directory: &Path, queue: &Rc<RefCell<Queue>>) -> Result<Self> {
        let monitor = SHARED.with_borrow(Weak::upgrade).unwrap_or_else(SharedMonitor::new);
        SHARED.set(Rc::downgrade(&monitor));
        let mut subscription = Self { monitor, key: None };
        subscription.renew(directory, queue).map(|()| subscription)
    }

    /// Starts from now, in this process.
    pub fn renew(&mut self, directory: &Path, queue: &Rc<RefCell<Queue>>) -> Result<()> {
        // What has happened so far is not for this queue.
        self.collect()?;
        self.key = Some(self.monitor.borrow_mut().subscribe(directory, queue)?);
        Ok(())
    }

    /// Moves to a monitor of its own, whose descriptor nobody else empties.
    pub fn isolate(&mut self, directory: &Path, queue: &Rc<RefCell<Queue>>) -> Result<()> {
        if SHARED.with_borrow(|shared| shared.as_ptr() != Rc::as_ptr(&self.monitor)) {
            return Ok(());
        }
        self.collect()?;
        let mut own = Self { monitor: SharedMonitor::new(), key: None };
        if !queue.borrow().is_empty() {
            own.monitor.borrow_mut().open()?.stir();
        }
        if !queue.borrow().has_ended() {
            own.key = Some(own.monitor.borrow_mut().subscribe(directory, queue)?);
        }
        self.collect()?;
        *self = own;
        Ok(())
    }

    pub fn descriptor(&self) -> Result<Descriptor> {
        Ok(self.monitor.borrow_mut().open()?.descriptor())
    }

    /// Moves the system's events into the queues of all that share the monitor.
    pub fn collect(&self) -> io::Result<()> {
        self.monitor.borrow_mut().collect()
    }
}

impl Drop for Subscription {
    fn drop(&mut self) {
        self.key.iter().for_each(|key| self.monitor.borrow_mut().unsubscribe(key));
    }
}

/// One queue's place in the monitor. Those of one directory, and within it of one name, sort together.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Key {
    watch: WatchId,
    /// Empty for the whole directory.
    name: OsString,
    serial: u64,
}

impl Key {
    fn first(watch: WatchId, name: OsString) -> Self {
        Self { watch, name, serial: 0 }
    }
}

struct SharedMonitor {
    monitor: ProcessMonitor<SystemMonitor>,
    queues: BTreeMap<Key, Rc<RefCell<Queue>>>,
    last_serial: u64,
}

impl SharedMonitor {
    fn new() -> Rc<RefCell<Self>> {
        Rc::new(RefCell::new(Self { monitor: ProcessMonitor::unopened(), queues: BTreeMap::new(), last_serial: 0 }))
    }

    /// Opens the monitor, if this process has not yet. All of a parent's subscriptions then lapse.
    fn open(&mut self) -> Result<&mut SystemMonitor> {
        if self.monitor.get().is_none() {
            self.queues.clear();
        }
        self.monitor.get_or_open()
    }

    fn subscribe(&mut self, directory: &Path, queue: &Rc<RefCell<Queue>>) -> Result<Key> {
        let filter = queue.borrow().filter().clone();
        let monitor = self.open()?;
        let watch = monitor.watch(directory, &filter, Role::Root);
        monitor.rest();
        self.last_serial += 1;
        let key = Key { watch: watch?, name: filter.only.unwrap_or_default(), serial: self.last_serial };
        self.queues.insert(key.clone(), Rc::clone(queue));
        Ok(key)
    }

    fn unsubscribe(&mut self, key: &Key) {
        let watch = key.watch;
        if self.queues.remove(key).is_some()
            && self.of_directory(watch).next().is_none()
            && let Some(monitor) = self.monitor.get()
        {
            monitor.unwatch(watch);
            // Many removals would overflow the kernel's queue. After a failure its events are still there.
            let _ = self.collect();
        }
    }

    fn collect(&mut self) -> io::Result<()> {
        let mut events = VecDeque::new();
        let read = self.monitor.get().map_or(Ok(()), |monitor| monitor.read(&mut events));
        events.into_iter().for_each(|event| self.dispatch(event));
        read
    }

    fn dispatch(&mut self, event: Event) {
        match event {
            Event::Entry { watch, entry, kind } => {
                for name in [OsString::new(), entry.name.clone()] {
                    let first = Key::first(watch, name);
                    let queues = self.queues.range(&first..);
                    for (_, queue) in queues.take_while(|(other, _)| other.watch == watch && other.name == first.name) {
                        queue.borrow_mut().note(&entry.name, kind);
                    }
                }
            }
            Event::Ended { watch, how } => {
                let ended: Vec<_> = self.of_directory(watch).cloned().collect();
                for queue in ended.iter().filter_map(|key| self.queues.remove(key)) {
                    queue.borrow_mut().end(how);
                }
                if let Some(monitor) = self.monitor.get().filter(|_| !ended.is_empty()) {
                    monitor.unwatch(watch);
                }
            }
            Event::Overflow => self.queues.values().for_each(|queue| queue.borrow_mut().overflow()),
        }
    }

    fn of_directory(&self, watch: WatchId) -> impl Iterator<Item = &Key> {
        let onward = self.queues.range(Key::first(watch, OsString::new())..);
        onward.map(|(key, _)| key).take_while(move |key| key.watch == watch)
    }
}
