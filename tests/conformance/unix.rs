//! What every backend but WSAPoll does.

use std::ffi::CString;
use std::fs::File;
use std::io::{self, Read, Write};
use std::os::fd::FromRawFd;
use std::os::unix::fs::OpenOptionsExt;
use std::os::unix::net::UnixStream;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::ptr::null_mut;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use poll::backend::Kind;
use poll::error::Code;
use poll::event::Events;
use poll::reactor::Target;

pub(crate) use crate::check;
use crate::support::*;

/// Systems differ on whether the end of a pipe is readable too.
pub fn a_pipe_without_a_writer_hangs_up(rig: &mut Rig) {
    let (reader, mut writer) = io::pipe().unwrap();
    let token = rig.add(&reader, READ);
    rig.expect_quiet();
    writer.write_all(b"x").unwrap();
    rig.expect(&[(token, READ)]);
    drop(writer);
    rig.expect(&[(token, READ | HUP)]);
}

/// Some systems call it a hang-up.
pub fn a_pipe_without_a_reader_is_an_error(rig: &mut Rig) {
    for closes_first in [false, true] {
        let (reader, writer) = io::pipe().unwrap();
        let reader = (!closes_first).then_some(reader);
        let token = rig.add(&writer, WRITE);
        if let Some(_reader) = reader {
            rig.expect(&[(token, WRITE)]);
        }
        for _ in 0..3 {
            assert!(rig.events_of(token).intersects(ERROR | HUP));
        }
        rig.remove(token);
    }
}

/// The reading and the writing end of a pipe that has had a name.
fn named_pipe() -> (File, File) {
    let path = std::env::temp_dir().join(format!("poll-{}-{:?}", std::process::id(), thread::current().id()));
    let name = CString::new(path.as_os_str().as_encoded_bytes()).unwrap();
    // SAFETY: `name` outlives the call.
    assert_eq!(unsafe { libc::mkfifo(name.as_ptr(), 0o600) }, 0);
    let reader = File::options().read(true).custom_flags(libc::O_NONBLOCK).open(&path).unwrap();
    let writer = File::options().write(true).open(&path).unwrap();
    std::fs::remove_file(path).unwrap();
    (reader, writer)
}

/// Only a socket or a descriptor of the extension's own is taken for pollable unseen.
fn expect_any_file(rig: &mut Rig) {
    if (rig.target)(0) == Target::Pollable(0) {
        rig.target = Target::Announced;
    }
}

pub fn a_named_pipe_reports_its_end(rig: &mut Rig) {
    expect_any_file(rig);
    let (mut reader, mut writer) = named_pipe();
    let token = rig.add(&reader, READ);
    rig.expect_quiet();
    writer.write_all(b"x").unwrap();
    rig.expect(&[(token, READ)]);
    reader.read_exact(&mut [0]).unwrap();
    rig.expect_quiet();
    thread::scope(|scope| {
        scope.spawn(|| {
            thread::sleep(Duration::from_millis(10));
            drop(writer);
        });
        assert_eq!(rig.events_of(token) - READ, HUP);
    });
    assert_eq!(rig.events_of(token) - READ, HUP);
}

pub fn a_named_pipe_is_ready_only_as_it_was_opened(rig: &mut Rig) {
    expect_any_file(rig);
    let (_reader, writer) = named_pipe();
    let token = rig.add(&writer, READ | WRITE);
    rig.expect(&[(token, WRITE)]);
    rig.modify(token, READ);
    rig.expect_quiet();
}

/// Except on macOS and in OpenBSD's poll(2), where a writer learns of it only by writing.
pub fn a_named_pipe_tells_either_end_of_a_hangup(rig: &mut Rig) {
    expect_any_file(rig);
    let (reader, writer) = named_pipe();
    let token = rig.add(&reader, HUP);
    rig.expect_quiet();
    drop(writer);
    rig.expect(&[(token, HUP)]);
    rig.remove(token);

    let (reader, writer) = named_pipe();
    let token = rig.add(&writer, HUP);
    rig.expect_quiet();
    drop(reader);
    let system = crate::system();
    if system == "macos" || (system == "openbsd" && rig.reactor.kind() == Kind::Poll) {
        rig.modify(token, WRITE);
        assert!(rig.events_of(token).contains(WRITE));
    } else {
        for _ in 0..2 {
            assert!(rig.events_of(token).intersects(ERROR | HUP));
        }
    }
}

/// The reactor then sleeps in poll(2), with the backend's own descriptor in the list.
pub fn a_borrowed_descriptor_is_served_beside_the_others(rig: &mut Rig) {
    let connections = [(); 2].map(|()| Connection::new());
    let borrowed = Target::Borrowed(descriptor(&connections[0].near));
    let borrowed = rig.reactor.register(borrowed, READ, Scripted::default()).unwrap();
    let tokens = [borrowed, rig.add(&connections[1].near, READ)];
    for which in [1, 1, 0, 1] {
        thread::scope(|scope| {
            scope.spawn(|| {
                thread::sleep(Duration::from_millis(5));
                connections[which].send();
            });
            rig.expect(&[(tokens[which], READ)]);
        });
        connections[which].receive();
    }
    rig.expect_quiet();
}

pub fn a_closed_local_socket_hangs_up(rig: &mut Rig) {
    let (near, far) = UnixStream::pair().unwrap();
    let token = rig.add(&near, READ);
    rig.expect_quiet();
    drop(far);
    rig.expect(&[(token, READ | HUP)]);
    rig.expect(&[(token, READ | HUP)]);
}

pub fn the_null_device_is_always_ready(rig: &mut Rig) {
    let null = File::open("/dev/null").unwrap();
    rig.target = Target::Announced;
    let token = rig.add(&null, READ);
    rig.expect(&[(token, READ)]);
    rig.expect(&[(token, READ)]);
}

/// The first that the backend hears of it is a change, with no caller left to refuse.
pub fn the_null_device_is_ready_after_a_pause(rig: &mut Rig) {
    let null = File::open("/dev/null").unwrap();
    rig.target = Target::Announced;
    let token = rig.add(&null, Events::empty());
    rig.expect_quiet();
    rig.modify(token, READ);
    for _ in 0..3 {
        rig.expect(&[(token, READ)]);
    }
    rig.modify(token, HUP);
    rig.expect_quiet();
}

pub fn a_signal_ends_the_wait(rig: &mut Rig) {
    extern "C" fn ignore(_: libc::c_int) {}

    let connection = Connection::new();
    let token = rig.add(&connection.near, READ);
    rig.expect_quiet();
    // SAFETY: the handler does nothing.
    let waiter = unsafe {
        libc::signal(libc::SIGUSR1, ignore as extern "C" fn(libc::c_int) as libc::sighandler_t);
        libc::pthread_self() as usize
    };
    let returned = AtomicBool::new(false);
    let result = thread::scope(|scope| {
        // A signal that comes before the wait blocks does not end it.
        scope.spawn(|| {
            while !returned.load(Ordering::Relaxed) {
                // SAFETY: the waiting thread outlives the scope.
                unsafe { libc::pthread_kill(waiter as libc::pthread_t, libc::SIGUSR1) };
                thread::sleep(Duration::from_millis(5));
            }
        });
        let result = rig.reactor.wait(Some(PATIENCE), 1);
        returned.store(true, Ordering::Relaxed);
        result
    });
    assert_eq!(result.unwrap_err().code(), Code::Interrupted);
    connection.send();
    rig.expect(&[(token, READ)]);
}

/// The old socket stays open under another number, as it does when a child process holds it.
pub fn a_reused_number_reports_only_its_new_socket(rig: &mut Rig) {
    let (old, new) = (Connection::with_byte(), Connection::new());
    let number = old.near.try_clone().unwrap();
    let token = rig.add(&number, READ);
    rig.expect(&[(token, READ)]);
    rig.expect(&[(token, READ)]);
    rig.remove(token);
    // SAFETY: `number` goes on owning its descriptor.
    assert!(unsafe { libc::dup2(descriptor(&new.near), descriptor(&number)) } >= 0);
    let token = rig.add(&number, READ);
    rig.expect_quiet();
    new.send();
    rig.expect(&[(token, READ)]);
}

pub fn a_child_and_its_parent_do_not_share_changes(rig: &mut Rig) {
    let connections = [(); 3].map(|()| Connection::with_byte());
    let [kept, removed] = [0, 1].map(|index| rig.add(&connections[index].near, READ));
    for _ in 0..2 {
        rig.expect(&[(kept, READ), (removed, READ)]);
    }
    in_child(|| {
        rig.remove(removed);
        let added = rig.add(&connections[2].near, READ);
        for _ in 0..2 {
            rig.expect(&[(kept, READ), (added, READ)]);
        }
    });
    rig.expect(&[(kept, READ), (removed, READ)]);
}

/// `/dev/tty` is a device of its own, which passes each call on to the terminal.
pub fn the_controlling_terminal_is_readable_after_a_line(rig: &mut Rig) {
    expect_any_file(rig);
    in_child(|| {
        let (mut keyboard, mut terminal) = (-1, -1);
        // SAFETY: the pointers outlive the calls, and nobody else owns the new descriptor.
        let mut keyboard = unsafe {
            assert_eq!(libc::openpty(&mut keyboard, &mut terminal, null_mut(), null_mut(), null_mut()), 0);
            assert!(libc::setsid() > 0 && libc::ioctl(terminal, libc::TIOCSCTTY as _, 0) == 0);
            libc::signal(libc::SIGHUP, libc::SIG_IGN);
            File::from_raw_fd(keyboard)
        };
        let mut input = File::open("/dev/tty").unwrap();
        let token = rig.add(&input, READ);
        for _ in 0..2 {
            rig.expect_quiet();
            keyboard.write_all(b"\n").unwrap();
            rig.expect(&[(token, READ)]);
            rig.expect(&[(token, READ)]);
            input.read_exact(&mut [0]).unwrap();
        }
    });
}

/// Runs expectations in a forked child. No other test may be running.
fn in_child(expectations: impl FnOnce()) {
    // SAFETY: the child ends with `_exit`, and no other test is running.
    let child = unsafe { libc::fork() };
    if child == 0 {
        let outcome = catch_unwind(AssertUnwindSafe(expectations));
        // SAFETY: the call takes no pointer.
        unsafe { libc::_exit(outcome.is_err().into()) };
    }
    let mut status = -1;
    // SAFETY: `status` outlives the call.
    assert_eq!(unsafe { libc::waitpid(child, &mut status, 0) }, child);
    assert_eq!(status, 0, "the child's expectations failed");
}
