//! A flag that any thread can raise, by its token, to wake a reactor.

use std::collections::BTreeMap;
use std::io;
use std::rc::Rc;

use super::fork_lock::ForkLock;
use super::waker::{self, Waker};
use super::{Support, Watchable};
use crate::backend::Descriptor;
use crate::error::Result;
use crate::fork::Lineage;
use crate::reactor::{Source, Target};

/// The flags live here and not in their owners, so that none closes while another thread wakes it.
static FLAGS: ForkLock<Flags> = ForkLock::new(Flags { by_token: BTreeMap::new(), last_token: 0 });

struct Flags {
    by_token: BTreeMap<u64, Flag>,
    last_token: u64,
}

struct Flag {
    raised: bool,
    /// `None` in a forked child that could not get one of its own.
    waker: Option<Waker>,
    /// The process whose waker it is. A child's flag starts as a copy, and gets a waker when it is polled.
    lineage: Lineage,
}

impl Flag {
    fn own_waker(&self) -> Option<&Waker> {
        self.waker.as_ref().filter(|_| !self.lineage.is_inherited())
    }

    fn descriptor(&mut self) -> io::Result<Descriptor> {
        if let Some(waker) = self.own_waker() {
            return Ok(waker.descriptor());
        }
        // Closing first frees the descriptor that a process at its limit needs.
        (self.waker, self.lineage) = (None, Lineage::current());
        let waker = self.waker.insert(Waker::new()?);
        if self.raised {
            waker.wake();
        }
        Ok(waker.descriptor())
    }
}

pub fn support() -> Support {
    Ok(waker::MECHANISM)
}

/// Raises a flag from any thread, though not from a signal handler. False if its owner is gone.
pub fn notify_token(token: u64) -> bool {
    FLAGS.with(|flags| {
        let Some(flag) = flags.by_token.get_mut(&token) else { return false };
        flag.raised = true;
        // Also when it was raised already, which is a new edge.
        if let Some(waker) = flag.own_waker() {
            waker.wake();
        }
        true
    })
}

pub struct Notifier {
    token: u64,
}

impl Notifier {
    pub fn new() -> Result<Self> {
        let flag = Flag { raised: false, waker: Some(Waker::new()?), lineage: Lineage::current() };
        FLAGS.with(|flags| {
            flags.last_token += 1;
            flags.by_token.insert(flags.last_token, flag);
            Ok(Self { token: flags.last_token })
        })
    }

    /// Never 0, and never given out again.
    pub fn token(&self) -> u64 {
        self.token
    }

    pub fn is_raised(&self) -> bool {
        self.with_flag(|flag| flag.raised)
    }

    pub fn notify(&self) {
        notify_token(self.token);
    }

    pub fn clear(&self) {
        self.with_flag(|flag| {
            if std::mem::take(&mut flag.raised)
                && let Some(waker) = flag.own_waker()
            {
                waker.reset();
            }
        });
    }

    fn with_flag<R>(&self, visit: impl FnOnce(&mut Flag) -> R) -> R {
        FLAGS.with(|flags| visit(flags.by_token.get_mut(&self.token).expect("the flag lives as long as its owner")))
    }
}

impl Drop for Notifier {
    fn drop(&mut self) {
        FLAGS.with(|flags| flags.by_token.remove(&self.token));
    }
}

impl Watchable for Notifier {
    type Source = NotifySource;

    fn source(self: Rc<Self>) -> Result<(Target, NotifySource)> {
        Ok((Target::Pollable(self.with_flag(Flag::descriptor)?), NotifySource(self)))
    }
}

pub struct NotifySource(Rc<Notifier>);

impl Source for NotifySource {
    fn after_fork(&self) -> Result<Option<Descriptor>> {
        Ok(Some(self.0.with_flag(Flag::descriptor)?))
    }
}
