//! What a libcurl multi handle is waiting for.
//!
//! From 8.8 on, libcurl lists its sockets on request. Before, its only list leaves out descriptors
//! from 1024 up, so there the sockets come from its socket callback.

use std::cell::{Cell, RefCell};
use std::ffi::{c_int, c_void};
use std::ptr::NonNull;
use std::rc::Rc;
use std::time::Duration;

use super::library::{self, Library, SocketCallback, WaitFd};
use super::sockets::{Sockets, interest};
use crate::backend::Descriptor;

/// Passes of `catch_up` before the rest is left to the owner's next `curl_multi_perform`.
const MOST_PASSES: usize = 4;

pub struct Multi {
    library: Library,
    /// `None` once it is closed.
    raw: Cell<Option<NonNull<c_void>>>,
    /// Goes up whenever the sockets may have changed. A number may have been closed and reused.
    version: Cell<u64>,
    /// What the socket callback has said.
    announced: RefCell<Sockets>,
    any_withdrawn: Cell<bool>,
    /// `announced` is out of date.
    is_behind: Cell<bool>,
}

impl Multi {
    /// `None` inside one of its callbacks, where libcurl takes no option.
    ///
    /// # Safety
    /// `raw` is a multi handle of that library, which lives until `close`. The result outlives it.
    pub unsafe fn adopt(library: Library, raw: NonNull<c_void>, has_transfers: bool) -> Option<Rc<Self>> {
        let multi = Rc::new(Self {
            library,
            raw: Cell::new(Some(raw)),
            version: Cell::new(0),
            announced: RefCell::default(),
            any_withdrawn: Cell::new(false),
            is_behind: Cell::new(has_transfers && library.waitfds.is_none()),
        });
        multi.timeout().ok()?;
        if library.waitfds.is_none() {
            // SAFETY: the options take a callback and its data, which outlives the handle.
            unsafe {
                (library.setopt)(raw.as_ptr(), library::OPTION_SOCKET_DATA, Rc::as_ptr(&multi));
                (library.setopt)(raw.as_ptr(), library::OPTION_SOCKET_FUNCTION, announce as SocketCallback);
            }
        }
        Some(multi)
    }

    pub fn close(&self) {
        self.raw.set(None);
        self.changed();
    }

    fn changed(&self) {
        self.version.set(self.version.get() + 1);
    }

    /// Call after transfers have been removed.
    pub fn note_removal(&self, any_left: bool) {
        self.is_behind.set(self.is_behind.get() && any_left);
        self.changed();
    }

    /// Call after each `curl_multi_perform`. May run the transfers again, with their callbacks, for
    /// as long as `may_go_on` allows. Then it returns how many are still running.
    pub fn catch_up(&self, may_go_on: impl Fn() -> bool) -> Option<c_int> {
        self.changed();
        if self.library.waitfds.is_some() {
            return None;
        }
        self.is_behind.set(true);
        let mut running = None;
        for _ in (0..MOST_PASSES).take_while(|_| may_go_on()) {
            // `may_go_on` or a callback may have closed it.
            let (raw, mut count) = (self.raw.get()?, 0);
            self.any_withdrawn.set(false);
            // SAFETY: the handle is alive. Only this call has libcurl announce the sockets of all transfers.
            let worked = unsafe { (self.library.socket_all)(raw.as_ptr(), &mut count) } == library::OK;
            running = worked.then_some(count).or(running);
            // Withdrawing one transfer's closed socket also withdraws another's that has taken its number.
            if !worked || !self.any_withdrawn.get() {
                self.is_behind.set(false);
                break;
            }
        }
        self.changed();
        running
    }

    pub(super) fn version(&self) -> u64 {
        self.version.get()
    }

    /// How long until it has work whatever its sockets do. An error if it can do none: it is
    /// closed, or is in one of its own callbacks.
    pub(super) fn timeout(&self) -> Result<Option<Duration>, ()> {
        let (raw, mut milliseconds) = (self.raw.get().ok_or(())?, -1);
        // SAFETY: the handle is alive, and the call runs no callback.
        if unsafe { (self.library.timeout)(raw.as_ptr(), &mut milliseconds) } != library::OK {
            return Err(());
        }
        Ok(if self.is_behind.get() { Some(0) } else { milliseconds.try_into().ok() }.map(Duration::from_millis))
    }

    pub(super) fn sockets(&self) -> Sockets {
        let (Some(waitfds), Some(raw)) = (self.library.waitfds, self.raw.get()) else {
            return self.announced.borrow().clone();
        };
        let (mut list, mut count) = (vec![WaitFd::default(); 64], 0);
        // Not every version says how much room it needs.
        // SAFETY: the handle is alive, the list has that many entries, and the call runs no callback.
        while unsafe { waitfds(raw.as_ptr(), list.as_mut_ptr(), list.len() as _, &mut count) } == library::OUT_OF_MEMORY
            && count as usize >= list.len()
        {
            list.resize(count as usize * 2, WaitFd::default());
        }
        let mut sockets = Sockets::new();
        for entry in list.iter().take(count as usize) {
            *sockets.entry(entry.descriptor).or_default() |=
                interest(entry.events & library::WAIT_IN != 0, entry.events & library::WAIT_OUT != 0);
        }
        sockets.retain(|_, interest| !interest.is_empty());
        sockets
    }
}

/// libcurl's socket callback.
unsafe extern "C" fn announce(
    _: *mut c_void,
    socket: Descriptor,
    what: c_int,
    multi: *mut c_void,
    _: *mut c_void,
) -> c_int {
    // SAFETY: libcurl passes the data that `adopt` gave it.
    let multi = unsafe { &*multi.cast::<Multi>() };
    let interest = interest(what & library::POLL_IN != 0, what & library::POLL_OUT != 0);
    if interest.is_empty() {
        multi.announced.borrow_mut().remove(&socket);
        multi.any_withdrawn.set(true);
    } else {
        multi.announced.borrow_mut().insert(socket, interest);
    }
    multi.changed();
    library::OK
}
