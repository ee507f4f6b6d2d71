//! Whether the process has a descriptor for another client, beyond a reserve.

use std::sync::atomic::{AtomicI64, Ordering::Relaxed};

use crate::backend::Descriptor;

/// Why there is no room for another client.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Shortage {
    /// The process is near this limit of its own.
    Process(Descriptor),
    /// The system has no more open files, or no memory for one.
    System,
}

/// The lowest descriptor whose use may leave no room, by the last look.
static NEAR_LIMIT: AtomicI64 = AtomicI64::new(0);

/// True if a client with this descriptor calls for a new look.
#[inline]
pub fn is_near_limit(client: Descriptor) -> bool {
    client as i64 >= NEAR_LIMIT.load(Relaxed)
}

/// For when the limit has changed.
pub fn forget_room() {
    NEAR_LIMIT.store(0, Relaxed);
}

/// Takes a look. `is_thorough` has it try the system's limits too, which costs a socket.
#[cfg(unix)]
pub fn shortage(is_thorough: bool) -> Option<Shortage> {
    use std::os::fd::AsRawFd;

    let limit = crate::backend::descriptor_limit().and_then(|limit| limit.try_into().ok()).unwrap_or(Descriptor::MAX);
    // No client may take these, so that PHP can still load a class or open a log.
    let reserve = (limit / 8).min(32);
    // The system hands out the lowest free number, so a look at the highest ones mostly settles it.
    let top = limit - 2 * reserve;
    let missing = (reserve as usize + 1).saturating_sub(count_closed(top..limit));
    NEAR_LIMIT.store(if missing == 0 { top.into() } else { 0 }, Relaxed);
    if missing == 0 && !is_thorough {
        return None;
    }
    let has_enough = match std::os::unix::net::UnixDatagram::unbound() {
        Ok(socket) => {
            let next = |&last: &Descriptor| Some(rustix::io::fcntl_dupfd_cloexec(&socket, last + 1).ok()?.as_raw_fd());
            let free = std::iter::successors(Some(socket.as_raw_fd()), next);
            free.take(missing).filter(|&number| number < top).count() == missing
        }
        Err(error) if matches!(error.raw_os_error(), Some(libc::ENFILE | libc::ENOMEM | libc::ENOBUFS)) => {
            return Some(Shortage::System);
        }
        Err(_) => missing == 0,
    };
    (!has_enough).then_some(Shortage::Process(limit))
}

#[cfg(windows)]
pub fn shortage(_is_thorough: bool) -> Option<Shortage> {
    None
}

#[cfg(unix)]
fn count_closed(numbers: std::ops::Range<Descriptor>) -> usize {
    use crate::backend::{Probe, Token};
    use crate::event::Events;

    let (mut probe, mut answers) = (Probe::default(), Vec::new());
    numbers.for_each(|number| probe.push(number, Token::from_bits(0), Events::empty()));
    // Only a signal or a lack of memory makes it fail, which must not pass for a shortage.
    match probe.wait(&mut answers, Some(std::time::Duration::ZERO)) {
        Ok(()) => answers.iter().filter(|answer| answer.events.contains(Events::LOST)).count(),
        Err(_) => probe.len(),
    }
}
