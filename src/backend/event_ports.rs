//! The event ports of illumos and Solaris.
//!
//! An association with a port ends when it fires. The next wait renews it, which fires again if the
//! descriptor is still ready: that is level triggering. An event stays on the port even if its cause
//! goes, so poll(2) is asked what holds now.

use std::io;
use std::time::Duration;

use super::poll::flags_of;
use super::table::Table;
use super::{Backend, Descriptor, Event, Kind, Probe, Token};
use crate::event::Events;

/// The calls on a port, all for `PORT_SOURCE_FD`. Flags are those of poll(2).
pub trait Port: Sized {
    fn create() -> io::Result<Self>;

    /// Readable while the port holds an event.
    fn descriptor(&self) -> Descriptor;

    fn associate(&mut self, descriptor: Descriptor, flags: libc::c_short) -> io::Result<()>;

    fn dissociate(&mut self, descriptor: Descriptor) -> io::Result<()>;

    /// `port_getn` for one to `most` events. It can hand some over and fail all the same, with
    /// `TimedOut` or `Interrupted`.
    fn get(&mut self, most: usize, timeout: Option<Duration>, receive: impl FnMut(Descriptor)) -> io::Result<()>;
}

/// What a descriptor is associated with the port for.
#[derive(Clone, Copy)]
struct Association {
    token: Token,
    interest: Events,
    /// False from when it fires until it is renewed.
    is_armed: bool,
}

pub struct EventPorts<P> {
    /// `None` only after a failed `reset`.
    port: Option<P>,
    associations: Table<Option<Association>>,
    watched: usize,
    /// Descriptors whose association the last wait ended.
    fired: Vec<Descriptor>,
    probe: Probe,
}

impl<P: Port> EventPorts<P> {
    pub fn new() -> io::Result<Self> {
        let port = Some(P::create()?);
        Ok(Self { port, associations: Table::default(), watched: 0, fired: Vec::new(), probe: Probe::default() })
    }

    /// Renews the associations that have fired, and reports those that cannot be.
    fn renew(&mut self, ready: &mut Vec<Event>) -> io::Result<()> {
        let port = self.port.as_mut().ok_or(io::ErrorKind::NotConnected)?;
        for descriptor in self.fired.drain(..) {
            if let Some(association) = self.associations.entry(descriptor).as_mut().filter(|ended| !ended.is_armed) {
                association.is_armed = port.associate(descriptor, flags_of(association.interest)).is_ok();
                if !association.is_armed {
                    ready.push(Event { token: association.token, events: Events::ERROR | Events::LOST });
                }
            }
        }
        Ok(())
    }
}

impl<P: Port> Backend for EventPorts<P> {
    fn kind(&self) -> Kind {
        Kind::EventPorts
    }

    fn add(&mut self, descriptor: Descriptor, token: Token, interest: Events) -> io::Result<()> {
        self.modify(descriptor, token, interest)?;
        self.watched += 1;
        Ok(())
    }

    fn modify(&mut self, descriptor: Descriptor, token: Token, interest: Events) -> io::Result<()> {
        self.port.as_mut().ok_or(io::ErrorKind::NotConnected)?.associate(descriptor, flags_of(interest))?;
        *self.associations.entry(descriptor) = Some(Association { token, interest, is_armed: true });
        Ok(())
    }

    fn remove(&mut self, descriptor: Descriptor) -> io::Result<()> {
        let association = self.associations.entry(descriptor).take().ok_or(io::ErrorKind::NotFound)?;
        self.watched -= 1;
        self.port.as_mut().filter(|_| association.is_armed).map_or(Ok(()), |port| port.dissociate(descriptor))
    }

    fn wait(&mut self, ready: &mut Vec<Event>, timeout: Option<Duration>) -> io::Result<()> {
        let before = ready.len();
        self.renew(ready)?;
        let port = self.port.as_mut().ok_or(io::ErrorKind::NotConnected)?;
        let timeout = if ready.len() > before { Some(Duration::ZERO) } else { timeout };
        self.probe.clear();
        let mut result = port.get(self.watched.max(1), timeout, |descriptor| {
            if let Some(association) = self.associations.entry(descriptor) {
                association.is_armed = false;
                self.fired.push(descriptor);
                self.probe.push(descriptor, association.token, association.interest);
            }
        });
        if !self.probe.is_empty() {
            result = self.probe.wait(ready, Some(Duration::ZERO)).and(result);
        }
        // With nothing to report, the caller may go on to sleep on the port's descriptor.
        if ready.len() == before {
            self.renew(ready)?;
        }
        match result {
            Err(error) if error.kind() != io::ErrorKind::TimedOut && ready.len() == before => Err(error),
            _ => Ok(()),
        }
    }

    fn reset(&mut self) -> io::Result<()> {
        // Closing first frees the descriptor that a process at its limit needs. A child's close
        // leaves its parent's associations alone.
        self.port = None;
        *self = Self::new()?;
        Ok(())
    }

    fn descriptor(&self) -> Option<Descriptor> {
        self.port.as_ref().map(P::descriptor)
    }
}

#[cfg(event_ports)]
pub use self::system::System;

#[cfg(event_ports)]
mod system {
    use std::os::fd::{AsRawFd, OwnedFd};
    use std::time::Duration;
    use std::{io, ptr};

    use super::Port;
    use crate::backend::{Descriptor, adopt, check, timespec};

    pub struct System {
        port: OwnedFd,
        /// Between calls, no entry has a source.
        buffer: Vec<libc::port_event>,
    }

    impl Port for System {
        fn create() -> io::Result<Self> {
            // SAFETY: the call takes no pointer, and its result is a descriptor that nobody else owns.
            Ok(Self { port: unsafe { adopt(libc::port_create())? }, buffer: Vec::new() })
        }

        fn descriptor(&self) -> Descriptor {
            self.port.as_raw_fd()
        }

        fn associate(&mut self, descriptor: Descriptor, flags: libc::c_short) -> io::Result<()> {
            let (port, object) = (self.port.as_raw_fd(), descriptor as usize);
            // SAFETY: the kernel only hands the pointer back.
            check(unsafe { libc::port_associate(port, libc::PORT_SOURCE_FD, object, flags.into(), ptr::null_mut()) })
                .map(drop)
        }

        fn dissociate(&mut self, descriptor: Descriptor) -> io::Result<()> {
            // SAFETY: the call takes no pointer.
            check(unsafe { libc::port_dissociate(self.port.as_raw_fd(), libc::PORT_SOURCE_FD, descriptor as usize) })
                .map(drop)
        }

        fn get(
            &mut self,
            most: usize,
            timeout: Option<Duration>,
            mut receive: impl FnMut(Descriptor),
        ) -> io::Result<()> {
            // SAFETY: all zeroes is a valid event.
            self.buffer.resize(most, unsafe { std::mem::zeroed() });
            let mut timeout = timeout.map(timespec);
            let timeout = timeout.as_mut().map_or(ptr::null_mut(), ptr::from_mut);
            let (port, buffer, mut count) = (self.port.as_raw_fd(), self.buffer.as_mut_ptr(), 1);
            // SAFETY: the buffer has `most` entries, and the count and the timeout outlive the call.
            let result = check(unsafe { libc::port_getn(port, buffer, most as libc::c_uint, &mut count, timeout) });
            // A failed call may leave the count as it was given, so the source tells what is an event.
            for event in self.buffer.iter_mut().take(count as usize) {
                if libc::c_int::from(std::mem::take(&mut event.portev_source)) == libc::PORT_SOURCE_FD {
                    receive(event.portev_object as Descriptor);
                }
            }
            match result {
                Err(error) if error.raw_os_error() == Some(libc::ETIME) => Err(io::ErrorKind::TimedOut.into()),
                result => result.map(drop),
            }
        }
    }
}
