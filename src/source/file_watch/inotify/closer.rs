//! Closes an inotify instance without waiting for the kernel.
//!
//! close(2) frees the descriptor at once, and then sleeps for several milliseconds until no processor
//! can be using the instance's watches. A short-lived thread does that sleeping.

use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};
use std::thread;
use std::time::Duration;

use crate::fork::Lineage;
use crate::source::fork_lock::ForkLock;

/// The most instances that close at once. Each counts against the user's limit, 128 by default, until it is done.
const MOST_CLOSING: usize = 32;
const POLL_PAUSE: Duration = Duration::from_micros(20);

/// How many threads are closing an instance, and in which process.
static CLOSING: ForkLock<Option<(Lineage, usize)>> = ForkLock::new(None);

/// The descriptor of an inotify instance.
pub struct Instance {
    descriptor: Option<OwnedFd>,
    lineage: Lineage,
}

impl Instance {
    pub fn new(descriptor: OwnedFd) -> Self {
        Self { descriptor: Some(descriptor), lineage: Lineage::current() }
    }
}

impl AsFd for Instance {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.descriptor.as_ref().expect("only dropping takes the descriptor").as_fd()
    }
}

impl Drop for Instance {
    fn drop(&mut self) {
        // Closing a copy of the parent's does not sleep.
        if let Some(descriptor) = self.descriptor.take().filter(|_| !self.lineage.is_inherited()) {
            close(descriptor);
        }
    }
}

/// Waits until the instances that are being closed are gone. Returns whether there were any.
pub fn finish() -> bool {
    let is_closing = || with_count(|count| *count > 0);
    let was_closing = is_closing();
    // Other threads may keep closing more.
    (0..1000).take_while(|_| is_closing()).for_each(|_| thread::sleep(10 * POLL_PAUSE));
    was_closing
}

/// Closes an instance, and returns once its descriptor is free. Where no thread can be had, that takes the whole time.
fn close(descriptor: OwnedFd) {
    let Some(permit) = Permit::take() else { return };
    let number = descriptor.as_raw_fd();
    let work = move || drop((descriptor, permit));
    let Ok(closer) = crate::thread::spawn("inotify-close", work) else { return };
    // SAFETY: the command takes no argument, and changes nothing, whoever has the number by now.
    while !closer.is_finished() && unsafe { libc::fcntl(number, libc::F_GETFD) } >= 0 {
        thread::sleep(POLL_PAUSE);
    }
}

/// The right to be one of the `MOST_CLOSING`.
struct Permit;

impl Permit {
    fn take() -> Option<Self> {
        with_count(|count| {
            (*count < MOST_CLOSING).then(|| {
                *count += 1;
                Self
            })
        })
    }
}

impl Drop for Permit {
    fn drop(&mut self) {
        with_count(|count| *count -= 1);
    }
}

fn with_count<R>(visit: impl FnOnce(&mut usize) -> R) -> R {
    let current = Lineage::current();
    CLOSING.with(|closing| {
        // A forked child has none of its parent's threads.
        closing.take_if(|(lineage, _)| *lineage != current);
        visit(&mut closing.get_or_insert((current, 0)).1)
    })
}
