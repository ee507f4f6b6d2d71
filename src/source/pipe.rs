//! A pipe that a process keeps both ends of. It never blocks and is closed on exec.

use std::io;
use std::os::fd::{AsRawFd, OwnedFd};

use rustix::fs::{OFlags, fcntl_setfl};

use crate::backend::{Descriptor, above_stdio};

pub struct Pipe {
    reader: OwnedFd,
    writer: OwnedFd,
}

impl Pipe {
    /// One page: what Linux still gives a user who has too many pipes.
    pub const LEAST_CAPACITY: usize = 4096;

    pub fn new() -> io::Result<Self> {
        let (reader, writer) = io::pipe()?;
        let (reader, writer) = (above_stdio(reader.into())?, above_stdio(writer.into())?);
        fcntl_setfl(&reader, OFlags::NONBLOCK)?;
        fcntl_setfl(&writer, OFlags::NONBLOCK)?;
        Ok(Self { reader, writer })
    }

    pub fn descriptor(&self) -> Descriptor {
        self.reader.as_raw_fd()
    }

    /// False if the pipe is full. Safe to call in a signal handler that saves `errno`.
    pub fn put(&self, byte: u8) -> bool {
        rustix::io::write(&self.writer, &[byte]) == Ok(1)
    }

    /// The oldest bytes, up to `LEAST_CAPACITY` of them.
    pub fn take(&self) -> Vec<u8> {
        let mut bytes = [0; Self::LEAST_CAPACITY];
        let length = rustix::io::read(&self.reader, &mut bytes).unwrap_or(0);
        bytes[..length].to_vec()
    }
}
