//! A libcurl multi handle: readable while one of its sockets is ready or its timeout is due.

mod library;
mod mirror;
mod multi;
mod sockets;

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::time::Duration;

pub use self::library::Library;
use self::mirror::Mirror;
pub use self::multi::Multi;
use self::sockets::Sockets;
use super::Watchable;
use crate::backend::{Descriptor, Probe};
use crate::error::Result;
use crate::event::Events;
use crate::reactor::{Inspection, Moment, Source, Target};

/// How often the source is readable while the kernel refuses to watch the sockets.
const RETRY_INTERVAL: Duration = Duration::from_millis(10);

impl Watchable for Multi {
    type Source = CurlSource;

    fn source(self: Rc<Self>) -> Result<(Target, CurlSource)> {
        let mirror = Mirror::open()?;
        let target = Target::Foreign(mirror.descriptor());
        let (shown, retry_at, reported) = Default::default();
        Ok((target, CurlSource { multi: self, mirror: RefCell::new(mirror), shown, retry_at, reported }))
    }
}

/// One reactor's view of a multi handle.
pub struct CurlSource {
    multi: Rc<Multi>,
    mirror: RefCell<Mirror>,
    /// The version whose sockets the mirror was given.
    shown: Cell<Option<u64>>,
    /// When to run the transfers anyway, if the mirror could not take them.
    retry_at: Cell<Option<Moment>>,
    /// The version at the last report. An edge-triggered watcher hears of a due timeout only once.
    reported: Cell<Option<u64>>,
}

impl CurlSource {
    /// The same for all sources of one multi handle.
    pub fn multi_address(&self) -> usize {
        Rc::as_ptr(&self.multi).addr()
    }
}

impl Source for CurlSource {
    fn arm(&self) -> Option<Moment> {
        self.reported.set(None);
        None
    }

    fn inspect(&self, interest: Events) -> Inspection {
        // Adding or resuming a transfer only sets the timeout, so every wait asks for it.
        let answer = |readable, wake_by| Inspection { readable, again: true, wake_by, lists: false };
        let Ok(timeout) = self.multi.timeout() else {
            self.mirror.borrow_mut().clear();
            self.shown.set(None);
            return answer(false, None);
        };
        let version = Some(self.multi.version());
        let is_level = !interest.contains(Events::EDGE);
        if self.shown.get() != version {
            let sockets = self.multi.sockets();
            // Busy transfers change again before a wait blocks, so they are spared the mirror.
            if is_level && (timeout == Some(Duration::ZERO) || is_any_ready(&sockets)) {
                return answer(true, None);
            }
            let refusal = self.mirror.borrow_mut().show(&sockets).err();
            self.retry_at.set(refusal.map(|_| Moment::now().after(RETRY_INTERVAL)));
            self.shown.set(version);
        }
        let retry = self.retry_at.get().map(|moment| moment.since(Moment::now()));
        match timeout.into_iter().chain(retry).min() {
            Some(Duration::ZERO) => answer(is_level || self.reported.get() != version, None),
            rest => answer(false, rest.map(|rest| Moment::now().after(rest))),
        }
    }

    fn reported(&self) {
        self.reported.set(Some(self.multi.version()));
    }

    fn after_fork(&self) -> Result<Option<Descriptor>> {
        let mut mirror = self.mirror.borrow_mut();
        self.shown.set(None);
        mirror.renew()?;
        Ok(Some(mirror.descriptor()))
    }
}

fn is_any_ready(sockets: &Sockets) -> bool {
    let (mut probe, mut ready) = (Probe::default(), Vec::new());
    sockets.iter().for_each(|(&socket, &interest)| probe.push(socket, mirror::ANY, interest));
    !probe.is_empty() && probe.wait(&mut ready, Some(Duration::ZERO)).is_ok() && !ready.is_empty()
}
