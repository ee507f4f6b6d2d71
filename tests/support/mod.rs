//! A reactor with assertions on what it reports, and sockets that every system has.

#![allow(dead_code, reason = "each test program uses a part")]

use std::cell::Cell;
use std::io::{Read, Write};
use std::net::{Ipv4Addr, Shutdown, TcpListener, TcpStream};
#[cfg(unix)]
use std::os::fd::AsRawFd as Pollable;
#[cfg(windows)]
use std::os::windows::io::AsRawSocket as Pollable;
use std::rc::Rc;
use std::time::Duration;

use poll::backend::{Backend, Descriptor, Token};
use poll::event::Events;
use poll::reactor::{Extras, Inspection, Reactor, Schedule, Source, Target};

pub const READ: Events = Events::READ;
pub const WRITE: Events = Events::WRITE;
pub const ERROR: Events = Events::ERROR;
pub const HUP: Events = Events::HUP;
pub const ONESHOT: Events = Events::ONESHOT;
pub const EDGE: Events = Events::EDGE;

/// Only a failing test waits this long.
pub const PATIENCE: Duration = Duration::from_secs(20);

/// A source whose answers a test sets.
#[derive(Clone, Default)]
pub struct Scripted {
    pub schedule: Option<Schedule>,
    /// Has bytes that the kernel does not know of.
    pub buffered: Rc<Cell<bool>>,
    /// If present, counts the reactor's passes.
    pub passes: Option<Rc<Cell<usize>>>,
}

impl Source for Scripted {
    fn schedule(&self) -> Option<&Schedule> {
        self.schedule.as_ref()
    }

    fn inspect(&self, _interest: Events, _: &mut Extras) -> Inspection {
        if let Some(passes) = &self.passes {
            passes.set(passes.get() + 1);
        }
        Inspection { readable: self.buffered.get(), again: self.passes.is_some(), ..Inspection::default() }
    }
}

pub struct Rig {
    pub reactor: Reactor<Scripted>,
    /// How `add` registers a descriptor.
    pub target: fn(Descriptor) -> Target,
}

impl Rig {
    pub fn new(backend: Box<dyn Backend>, target: fn(Descriptor) -> Target) -> Self {
        Self { reactor: Reactor::new(backend), target }
    }

    pub fn try_add(&mut self, descriptor: Descriptor, interest: Events) -> poll::error::Result<Token> {
        self.reactor.register((self.target)(descriptor), interest, Scripted::default())
    }

    #[track_caller]
    pub fn add(&mut self, socket: &impl Pollable, interest: Events) -> Token {
        self.try_add(descriptor(socket), interest).unwrap()
    }

    #[track_caller]
    pub fn modify(&mut self, token: Token, interest: Events) {
        self.reactor.modify(token, interest).unwrap();
    }

    #[track_caller]
    pub fn remove(&mut self, token: Token) {
        assert!(self.reactor.deregister(token).is_some());
    }

    #[track_caller]
    pub fn wait(&mut self, timeout: Option<Duration>, limit: usize) -> Vec<(Token, Events)> {
        let count = self.reactor.wait(timeout, limit).unwrap();
        let mut reports = Vec::new();
        self.reactor.deliver(|_, report| reports.push((report.token, report.events)));
        assert_eq!(reports.len(), count);
        reports
    }

    /// The next wait reports just this, in any order.
    #[track_caller]
    pub fn expect(&mut self, expected: &[(Token, Events)]) {
        assert_eq!(sorted(self.wait(Some(PATIENCE), usize::MAX)), sorted(expected.to_vec()));
    }

    /// The next wait reports only this registration. Returns its events.
    #[track_caller]
    pub fn events_of(&mut self, token: Token) -> Events {
        match self.wait(Some(PATIENCE), usize::MAX)[..] {
            [(reported, events)] if reported == token => events,
            ref reports => panic!("expected {token:?} alone, and got {reports:?}"),
        }
    }

    /// Nothing is reported, and the wait sleeps. A busy machine only makes the passes fewer.
    #[track_caller]
    pub fn expect_quiet(&mut self) {
        let passes = Rc::new(Cell::new(0));
        let counter = Scripted { passes: Some(passes.clone()), ..Scripted::default() };
        let counter = self.reactor.register(Target::Nothing, READ, counter).unwrap();
        // The first wait moves new interest from the reactor's probe to the backend.
        assert_eq!(self.wait(Some(Duration::ZERO), usize::MAX), []);
        assert_eq!(self.wait(Some(Duration::from_millis(15)), usize::MAX), []);
        assert!((2..10).contains(&passes.get()), "two waits took {} passes", passes.get());
        self.remove(counter);
    }
}

pub fn sorted(mut reports: Vec<(Token, Events)>) -> Vec<(Token, Events)> {
    reports.sort_by_key(|(token, _)| token.slot);
    reports
}

pub fn descriptor(socket: &impl Pollable) -> Descriptor {
    #[cfg(unix)]
    return socket.as_raw_fd();
    #[cfg(windows)]
    return socket.as_raw_socket();
}

pub fn listener() -> TcpListener {
    TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap()
}

/// Both ends of a TCP connection. Tests watch the near one.
pub struct Connection {
    pub near: TcpStream,
    pub far: TcpStream,
}

impl Connection {
    pub fn new() -> Self {
        let listener = listener();
        let far = TcpStream::connect(listener.local_addr().unwrap()).unwrap();
        let near = listener.accept().unwrap().0;
        far.set_nodelay(true).unwrap();
        near.set_read_timeout(Some(PATIENCE)).unwrap();
        Self { near, far }
    }

    pub fn with_byte() -> Self {
        let connection = Self::new();
        connection.send();
        connection
    }

    /// Sends a byte, and returns once the near end has one to read.
    pub fn send(&self) {
        (&self.far).write_all(b"x").unwrap();
        assert_eq!(self.near.peek(&mut [0]).unwrap(), 1);
    }

    pub fn receive(&self) {
        (&self.near).read_exact(&mut [0]).unwrap();
    }

    /// Ends the far end's sending, and returns once the near end knows.
    pub fn half_close(&self) {
        self.far.shutdown(Shutdown::Write).unwrap();
        assert_eq!(self.near.peek(&mut [0]).unwrap(), 0);
    }

    /// Aborts the far end, and gives the near one.
    pub fn reset(self) -> TcpStream {
        socket2::SockRef::from(&self.far).set_linger(Some(Duration::ZERO)).unwrap();
        self.near
    }
}
