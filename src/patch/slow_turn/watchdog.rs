//! The thread that notices a turn which has lasted too long. It takes no lock, so a fork may come at any time.

use std::io;
use std::sync::Arc;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use super::hooks::InterruptFlag;
use crate::backend::monotonic_nanoseconds as now;
use crate::fork::Lineage;

/// PHP code heeds an interrupt sooner than this, in nanoseconds. A call that blocks does not.
const PROMPT: u64 = 1_000_000;

/// Times are in nanoseconds, and 0 stands for none.
#[derive(Default)]
struct Shared {
    /// Without one, the thread ends.
    limit: AtomicU64,
    turn_began: AtomicU64,
    /// When the thread set the interrupt flag, until PHP has heeded it.
    interrupted_at: AtomicU64,
    /// The thread sleeps until it is told of a turn.
    is_parked: AtomicBool,
}

/// An interrupt that the watchdog has asked for.
pub struct Alarm {
    pub now: Duration,
    /// How long the turn has lasted. `None` if it has ended meanwhile, or has had its alarm.
    pub blocked: Option<Duration>,
    /// The time went to one call, not to PHP code.
    pub was_in_call: bool,
}

pub struct Watchdog {
    shared: Arc<Shared>,
    /// `None` while it is dropped.
    thread: Option<JoinHandle<()>>,
    lineage: Lineage,
    /// When the last turn with an alarm began.
    alarmed_turn: u64,
}

impl Watchdog {
    /// Starts the thread, and a turn.
    pub fn start(limit: Duration, flag: InterruptFlag) -> io::Result<Self> {
        let (limit, turn_began) = ((limit.as_nanos() as u64).into(), now().into());
        let shared = Arc::new(Shared { limit, turn_began, ..Shared::default() });
        let for_thread = Arc::clone(&shared);
        let thread = Some(crate::thread::spawn("poll watchdog", move || for_thread.watch(&flag))?);
        Ok(Self { shared, thread, lineage: Lineage::current(), alarmed_turn: 0 })
    }

    /// True in a forked child, which does not have the thread.
    pub fn is_inherited(&self) -> bool {
        self.lineage.is_inherited()
    }

    pub fn set_limit(&self, limit: Duration) {
        self.shared.limit.store(limit.as_nanos() as u64, SeqCst);
        self.wake();
    }

    pub fn begin_turn(&self) {
        self.shared.turn_began.store(now(), SeqCst);
        if self.shared.is_parked.load(SeqCst) && self.shared.is_parked.swap(false, SeqCst) {
            self.wake();
        }
    }

    /// Returns when it began, if there was one.
    pub fn end_turn(&self) -> Option<Duration> {
        let began = self.shared.turn_began.load(Relaxed);
        self.shared.turn_began.store(0, Relaxed);
        (began != 0).then(|| Duration::from_nanos(began))
    }

    /// `None` unless it has set the interrupt flag. It stays the cause for as long as the flag is not cleared.
    pub fn alarm(&mut self, is_flag_cleared: bool) -> Option<Alarm> {
        let Shared { limit, turn_began, interrupted_at, .. } = &*self.shared;
        let asked = if is_flag_cleared { interrupted_at.swap(0, SeqCst) } else { interrupted_at.load(SeqCst) };
        let now = (asked != 0).then(now)?;
        let began = turn_began.load(Relaxed);
        let is_overdue = began != 0 && began != self.alarmed_turn && now - began >= limit.load(Relaxed);
        if is_overdue {
            self.alarmed_turn = began;
        }
        let blocked = is_overdue.then(|| Duration::from_nanos(now - began));
        Some(Alarm { now: Duration::from_nanos(now), blocked, was_in_call: now.saturating_sub(asked) > PROMPT })
    }

    fn wake(&self) {
        self.thread.iter().for_each(|thread| thread.thread().unpark());
    }
}

impl Drop for Watchdog {
    fn drop(&mut self) {
        if self.is_inherited() {
            return std::mem::forget(self.thread.take());
        }
        self.set_limit(Duration::ZERO);
        // It must not outlive the flag.
        self.thread.take().map(JoinHandle::join);
    }
}

impl Shared {
    /// The thread's work. It wakes about once in each span of the limit, and not at all during a long wait.
    fn watch(&self, flag: &InterruptFlag) {
        let (mut interrupted, mut may_park) = ((0, 0), false);
        while let limit @ 1.. = self.limit.load(SeqCst) {
            let began = self.turn_began.load(SeqCst);
            if began != 0 && (began, limit) != interrupted {
                may_park = false;
                match (began + limit).checked_sub(now()) {
                    Some(left) => thread::park_timeout(Duration::from_nanos(left)),
                    None => {
                        interrupted = (began, limit);
                        self.interrupted_at.store(now(), SeqCst);
                        flag.set();
                    }
                }
            } else if std::mem::take(&mut may_park) {
                self.is_parked.store(true, SeqCst);
                if self.turn_began.load(SeqCst) == began {
                    thread::park();
                }
            } else {
                // A turn that begins meanwhile is not overdue before this ends. Parking at once would have a busy
                // loop wake the thread for every turn.
                thread::park_timeout(Duration::from_nanos(limit));
                may_park = true;
            }
        }
    }
}
