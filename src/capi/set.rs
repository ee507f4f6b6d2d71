//! What a `php_poll_ctx` watches: bare descriptors, on a reactor of its own.

use std::ffi::{c_int, c_void};
use std::time::Duration;

use crate::backend::{Descriptor, Kind, OpenFile, Token};
use crate::error::{Code, Error};
use crate::event::Events;
use crate::reactor::{Reactor, Source, Target};

/// `php_poll_event`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Event {
    pub fd: c_int,
    pub events: u32,
    pub revents: u32,
    pub data: *mut c_void,
}

struct Registration {
    request: Event,
    file: OpenFile,
}

impl Source for Registration {
    fn current_descriptor(&self, known: Descriptor) -> Option<Descriptor> {
        self.file.holds().then_some(known)
    }
}

pub struct Set {
    reactor: Reactor<Registration>,
    count: usize,
}

impl From<Error> for Code {
    fn from(error: Error) -> Self {
        error.code()
    }
}

fn descriptor(fd: c_int) -> Result<Descriptor, Code> {
    if fd < 0 { Err(Code::Invalid) } else { Ok(fd as Descriptor) }
}

/// Unknown bits are ignored, and a mask of 0 still hears of errors and hang-ups.
fn interest(request: Event) -> Events {
    (Events::from_bits_truncate(request.events as u8) - Events::LOST) | Events::UNASKED
}

impl Set {
    pub fn open(kind: Kind) -> Result<Self, Code> {
        Ok(Self { reactor: Reactor::open(kind)?, count: 0 })
    }

    pub fn count(&self) -> usize {
        self.count
    }

    pub fn add(&mut self, request: Event) -> Result<(), Code> {
        let descriptor = descriptor(request.fd)?;
        let file = OpenFile::of(descriptor).map_err(Error::from)?;
        // Closing a descriptor is a common way to be rid of it, and its number comes back.
        if let Some(token) = self.reactor.find(descriptor)?
            && self.reactor.source(token).is_some_and(|held| !held.file.holds())
        {
            self.end(token);
        }
        let registration = Registration { request, file };
        let token = self.reactor.register(Target::Foreign(descriptor), interest(request), registration)?;
        self.count += 1;
        if self.reactor.kind() == Kind::Epoll && self.reactor.is_file(token) {
            self.end(token);
            return Err(Code::NoSupport);
        }
        Ok(())
    }

    pub fn modify(&mut self, request: Event) -> Result<(), Code> {
        let token = self.find(request.fd)?;
        self.reactor.modify(token, interest(request))?;
        self.reactor.source_mut(token).ok_or(Code::NotFound)?.request = request;
        Ok(())
    }

    pub fn remove(&mut self, fd: c_int) -> Result<(), Code> {
        self.find(fd).map(|token| self.end(token))
    }

    /// Gives `receive` at most `limit` events.
    pub fn wait(
        &mut self,
        timeout: Option<Duration>,
        limit: usize,
        mut receive: impl FnMut(Event),
    ) -> Result<(), Code> {
        // PHP 8.6's poll backend does not block on nothing, and forgets a one-shot that has fired.
        let is_poll = self.reactor.kind() == Kind::Poll;
        if is_poll && self.count == 0 && timeout.is_none() {
            return Ok(());
        }
        self.reactor.wait(timeout, limit)?;
        let mut finished = Vec::new();
        self.reactor.deliver(|registration, report| {
            receive(Event { revents: (report.events - Events::LOST).bits().into(), ..registration.request });
            if report.disarmed && (is_poll || report.events.contains(Events::LOST)) {
                finished.push(report.token);
            }
        });
        finished.into_iter().for_each(|token| self.end(token));
        Ok(())
    }

    fn find(&mut self, fd: c_int) -> Result<Token, Code> {
        self.reactor.find(descriptor(fd)?)?.ok_or(Code::NotFound)
    }

    fn end(&mut self, token: Token) {
        self.reactor.deregister(token);
        self.count -= 1;
    }
}
