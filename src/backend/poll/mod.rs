//! POSIX's poll(2). The submodules mend other systems' versions, and are built on Linux to be tested there.

pub mod bsd;
#[cfg(any(target_os = "macos", target_os = "linux"))]
pub mod macos;

use std::io;
use std::time::Duration;

use super::list::{List, ListBackend, ListCall};
use super::{Descriptor, Kind, check, milliseconds};
use crate::event::Events;

pub type Poll = ListBackend<PollCall>;
pub type Probe = List<PollCall>;

const FLAGS: &[(Events, libc::c_short)] = &[
    (Events::READ, libc::POLLIN),
    (Events::WRITE, libc::POLLOUT),
    (Events::ERROR, libc::POLLERR),
    (Events::HUP, libc::POLLHUP),
    (Events::LOST, libc::POLLNVAL),
    #[cfg(any(target_os = "linux", target_os = "android"))]
    (Events::RDHUP, libc::POLLRDHUP),
];

#[inline]
pub(super) fn flags_of(interest: Events) -> libc::c_short {
    static BY_MASK: [libc::c_short; 256] = {
        let (mut table, mut step) = ([0; 256], 0);
        while step < table.len() * FLAGS.len() {
            let (mask, (event, flag)) = (step / FLAGS.len(), FLAGS[step % FLAGS.len()]);
            table[mask] |= if mask as u8 & event.bits() != 0 { flag } else { 0 };
            step += 1;
        }
        table
    };
    BY_MASK[usize::from(interest.bits())]
}

#[inline]
fn events_of(flags: libc::c_short) -> Events {
    match flags {
        libc::POLLIN => Events::READ,
        libc::POLLOUT => Events::WRITE,
        _ => FLAGS.iter().filter(|(_, flag)| flags & flag != 0).map(|&(event, _)| event).collect(),
    }
}

pub struct PollCall;

impl ListCall for PollCall {
    const KIND: Kind = Kind::Poll;
    type Entry = libc::pollfd;

    #[inline]
    fn entry(descriptor: Descriptor, interest: Events) -> libc::pollfd {
        libc::pollfd { fd: descriptor, events: flags_of(interest), revents: 0 }
    }

    fn descriptor(entry: &libc::pollfd) -> Descriptor {
        entry.fd
    }

    #[inline(always)]
    fn call(entries: &mut [libc::pollfd], timeout: Option<Duration>) -> io::Result<usize> {
        #[cfg(target_os = "macos")]
        return bsd::poll::<macos::OverSelect<bsd::System>>(entries, timeout);
        #[cfg(all(kqueue, not(target_os = "macos")))]
        return bsd::poll::<bsd::System>(entries, timeout);
        #[cfg(not(kqueue))]
        system_call(entries, timeout)
    }

    #[inline]
    fn answer(entry: &libc::pollfd) -> Option<Events> {
        (entry.revents != 0).then(|| events_of(entry.revents))
    }
}

#[inline]
fn system_call(entries: &mut [libc::pollfd], timeout: Option<Duration>) -> io::Result<usize> {
    let (count, entries) = (entries.len() as libc::nfds_t, entries.as_mut_ptr());
    #[cfg(any(target_os = "linux", target_os = "android"))]
    if let Some(timeout) = timeout.filter(|timeout| timeout.subsec_nanos() % 1_000_000 != 0) {
        // SAFETY: `entries` has `count` entries, and the timeout outlives the call.
        match check(unsafe { libc::ppoll(entries, count, &super::timespec(timeout), std::ptr::null()) }) {
            // A sandbox may refuse it with any error. A true one comes again below.
            Err(error) if error.kind() != io::ErrorKind::Interrupted => {}
            result => return result.map(|answered| answered as usize),
        }
    }
    // SAFETY: `entries` has `count` entries.
    let result = unsafe { libc::poll(entries, count, milliseconds(timeout)) };
    check(result).map(|answered| answered as usize).map_err(|error| match error.raw_os_error() {
        Some(libc::EINVAL) => io::Error::new(error.kind(), "there are more watchers than `ulimit -n`; raise it"),
        _ => error,
    })
}

/// True for an open pipe, with or without a name. A kqueue passes for one.
pub(super) fn is_pipe(descriptor: Descriptor) -> bool {
    super::file::status(descriptor).is_ok_and(|status| status.st_mode & libc::S_IFMT == libc::S_IFIFO)
}
