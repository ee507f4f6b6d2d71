//! Which processes accept from a listener. Each holds a read lock on the socket, which ends with the process.

use std::io;

use crate::backend::{Descriptor, check};

/// Tells other processes that this one accepts from the listener.
pub fn announce_accepting(listener: Descriptor) {
    let _ = lock(listener, libc::F_SETLK, libc::F_RDLCK as _);
}

/// True if another process has called [`announce_accepting`]. False if the system has no locks on sockets.
pub fn has_other_acceptor(listener: Descriptor) -> bool {
    lock(listener, libc::F_GETLK, libc::F_WRLCK as _).is_ok_and(|held| held != libc::F_UNLCK as libc::c_short)
}

/// Returns the kind of lock that the call leaves in its argument.
fn lock(listener: Descriptor, command: libc::c_int, kind: libc::c_short) -> io::Result<libc::c_short> {
    // SAFETY: zeroes are a lock that counts from the file's start.
    let mut lock: libc::flock = unsafe { std::mem::zeroed() };
    (lock.l_type, lock.l_len) = (kind, 1);
    // SAFETY: both commands take a lock, which outlives the call, and any number as a descriptor.
    check(unsafe { libc::fcntl(listener, command, &mut lock) }).map(|_| lock.l_type)
}
