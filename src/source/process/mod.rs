//! The end of a process, seen without reaping it and without SIGCHLD.
//!
//! Where the system gives no descriptor for that, the process is asked after at growing intervals.

#[cfg_attr(any(target_os = "linux", target_os = "android"), path = "pidfd.rs")]
#[cfg_attr(kqueue, path = "kqueue.rs")]
mod monitor;
mod status;

use std::cell::{Cell, RefCell};
use std::io;
use std::rc::Rc;
use std::time::Duration;

use self::monitor::Monitor;
use self::status::Status;
use super::{Support, Watchable};
use crate::backend::Descriptor;
use crate::error::{Code, Error, Result};
use crate::event::Events;
use crate::fork::Lineage;
use crate::reactor::{Extras, Inspection, Moment, Source, Target};

const SHORTEST_PAUSE: Duration = Duration::from_millis(1);
const LONGEST_PAUSE: Duration = Duration::from_millis(100);

pub fn support() -> Support {
    let refused = matches!(Monitor::open(std::process::id() as libc::pid_t), Ok(None));
    Ok(if refused { "periodic checks, as this system gives no process descriptor" } else { monitor::MECHANISM })
}

pub struct Process {
    pid: libc::pid_t,
    monitor: RefCell<Option<Monitor>>,
    /// Kept once it is final: the system forgets a process when it is reaped.
    status: Cell<Status>,
    /// The process that made this value, if it is the parent.
    parent: Option<Lineage>,
}

impl Process {
    /// Any process that exists, which one that has ended does until it is reaped.
    pub fn open(pid: i32) -> Result<Self> {
        let unknown = || Error::explained(Code::NotFound, format!("there is no process {pid}"));
        let process = Self::open_or_ended(pid)?;
        if process.parent.is_none() && !status::exists(pid) { Err(unknown()) } else { Ok(process) }
    }

    /// For a process that is known to have existed: if it is gone, it has ended.
    pub fn open_or_ended(pid: i32) -> Result<Self> {
        if pid <= 0 {
            return Err(Error::explained(Code::Invalid, format!("{pid} is not a process ID")));
        }
        let (monitor, status) = match Monitor::open(pid) {
            Err(error) if is_gone(&error) => (None, Status::Ended),
            Ok(None) => (None, status::by_pid(pid)),
            monitor => (monitor?, Status::Running),
        };
        // kqueue denies a child that is ending a moment before its status is there. Then it is asked after.
        let as_child = status::of_child(pid, libc::WNOHANG);
        let status = Cell::new(as_child.unwrap_or(status));
        Ok(Self { pid, monitor: RefCell::new(monitor), status, parent: as_child.map(|_| Lineage::current()) })
    }

    pub fn pid(&self) -> i32 {
        self.pid
    }

    pub fn exit_code(&self) -> Option<i32> {
        if let Status::Exited(code) = self.refresh() { Some(code) } else { None }
    }

    pub fn term_signal(&self) -> Option<i32> {
        if let Status::Killed(signal) = self.refresh() { Some(signal) } else { None }
    }

    fn refresh(&self) -> Status {
        self.ask(false)
    }

    /// Only an end that is news may be waited for: later, the ID may be that of a child that runs on.
    fn ask(&self, has_just_ended: bool) -> Status {
        let known = self.status.get();
        if !known.is_final() {
            let found = match &*self.monitor.borrow() {
                Some(monitor) => monitor.status(self.pid, has_just_ended),
                None if known == Status::Ended => known,
                None => status::by_pid(self.pid),
            };
            if found != Status::Running {
                self.status.set(found);
            }
        }
        self.status.get()
    }

    fn note_end(&self) {
        if self.status.get() == Status::Running {
            self.status.set(Status::Ended);
            self.ask(true);
        }
    }

    fn descriptor(&self) -> Result<Option<Descriptor>> {
        let mut monitor = self.monitor.borrow_mut();
        if monitor.as_ref().is_some_and(Monitor::is_lost) {
            *monitor = None;
            *monitor = Monitor::open(self.pid).or_else(|error| if is_gone(&error) { Ok(None) } else { Err(error) })?;
        }
        Ok(monitor.as_ref().map(Monitor::descriptor))
    }
}

fn is_gone(error: &io::Error) -> bool {
    error.raw_os_error() == Some(libc::ESRCH)
}

impl Watchable for Process {
    type Source = ProcessSource;

    fn source(self: Rc<Self>) -> Result<(Target, ProcessSource)> {
        let target = self.descriptor()?.map_or(Target::Nothing, Target::Pollable);
        let parent = self.parent.filter(|parent| !parent.is_inherited());
        let (pause, next_check) = (Cell::new(SHORTEST_PAUSE), Cell::new(None));
        Ok((target, ProcessSource { process: self, parent, pause, next_check }))
    }
}

pub struct ProcessSource {
    process: Rc<Process>,
    /// A parent's registration of its child is the parent's alone: a fork's copy never reports.
    parent: Option<Lineage>,
    pause: Cell<Duration>,
    next_check: Cell<Option<Moment>>,
}

impl ProcessSource {
    pub fn process(&self) -> &Process {
        &self.process
    }

    fn is_disowned(&self) -> bool {
        self.parent.is_some_and(Lineage::is_inherited)
    }

    /// Asks after the process if that is due, and returns when it is due next.
    fn check(&self) -> Option<Moment> {
        let now = Moment::now();
        if self.next_check.get().is_none_or(|due| due <= now) {
            self.process.refresh();
            self.next_check.set(Some(now.after(self.pause.get())));
            self.pause.set(LONGEST_PAUSE.min(self.pause.get() * 2));
        }
        self.next_check.get()
    }
}

impl Source for ProcessSource {
    fn inspect(&self, _interest: Events, _: &mut Extras) -> Inspection {
        if self.is_disowned() {
            return Inspection::default();
        }
        let has_ended = || self.process.status.get() != Status::Running;
        let is_monitored = self.process.monitor.borrow().is_some();
        let wake_by = if is_monitored || has_ended() { None } else { self.check() };
        Inspection { readable: has_ended(), wake_by, ..Inspection::default() }
    }

    /// Linux adds a hang-up once the process is reaped. That is no news to a reader, but it lasts, so
    /// any other watcher has to hear of it.
    fn confirm(&self, events: Events) -> Events {
        self.process.note_end();
        if events.contains(Events::READ) { Events::READ } else { events }
    }

    fn after_fork(&self) -> Result<Option<Descriptor>> {
        if self.is_disowned() { Ok(None) } else { self.process.descriptor() }
    }

    fn current_descriptor(&self, known: Descriptor) -> Option<Descriptor> {
        (!self.is_disowned() && self.process.monitor.borrow().is_some()).then_some(known)
    }
}
