//! A libcurl multi handle: readable while one of its sockets is ready or its timeout is due.
//!
//! Each run of the transfers may close a socket and open another under the same number, which epoll
//! would not notice. So after a run the reactor gets the sockets as a list for poll(2). Only if they
//! outlast many waits do they go into the `Mirror`, where they cost a wait nothing.

mod announcements;
mod library;
mod mirror;
mod multi;
mod sockets;
mod spin;

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::time::Duration;

pub use self::library::Library;
use self::mirror::Mirror;
pub use self::multi::Multi;
use self::sockets::Socket;
use super::Watchable;
use crate::backend::Descriptor;
use crate::error::Result;
use crate::event::Events;
use crate::reactor::{Extras, Inspection, Moment, Source, Target};

/// How often the source is readable while the kernel refuses to watch the sockets.
const RETRY_INTERVAL: Duration = Duration::from_millis(10);
/// Putting a socket into the mirror costs about as much as listing it in this many waits.
const MOST_LISTINGS: u32 = 16;
/// The sockets of one transfer, with libcurl's wake-up descriptor, go into the mirror at once.
const FEW_SOCKETS: usize = 2;

impl Watchable for Multi {
    type Source = CurlSource;

    fn source(self: Rc<Self>) -> Result<(Target, CurlSource)> {
        let mirror = Mirror::open()?;
        let target = Target::Foreign(mirror.descriptor());
        let (version, sockets, reported) = Default::default();
        let (mirror, serving) = (RefCell::new(mirror), Cell::new(Serving::Listed(0)));
        Ok((target, CurlSource { multi: self, mirror, version, sockets, serving, reported }))
    }
}

/// How the sockets reach the kernel.
#[derive(Clone, Copy)]
enum Serving {
    /// In the reactor's poll(2) call, so many times by now.
    Listed(u32),
    /// They need not: one is ready, and stays so until the transfers run.
    Ready,
    Mirrored,
    /// The kernel has refused them, so the transfers are to run at this moment.
    Refused(Moment),
}

/// One reactor's view of a multi handle.
pub struct CurlSource {
    multi: Rc<Multi>,
    mirror: RefCell<Mirror>,
    /// The version of the multi handle that `sockets` and `serving` are for.
    version: Cell<Option<u64>>,
    sockets: RefCell<Vec<Socket>>,
    serving: Cell<Serving>,
    /// The version at the last report. An edge-triggered watcher hears of a due timeout only once.
    reported: Cell<Option<u64>>,
}

impl CurlSource {
    /// The same for all sources of one multi handle.
    pub fn multi_address(&self) -> usize {
        Rc::as_ptr(&self.multi).addr()
    }

    /// Fetches the sockets if they may have changed. Returns the timeout, as [`Multi::timeout`] does.
    fn refresh(&self, is_level: bool) -> std::result::Result<Option<Duration>, ()> {
        let (timeout, version) = (self.multi.timeout(), Some(self.multi.version()));
        if timeout.is_ok() && self.version.get() == version {
            return timeout;
        }
        self.mirror.borrow_mut().clear();
        self.serving.set(Serving::Listed(0));
        self.version.set(None);
        // With work to do, they would change again before a wait blocks.
        if timeout? == Some(Duration::ZERO) && is_level {
            return timeout;
        }
        self.sockets.replace(self.multi.sockets());
        self.version.set(version);
        self.multi.timeout()
    }

    fn fill_mirror(&self, is_level: bool) -> Serving {
        let sockets = self.sockets.borrow();
        if is_level && sockets::ready(&sockets).next().is_some() {
            return Serving::Ready;
        }
        match self.mirror.borrow_mut().show(&sockets) {
            Ok(()) => Serving::Mirrored,
            Err(_) => Serving::Refused(Moment::now().after(RETRY_INTERVAL)),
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
        self.serving.set(match self.serving.get() {
            Serving::Listed(count) if is_worth_listing && count < MOST_LISTINGS => Serving::Listed(count + 1),
            Serving::Listed(_) => self.fill_mirror(is_level),
            Serving::Ready if !is_level => self.fill_mirror(is_level),
            serving => serving,
        });
        let retry = match self.serving.get() {
            Serving::Listed(_) => {
                extras.extend(self.sockets.borrow().iter().map(|socket| (socket.descriptor, socket.interest)));
                None
            }
            Serving::Ready => Some(Duration::ZERO),
            Serving::Mirrored => None,
            Serving::Refused(moment) => Some(moment.since(Moment::now())),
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
        if matches!(self.serving.get(), Serving::Listed(_)) {
            self.serving.set(Serving::Ready);
        }
        events
    }

    fn set_reported(&self, is_reported: bool) {
        self.reported.set(is_reported.then(|| self.multi.version()));
    }

    fn after_fork(&self) -> Result<Option<Descriptor>> {
        let mut mirror = self.mirror.borrow_mut();
        self.version.set(None);
        mirror.renew()?;
        Ok(Some(mirror.descriptor()))
    }
}
