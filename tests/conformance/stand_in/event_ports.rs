//! An event port, over the one-shot mode of the `polling` crate.

use std::io;
use std::mem::ManuallyDrop;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};
use std::time::{Duration, Instant};

use poll::backend::event_ports::{EventPorts, Port};
use poll::backend::{Descriptor, Probe};
use poll::fork::Lineage;
use polling::{Event, Events, Poller};
use rustix::event::{EventfdFlags, epoll, eventfd};

use super::poll_all;

pub fn open() -> crate::Subject {
    (Box::new(EventPorts::<StandIn>::new().unwrap()), Probe::default())
}

struct StandIn {
    poller: ManuallyDrop<Poller>,
    owner: Lineage,
    /// Events that were sent to the port. They are not checked again when they are retrieved.
    queue: Vec<Descriptor>,
    /// An eventfd that is readable while that queue is not empty.
    is_queued: OwnedFd,
    /// An epoll set of that and the poller.
    port: OwnedFd,
}

impl StandIn {
    fn collect(&mut self) -> io::Result<()> {
        let mut events = Events::new();
        self.poller.wait(&mut events, Some(Duration::ZERO))?;
        for event in events.iter() {
            let descriptor = event.key as Descriptor;
            self.queue.push(descriptor);
            self.forget(descriptor)?;
        }
        self.show_queue()
    }

    fn show_queue(&self) -> io::Result<()> {
        let _ = rustix::io::read(&self.is_queued, &mut [0; 8]);
        Ok(rustix::io::write(&self.is_queued, &(self.queue.len() as u64).to_ne_bytes()).map(drop)?)
    }

    fn forget(&self, descriptor: Descriptor) -> io::Result<()> {
        // SAFETY: the number only goes to the kernel, which checks it.
        self.poller.delete(unsafe { BorrowedFd::borrow_raw(descriptor) })
    }
}

impl Port for StandIn {
    fn create() -> io::Result<Self> {
        let poller = ManuallyDrop::new(Poller::new()?);
        let is_queued = eventfd(0, EventfdFlags::CLOEXEC | EventfdFlags::NONBLOCK)?;
        let port = epoll::create(epoll::CreateFlags::CLOEXEC)?;
        for part in [poller.as_fd(), is_queued.as_fd()] {
            epoll::add(&port, part, epoll::EventData::new_u64(0), epoll::EventFlags::IN)?;
        }
        Ok(Self { poller, owner: Lineage::current(), queue: Vec::new(), is_queued, port })
    }

    fn descriptor(&self) -> Descriptor {
        self.port.as_raw_fd()
    }

    fn associate(&mut self, descriptor: Descriptor, flags: i16) -> io::Result<()> {
        // A second association replaces the first.
        let _ = self.dissociate(descriptor);
        let interest = Event::new(descriptor as usize, flags & libc::POLLIN != 0, flags & libc::POLLOUT != 0);
        // SAFETY: on epoll, a descriptor that closes just leaves the set.
        match unsafe { self.poller.add(descriptor, interest) } {
            // A port takes whatever poll(2) takes.
            Err(error) if error.raw_os_error() == Some(libc::EPERM) => {
                self.queue.extend((interest.readable || interest.writable).then_some(descriptor));
                self.show_queue()
            }
            result => result.and_then(|()| self.collect()),
        }
    }

    fn dissociate(&mut self, descriptor: Descriptor) -> io::Result<()> {
        assert!(!self.owner.is_inherited(), "a child changed its parent's port");
        let queued = self.queue.extract_if(.., |queued| *queued == descriptor).count();
        if queued > 0 { self.show_queue() } else { self.forget(descriptor) }
    }

    fn get(&mut self, most: usize, timeout: Option<Duration>, receive: impl FnMut(Descriptor)) -> io::Result<()> {
        assert!(most > 0, "with no room, port_getn only counts");
        assert!(!self.owner.is_inherited(), "a child took its parent's events");
        let start = Instant::now();
        self.collect()?;
        while self.queue.is_empty() {
            let rest = timeout.map(|timeout| timeout.saturating_sub(start.elapsed()));
            if rest == Some(Duration::ZERO) {
                return Err(io::ErrorKind::TimedOut.into());
            }
            // The poller's own wait would go on after a signal.
            poll_all([(self.poller.as_raw_fd(), libc::POLLIN)].into_iter(), rest)?;
            self.collect()?;
        }
        self.queue.drain(..most.min(self.queue.len())).for_each(receive);
        self.show_queue()?;
        // The manual allows a timeout to come with events.
        if timeout == Some(Duration::ZERO) { Err(io::ErrorKind::TimedOut.into()) } else { Ok(()) }
    }
}

impl Drop for StandIn {
    fn drop(&mut self) {
        // Dropping a poller changes its epoll set, which a child shares with its parent.
        if !self.owner.is_inherited() {
            // SAFETY: the poller is not used again.
            unsafe { ManuallyDrop::drop(&mut self.poller) };
        }
    }
}
