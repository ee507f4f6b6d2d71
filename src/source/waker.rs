//! A descriptor that is readable from `wake` until `reset`. Neither blocks, however often it is woken.

pub use self::system::{MECHANISM, Waker};

#[cfg(any(target_os = "linux", target_os = "android"))]
mod system {
    use std::fs::File;
    use std::io::{self, Read, Write};
    use std::os::fd::AsRawFd;

    use rustix::event::{EventfdFlags, eventfd};

    use crate::backend::{Descriptor, above_stdio};

    pub const MECHANISM: &str = "eventfd";

    pub struct Waker(File);

    impl Waker {
        pub fn new() -> io::Result<Self> {
            Ok(Self(above_stdio(eventfd(0, EventfdFlags::CLOEXEC | EventfdFlags::NONBLOCK)?)?.into()))
        }

        pub fn descriptor(&self) -> Descriptor {
            self.0.as_raw_fd()
        }

        pub fn wake(&self) {
            let _ = (&self.0).write(&1u64.to_ne_bytes());
        }

        pub fn reset(&self) {
            let _ = (&self.0).read(&mut [0; 8]);
        }
    }
}

#[cfg(all(unix, not(any(target_os = "linux", target_os = "android"))))]
mod system {
    pub use crate::source::pipe::Pipe as Waker;

    pub const MECHANISM: &str = "pipe";

    impl Waker {
        pub fn wake(&self) {
            // A full pipe would make no edge.
            if !self.put(0) {
                self.reset();
                self.put(0);
            }
        }

        pub fn reset(&self) {
            while self.take().len() == Self::LEAST_CAPACITY {}
        }
    }
}

#[cfg(windows)]
mod system {
    use std::io;
    use std::net::{Ipv4Addr, UdpSocket};
    use std::os::windows::io::AsRawSocket;

    use crate::backend::Descriptor;

    pub const MECHANISM: &str = "loopback socket";

    /// Connected to itself, so it takes nobody else's datagrams.
    pub struct Waker(UdpSocket);

    impl Waker {
        pub fn new() -> io::Result<Self> {
            let socket = UdpSocket::bind((Ipv4Addr::LOCALHOST, 0))?;
            socket.connect(socket.local_addr()?)?;
            socket.set_nonblocking(true)?;
            Ok(Self(socket))
        }

        pub fn descriptor(&self) -> Descriptor {
            self.0.as_raw_socket()
        }

        pub fn wake(&self) {
            let _ = self.0.send(&[0]);
        }

        pub fn reset(&self) {
            while self.0.recv(&mut [0]).is_ok() {}
        }
    }
}
