//! The table that tells the process-wide handler where each signal goes.
//!
//! The handler takes no lock. A writer takes a route or an inbox out of its reach, and frees it when
//! no handler is reading. So no inbox closes while a handler on another thread writes to it.

use std::ffi::c_int;
use std::ptr;
use std::sync::atomic::{AtomicPtr, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Once};

use super::disposition::{Earlier, HIGHEST};
use super::inbox::Inbox;
use crate::source::fork_lock::ForkLock;

const SIGNALS: usize = HIGHEST as usize + 1;

/// What the handler sees of one signal.
struct Route {
    /// Outlives the last inbox, for a signal that is on its way or a later handler that chains ours.
    earlier: Earlier,
    /// One for each seat, or more. An empty one is null.
    inboxes: Box<[AtomicPtr<Inbox>]>,
}

/// A signal's subscribers. Each has a seat, so that coming and going takes no time for the others.
struct Seats {
    inboxes: Vec<Option<Arc<Inbox>>>,
    vacant: Vec<usize>,
}

static ROUTES: [AtomicPtr<Route>; SIGNALS] = [const { AtomicPtr::new(ptr::null_mut()) }; SIGNALS];
static READERS: AtomicUsize = AtomicUsize::new(0);
static WRITER: ForkLock<Writer> =
    ForkLock::new(Writer([const { Seats { inboxes: Vec::new(), vacant: Vec::new() } }; SIGNALS]));

/// The right to change routes.
pub struct Writer([Seats; SIGNALS]);

pub fn write<R>(change: impl FnOnce(&mut Writer) -> R) -> R {
    reset_readers_in_children();
    WRITER.with(change)
}

impl Writer {
    fn route(&self, signal: c_int) -> Option<&Route> {
        // SAFETY: only `publish` frees a route, and it needs the writer to itself.
        unsafe { ROUTES[signal as usize].load(SeqCst).as_ref() }
    }

    pub fn earlier(&self, signal: c_int) -> Option<Earlier> {
        self.route(signal).map(|route| route.earlier)
    }

    pub fn subscribers(&self, signal: c_int) -> usize {
        let seats = &self.0[signal as usize];
        seats.inboxes.len() - seats.vacant.len()
    }

    /// Replaces the route by one with room for twice the seats.
    pub fn publish(&mut self, signal: c_int, earlier: Earlier) {
        let seats = &self.0[signal as usize].inboxes;
        let cell = |seat| AtomicPtr::new(pointer(seats.get(seat).and_then(Option::as_ref)));
        let route = Box::new(Route { earlier, inboxes: (0..2 * seats.len()).map(cell).collect() });
        let old = ROUTES[signal as usize].swap(Box::into_raw(route), SeqCst);
        await_readers();
        if !old.is_null() {
            // SAFETY: it came from a box. Handlers that could see it have finished, and later ones cannot.
            drop(unsafe { Box::from_raw(old) });
        }
    }

    /// An empty seat, until `leave`.
    pub fn take_seat(&mut self, signal: c_int) -> usize {
        let seats = &mut self.0[signal as usize];
        seats.vacant.pop().unwrap_or_else(|| {
            seats.inboxes.push(None);
            seats.inboxes.len() - 1
        })
    }

    pub fn seat(&mut self, signal: c_int, seat: usize, inbox: Option<&Arc<Inbox>>) {
        let before = std::mem::replace(&mut self.0[signal as usize].inboxes[seat], inbox.cloned());
        match self.route(signal) {
            Some(route) if seat < route.inboxes.len() => route.inboxes[seat].store(pointer(inbox), SeqCst),
            Some(route) => self.publish(signal, route.earlier),
            None => {}
        }
        await_readers();
        drop(before);
    }

    pub fn leave(&mut self, signal: c_int, seat: usize) {
        self.seat(signal, seat, None);
        self.0[signal as usize].vacant.push(seat);
        if let Some(earlier) = self.earlier(signal).filter(|_| self.subscribers(signal) == 0) {
            self.0[signal as usize] = Seats { inboxes: Vec::new(), vacant: Vec::new() };
            self.publish(signal, earlier);
        }
    }
}

fn pointer(inbox: Option<&Arc<Inbox>>) -> *mut Inbox {
    inbox.map_or(ptr::null(), Arc::as_ptr).cast_mut()
}

fn await_readers() {
    while READERS.load(SeqCst) != 0 {
        std::thread::yield_now();
    }
}

/// A handler that runs on another thread during a fork never finishes in the child.
///
/// Not to be called by the writer: a fork may hold the C library's lock while it waits for ours.
pub fn reset_readers_in_children() {
    extern "C" fn in_child() {
        READERS.store(0, SeqCst);
    }
    static REGISTER: Once = Once::new();
    // SAFETY: the handler only touches an atomic, and the library is never unloaded.
    REGISTER.call_once(|| unsafe {
        libc::pthread_atfork(None, None, Some(in_child));
    });
}

/// What came of handing a signal to its inboxes.
pub struct Delivery {
    pub earlier: Earlier,
    /// This process has an inbox for it.
    pub is_taken: bool,
    /// By one that is exclusive.
    pub is_taken_exclusively: bool,
}

/// For the handler. `None` if the signal has never had a subscriber.
pub fn deliver(signal: c_int, process: u32) -> Option<Delivery> {
    let slot = ROUTES.get(signal as usize)?;
    READERS.fetch_add(1, SeqCst);
    // SAFETY: no route is freed while a reader is counted.
    let delivery = unsafe { slot.load(SeqCst).as_ref() }.map(|route| {
        let mut delivery = Delivery { earlier: route.earlier, is_taken: false, is_taken_exclusively: false };
        // SAFETY: nor is an inbox that a route has pointed to.
        let inboxes = route.inboxes.iter().filter_map(|inbox| unsafe { inbox.load(SeqCst).as_ref() });
        for inbox in inboxes.filter(|inbox| inbox.accept(signal, process)) {
            delivery.is_taken = true;
            delivery.is_taken_exclusively |= inbox.is_exclusive;
        }
        delivery
    });
    READERS.fetch_sub(1, SeqCst);
    delivery
}
