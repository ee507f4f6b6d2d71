//! kevent(2) with the read and write filters. As in the kernels, a change to a file queues its
//! filters, and each is checked when it is taken from the queue.

use std::cell::Cell;
use std::io;
use std::marker::PhantomData;
use std::os::fd::{AsRawFd, OwnedFd};
use std::time::{Duration, Instant};

use poll::backend::kqueue::Kqueue;
use poll::backend::kqueue::sys::{
    EV_ADD, EV_CLEAR, EV_DELETE, EV_EOF, EV_ERROR, EVFILT_READ, Kevent, NOTE_LOWAT, Queue,
};
use poll::backend::{Descriptor, Identity, Probe, identity};
use poll::fork::Lineage;
use poll::reactor::Target;
use rustix::event::{EventfdFlags, epoll, eventfd};

use super::bsd::{Bsd, Direction, FileKind, FreeBsd, IMITATED, System};
use super::{bsd_poll, poll_all};
use crate::support::{Connection, READ, WRITE};

thread_local! {
    static CALLS: Cell<usize> = const { Cell::new(0) };
}

pub fn open<B: Bsd>() -> crate::Subject {
    IMITATED.set(Some(B::SYSTEM));
    (Box::new(Kqueue::<StandIn<B>>::new().unwrap()), bsd_poll::probe::<B>())
}

fn control(set: &OwnedFd, operation: i32, descriptor: Descriptor, flags: i32) {
    let mut event = libc::epoll_event { events: flags as u32, u64: 0 };
    // SAFETY: `event` outlives the call.
    assert_eq!(unsafe { libc::epoll_ctl(set.as_raw_fd(), operation, descriptor, &mut event) }, 0);
}

struct Filter {
    added: Kevent,
    file: Identity,
    direction: Direction,
    /// An edge-triggered epoll set, which is readable while the filter is queued.
    queued: OwnedFd,
    /// Always ready. It is in that set in place of a device that epoll refuses.
    substitute: Option<OwnedFd>,
}

impl Filter {
    fn new(system: System, added: Kevent) -> io::Result<Self> {
        let descriptor = added.ident as Descriptor;
        let direction = if added.filter == EVFILT_READ { Direction::Read } else { Direction::Write };
        system.admit(descriptor, direction, added.fflags & NOTE_LOWAT != 0 && added.data == 1)?;
        let is_device = FileKind::of(descriptor) == FileKind::Device;
        let filter = Self {
            added,
            file: identity(descriptor)?,
            direction,
            queued: epoll::create(epoll::CreateFlags::CLOEXEC)?,
            substitute: is_device.then(|| eventfd(1, EventfdFlags::CLOEXEC)).transpose()?,
        };
        filter.queue(libc::EPOLL_CTL_ADD);
        Ok(filter)
    }

    /// Queues the filter if its file is ready.
    fn queue(&self, operation: i32) {
        let flags = if self.direction == Direction::Read { libc::EPOLLIN | libc::EPOLLRDHUP } else { libc::EPOLLOUT };
        let descriptor = self.substitute.as_ref().map_or(self.added.ident as Descriptor, AsRawFd::as_raw_fd);
        control(&self.queued, operation, descriptor, flags | libc::EPOLLET);
    }

    fn retrieve(&self, system: System) -> Option<Kevent> {
        let mut taken = libc::epoll_event { events: 0, u64: 0 };
        // SAFETY: there is room for one event.
        let was_queued = unsafe { libc::epoll_wait(self.queued.as_raw_fd(), &mut taken, 1, 0) } == 1;
        let readiness = was_queued.then(|| system.readiness(self.added.ident as Descriptor, self.direction))??;
        if self.added.flags & EV_CLEAR == 0 {
            self.queue(libc::EPOLL_CTL_MOD);
        }
        let flags = self.added.flags | if readiness.has_ended { EV_EOF } else { 0 };
        Some(Kevent { flags, fflags: if readiness.has_error { libc::ECONNRESET as u32 } else { 0 }, ..self.added })
    }
}

struct StandIn<B> {
    filters: Vec<Filter>,
    /// An epoll set, which is readable while any filter is queued.
    queue: OwnedFd,
    owner: Lineage,
    system: PhantomData<B>,
}

impl<B: Bsd> StandIn<B> {
    fn apply(&mut self, change: Kevent) -> io::Result<()> {
        identity(change.ident as Descriptor)?;
        let same = |filter: &Filter| (filter.added.ident, filter.added.filter) == (change.ident, change.filter);
        match (change.flags & (EV_ADD | EV_DELETE), self.filters.iter().position(same)) {
            (EV_ADD, None) => {
                let filter = Filter::new(B::SYSTEM, change)?;
                control(&self.queue, libc::EPOLL_CTL_ADD, filter.queued.as_raw_fd(), libc::EPOLLIN);
                self.filters.push(filter);
            }
            // The filter keeps its flags.
            (EV_ADD, Some(position)) => self.filters[position].added.udata = change.udata,
            (EV_DELETE, Some(position)) => drop(self.filters.remove(position)),
            _ => return Err(io::Error::from_raw_os_error(libc::ENOENT)),
        }
        Ok(())
    }
}

impl<B: Bsd> Queue for StandIn<B> {
    const NEEDS_LOW_WATER: bool = matches!(B::SYSTEM, System::MacOs);

    fn create() -> io::Result<Self> {
        let queue = epoll::create(epoll::CreateFlags::CLOEXEC)?;
        Ok(Self { filters: Vec::new(), queue, owner: Lineage::current(), system: PhantomData })
    }

    fn kevent(&mut self, changes: &[Kevent], events: &mut [Kevent], timeout: Option<Duration>) -> io::Result<usize> {
        assert!(!self.owner.is_inherited(), "a child used a queue that it has not inherited");
        CALLS.set(CALLS.get() + 1);
        // Closing a descriptor deletes its filters.
        self.filters.retain(|filter| identity(filter.added.ident as Descriptor).is_ok_and(|file| file == filter.file));
        let mut count = 0;
        for &change in changes {
            if let Err(error) = self.apply(change) {
                let Some(answer) = events.get_mut(count) else { return Err(error) };
                *answer = Kevent { flags: EV_ERROR, data: error.raw_os_error().unwrap() as isize, ..change };
                count += 1;
            }
        }
        let start = Instant::now();
        while count == 0 && !events.is_empty() {
            let rest = timeout.map(|timeout| timeout.saturating_sub(start.elapsed()));
            if poll_all([(self.queue.as_raw_fd(), libc::POLLIN)].into_iter(), rest)? == [0] {
                break;
            }
            let active = self.filters.iter().filter_map(|filter| filter.retrieve(B::SYSTEM));
            count = events.iter_mut().zip(active).map(|(event, active)| *event = active).count();
        }
        Ok(count)
    }

    fn descriptor(&self) -> Option<Descriptor> {
        Some(self.queue.as_raw_fd())
    }

    fn is_blind_to(descriptor: Descriptor) -> bool {
        B::SYSTEM == System::MacOs && FileKind::of(descriptor) == FileKind::NamedPipe
    }

    fn probe() -> Probe {
        bsd_poll::probe::<B>()
    }
}

#[test]
fn changes_travel_with_the_waiting_call() {
    let mut rig = crate::rig(open::<FreeBsd>(), Target::Pollable);
    let connections = [(); 3].map(|()| Connection::with_byte());
    let [first, second, third] = connections.each_ref().map(|connection| rig.add(&connection.near, READ));
    rig.expect(&[(first, READ), (second, READ), (third, READ)]);
    rig.modify(first, WRITE);
    rig.remove(second);
    rig.expect(&[(first, WRITE), (third, READ)]);
    assert_eq!(CALLS.get(), 2);
}
