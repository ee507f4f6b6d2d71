//! What every backend does.

use std::io::{ErrorKind, Read, Write};
use std::net::{Ipv4Addr, Shutdown, SocketAddr, TcpStream, UdpSocket};
use std::thread;
use std::time::{Duration, Instant};

use poll::backend::{Kind, Token};
use poll::error::{Code, Error};
use poll::event::Events;
use poll::reactor::Target;
use socket2::{Domain, SockRef, Socket, Type};

pub(crate) use crate::check;
use crate::support::*;

pub fn an_idle_socket_is_not_reported(rig: &mut Rig) {
    let connection = Connection::new();
    rig.add(&connection.near, READ);
    rig.expect_quiet();
}

pub fn data_is_reported_until_it_is_read(rig: &mut Rig) {
    let connection = Connection::new();
    let token = rig.add(&connection.near, READ);
    for _ in 0..2 {
        connection.send();
        for _ in 0..3 {
            rig.expect(&[(token, READ)]);
        }
        connection.receive();
        rig.expect_quiet();
    }
}

/// A blocking stream that is wrongly called readable would hang its reader.
pub fn data_that_was_read_before_the_wait_is_not_reported(rig: &mut Rig) {
    let connection = Connection::with_byte();
    rig.add(&connection.near, READ);
    connection.receive();
    rig.expect_quiet();
}

pub fn a_full_socket_is_writable_once_its_peer_reads(rig: &mut Rig) {
    let Connection { mut near, mut far } = Connection::new();
    let token = rig.add(&near, WRITE);
    rig.expect(&[(token, WRITE)]);

    near.set_nonblocking(true).unwrap();
    SockRef::from(&near).set_send_buffer_size(16_384).unwrap();
    let mut sent = 0;
    // Room comes back for as long as bytes move on to the peer's buffer.
    while !rig.wait(Some(Duration::from_millis(50)), 1).is_empty() {
        sent += near.write(&[0; 16_384]).expect("it was called writable");
        while let Ok(count) = near.write(&[0; 16_384]) {
            sent += count;
        }
    }
    far.read_exact(&mut vec![0; sent]).unwrap();
    rig.expect(&[(token, WRITE)]);
}

pub fn reading_and_writing_come_as_one_event(rig: &mut Rig) {
    let connection = Connection::new();
    let token = rig.add(&connection.near, READ | WRITE);
    rig.expect(&[(token, WRITE)]);
    connection.send();
    rig.expect(&[(token, READ | WRITE)]);
    assert_eq!(rig.wait(Some(PATIENCE), 1), [(token, READ | WRITE)]);
}

pub fn modify_replaces_the_interest(rig: &mut Rig) {
    let connection = Connection::with_byte();
    let token = rig.add(&connection.near, READ);
    for interest in [READ, WRITE, READ | WRITE, READ] {
        rig.modify(token, interest);
        rig.expect(&[(token, interest)]);
        rig.expect(&[(token, interest)]);
    }
    connection.receive();
    rig.expect_quiet();
}

pub fn an_empty_interest_hides_even_a_reset(rig: &mut Rig) {
    let connection = Connection::new();
    let token = rig.add(&connection.near, READ);
    rig.expect_quiet();
    rig.modify(token, Events::empty());
    let _near = connection.reset();
    rig.expect_quiet();
    rig.modify(token, READ);
    assert!(rig.events_of(token).contains(HUP));
}

pub fn a_removed_socket_is_silent_until_added_again(rig: &mut Rig) {
    let connection = Connection::with_byte();
    let first = rig.add(&connection.near, READ);
    rig.expect(&[(first, READ)]);
    rig.expect(&[(first, READ)]);
    rig.remove(first);
    rig.expect_quiet();
    let second = rig.add(&connection.near, READ);
    assert_ne!(first, second);
    rig.expect(&[(second, READ)]);
}

fn add_readable(rig: &mut Rig, count: usize, interest: Events) -> (Vec<Connection>, Vec<(Token, Events)>) {
    let connections: Vec<_> = (0..count).map(|_| Connection::with_byte()).collect();
    let reports = connections.iter().map(|connection| (rig.add(&connection.near, interest), READ)).collect();
    (connections, reports)
}

pub fn removing_some_leaves_the_others(rig: &mut Rig) {
    let (_connections, mut reports) = add_readable(rig, 6, READ);
    rig.expect(&reports);
    for position in [0, 4, 1, 0] {
        rig.expect(&reports);
        rig.remove(reports.remove(position).0);
    }
    rig.expect(&reports);
}

pub fn a_one_shot_ends_both_directions_until_modified(rig: &mut Rig) {
    let connection = Connection::new();
    let token = rig.add(&connection.near, READ | WRITE | ONESHOT);
    rig.expect(&[(token, WRITE)]);
    connection.send();
    rig.expect_quiet();
    rig.modify(token, READ | ONESHOT);
    rig.expect(&[(token, READ)]);
    rig.expect_quiet();
}

pub fn an_edge_is_reported_once_or_refused(rig: &mut Rig) {
    let connection = Connection::with_byte();
    let added = rig.try_add(descriptor(&connection.near), READ | EDGE);
    if !matches!(rig.reactor.kind(), Kind::Epoll | Kind::Kqueue) {
        assert!(matches!(added, Err(Error::NoEdgeTriggering(_))), "{added:?}");
        return rig.expect_quiet();
    }
    let token = added.unwrap();
    for _ in 0..2 {
        rig.expect(&[(token, READ)]);
        rig.expect_quiet();
        connection.send();
    }
}

pub fn modify_switches_between_level_and_edge(rig: &mut Rig) {
    let connection = Connection::with_byte();
    let token = rig.add(&connection.near, READ);
    rig.expect(&[(token, READ)]);
    if rig.reactor.kind().supports_edge() {
        // The second time, the interest is unchanged.
        for _ in 0..2 {
            rig.modify(token, READ | EDGE);
            rig.expect(&[(token, READ)]);
            rig.expect_quiet();
        }
        rig.modify(token, READ);
    } else {
        assert_eq!(rig.reactor.modify(token, WRITE | EDGE).unwrap_err().code(), Code::NoSupport);
    }
    for _ in 0..3 {
        rig.expect(&[(token, READ)]);
    }
}

pub fn one_wait_reports_all_that_is_ready(rig: &mut Rig) {
    let (_connections, mut reports) = add_readable(rig, 40, READ | WRITE);
    reports.iter_mut().for_each(|(_, events)| *events |= WRITE);
    rig.expect(&reports);
    rig.expect(&reports);
}

/// The reports of `calls` waits that take two each.
fn in_pairs(rig: &mut Rig, calls: usize) -> Vec<(Token, Events)> {
    sorted((0..calls).flat_map(|_| rig.wait(Some(PATIENCE), 2)).collect())
}

pub fn a_limit_loses_no_one_shot_or_edge(rig: &mut Rig) {
    let once = if rig.reactor.kind().supports_edge() { EDGE } else { ONESHOT };
    let (_one_shots, one_shots) = add_readable(rig, 3, READ | ONESHOT);
    let (_edges, edges) = add_readable(rig, 4, READ | once);
    assert_eq!(in_pairs(rig, 4), sorted([one_shots, edges].concat()));
    rig.expect_quiet();
}

pub fn a_limit_starves_nobody(rig: &mut Rig) {
    let (_connections, reports) = add_readable(rig, 8, READ);
    for _ in 0..3 {
        assert_eq!(in_pairs(rig, 4), sorted(reports.clone()));
    }
}

pub fn a_half_close_is_readable_and_no_hangup(rig: &mut Rig) {
    let connection = Connection::new();
    let token = rig.add(&connection.near, READ);
    rig.expect_quiet();
    connection.half_close();
    rig.expect(&[(token, READ)]);
    rig.modify(token, READ | Events::RDHUP);
    let expected = if rig.reactor.kind() == Kind::Epoll { READ | Events::RDHUP } else { READ };
    rig.expect(&[(token, expected)]);
    rig.expect(&[(token, expected)]);
}

/// A client sends its request, ends its sending and awaits the reply.
pub fn a_half_close_leaves_room_for_the_reply(rig: &mut Rig) {
    let connection = Connection::new();
    connection.half_close();
    let token = rig.add(&connection.near, READ);
    for interest in [READ | WRITE, WRITE] {
        rig.modify(token, interest);
        // WSAPoll has one flag for both, and only a reader can tell.
        let unsure = if rig.reactor.kind() == Kind::WsaPoll && interest == WRITE { HUP } else { Events::empty() };
        rig.expect(&[(token, interest | unsure)]);
        rig.expect(&[(token, interest | unsure)]);
    }
}

pub fn an_end_to_sending_is_no_hangup(rig: &mut Rig) {
    let connection = Connection::with_byte();
    connection.near.shutdown(Shutdown::Write).unwrap();
    let token = rig.add(&connection.near, READ | WRITE);
    for _ in 0..2 {
        assert_eq!(rig.events_of(token) - WRITE, READ);
    }
}

/// What a limit holds back is checked again by poll(2), whatever the backend.
pub fn a_limit_changes_no_event(rig: &mut Rig) {
    let half_closed = [(); 2].map(|()| Connection::new());
    half_closed.iter().for_each(Connection::half_close);
    let reset = [(); 2].map(|()| Connection::new().reset());
    let mut expected = Vec::new();
    for near in &reset {
        let token = rig.add(near, READ | ONESHOT);
        rig.expect(&[(token, READ | ERROR | HUP)]);
        expected.push((token, READ | ERROR | HUP));
    }
    expected.iter().for_each(|&(token, _)| rig.modify(token, READ));
    expected.extend(half_closed.iter().map(|connection| (rig.add(&connection.near, READ | WRITE), READ | WRITE)));
    let reports = expected.iter().flat_map(|_| rig.wait(Some(PATIENCE), 1)).collect();
    assert_eq!(sorted(reports), sorted(expected));
}

pub fn a_reset_is_an_error_and_a_hangup(rig: &mut Rig) {
    let connection = Connection::new();
    let token = rig.add(&connection.near, READ);
    rig.expect_quiet();
    let _near = connection.reset();
    rig.expect(&[(token, READ | ERROR | HUP)]);
}

pub fn a_wait_leaves_the_error_for_the_reader(rig: &mut Rig) {
    let mut near = Connection::new().reset();
    let token = rig.add(&near, READ);
    assert!(rig.events_of(token).contains(ERROR));
    assert_eq!(near.read(&mut [0]).unwrap_err().kind(), ErrorKind::ConnectionReset);
}

pub fn asking_for_hangup_alone_ignores_data(rig: &mut Rig) {
    let connection = Connection::with_byte();
    let token = rig.add(&connection.near, HUP);
    rig.expect_quiet();
    let _near = connection.reset();
    for _ in 0..3 {
        assert_eq!(rig.events_of(token) - ERROR, HUP);
    }
}

pub fn a_hangup_wakes_who_asks_for_nothing_else(rig: &mut Rig) {
    let connection = Connection::with_byte();
    let token = rig.add(&connection.near, HUP);
    rig.expect_quiet();
    let start = Instant::now();
    let _near = thread::scope(|scope| {
        let resetting = scope.spawn(|| {
            thread::sleep(Duration::from_millis(10));
            connection.reset()
        });
        assert_eq!(rig.events_of(token) - ERROR, HUP);
        resetting.join()
    });
    assert!(start.elapsed() < PATIENCE, "only the timeout ended the wait");
}

pub fn a_listener_is_readable_until_it_accepts(rig: &mut Rig) {
    let listener = listener();
    let token = rig.add(&listener, READ);
    rig.expect_quiet();
    let _client = TcpStream::connect(listener.local_addr().unwrap()).unwrap();
    rig.expect(&[(token, READ)]);
    let _accepted = listener.accept().unwrap();
    rig.expect_quiet();
}

fn start_connecting(address: SocketAddr) -> Socket {
    let socket = Socket::new(Domain::IPV4, Type::STREAM, None).unwrap();
    socket.set_nonblocking(true).unwrap();
    // Each system has its own way to say that it is under way.
    let _ = socket.connect(&address.into());
    socket
}

pub fn a_connect_ends_as_writable(rig: &mut Rig) {
    let listener = listener();
    let socket = start_connecting(listener.local_addr().unwrap());
    let token = rig.add(&socket, WRITE);
    rig.expect(&[(token, WRITE)]);
}

pub fn a_refused_connect_is_an_error(rig: &mut Rig) {
    // The accepted end holds the port of a listener that is gone.
    let connection = Connection::new();
    let socket = start_connecting(connection.near.local_addr().unwrap());
    let token = rig.add(&socket, WRITE);
    assert!(rig.events_of(token).contains(WRITE | ERROR));
    assert_eq!(socket.take_error().unwrap().unwrap().kind(), ErrorKind::ConnectionRefused);
}

pub fn a_datagram_is_readable(rig: &mut Rig) {
    let socket = UdpSocket::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
    let token = rig.add(&socket, READ);
    rig.expect_quiet();
    socket.send_to(b"x", socket.local_addr().unwrap()).unwrap();
    rig.expect(&[(token, READ)]);
    socket.recv(&mut [0]).unwrap();
    rig.expect_quiet();
}

pub fn a_timeout_is_never_early(rig: &mut Rig) {
    let check = |rig: &mut Rig| {
        rig.expect_quiet();
        for timeout in [1, 300, 1_500, 10_000].map(Duration::from_micros) {
            let start = Instant::now();
            assert_eq!(rig.wait(Some(timeout), 1), []);
            assert!(start.elapsed() >= timeout);
        }
    };
    check(rig);
    let connection = Connection::new();
    rig.add(&connection.near, READ);
    check(rig);
}

pub fn an_endless_wait_ends_when_data_comes(rig: &mut Rig) {
    let connection = Connection::new();
    let token = rig.add(&connection.near, READ);
    for timeout in [None, Some(Duration::MAX), Some(Duration::from_millis(1 << 32))] {
        thread::scope(|scope| {
            scope.spawn(|| {
                thread::sleep(Duration::from_millis(10));
                (&connection.far).write_all(b"x").unwrap();
            });
            assert_eq!(rig.wait(timeout, 1), [(token, READ)]);
        });
        connection.receive();
    }
}

pub fn a_second_add_is_refused(rig: &mut Rig) {
    let connection = Connection::with_byte();
    let token = rig.add(&connection.near, READ);
    assert_eq!(rig.try_add(descriptor(&connection.near), WRITE).unwrap_err().code(), Code::Exists);
    rig.expect(&[(token, READ)]);
}

pub fn what_is_not_open_is_refused_and_the_rest_goes_on(rig: &mut Rig) {
    let connection = Connection::with_byte();
    let good = rig.add(&connection.near, READ | ONESHOT);
    let mut expected = vec![(good, READ)];
    match rig.try_add(100_000, READ) {
        // A change that waits has no caller left to refuse.
        Ok(bad) => expected.push((bad, ERROR | Events::LOST)),
        Err(error) => assert_eq!(error.code(), Code::Invalid),
    }
    assert_eq!(expected.len() == 2, (rig.target)(0) == Target::Pollable(0));
    let reports = expected.iter().flat_map(|_| rig.wait(Some(PATIENCE), 1)).collect();
    assert_eq!(sorted(reports), expected);
    rig.expect_quiet();
}

pub fn a_file_is_always_ready_or_refused(rig: &mut Rig) {
    let file = std::fs::File::open(std::env::current_exe().unwrap()).unwrap();
    rig.target = Target::Announced;
    #[cfg(unix)]
    {
        let token = rig.add(&file, READ | WRITE);
        rig.expect(&[(token, READ | WRITE)]);
        rig.expect(&[(token, READ | WRITE)]);
    }
    #[cfg(windows)]
    {
        let error = rig.try_add(std::os::windows::io::AsRawHandle::as_raw_handle(&file) as _, READ).unwrap_err();
        assert_eq!(error.code(), Code::Invalid);
        assert!(error.to_string().contains("not an open socket"), "{error}");
    }
}

/// Some kernels forget it, and the others say that it is lost.
pub fn a_socket_closed_unannounced_does_not_spin(rig: &mut Rig) {
    let Connection { near, far: _far } = Connection::new();
    rig.target = Target::Foreign;
    let token = rig.add(&near, READ);
    rig.expect_quiet();
    drop(near);
    let reports = rig.wait(Some(Duration::from_millis(10)), usize::MAX);
    assert!(reports.is_empty() || reports == [(token, ERROR | Events::LOST)], "{reports:?}");
    rig.expect_quiet();
    rig.remove(token);

    let next = Connection::with_byte();
    let token = rig.add(&next.near, READ);
    rig.expect(&[(token, READ)]);
}
