//! poll(2) on macOS and the BSDs. None of them gives `POLLERR` for a socket.

use std::io;
use std::time::{Duration, Instant};

use libc::{POLLERR, POLLHUP, POLLIN, POLLNVAL, POLLOUT, pollfd};
use poll::backend::poll::Poll;
use poll::backend::poll::bsd::{self, Calls};
use poll::backend::poll::macos::{MacCalls, OverSelect};
use poll::backend::{Descriptor, Probe, identity};

use super::bsd::{Bsd, Direction, FileKind, IMITATED, System, has_error, state};
use super::poll_all;

pub fn open<B: Bsd>() -> crate::Subject {
    IMITATED.set(Some(B::SYSTEM));
    (Box::new(Poll::from(probe::<B>())), probe::<B>())
}

pub fn probe<B: Bsd>() -> Probe {
    Probe::over(match B::SYSTEM {
        System::MacOs => bsd::poll::<OverSelect<StandIn<B>>>,
        _ => bsd::poll::<StandIn<B>>,
    })
}

/// Linux's select(2) serves for that of macOS.
struct StandIn<B>(B);

impl<B: Bsd> Calls for StandIn<B> {
    fn poll(entries: &mut [pollfd], timeout: Option<Duration>) -> io::Result<usize> {
        call::<B>(entries, timeout)
    }

    fn has_error(descriptor: Descriptor) -> bool {
        has_error(descriptor)
    }
}

impl<B: Bsd> MacCalls for StandIn<B> {
    fn is_named_pipe(descriptor: Descriptor) -> bool {
        FileKind::of(descriptor) == FileKind::NamedPipe
    }
}

fn call<B: Bsd>(entries: &mut [pollfd], timeout: Option<Duration>) -> io::Result<usize> {
    const NAP: Duration = Duration::from_millis(1);
    let (start, mut has_slept) = (Instant::now(), false);
    loop {
        for position in 0..entries.len() {
            let (entry, later) = (entries[position], &entries[position + 1..]);
            entries[position].revents = match B::SYSTEM {
                _ if identity(entry.fd).is_err() => POLLNVAL,
                // A second filter for a descriptor replaces the first.
                System::MacOs if later.iter().any(|other| other.fd == entry.fd) => 0,
                System::MacOs => on_macos(entry, has_slept),
                System::OpenBsd => on_openbsd(entry),
                // sopoll_generic wakes only those who ask for a direction.
                _ if has_slept && entry.events & (POLLIN | POLLOUT) == 0 && is_socket(entry) => 0,
                system => directions(system, entry) | hangup(entry),
            };
        }
        let count = entries.iter().filter(|entry| entry.revents != 0).count();
        if count > 0 || timeout.is_some_and(|timeout| start.elapsed() >= timeout) {
            return Ok(count);
        }
        has_slept = poll_all(std::iter::empty(), Some(NAP)).map(|_| true)?;
    }
}

fn is_socket(entry: pollfd) -> bool {
    FileKind::of(entry.fd) == FileKind::Socket
}

fn directions(system: System, entry: pollfd) -> i16 {
    let flag = |direction, flag| system.readiness(entry.fd, direction).map_or(0, |_| flag);
    entry.events & (flag(Direction::Read, POLLIN) | flag(Direction::Write, POLLOUT))
}

fn hangup(entry: pollfd) -> i16 {
    let signs = if is_socket(entry) { POLLHUP } else { POLLHUP | POLLERR };
    if state(entry.fd) & signs == 0 { 0 } else { POLLHUP }
}

/// poll_nocancel and poll_callback: a kqueue of one-shot filters, the end of either being a hang-up.
fn on_macos(entry: pollfd, has_slept: bool) -> i16 {
    let mut found = 0;
    for (direction, askers, flag) in [(Direction::Read, POLLIN | POLLHUP, POLLIN), (Direction::Write, POLLOUT, POLLOUT)]
    {
        if entry.events & askers == 0 {
            continue;
        }
        if System::MacOs.admit(entry.fd, direction, false).is_err() {
            return POLLNVAL;
        }
        // Unread data has spent the filter of one who does not ask for it.
        let is_spent = has_slept && entry.events & flag == 0;
        if let Some(readiness) = System::MacOs.readiness(entry.fd, direction).filter(|_| !is_spent) {
            found |= if readiness.has_ended { POLLHUP } else { 0 };
            found |= if flag == POLLOUT && found & POLLHUP != 0 { 0 } else { entry.events & flag };
        }
    }
    found
}

/// ppollregister and ppollcollect.
fn on_openbsd(entry: pollfd) -> i16 {
    let has_filter = entry.events & (POLLIN | POLLOUT) != 0 || entry.events & !POLLHUP == 0;
    // filt_fifowrite and filt_fifoexcept know no hang-up of the reader.
    let has_lost_reader = FileKind::of(entry.fd) == FileKind::NamedPipe && state(entry.fd) & POLLERR != 0;
    match directions(System::OpenBsd, entry) {
        found if has_filter && !has_lost_reader && hangup(entry) != 0 => found & !POLLOUT | POLLHUP,
        found => found,
    }
}
