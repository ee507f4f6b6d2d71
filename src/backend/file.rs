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

/// How far this process may raise that limit, if there is a bound.
pub fn hard_descriptor_limit() -> Option<u64> {
    #[cfg(unix)]
    return rustix::process::getrlimit(rustix::process::Resource::Nofile).maximum;
    #[cfg(windows)]
    return None;
}

/// Raises the soft limit as far as the system lets it. A refusal leaves it as it was.
#[cfg(unix)]
pub fn raise_descriptor_limit() {
    use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

    let Rlimit { current, maximum } = getrlimit(Resource::Nofile);
    let wanted = maximum.unwrap_or(u64::MAX).min(most_descriptors());
    if current.is_some_and(|current| current < wanted) {
        let _ = setrlimit(Resource::Nofile, Rlimit { current: Some(wanted), maximum });
    }
}

/// The highest limit worth having. Children inherit it, and some close every number below it.
#[cfg(unix)]
fn most_descriptors() -> u64 {
    const MOST: u64 = 1 << 20;
    #[cfg(target_os = "macos")]
    {
        // macOS refuses a limit above this setting, whatever the hard limit. `OPEN_MAX` stands if it cannot be read.
        let (mut allowed, mut size): (libc::c_int, _) = (10_240, size_of::<libc::c_int>());
        let name = c"kern.maxfilesperproc".as_ptr();
        // SAFETY: the call writes at most `size` bytes, and sets nothing.
        unsafe { libc::sysctlbyname(name, (&raw mut allowed).cast(), &raw mut size, std::ptr::null_mut(), 0) };
        MOST.min(allowed as u64)
    }
    #[cfg(not(target_os = "macos"))]
    MOST
}

/// Moves a new descriptor of our own off 0, 1 and 2. A daemon closes those, and `echo` still writes to them.
#[cfg(unix)]
pub fn above_stdio(descriptor: OwnedFd) -> io::Result<OwnedFd> {
    if descriptor.as_raw_fd() > 2 { Ok(descriptor) } else { Ok(rustix::io::fcntl_dupfd_cloexec(&descriptor, 3)?) }
}
