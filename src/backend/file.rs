//! Asks the system about descriptors.

use std::io;
#[cfg(unix)]
use std::os::fd::{AsRawFd, OwnedFd};

use super::Descriptor;

#[cfg(unix)]
pub(super) fn status(descriptor: Descriptor) -> io::Result<libc::stat> {
    let mut status = std::mem::MaybeUninit::uninit();
    // SAFETY: fstat fills `status` when it succeeds, and takes any number as a descriptor.
    unsafe { super::check(libc::fstat(descriptor, status.as_mut_ptr())).map(|_| status.assume_init()) }
}

/// True for what lives on a disk and so never blocks. An error if the descriptor is not open.
#[cfg(unix)]
pub fn is_file(descriptor: Descriptor) -> io::Result<bool> {
    Ok(matches!(status(descriptor)?.st_mode & libc::S_IFMT, libc::S_IFREG | libc::S_IFDIR | libc::S_IFBLK))
}

/// The device and the inode. Not every file has its own: see [`OpenFile`](super::OpenFile).
#[cfg(unix)]
pub type Identity = (libc::dev_t, libc::ino_t);

/// An error if the descriptor is not open.
#[cfg(unix)]
pub fn identity(descriptor: Descriptor) -> io::Result<Identity> {
    status(descriptor).map(|status| (status.st_dev, status.st_ino))
}

/// Only sockets have a descriptor here: anything else is an error.
#[cfg(windows)]
pub fn is_file(descriptor: Descriptor) -> io::Result<bool> {
    use super::list::ListCall;
    use super::wsapoll::{System, WsaPollCall};

    WsaPollCall::<System>::admit(descriptor).map(|()| false)
}

/// How many descriptors this process may have open, if there is a limit.
#[cfg(unix)]
pub fn descriptor_limit() -> Option<u64> {
    rustix::process::getrlimit(rustix::process::Resource::Nofile).current
}

#[cfg(windows)]
pub fn descriptor_limit() -> Option<u64> {
    None
}

/// Moves a new descriptor of our own off 0, 1 and 2. A daemon closes those, and `echo` still writes to them.
#[cfg(unix)]
pub fn above_stdio(descriptor: OwnedFd) -> io::Result<OwnedFd> {
    if descriptor.as_raw_fd() > 2 { Ok(descriptor) } else { Ok(rustix::io::fcntl_dupfd_cloexec(&descriptor, 3)?) }
}
