//! What a libcurl multi handle is waiting for: its sockets and its timeout.

use std::cell::{Cell, RefCell};
use std::ffi::{c_int, c_void};
use std::ptr::{self, NonNull};
use std::rc::Rc;
use std::time::Duration;

use super::announcements::Announcements;
use super::library::{self, Library, SocketCallback, WaitFd};
use super::sockets::{self, Socket};
use super::spin::SpinGuard;
use crate::reactor::Moment;

/// How many passes `run` makes before it leaves the rest to the next.
const MOST_PASSES: usize = 4;
/// How often the transfers run while one may have a socket that libcurl will never announce.
const UNANNOUNCED_INTERVAL: Duration = Duration::from_millis(10);

/// What `curl_multi_perform` would have answered.
#[derive(Clone, Copy)]
pub struct Outcome {
    pub code: c_int,
    pub running: c_int,
}

pub struct Multi {
    library: Library,
    /// libcurl's handle. `None` once it is closed.
    raw: Cell<Option<NonNull<c_void>>>,
    changes: Cell<u64>,
    /// The last list of `curl_multi_waitfds`, which is kept for its size.
    listed: RefCell<Vec<WaitFd>>,
    announcements: Announcements,
    /// The announcements are incomplete until the next `run`.
    is_incomplete: Cell<bool>,
    /// They may be incomplete until the present transfers have ended.
    has_unannounced: Cell<bool>,
    is_running: Cell<bool>,
    spin_guard: RefCell<SpinGuard>,
    last_progress: Cell<u64>,
    /// When a due timeout counts again.
    paused_until: Cell<Option<Moment>>,
    /// When it has work whatever libcurl's timeout says.
    retry_at: Cell<Option<Moment>>,
}

impl Multi {
    /// Starts to follow a multi handle. `None` inside one of its callbacks, where libcurl takes no option.
    ///
    /// # Safety
    /// `raw` is a multi handle of that library, which lives until `close`. The result outlives it.
    pub unsafe fn adopt(library: Library, raw: NonNull<c_void>, has_transfers: bool) -> Option<Rc<Self>> {
        let multi = Rc::new(Self {
            library,
            raw: Cell::new(Some(raw)),
            changes: Cell::new(0),
            listed: RefCell::default(),
            announcements: Announcements::default(),
            is_incomplete: Cell::new(has_transfers && library.waitfds.is_none()),
            has_unannounced: Cell::new(false),
            is_running: Cell::new(false),
            spin_guard: RefCell::default(),
            last_progress: Cell::new(0),
            paused_until: Cell::new(None),
            retry_at: Cell::new(None),
        });
        multi.timeout().ok()?;
        if library.waitfds.is_none() {
            let callback: SocketCallback = Announcements::receive;
            // SAFETY: the options take a callback and its data, which outlives the handle.
            unsafe {
                (library.setopt)(raw.as_ptr(), library::OPTION_SOCKET_DATA, &raw const multi.announcements);
                (library.setopt)(raw.as_ptr(), library::OPTION_SOCKET_FUNCTION, callback);
            }
        }
        Some(multi)
    }

    pub fn library(&self) -> Library {
        self.library
    }

    /// libcurl's handle. `None` once it is closed.
    pub fn raw(&self) -> Option<NonNull<c_void>> {
        self.raw.get()
    }

    pub fn close(&self) {
        self.raw.set(None);
        self.note_change();
    }

    /// Notes that the sockets may have changed.
    pub fn note_change(&self) {
        self.changes.set(self.changes.get() + 1);
    }

    /// Notes that a transfer may have been resumed before `adopt`. An old libcurl then takes its socket for announced.
    pub fn note_earlier_pause(&self) {
        self.has_unannounced.set(self.is_incomplete.get());
    }

    /// Notes that a transfer is added or resumed, which libcurl tells only by a due timeout.
    pub fn note_new_work(&self) {
        if self.paused_until.take().is_some() {
            self.spin_guard.borrow_mut().reset();
        }
    }

    /// Notes that transfers have been removed.
    pub fn note_removal(&self, any_left: bool) {
        let is_any_missing =
            self.library.withdraws_late() && !self.is_running.get() && self.announcements.take_any_withdrawn();
        self.is_incomplete.set((self.is_incomplete.get() || is_any_missing) && any_left);
        self.spin_guard.borrow_mut().reset();
        self.paused_until.set(None);
        self.note_change();
    }

    /// Empties the wake-up descriptor before a `curl_multi_perform`, which does the work that a wake-up stands for.
    pub fn drain_wake_ups(&self) {
        let Some(raw) = self.raw.get().filter(|_| self.library.keeps_wake_ups()) else { return };
        // The wake-up descriptor comes first in the list. Asking it alone spares a walk over all transfers.
        let first = self.listed.borrow().first().and_then(WaitFd::socket);
        if sockets::ready(first.as_slice()).next().is_some() {
            // SAFETY: the handle is alive, and the call neither blocks nor runs a callback.
            unsafe { (self.library.wait)(raw.as_ptr(), ptr::null_mut(), 0, 0, ptr::null_mut()) };
        }
    }

    /// True if its sockets are only known after `run`, which can be called now.
    pub fn needs_run(&self) -> bool {
        self.library.waitfds.is_none() && self.timeout().is_ok()
    }

    /// Runs the transfers as `curl_multi_perform` does, and has their sockets announced. It may take
    /// several passes, each only if `may_go_on` allows. `progress` counts the bytes of all transfers.
    pub fn run(&self, mut may_go_on: impl FnMut() -> bool, progress: impl Fn() -> u64) -> Option<Outcome> {
        let mut outcome = None;
        self.is_incomplete.set(true);
        for _ in (0..MOST_PASSES).take_while(|_| self.is_incomplete.get() && may_go_on()) {
            // `may_go_on` or a callback may have closed it.
            let (raw, mut running) = (self.raw.get()?, 0);
            self.announcements.take_any_withdrawn();
            self.is_running.set(true);
            // SAFETY: the handle is alive.
            let code = unsafe { (self.library.socket_all)(raw.as_ptr(), &mut running) };
            self.is_running.set(false);
            self.is_incomplete.set(self.announcements.take_any_withdrawn() && code == library::OK && running > 0);
            outcome = Some(Outcome { code, running });
        }
        self.note_run(outcome.map_or(0, |outcome| outcome.running.into()), progress);
        outcome
    }

    /// Notes a `curl_multi_perform`, with the number of unfinished transfers. `progress` is as for `run`.
    pub fn note_run(&self, running: i64, progress: impl Fn() -> u64) {
        self.note_change();
        self.paused_until.set(None);
        self.retry_at.set(None);
        let mut guard = self.spin_guard.borrow_mut();
        if guard.needs_check(running) {
            if self.library.wakes_early() {
                self.yield_if_stalled(progress());
            }
            guard.check(&self.announcements.sockets(), self.timeout().unwrap_or(None), progress);
            self.paused_until.set(guard.timeout_pause().map(|pause| Moment::now().after(pause)));
            self.retry_at.set(guard.write_pause().map(|pause| Moment::now().after(pause)));
        }
        self.has_unannounced.set(self.has_unannounced.get() && running > 0);
        if self.has_unannounced.get() {
            self.retry_at.set(Some(Moment::now().after(UNANNOUNCED_INTERVAL)));
        }
    }

    /// Lets libcurl's thread finish a lookup that it has announced, if the two share a core.
    fn yield_if_stalled(&self, progress: u64) {
        if self.last_progress.replace(progress) == progress {
            std::thread::yield_now();
        }
    }

    /// A count that goes up whenever the sockets may have changed. A number may have been closed and reused.
    pub(super) fn version(&self) -> u64 {
        self.changes.get() + self.announcements.count()
    }

    /// How long until it has work whatever its sockets do. An error if it can do none: it is
    /// closed, or is in one of its own callbacks.
    pub(super) fn timeout(&self) -> Result<Option<Duration>, ()> {
        let (raw, mut milliseconds) = (self.raw.get().ok_or(())?, -1);
        // SAFETY: the handle is alive, and the call runs no callback.
        if self.is_running.get() || unsafe { (self.library.timeout)(raw.as_ptr(), &mut milliseconds) } != library::OK {
            return Err(());
        }
        if milliseconds == 0 || self.is_incomplete.get() {
            return Ok(Some(self.paused_until.get().map_or(Duration::ZERO, |moment| moment.since(Moment::now()))));
        }
        let retry = self.retry_at.get().map(|moment| moment.since(Moment::now()));
        Ok(milliseconds.try_into().ok().map(Duration::from_millis).into_iter().chain(retry).min())
    }

    /// The sockets to wait for. Ask for the timeout afterwards: with c-ares, this sets the timer for a lost packet.
    pub(super) fn sockets(&self) -> Vec<Socket> {
        let (Some(waitfds), Some(raw)) = (self.library.waitfds, self.raw.get()) else {
            let guard = self.spin_guard.borrow();
            return self.announcements.sockets().into_iter().filter_map(|socket| guard.filter(socket)).collect();
        };
        let mut list = self.listed.borrow_mut();
        let mut room = list.len() + 64;
        loop {
            let mut count = 0;
            list.clear();
            list.resize(room, WaitFd::default());
            // SAFETY: the handle is alive, the list has that many entries, and the call runs no callback.
            let code = unsafe { waitfds(raw.as_ptr(), list.as_mut_ptr(), room as _, &mut count) };
            // For a list that is too short, 8.8 gives no count, and others that of the entries that fit.
            if code != library::OUT_OF_MEMORY || list[room - 1].socket().is_none() {
                list.truncate(count as usize);
                return list.iter().filter_map(WaitFd::socket).collect();
            }
            room *= 2;
        }
    }
}
