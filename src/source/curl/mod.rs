//! A libcurl multi handle: readable while one of its sockets is ready or its timeout is due.
//!
//! Each run of the transfers may close a socket and open another under the same number, which epoll
//! would not notice. So after a run the reactor gets the sockets as a list for poll(2). Only if they
//! outlast many waits do they go into the `NestedSet`, where they cost a wait nothing.

mod announcements;
mod library;
mod multi;
mod nested_set;
mod sockets;
mod spin;

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::time::Duration;

pub use self::library::Library;
pub use self::multi::Multi;
use self::nested_set::NestedSet;
use self::sockets::Socket;
use super::Watchable;
use crate::backend::Descriptor;
use crate::error::Result;
use crate::event::Events;
use crate::reactor::{Extras, Inspection, Moment, Source, Target};

/// How often the source is readable while the kernel refuses to watch the sockets.
const RETRY_INTERVAL: Duration = Duration::from_millis(10);
/// How many waits list the sockets before they are registered, which costs about as much.
const MOST_LISTINGS: u32 = 16;
/// How many sockets are registered at once: those of one transfer, with libcurl's wake-up descriptor.
const FEW_SOCKETS: usize = 2;

impl Watchable for Multi {
    type Source = CurlSource;

    fn source(self: Rc<Self>) -> Result<(Target, CurlSource)> {
        let set = NestedSet::open()?;
        let target = Target::Foreign(set.descriptor());
        let (version, sockets, reported) = Default::default();
        let (set, route) = (RefCell::new(set), Cell::new(Route::Listed(0)));
        Ok((target, CurlSource { multi: self, set, version, sockets, route, reported }))
    }
}

/// How the sockets reach the kernel.
#[derive(Clone, Copy)]
enum Route {
    /// In the reactor's poll(2) call, so many times by now.
    Listed(u32),
    /// Not at all: one is ready, and stays so until the transfers run.
    Ready,
    /// In the nested set.
    Registered,
    /// Refused by the kernel, so the transfers are to run at this moment.
    Refused(Moment),
}

/// One reactor's view of a multi handle.
pub struct CurlSource {
    multi: Rc<Multi>,
    set: RefCell<NestedSet>,
    /// The version of the multi handle that `sockets` and `route` are for.
    version: Cell<Option<u64>>,
    sockets: RefCell<Vec<Socket>>,
    route: Cell<Route>,
    /// The version at the last report. An edge-triggered watcher hears of a due timeout only once.
    reported: Cell<Option<u64>>,
}

impl CurlSource {
    /// The multi handle's address, which all its sources share.
    pub fn multi_address(&self) -> usize {
        Rc::as_ptr(&self.multi).addr()
    }

    /// Fetches the sockets if they may have changed. Returns the timeout, as [`Multi::timeout`] does.
    fn refresh(&self, is_level: bool) -> std::result::Result<Option<Duration>, ()> {
        let (timeout, version) = (self.multi.timeout(), Some(self.multi.version()));
        if timeout.is_ok() && self.version.get() == version {
            return timeout;
        }
        self.set.borrow_mut().clear();
        self.route.set(Route::Listed(0));
        self.version.set(None);
        // With work to do, they would change again before a wait blocks.
        if timeout? == Some(Duration::ZERO) && is_level {
            return timeout;
        }
        self.sockets.replace(self.multi.sockets());
        self.version.set(version);
        self.multi.timeout()
    }

    fn register(&self, is_level: bool) -> Route {
        let sockets = self.sockets.borrow();
        if is_level && sockets::ready(&sockets).next().is_some() {
            return Route::Ready;
        }
        match self.set.borrow_mut().replace(&sockets) {
            Ok(()) => Route::Registered,
            Err(_) => Route::Refused(Moment::now().after(RETRY_INTERVAL)),
        }
    }
}

impl Source for CurlSource {
    fn inspect(&self, interest: Events, extras: &mut Extras) -> Inspection {
        // Adding or resuming a transfer only sets the timeout, so every wait asks for it.
        let quiet = Inspection { again: true, ..Inspection::default() };
        let is_level = !interest.contains(Events::EDGE);
        let Ok(timeout) = self.refresh(is_level) else { return quiet };
        if is_level && timeout == Some(Duration::ZERO) {
            return Inspection { readable: true, ..quiet };
        }
        let is_worth_listing = is_level && self.sockets.borrow().len() > FEW_SOCKETS;
        self.route.set(match self.route.get() {
            Route::Listed(count) if is_worth_listing && count < MOST_LISTINGS => Route::Listed(count + 1),
            Route::Listed(_) => self.register(is_level),
            Route::Ready if !is_level => self.register(is_level),
            route => route,
        });
        let retry = match self.route.get() {
            Route::Listed(_) => {
                extras.extend(self.sockets.borrow().iter().map(|socket| (socket.descriptor, socket.interest)));
                None
            }
            Route::Ready => Some(Duration::ZERO),
            Route::Registered => None,
            Route::Refused(moment) => Some(moment.since(Moment::now())),
        };
        match timeout.into_iter().chain(retry).min() {
            Some(Duration::ZERO) => {
                Inspection { readable: is_level || self.reported.get() != self.version.get(), ..quiet }
            }
            rest => Inspection { wake_by: rest.map(|rest| Moment::now().after(rest)), ..quiet },
        }
    }

    fn confirm(&self, events: Events) -> Events {
        // A report that a limit holds back is checked again without the list.
        if matches!(self.route.get(), Route::Listed(_)) {
            self.route.set(Route::Ready);
        }
        events
    }

    fn set_reported(&self, is_reported: bool) {
        self.reported.set(is_reported.then(|| self.multi.version()));
    }

    fn after_fork(&self) -> Result<Option<Descriptor>> {
        let mut set = self.set.borrow_mut();
        self.version.set(None);
        set.renew()?;
        Ok(Some(set.descriptor()))
    }
}
