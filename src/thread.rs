//! The extension's own threads.

use std::io;
use std::thread::{Builder, JoinHandle};

/// Starts a small thread that blocks every signal, and so never takes one that is meant for PHP.
pub fn spawn<T: Send + 'static>(name: &str, work: impl FnOnce() -> T + Send + 'static) -> io::Result<JoinHandle<T>> {
    let builder = Builder::new().name(name.to_owned()).stack_size(64 * 1024);
    #[cfg(unix)]
    // SAFETY: zeroes are a set of signals, and each call only fills in or reads one. The thread inherits the mask.
    unsafe {
        let [mut all, mut before]: [libc::sigset_t; 2] = std::mem::zeroed();
        libc::sigfillset(&raw mut all);
        libc::pthread_sigmask(libc::SIG_SETMASK, &raw const all, &raw mut before);
        let spawned = builder.spawn(work);
        libc::pthread_sigmask(libc::SIG_SETMASK, &raw const before, std::ptr::null_mut());
        spawned
    }
    #[cfg(not(unix))]
    builder.spawn(work)
}
