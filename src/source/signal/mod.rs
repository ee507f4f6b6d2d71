//! Signals, by a handler that writes their numbers to a pipe.
//!
//! The signal mask is left alone, since children inherit it: that rules out signalfd.

mod disposition;
mod inbox;
mod routes;

use std::cell::{Cell, RefCell};
use std::ffi::c_int;
use std::rc::Rc;
use std::sync::Arc;

pub use self::disposition::Unwrap;
use self::inbox::Inbox;
pub use self::routes::reclaim;
pub(super) use self::routes::reset_readers_in_children;
use super::{Support, Watchable};
use crate::backend::Descriptor;
use crate::error::{Code, Error, Result};
use crate::reactor::{Source, Target};

macro_rules! named {
    ($($name:ident)*) => { &[$((stringify!($name), libc::$name)),*] };
}

/// The signals that every Unix has and that can be watched.
pub const NAMED: &[(&str, c_int)] = named! {
    SIGHUP SIGINT SIGQUIT SIGABRT SIGUSR1 SIGUSR2 SIGPIPE SIGALRM SIGTERM SIGCHLD SIGCONT SIGTSTP SIGTTIN SIGTTOU
    SIGURG SIGXCPU SIGXFSZ SIGVTALRM SIGWINCH SIGIO
};

pub fn support() -> Support {
    Ok("sigaction")
}

/// The signal with this number, or why it cannot be watched.
pub fn watchable(number: i64) -> std::result::Result<c_int, &'static str> {
    let exists = |&signal: &c_int| (1..=routes::HIGHEST).contains(&signal) && disposition::current(signal).is_ok();
    match c_int::try_from(number) {
        Ok(libc::SIGKILL | libc::SIGSTOP) => Err("cannot be caught"),
        // Returning from the handler would run the faulty instruction again, for ever.
        Ok(libc::SIGSEGV | libc::SIGBUS | libc::SIGFPE | libc::SIGILL) => Err("reports a crash"),
        signal => signal.ok().filter(exists).ok_or("is not a signal"),
    }
}

/// A set of signals. They are caught while it is watched, and wait in it until they are drained.
pub struct Signals {
    numbers: Vec<c_int>,
    unwrap: Unwrap,
    inbox: RefCell<Arc<Inbox>>,
    watches: Cell<usize>,
}

impl Signals {
    pub fn new(requested: &[c_int], unwrap: Unwrap) -> Result<Self> {
        let mut numbers = Vec::new();
        for &signal in requested {
            if !numbers.contains(&signal) {
                let refusal = |why| Error::explained(Code::Invalid, format!("{signal} {why}"));
                numbers.push(watchable(signal.into()).map_err(refusal)?);
            }
        }
        let inbox = RefCell::new(Arc::new(Inbox::new(numbers.len())?));
        Ok(Self { numbers, unwrap, inbox, watches: Cell::new(0) })
    }

    /// Each once, in the order first given.
    pub fn numbers(&self) -> &[c_int] {
        &self.numbers
    }

    /// The signals that came since the last call, oldest first.
    pub fn drain(&self) -> Result<Vec<c_int>> {
        Ok(self.own_inbox()?.drain())
    }

    fn own_inbox(&self) -> Result<Arc<Inbox>> {
        if self.inbox.borrow().is_inherited() {
            let inbox = Arc::new(Inbox::new(self.numbers.len())?);
            let inherited = self.inbox.replace(Arc::clone(&inbox));
            if self.watches.get() > 0 {
                routes::redirect(&self.numbers, &inherited, &inbox);
            }
        }
        Ok(Arc::clone(&self.inbox.borrow()))
    }
}

impl Watchable for Signals {
    type Source = SignalSource;

    fn source(self: Rc<Self>) -> Result<(Target, SignalSource)> {
        let inbox = self.own_inbox()?;
        self.watches.set(self.watches.get() + 1);
        // If a signal is refused, dropping this takes the others back.
        let watch = SignalSource(self);
        routes::subscribe(&watch.0.numbers, &inbox, watch.0.unwrap)?;
        Ok((Target::Pollable(inbox.descriptor()), watch))
    }
}

pub struct SignalSource(Rc<Signals>);

impl Source for SignalSource {
    fn after_fork(&self) -> Result<Option<Descriptor>> {
        Ok(Some(self.0.own_inbox()?.descriptor()))
    }
}

impl Drop for SignalSource {
    fn drop(&mut self) {
        let signals = &self.0;
        signals.watches.set(signals.watches.get() - 1);
        if signals.watches.get() == 0 {
            routes::unsubscribe(&signals.numbers, &signals.inbox.borrow());
        }
    }
}
