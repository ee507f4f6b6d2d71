//! One lasting descriptor that is readable while any of a changing set of sockets is ready.
//!
//! libcurl closes sockets without notice. If a child process holds a duplicate, epoll keeps such
//! an entry for good. So the sockets go into an inner set that is replaced as a whole, and the
//! outer set, which holds only that, is what a reactor polls.

use std::io;
use std::time::Duration;

use super::sockets::Socket;
use crate::backend::{Backend, Descriptor, Kind, Token};
use crate::error::{Error, Result};
use crate::event::Events;

/// The token of every socket: libcurl finds out for itself which are ready.
const ANY: Token = Token { slot: 0, generation: 0 };

pub struct NestedSet {
    outer: Box<dyn Backend>,
    inner: Box<dyn Backend>,
    has_sockets: bool,
}

impl NestedSet {
    pub fn open() -> Result<Self> {
        let open = || Ok::<_, Error>(Kind::best().open().ok_or(Error::BackendUnavailable(Kind::best()))??);
        Ok(Self { outer: open()?, inner: open()?, has_sockets: false })
    }

    pub fn descriptor(&self) -> Descriptor {
        descriptor(&*self.outer)
    }

    /// Gives a forked child an empty set of its own, and leaves the parent's alone. The descriptor may change.
    pub fn renew(&mut self) -> io::Result<()> {
        self.has_sockets = false;
        self.outer.reset()
    }

    pub fn clear(&mut self) {
        if std::mem::take(&mut self.has_sockets) {
            // It is out of the set even after an error.
            let _ = self.outer.remove(descriptor(&*self.inner));
            // kqueue hands a removal to the kernel with its next wait.
            if self.outer.nestable().is_none() {
                let _ = self.outer.wait(&mut Vec::new(), Some(Duration::ZERO));
            }
        }
    }

    /// Replaces the sockets. After an error it has none.
    pub fn replace(&mut self, sockets: &[Socket]) -> io::Result<()> {
        self.clear();
        if sockets.is_empty() {
            return Ok(());
        }
        self.inner.reset()?;
        for socket in sockets {
            self.inner.add_now(socket.descriptor, ANY, socket.interest)?;
        }
        self.outer.add_now(descriptor(&*self.inner), ANY, Events::READ)?;
        self.has_sockets = true;
        Ok(())
    }
}

fn descriptor(set: &dyn Backend) -> Descriptor {
    set.descriptor().expect("epoll and kqueue have a descriptor")
}

#[cfg(all(test, any(target_os = "linux", kqueue)))]
mod tests {
    use std::io::Write;
    use std::os::fd::AsRawFd;
    use std::os::unix::net::UnixStream;

    use super::*;
    use crate::backend::Probe;

    fn is_readable(set: &NestedSet) -> bool {
        let (mut probe, mut ready) = (Probe::default(), Vec::new());
        probe.push(set.descriptor(), ANY, Events::READ);
        probe.wait(&mut ready, Some(Duration::ZERO)).unwrap();
        !ready.is_empty()
    }

    fn check(mut set: NestedSet) {
        let (near, mut far) = UnixStream::pair().unwrap();
        let sockets = [Socket::new(near.as_raw_fd(), true, false).unwrap()];
        set.replace(&sockets).unwrap();
        assert!(!is_readable(&set));
        far.write_all(b"x").unwrap();
        assert!(is_readable(&set));
        set.replace(&[]).unwrap();
        assert!(!is_readable(&set));
        set.replace(&sockets).unwrap();
        assert!(is_readable(&set));
    }

    #[test]
    fn it_is_readable_only_while_it_has_a_ready_socket() {
        check(NestedSet::open().unwrap());
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn the_kqueue_backend_keeps_no_change_back() {
        use crate::backend::epoll::Epoll;
        use crate::backend::kqueue::Kqueue;
        use crate::backend::kqueue::sys::{EV_ADD, Kevent, Queue};

        /// Takes read filters, and is only ever polled.
        struct StandIn(Epoll);

        impl Queue for StandIn {
            fn create() -> io::Result<Self> {
                Epoll::new().map(Self)
            }

            fn kevent(&mut self, changes: &[Kevent], _: &mut [Kevent], _: Option<Duration>) -> io::Result<usize> {
                for change in changes {
                    match change.flags {
                        EV_ADD => self.0.add(change.ident as _, ANY, Events::READ)?,
                        _ => self.0.remove(change.ident as _)?,
                    }
                }
                Ok(0)
            }

            fn descriptor(&self) -> Option<Descriptor> {
                self.0.descriptor()
            }
        }

        let open = || Box::new(Kqueue::<StandIn>::new().unwrap());
        check(NestedSet { outer: open(), inner: open(), has_sockets: false });
    }
}
