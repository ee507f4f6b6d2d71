//! Notices a multi handle that always seems to have work, but does none when it is run.
//!
//! libcurl 8.5 asks for the socket of a paused transfer. 8.1 to 8.7 do not withdraw that of a
//! finished one, nor then that of a throttled one on the same connection. Before 7.67, its timeout is
//! always due in the first milliseconds of a name lookup, and in 8.10 to 8.12 while a paused transfer has bytes.

use std::time::Duration;

use super::sockets::{self, Socket};
use crate::backend::Descriptor;
use crate::event::Events;

/// How many runs share a check while all is well. Each check takes a system call.
const RUNS_BETWEEN_CHECKS: u32 = 8;
/// How many runs in a row that move no bytes are a spin. One may be a step of a protocol.
const IDLE_RUNS: u32 = 3;
/// How long a writable socket is ignored: the first time in a row, the second, and so on.
const WRITE_PAUSES: [Duration; 4] =
    [Duration::from_millis(10), Duration::from_millis(40), Duration::from_millis(160), Duration::from_millis(640)];
/// How often the pause of a futile timeout doubles, from a millisecond. It may hide a real one.
const MOST_DOUBLINGS: u32 = 9;

/// What is left to do after a run.
#[derive(Default, PartialEq)]
struct PendingWork {
    readable: Vec<(Descriptor, Unread)>,
    writable: Vec<Descriptor>,
    is_timeout_due: bool,
    /// Bytes that the transfers have moved. It tells a socket that was not read from one that has filled up again.
    progress: u64,
}

/// What the last runs of one multi handle have left undone.
#[derive(Default)]
pub struct SpinGuard {
    runs: u32,
    pending: Option<PendingWork>,
    /// How many runs in a row have left them unchanged.
    repeats: u32,
    /// libcurl's timeout at the last check.
    timeout: Duration,
    /// How many transfers the last run left unfinished.
    running: i64,
}

impl SpinGuard {
    /// Counts a run, and says whether `check` has to be called for it.
    pub fn needs_check(&mut self, running: i64) -> bool {
        // A transfer may end without moving a byte.
        if std::mem::replace(&mut self.running, running) != running {
            self.reset();
        }
        self.runs = (self.runs + 1) % RUNS_BETWEEN_CHECKS;
        self.runs == 0 || self.pending.is_some()
    }

    /// Compares what this run and the last have left undone. The sockets are in the order of their descriptors.
    pub fn check(&mut self, sockets: &[Socket], timeout: Option<Duration>, progress: impl FnOnce() -> u64) {
        let timeout = timeout.unwrap_or(Duration::MAX);
        // A timer that ends a throttling leaves the reading and writing to the next run.
        let has_timer_fired = timeout > std::mem::replace(&mut self.timeout, timeout);
        let is_timeout_due = timeout.is_zero();
        let (mut readable, mut writable) = (Vec::new(), Vec::new());
        for (Socket { descriptor, .. }, events) in sockets::ready(sockets) {
            if events != Events::WRITE {
                readable.extend(Unread::of(descriptor).map(|unread| (descriptor, unread)));
            }
            if events.contains(Events::WRITE) {
                writable.push(descriptor);
            }
        }
        let is_any_left = is_timeout_due || !readable.is_empty() || !writable.is_empty();
        let pending = is_any_left.then(|| PendingWork { readable, writable, is_timeout_due, progress: progress() });
        self.repeats = if pending == self.pending && !has_timer_fired { self.repeats.wrapping_add(1) } else { 0 };
        self.pending = pending;
    }

    /// Forgets the repeats. When transfers have gone, the progress so far is incomparable.
    pub fn reset(&mut self) {
        self.repeats = 0;
    }

    /// The work that is ignored, which it is only until the next run. That has another cause, such as the end
    /// of a throttling, and may leave libcurl wanting them again without a word.
    fn spin(&self) -> Option<&PendingWork> {
        self.pending.as_ref().filter(|_| self.repeats % (IDLE_RUNS + 1) == IDLE_RUNS)
    }

    /// The socket, less the events that libcurl asks for and does not act on. `None` if none is left.
    pub fn filter(&self, socket: Socket) -> Option<Socket> {
        let Some(spin) = self.spin() else { return Some(socket) };
        let Socket { descriptor, interest } = socket;
        let is_read = spin.readable.binary_search_by_key(&descriptor, |&(descriptor, _)| descriptor).is_err();
        let is_written = spin.writable.binary_search(&descriptor).is_err();
        let asks = |event| interest.contains(event);
        Socket::new(descriptor, asks(Events::READ) && is_read, asks(Events::WRITE) && is_written)
    }

    /// When to run all the same, if a writable socket is ignored: libcurl may be writing bytes that it does not count.
    pub fn write_pause(&self) -> Option<Duration> {
        let spins = (self.repeats / (IDLE_RUNS + 1)) as usize;
        self.spin().filter(|spin| !spin.writable.is_empty()).map(|_| WRITE_PAUSES[spins.min(WRITE_PAUSES.len() - 1)])
    }

    /// How long to put off a timeout that is due after every run, to no effect.
    pub fn timeout_pause(&self) -> Option<Duration> {
        self.pending.as_ref().filter(|pending| pending.is_timeout_due)?;
        Some(Duration::from_millis(1 << self.repeats.checked_sub(IDLE_RUNS)?.min(MOST_DOUBLINGS)))
    }
}

/// How many bytes wait in a socket, and the first of them: libcurl counts none of a TLS or SSH handshake.
#[derive(PartialEq)]
struct Unread {
    count: u64,
    first: [u8; 32],
}

impl Unread {
    #[cfg(unix)]
    fn of(socket: Descriptor) -> Option<Self> {
        let (mut count, mut first) = (0 as libc::c_int, [0; 32]);
        // SAFETY: each call takes any number as a descriptor, and writes no more than its buffer holds.
        unsafe {
            crate::backend::check(libc::ioctl(socket, libc::FIONREAD, &mut count)).ok()?;
            // With nothing to read, the call would take a pending error away from libcurl.
            if count > 0 {
                libc::recv(socket, first.as_mut_ptr().cast(), first.len(), libc::MSG_PEEK | libc::MSG_DONTWAIT);
            }
        }
        Some(Self { count: count as u64, first })
    }

    #[cfg(windows)]
    fn of(_socket: Descriptor) -> Option<Self> {
        None
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::io::{Read, Write};
    use std::os::fd::AsRawFd;
    use std::os::unix::net::UnixStream;

    use super::*;

    /// Whether a socket with a byte in it is ever found ignored, if each run does this and returns the progress.
    fn is_ever_ignored(mut run: impl FnMut(u8, &UnixStream, &UnixStream) -> u64) -> bool {
        let (near, mut far) = UnixStream::pair().unwrap();
        far.write_all(b"x").unwrap();
        let (mut guard, sockets) = (SpinGuard::default(), [Socket::new(near.as_raw_fd(), true, false).unwrap()]);
        (0..50).any(|index| {
            let progress = run(index, &near, &far);
            if guard.needs_check(1) {
                guard.check(&sockets, None, || progress);
            }
            guard.filter(sockets[0]).is_none()
        })
    }

    fn replace_byte(mut near: &UnixStream, mut far: &UnixStream, byte: u8) {
        near.read_exact(&mut [0]).unwrap();
        far.write_all(&[byte]).unwrap();
    }

    #[test]
    fn a_socket_that_is_never_read_is_ignored() {
        assert!(is_ever_ignored(|_, _, _| 0));
    }

    #[test]
    fn a_socket_that_is_never_written_is_ignored_for_ever_longer_but_not_for_good() {
        let (near, _far) = UnixStream::pair().unwrap();
        let (mut guard, socket) = (SpinGuard::default(), Socket::new(near.as_raw_fd(), true, true).unwrap());
        let mut pauses = Vec::new();
        for _ in 0..5 * (IDLE_RUNS + 1) {
            guard.check(&[socket], None, || 0);
            assert_eq!(guard.filter(socket), Socket::new(socket.descriptor, true, guard.write_pause().is_none()));
            pauses.extend(guard.write_pause().map(|pause| pause.as_millis()));
        }
        assert_eq!(pauses, [10, 40, 160, 640, 640]);
    }

    /// The pauses, in milliseconds, of 30 runs that move no byte and leave the timeout due.
    fn timeout_pauses(running: impl Fn(i64) -> i64) -> Vec<u128> {
        let mut guard = SpinGuard::default();
        let pause_after = |run| {
            if guard.needs_check(running(run)) {
                guard.check(&[], Some(Duration::ZERO), || 0);
            }
            guard.timeout_pause().map(|pause| pause.as_millis())
        };
        (0..30).filter_map(pause_after).collect()
    }

    #[test]
    fn a_futile_timeout_is_put_off_for_ever_longer_but_not_for_good() {
        assert_eq!(timeout_pauses(|_| 1)[..12], [1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 512, 512]);
    }

    #[test]
    fn transfers_that_fail_one_after_another_are_not_slowed() {
        assert_eq!(timeout_pauses(|run| 30 - run), []);
    }

    #[test]
    fn a_socket_is_never_ignored_after_the_run_in_which_a_timer_fired() {
        let (near, mut far) = UnixStream::pair().unwrap();
        far.write_all(b"x").unwrap();
        let socket = Socket::new(near.as_raw_fd(), true, false).unwrap();
        for runs_before in 1..3 * IDLE_RUNS {
            let mut guard = SpinGuard::default();
            (0..runs_before).for_each(|_| guard.check(&[socket], Some(Duration::from_millis(1)), || 0));
            guard.check(&[socket], None, || 0);
            assert_eq!(guard.filter(socket), Some(socket));
        }
    }

    #[test]
    fn a_download_that_refills_its_socket_with_the_same_bytes_is_not() {
        assert!(!is_ever_ignored(|index, near, far| {
            replace_byte(near, far, b'x');
            index.into()
        }));
    }

    #[test]
    fn nor_is_a_handshake_whose_bytes_are_not_counted() {
        assert!(!is_ever_ignored(|index, near, far| {
            replace_byte(near, far, index);
            0
        }));
    }
}
