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

fn checked(signal: c_int) -> Result<c_int> {
    watchable(signal.into()).map_err(|why| Error::explained(Code::Invalid, format!("{signal} {why}")))
}

/// A set of signals. They are caught while it is watched, and wait in it until they are drained.
pub struct Signals {
    numbers: RefCell<Vec<c_int>>,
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
                numbers.push(checked(signal)?);
            }
        }
        let inbox = RefCell::new(Some(Arc::new(Inbox::new(numbers.len(), false)?)));
        let numbers = RefCell::new(numbers);
        Ok(Self { numbers, see_through, inbox, is_exclusive: false, seats: RefCell::default(), sources: Cell::new(0) })
    }

    /// Has it keep its signals from the earlier handler.
    pub fn exclusive(mut self, is_exclusive: bool) -> Self {
        self.inbox.get_mut().iter_mut().filter_map(Arc::get_mut).for_each(|inbox| inbox.is_exclusive = is_exclusive);
        Self { is_exclusive, ..self }
    }

    /// Each once, in the order first given.
    pub fn numbers(&self) -> Vec<c_int> {
        self.numbers.borrow().clone()
    }

    /// Adds a signal, if it is new. While the set is watched, our handler goes in front of any other. It takes no
    /// descriptor, so a forked child catches the signal once it has an inbox of its own.
    pub fn add(&self, signal: c_int) -> Result<()> {
        let is_new = !self.numbers.borrow().contains(&checked(signal)?);
        if is_new {
            self.numbers.borrow_mut().push(signal);
            self.divide_inbox();
        }
        if self.sources.get() == 0 {
            return Ok(());
        }
        let installed = routes::write(|writer| {
            if is_new {
                let seat = writer.take_seat(signal);
                self.seats.borrow_mut().push(seat);
                writer.seat(signal, seat, self.inbox.borrow().as_ref());
            }
            handler::install(writer, signal, self.see_through)
        });
        if installed.is_err() && is_new {
            self.remove(signal);
        }
        Ok(installed?)
    }

    /// Takes a signal out. Those that have come stay to be drained.
    pub fn remove(&self, signal: c_int) {
        let Some(position) = self.numbers.borrow().iter().position(|&number| number == signal) else { return };
        self.numbers.borrow_mut().remove(position);
        self.divide_inbox();
        if self.sources.get() > 0 {
            routes::write(|writer| {
                leave(writer, signal, self.seats.borrow_mut().remove(position));
                // A loop has just put back a pcntl handler, which would leave the other sets without the signal.
                if writer.subscribers(signal) > 0 {
                    let _ = handler::install(writer, signal, self.see_through);
                }
            });
        }
    }

    fn divide_inbox(&self) {
        self.inbox.borrow().iter().for_each(|inbox| inbox.divide_among(self.numbers.borrow().len()));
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
        let inbox = Arc::new(Inbox::new(self.numbers.borrow().len(), self.is_exclusive)?);
        self.set_inbox(Some(&inbox));
        Ok(inbox)
    }

    fn set_inbox(&self, inbox: Option<&Arc<Inbox>>) {
        routes::write(|writer| {
            self.numbers
                .borrow()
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
            self.seats.replace(routes::write(|writer| {
                self.numbers.borrow().iter().map(|&signal| writer.take_seat(signal)).collect()
            }));
            self.set_inbox(Some(&inbox));
        }
        // If a signal is refused, dropping this takes the others back.
        let source = SignalSource(self);
        let Signals { numbers, see_through, .. } = &*source.0;
        routes::write(|writer| {
            numbers.borrow().iter().try_for_each(|&signal| handler::install(writer, signal, *see_through))
        })?;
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
            for (&signal, seat) in signals.numbers.borrow().iter().zip(signals.seats.take()) {
                leave(writer, signal, seat);
            }
        });
    }
}

fn leave(writer: &mut routes::Writer, signal: c_int, seat: usize) {
    if writer.subscribers(signal) == 1 {
        handler::uninstall(writer, signal);
    }
    writer.leave(signal, seat);
}
