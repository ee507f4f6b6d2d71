//! What the reactor adds to a backend: timers, sources' own readiness, fairness and deferred changes.

mod support;

use std::cell::RefCell;
use std::io;
use std::rc::Rc;
use std::time::{Duration, Instant};

use poll::backend::{Backend, Descriptor, Event, Kind, Token};
use poll::event::Events;
use poll::reactor::{Schedule, Target};
use support::*;

fn rig() -> Rig {
    Rig::new(Kind::best().open().unwrap().unwrap(), Target::Pollable)
}

fn add_timer(rig: &mut Rig, delay: Duration) -> Token {
    rig.reactor
        .register(
            Target::Nothing,
            READ,
            Scripted { schedule: Some(Schedule::new(delay, false)), ..Scripted::default() },
        )
        .unwrap()
}

fn add_buffered(rig: &mut Rig, target: Target, interest: Events) -> (Token, Scripted) {
    let source = Scripted::default();
    source.buffered.set(true);
    (rig.reactor.register(target, interest, source.clone()).unwrap(), source)
}

#[test]
fn a_timer_ends_an_endless_wait_and_is_never_early() {
    let mut rig = rig();
    for delay in [0, 200, 1_700, 12_000].map(Duration::from_micros) {
        let start = Instant::now();
        let timer = add_timer(&mut rig, delay);
        assert_eq!(rig.wait(None, usize::MAX), [(timer, READ)]);
        assert!(start.elapsed() >= delay);
    }
    rig.expect_quiet();
}

#[test]
fn due_timers_come_by_deadline_even_under_a_limit() {
    let mut rig = rig();
    // Equal delays give deadlines in the order added, which is not the order of the slots.
    let spare: Vec<_> = (0..4).map(|_| add_timer(&mut rig, PATIENCE)).collect();
    spare.into_iter().for_each(|timer| rig.remove(timer));
    let timers: Vec<_> = (0..7).map(|_| (add_timer(&mut rig, Duration::ZERO), READ)).collect();
    assert_eq!([3, 3, 3].map(|limit| rig.wait(Some(PATIENCE), limit)).concat(), timers);
}

#[test]
fn removed_paused_and_endless_timers_do_not_fire() {
    let mut rig = rig();
    let [removed, paused] = [(); 2].map(|()| add_timer(&mut rig, Duration::ZERO));
    add_timer(&mut rig, Duration::MAX);
    rig.remove(removed);
    rig.modify(paused, Events::empty());
    rig.expect_quiet();
    rig.modify(paused, READ);
    rig.expect(&[(paused, READ)]);
}

#[test]
fn buffered_bytes_are_readable_until_taken_and_after_a_touch() {
    let (mut rig, connection) = (rig(), Connection::new());
    let (token, source) = add_buffered(&mut rig, Target::Pollable(descriptor(&connection.near)), READ);
    rig.expect(&[(token, READ)]);
    rig.expect(&[(token, READ)]);
    source.buffered.set(false);
    rig.expect_quiet();
    source.buffered.set(true);
    rig.reactor.touch(token.slot);
    rig.expect(&[(token, READ)]);
}

#[test]
fn buffered_bytes_merge_with_the_kernels_events_and_only_for_a_reader() {
    let (mut rig, connection) = (rig(), Connection::new());
    let (token, _) = add_buffered(&mut rig, Target::Pollable(descriptor(&connection.near)), READ | WRITE);
    rig.expect(&[(token, READ | WRITE)]);
    rig.modify(token, WRITE);
    rig.expect(&[(token, WRITE)]);
}

#[test]
fn a_limit_of_one_serves_the_kernel_a_buffer_and_a_timer_in_turn() {
    let (mut rig, connection) = (rig(), Connection::with_byte());
    let expected = vec![
        (rig.add(&connection.near, READ), READ),
        (add_buffered(&mut rig, Target::Nothing, READ).0, READ),
        (add_timer(&mut rig, Duration::ZERO), READ),
    ];
    assert_eq!(sorted([1; 3].map(|limit| rig.wait(Some(PATIENCE), limit)).concat()), sorted(expected));
}

#[test]
fn what_a_limit_held_back_is_checked_again() {
    let mut rig = rig();
    let connections = [(); 3].map(|()| Connection::with_byte());
    let tokens = connections.each_ref().map(|connection| rig.add(&connection.near, READ));
    let first = rig.wait(Some(PATIENCE), 1)[0].0;
    let held: Vec<_> = (0..3).filter(|&index| tokens[index] != first).collect();
    connections[held[0]].receive();
    rig.remove(tokens[held[1]]);
    rig.expect(&[(first, READ)]);
}

#[test]
fn a_wait_that_is_not_delivered_loses_nothing() {
    let (mut rig, connection) = (rig(), Connection::with_byte());
    let once = if Kind::best().supports_edge() { EDGE } else { ONESHOT };
    let expected = [(rig.add(&connection.near, READ | once), READ), (add_timer(&mut rig, Duration::ZERO), READ)];
    assert_eq!(rig.reactor.wait(Some(PATIENCE), usize::MAX).unwrap(), 2);
    rig.expect(&expected);
    rig.expect_quiet();
}

#[test]
fn a_token_outlives_its_registration_harmlessly() {
    let mut rig = rig();
    let old = add_timer(&mut rig, Duration::ZERO);
    rig.remove(old);
    let new = add_timer(&mut rig, Duration::ZERO);
    assert_eq!(old.slot, new.slot);
    assert!(rig.reactor.modify(old, Events::empty()).is_err());
    assert!(rig.reactor.deregister(old).is_none());
    rig.expect(&[(new, READ)]);
}

/// The system's best backend, with a record of the changes that reach it.
struct Recorded(Box<dyn Backend>, Rc<RefCell<Vec<&'static str>>>);

impl Backend for Recorded {
    fn kind(&self) -> Kind {
        self.0.kind()
    }

    fn add(&mut self, descriptor: Descriptor, token: Token, interest: Events) -> io::Result<()> {
        self.1.borrow_mut().push("add");
        self.0.add(descriptor, token, interest)
    }

    fn modify(&mut self, descriptor: Descriptor, token: Token, interest: Events) -> io::Result<()> {
        self.1.borrow_mut().push("modify");
        self.0.modify(descriptor, token, interest)
    }

    fn remove(&mut self, descriptor: Descriptor) -> io::Result<()> {
        self.1.borrow_mut().push("remove");
        self.0.remove(descriptor)
    }

    fn wait(&mut self, ready: &mut Vec<Event>, timeout: Option<Duration>) -> io::Result<()> {
        self.0.wait(ready, timeout)
    }

    fn reset(&mut self) -> io::Result<()> {
        self.0.reset()
    }

    fn nestable(&self) -> Option<Descriptor> {
        self.0.nestable()
    }
}

#[test]
fn changes_that_are_undone_never_reach_the_backend() {
    let changes = Rc::default();
    let backend = Recorded(Kind::best().open().unwrap().unwrap(), Rc::clone(&changes));
    let (mut rig, connection) = (Rig::new(Box::new(backend), Target::Pollable), Connection::new());
    let brief = rig.add(&connection.near, READ);
    rig.remove(brief);
    rig.expect_quiet();
    assert!(changes.take().is_empty());

    let token = rig.add(&connection.near, READ);
    rig.expect_quiet();
    assert_eq!(changes.take(), ["add"]);

    rig.modify(token, READ | WRITE);
    assert!(rig.reactor.suspend(token));
    rig.modify(token, READ);
    rig.expect_quiet();
    assert!(changes.take().is_empty());

    // The descriptor may close next, so this one cannot wait.
    rig.remove(token);
    assert_eq!(changes.take(), ["remove"]);
}

/// mio watches the same socket through every sequence of four steps.
#[cfg(any(target_os = "linux", kqueue))]
#[test]
fn edges_come_when_mio_sees_them() {
    use std::io::{Read, Write};

    let mut edges = 0;
    for sequence in 0..3_u32.pow(4) {
        let (mut near, mut far) = std::os::unix::net::UnixStream::pair().unwrap();
        near.set_nonblocking(true).unwrap();
        let (mut rig, mut mio, mut events) = (rig(), mio::Poll::new().unwrap(), mio::Events::with_capacity(4));
        let token = rig.add(&near, READ | EDGE);
        let mut source = mio::unix::SourceFd(&descriptor(&near));
        mio.registry().register(&mut source, mio::Token(0), mio::Interest::READABLE).unwrap();
        for step in 0..4 {
            match sequence / 3_u32.pow(step) % 3 {
                0 => far.write_all(b"xy").unwrap(),
                1 => drop(near.read(&mut [0; 1])),
                _ => drop(near.read(&mut [0; 64])),
            }
            mio.poll(&mut events, Some(Duration::ZERO)).unwrap();
            let expected: Vec<_> = events.iter().map(|_| (token, READ)).collect();
            assert_eq!(rig.wait(Some(Duration::ZERO), usize::MAX), expected, "sequence {sequence}, step {step}");
            edges += expected.len();
        }
    }
    assert!(edges >= 108, "each write is an edge");
}
