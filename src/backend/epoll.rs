//! Linux's epoll(7).

use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::ptr;
use std::time::Duration;

use rustix::event::epoll;
use rustix::time::{Itimerspec, TimerfdClockId, TimerfdFlags, TimerfdTimerFlags, timerfd_create, timerfd_settime};

use super::{Backend, Descriptor, Event, Kind, Token, above_stdio, check, milliseconds, timespec};
use crate::event::Events;

const FLAGS: [(Events, libc::c_int); 6] = [
    (Events::READ, libc::EPOLLIN),
    (Events::WRITE, libc::EPOLLOUT),
    (Events::ERROR, libc::EPOLLERR),
    (Events::HUP, libc::EPOLLHUP),
    (Events::RDHUP, libc::EPOLLRDHUP),
    (Events::EDGE, libc::EPOLLET),
];

fn flags_of(interest: Events) -> u32 {
    FLAGS.iter().filter(|(event, _)| interest.contains(*event)).fold(0, |all, (_, flag)| all | *flag as u32)
}

#[inline]
fn events_of(flags: u32) -> Events {
    #[inline(never)]
    fn look_up(flags: u32) -> Events {
        FLAGS.iter().filter(|(_, flag)| flags & *flag as u32 != 0).map(|&(event, _)| event).collect()
    }
    if flags == libc::EPOLLIN as u32 { Events::READ } else { look_up(flags) }
}

pub struct Epoll {
    /// `None` only after a failed `reset`.
    instance: Option<OwnedFd>,
    /// A timerfd, from `set_alarm` until `remove_alarm`.
    alarm: Option<OwnedFd>,
    watched: usize,
    /// Has room for every watched descriptor, so that one call fetches all that is ready.
    buffer: Vec<libc::epoll_event>,
    /// Cleared once epoll_pwait2 has failed. An old kernel, a sandbox or an emulator may refuse it with any error.
    has_pwait2: bool,
}

impl Epoll {
    pub fn new() -> io::Result<Self> {
        let mut epoll = Self { instance: None, alarm: None, watched: 0, buffer: Vec::new(), has_pwait2: true };
        epoll.reset()?;
        Ok(epoll)
    }

    fn raw(&self) -> Descriptor {
        self.instance.as_ref().map_or(-1, AsRawFd::as_raw_fd)
    }

    fn control(&self, operation: libc::c_int, descriptor: Descriptor, token: u64, flags: u32) -> io::Result<()> {
        let mut event = libc::epoll_event { events: flags, u64: token };
        // SAFETY: `event` outlives the call.
        check(unsafe { libc::epoll_ctl(self.raw(), operation, descriptor, &mut event) }).map(drop)
    }

    /// Fills the buffer's spare room and returns the number of entries.
    fn fetch(&mut self, timeout: Option<Duration>) -> io::Result<libc::c_int> {
        let (buffer, room) = (self.buffer.as_mut_ptr(), self.buffer.capacity() as libc::c_int);
        // The raw call takes a 64-bit timespec, which libc's is only on 64-bit targets.
        if let Some(timeout) = timeout
            && timeout.subsec_nanos() % 1_000_000 != 0
            && self.has_pwait2
            && cfg!(target_pointer_width = "64")
        {
            let timeout = timespec(timeout);
            let no_mask = ptr::null::<libc::sigset_t>();
            // SAFETY: the buffer has `room` entries, and `timeout` outlives the call.
            let count =
                unsafe { libc::syscall(libc::SYS_epoll_pwait2, self.raw(), buffer, room, &timeout, no_mask, 0usize) };
            match check(count as libc::c_int) {
                Err(error) if error.kind() != io::ErrorKind::Interrupted => self.has_pwait2 = false,
                result => return result,
            }
        }
        // SAFETY: the buffer has `room` entries.
        check(unsafe { libc::epoll_wait(self.raw(), buffer, room, milliseconds(timeout)) })
    }
}

impl Backend for Epoll {
    fn kind(&self) -> Kind {
        Kind::Epoll
    }

    fn add(&mut self, descriptor: Descriptor, token: Token, interest: Events) -> io::Result<()> {
        match self.control(libc::EPOLL_CTL_ADD, descriptor, token.to_bits(), flags_of(interest)) {
            Err(error) if error.raw_os_error() == Some(libc::EPERM) => return Err(io::ErrorKind::Unsupported.into()),
            // Left by a descriptor that was closed unannounced and then restored from a duplicate.
            Err(error) if error.raw_os_error() == Some(libc::EEXIST) => self.modify(descriptor, token, interest)?,
            result => result?,
        }
        self.watched += 1;
        Ok(())
    }

    fn has_exclusive_wake_ups(&self) -> bool {
        true
    }

    fn add_exclusive(&mut self, descriptor: Descriptor, token: Token) -> io::Result<()> {
        self.control(libc::EPOLL_CTL_ADD, descriptor, token.to_bits(), (libc::EPOLLIN | libc::EPOLLEXCLUSIVE) as u32)?;
        self.watched += 1;
        Ok(())
    }

    fn set_alarm(&mut self, delay: Duration) -> io::Result<()> {
        if self.alarm.is_none() {
            let alarm = above_stdio(timerfd_create(TimerfdClockId::Monotonic, TimerfdFlags::CLOEXEC)?)?;
            // Edge-triggered, so that it need not be read.
            self.add(alarm.as_raw_fd(), Token::ALARM, Events::READ | Events::EDGE)?;
            self.alarm = Some(alarm);
        }
        let it_value = delay.try_into().map_err(|_| io::ErrorKind::InvalidInput)?;
        let setting = Itimerspec { it_interval: Default::default(), it_value };
        self.alarm
            .iter()
            .try_for_each(|alarm| timerfd_settime(alarm, TimerfdTimerFlags::empty(), &setting).map(drop))?;
        Ok(())
    }

    fn remove_alarm(&mut self) {
        // Closing is not enough, since a forked child may hold it too.
        self.alarm.take().inspect(|alarm| _ = self.remove(alarm.as_raw_fd()));
    }

    fn modify(&mut self, descriptor: Descriptor, token: Token, interest: Events) -> io::Result<()> {
        self.control(libc::EPOLL_CTL_MOD, descriptor, token.to_bits(), flags_of(interest))
    }

    fn remove(&mut self, descriptor: Descriptor) -> io::Result<()> {
        self.watched = self.watched.saturating_sub(1);
        self.control(libc::EPOLL_CTL_DEL, descriptor, 0, 0)
    }

    fn wait(&mut self, ready: &mut Vec<Event>, timeout: Option<Duration>) -> io::Result<()> {
        self.buffer.reserve(self.watched + 1);
        let count = self.fetch(timeout)?;
        // SAFETY: the kernel wrote `count` entries into the buffer's spare room.
        let fetched = unsafe { std::slice::from_raw_parts(self.buffer.as_ptr(), count as usize) };
        let event =
            |entry: &libc::epoll_event| Event { token: Token::from_bits(entry.u64), events: events_of(entry.events) };
        ready.extend(fetched.iter().map(event));
        Ok(())
    }

    fn reset(&mut self) -> io::Result<()> {
        // Closing first frees the descriptor that a process at its limit needs.
        (self.instance, self.alarm) = (None, None);
        self.watched = 0;
        self.instance = Some(above_stdio(epoll::create(epoll::CreateFlags::CLOEXEC)?)?);
        Ok(())
    }

    fn nestable(&self) -> Option<Descriptor> {
        Some(self.raw())
    }
}
