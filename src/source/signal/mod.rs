//! Signals, by a handler that writes their numbers to a pipe.
//!
//! The signal mask is left alone, since children inherit it: that rules out signalfd.

mod disposition;
mod handler;
mod inbox;
mod routes;

use std::cell::{Cell, RefCell};
use std::ffi::c_int;
use std::rc::Rc;
use std::sync::Arc;

pub use self::disposition::SeeThrough;
pub use self::handler::{begin_spawn, end_spawn, reclaim};
use self::inbox::Inbox;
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
    let exists = |&signal: &c_int| (1..=disposition::HIGHEST).contains(&signal) && disposition::current(signal).is_ok();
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
    see_through: SeeThrough,
    /// `None` in a forked child that could not get one of its own.
    inbox: RefCell<Option<Arc<Inbox>>>,
    is_exclusive: bool,
    /// While it is watched, its seat for each of the numbers.
    seats: RefCell<Vec<usize>>,
    sources: Cell<usize>,
}

impl Signals {
    pub fn new(requested: &[c_int], see_through: SeeThrough) -> Result<Self> {
        let mut numbers = Vec::new();
        for &signal in requested {
            if !numbers.contains(&signal) {
                let refusal = |why| Error::explained(Code::Invalid, format!("{signal} {why}"));
                numbers.push(watchable(signal.into()).map_err(refusal)?);
            }
        }
        let inbox = RefCell::new(Some(Arc::new(Inbox::new(numbers.len(), false)?)));
        Ok(Self { numbers, see_through, inbox, is_exclusive: false, seats: RefCell::default(), sources: Cell::new(0) })
    }

    /// Has it keep its signals from the earlier handler.
    pub fn exclusive(mut self, is_exclusive: bool) -> Self {
        self.inbox.get_mut().iter_mut().filter_map(Arc::get_mut).for_each(|inbox| inbox.is_exclusive = is_exclusive);
        Self { is_exclusive, ..self }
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
        if let Some(inbox) = self.inbox.borrow().as_ref().filter(|inbox| !inbox.is_inherited()) {
            return Ok(Arc::clone(inbox));
        }
        // Closing first frees the descriptors that a process at its limit needs.
        self.set_inbox(None);
        let inbox = Arc::new(Inbox::new(self.numbers.len(), self.is_exclusive)?);
        self.set_inbox(Some(&inbox));
        Ok(inbox)
    }

    fn set_inbox(&self, inbox: Option<&Arc<Inbox>>) {
        routes::write(|writer| {
            self.numbers
                .iter()
                .zip(&*self.seats.borrow())
                .for_each(|(&signal, &seat)| writer.seat(signal, seat, inbox));
        });
        self.inbox.replace(inbox.cloned());
    }
}

impl Watchable for Signals {
    type Source = SignalSource;

    fn source(self: Rc<Self>) -> Result<(Target, SignalSource)> {
        let inbox = self.own_inbox()?;
        if self.sources.replace(self.sources.get() + 1) == 0 {
            self.seats
                .replace(routes::write(|writer| self.numbers.iter().map(|&signal| writer.take_seat(signal)).collect()));
            self.set_inbox(Some(&inbox));
        }
        // If a signal is refused, dropping this takes the others back.
        let source = SignalSource(self);
        let Signals { numbers, see_through, .. } = &*source.0;
        routes::write(|writer| numbers.iter().try_for_each(|&signal| handler::install(writer, signal, *see_through)))?;
        Ok((Target::Pollable(inbox.descriptor()), source))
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
        if signals.sources.replace(signals.sources.get() - 1) > 1 {
            return;
        }
        routes::write(|writer| {
            for (&signal, seat) in signals.numbers.iter().zip(signals.seats.take()) {
                if writer.subscribers(signal) == 1 {
                    handler::uninstall(writer, signal);
                }
                writer.leave(signal, seat);
            }
        });
    }
}
