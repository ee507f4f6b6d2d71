//! Listening sockets, which the reactor knows by the program's accepting from them.
//!
//! `limit` has them rest while the process is short of descriptors, and `sharing` has a client wake
//! only one of the processes that accept from the same socket. What is known of a listener outlives
//! its registration, since many programs remove that and add it again for each client.

mod limit;
mod sharing;

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

pub use self::limit::Admission;
use super::slots::Polled;
use super::{Moment, Reactor, Source};
use crate::backend::listener::{Shortage, announce_accepting, is_near_limit};
use crate::backend::{Descriptor, OpenFile};
use crate::event::Events;

/// For how long an accept trusts what the system has said of the listener and the limit.
const TRUSTED_FOR: Duration = Duration::from_secs(1);

struct Listener {
    /// Tells it from a later socket of the same number.
    file: OpenFile,
    trusted_until: Moment,
    /// Calls of accept, whatever came of them.
    attempts: u64,
    /// Reports since the last of those.
    unanswered: u8,
    /// Reports in a row that the program could not accept a client for.
    failures: u8,
    /// An accept was refused while it had no registration, and it has had none since.
    is_refused_unwatched: bool,
    is_shared: bool,
}

#[derive(Default)]
pub(super) struct Listeners {
    known: BTreeMap<Descriptor, Listener>,
    /// Those that rest, each with the interest that its owner has asked for.
    resting: BTreeMap<Descriptor, Events>,
    /// Those that the backend has with exclusive wake-ups.
    exclusive: BTreeSet<Descriptor>,
    /// Those of them that have given a client since they last went to the back of their queue.
    served: BTreeSet<Descriptor>,
    /// With more descriptors installed than this, the process has gained a lasting connection.
    high_water: usize,
    /// When to look at the resting and the exclusive ones.
    pub next_check: Option<Moment>,
}

impl Listeners {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.known.is_empty()
    }

    fn check_within(&mut self, delay: Duration) {
        let moment = Moment::now().after(delay);
        self.next_check = Some(self.next_check.map_or(moment, |next| next.min(moment)));
    }

    /// Who serves a new registration of this descriptor.
    pub fn classify(&mut self, descriptor: Descriptor) -> Polled {
        let Some(listener) = self.known.get_mut(&descriptor) else { return Polled::Own(descriptor) };
        listener.is_refused_unwatched = false;
        // Mistaking another socket for a listener that gets no special treatment does no harm, and saves a system call.
        if (listener.is_shared || self.resting.contains_key(&descriptor)) && !listener.file.holds() {
            self.forget(descriptor);
            return Polled::Own(descriptor);
        }
        Polled::Listener(descriptor)
    }

    /// For a listener that has closed, or is not watched any more.
    fn forget(&mut self, descriptor: Descriptor) {
        self.known.remove(&descriptor);
        self.resting.remove(&descriptor);
    }
}

impl<S: Source> Reactor<S> {
    /// Call after the program has tried to accept from this socket, with the client that it got. Does nothing
    /// unless the socket is or was watched here. Returns why the listeners have begun to rest, if they have.
    pub fn note_accept(&mut self, descriptor: Descriptor, client: Option<Descriptor>) -> Option<Shortage> {
        // A child that has not used an inherited reactor must not have it catch signals.
        if !self.slots.has_had(descriptor) || self.lineage.is_inherited() || self.recover().is_err() {
            return None;
        }
        let now = Moment::now();
        let is_fresh = self.listeners.known.get(&descriptor).is_none_or(|listener| listener.trusted_until <= now);
        if is_fresh {
            self.refresh_listener(descriptor, now);
        }
        let listener = self.listeners.known.get_mut(&descriptor)?;
        let was_reported = std::mem::take(&mut listener.unanswered) > 0;
        listener.attempts += 1;
        listener.failures = if client.is_some() { 0 } else { listener.failures.saturating_add(was_reported.into()) };
        // Far from the limit, one failure is a client that another process has taken.
        let is_suspect =
            client.is_none() && (is_fresh || (was_reported && (listener.failures > 1 || is_near_limit(descriptor))));
        if listener.is_shared {
            self.listeners.note_served(descriptor);
        } else if is_fresh || listener.attempts.is_power_of_two() {
            self.look_for_other_acceptors(descriptor);
        }
        if is_fresh || is_suspect || client.is_some_and(is_near_limit) { self.rest_if_short(is_suspect) } else { None }
    }

    #[cold]
    fn refresh_listener(&mut self, descriptor: Descriptor, now: Moment) {
        if !self.listeners.known.get(&descriptor).is_some_and(|listener| listener.file.holds()) {
            self.listeners.forget(descriptor);
            let Ok(file) = OpenFile::of(descriptor) else { return };
            let (trusted_until, attempts, unanswered, failures, is_refused_unwatched, is_shared) = Default::default();
            let listener =
                Listener { file, trusted_until, attempts, unanswered, failures, is_refused_unwatched, is_shared };
            self.listeners.known.insert(descriptor, listener);
            self.slots.mark_listener(descriptor);
        }
        self.listeners.known.entry(descriptor).and_modify(|listener| listener.trusted_until = now.after(TRUSTED_FOR));
        if self.backend.has_exclusive_wake_ups() {
            announce_accepting(descriptor);
        }
    }

    pub(super) fn note_listener_report(&mut self, descriptor: Descriptor) {
        let Some(listener) = self.listeners.known.get_mut(&descriptor) else { return };
        listener.unanswered = listener.unanswered.saturating_add(1);
        // A process that has stopped accepting must not keep clients from the others.
        if listener.unanswered > 1 && listener.is_shared {
            self.set_shared(descriptor, false);
        }
    }

    #[cold]
    pub(super) fn check_listeners(&mut self) {
        self.listeners.next_check = None;
        self.wake_if_room();
        self.check_exclusive();
    }

    /// The slot that watches a known listener.
    fn listener_slot(&self, descriptor: Descriptor) -> Option<u32> {
        self.slots.find(descriptor).filter(|&index| self.slots[index].polled() == Polled::Listener(descriptor))
    }
}
