//! A poll(2) for macOS, made of select(2).
//!
//! The system's own refuses most devices, misses the end of a named pipe, answers only the last
//! entry for a descriptor, and calls the end of either direction a hang-up. select(2) has none of
//! these faults but knows no hang-ups, so poll(2) is asked just for those, one direction at a time.

use std::io;
use std::marker::PhantomData;
use std::time::Duration;

use libc::{POLLHUP, POLLIN, POLLNVAL, POLLOUT, c_short, pollfd};
use rustix::event::{FdSetElement, FdSetIter, Timespec, fd_set_insert, fd_set_num_elements};

use super::bsd::Calls;
use crate::backend::{Descriptor, timespec};

/// `OPEN_MAX`: poll(2) refuses a longer list.
const LONGEST_LIST: usize = 10_240;

pub trait MacCalls: Calls {
    fn is_named_pipe(descriptor: Descriptor) -> bool;
}

pub struct OverSelect<C>(PhantomData<C>);

impl<C: MacCalls> Calls for OverSelect<C> {
    fn poll(entries: &mut [pollfd], timeout: Option<Duration>) -> io::Result<usize> {
        // select(2) would sleep although one that asks for a hang-up alone has one.
        if timeout != Some(Duration::ZERO) && entries.iter().any(|entry| entry.events == 0) {
            match Self::poll(entries, Some(Duration::ZERO))? {
                0 => {}
                count => return Ok(count),
            }
        }
        select(entries, timeout)?;
        Self::add_hangups(entries)?;
        Ok(entries.iter().filter(|entry| entry.revents != 0).count())
    }

    fn has_error(descriptor: Descriptor) -> bool {
        C::has_error(descriptor)
    }
}

impl<C: MacCalls> OverSelect<C> {
    fn add_hangups(entries: &mut [pollfd]) -> io::Result<()> {
        // A hang-up makes a descriptor ready in both directions.
        let may_hang_up = |entry: &&pollfd| entry.revents & (POLLIN | POLLOUT) != 0 || entry.events == 0;
        let mut descriptors: Vec<_> = entries.iter().filter(may_hang_up).map(|entry| entry.fd).collect();
        descriptors.sort_unstable();
        descriptors.dedup();

        let reading = Self::ask(descriptors, POLLIN)?;
        let hung_up = Self::ask(having(&reading, POLLHUP), POLLOUT)?;
        for entry in entries {
            let found = |answers: &[pollfd]| {
                answers.binary_search_by_key(&entry.fd, |answer| answer.fd).ok().map(|at| answers[at].revents)
            };
            let is_empty = found(&reading) == Some(0) && (entry.revents & POLLIN != 0 || entry.events == 0);
            if found(&hung_up).is_some_and(|flags| flags & POLLHUP != 0)
                || (is_empty && C::is_named_pipe(entry.fd) && Self::has_lost_its_writers(entry.fd)?)
            {
                entry.revents |= POLLHUP;
            }
        }
        Ok(())
    }

    /// A named pipe at its end is readable to select(2) and empty to poll(2). So, for a moment, is
    /// one that another reader drains between the two calls: it has to stay that way.
    fn has_lost_its_writers(fd: Descriptor) -> io::Result<bool> {
        for _ in 0..4 {
            let mut selected = [pollfd { fd, events: POLLIN, revents: 0 }];
            select(&mut selected, Some(Duration::ZERO))?;
            if selected[0].revents != POLLIN || Self::ask([fd], POLLIN)?[0].revents != 0 {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// What the system's poll(2) says of one direction now.
    fn ask(descriptors: impl IntoIterator<Item = Descriptor>, events: c_short) -> io::Result<Vec<pollfd>> {
        let mut entries: Vec<_> = descriptors.into_iter().map(|fd| pollfd { fd, events, revents: 0 }).collect();
        entries.chunks_mut(LONGEST_LIST).try_for_each(|part| C::poll(part, Some(Duration::ZERO)).map(drop))?;
        Ok(entries)
    }
}

fn having(entries: &[pollfd], flag: c_short) -> impl Iterator<Item = Descriptor> {
    entries.iter().filter(move |entry| entry.revents & flag != 0).map(|entry| entry.fd)
}

/// Answers with `POLLIN`, `POLLOUT` and `POLLNVAL`.
fn select(entries: &mut [pollfd], timeout: Option<Duration>) -> io::Result<()> {
    // SAFETY: the command takes no argument, and the call takes any number as a descriptor.
    let is_closed = |descriptor| unsafe { libc::fcntl(descriptor, libc::F_GETFD) } < 0;
    let highest = entries.iter().map(|entry| entry.fd).max();
    // select(2) passes over a number beyond the process's table, and fails for any other that is closed.
    let mut may_have_closed = highest.is_some_and(is_closed);
    loop {
        for entry in entries.iter_mut() {
            let is_unseen = may_have_closed || entry.events == 0;
            entry.revents = if is_unseen && is_closed(entry.fd) { POLLNVAL } else { 0 };
        }
        let has_answer = entries.iter().any(|entry| entry.revents != 0);
        match select_open(entries, if has_answer { Some(Duration::ZERO) } else { timeout }) {
            Err(rustix::io::Errno::BADF) if !may_have_closed => may_have_closed = true,
            result => return Ok(result?),
        }
    }
}

/// select(2) for the entries that have no answer yet. rustix calls the one without `FD_SETSIZE`.
fn select_open(entries: &mut [pollfd], timeout: Option<Duration>) -> rustix::io::Result<()> {
    let open = || entries.iter().filter(|entry| entry.revents == 0);
    let bound = open().map(|entry| entry.fd + 1).max().unwrap_or(0);
    let [mut reading, mut writing] = [POLLIN, POLLOUT].map(|flag| {
        let mut set = vec![FdSetElement::default(); fd_set_num_elements(entries.len(), bound)];
        open().filter(|entry| entry.events & flag != 0).for_each(|entry| fd_set_insert(&mut set, entry.fd));
        set
    });
    let timeout = timeout.map(timespec).map(|spec| Timespec { tv_sec: spec.tv_sec as _, tv_nsec: spec.tv_nsec as _ });
    // SAFETY: the call only looks at the descriptors, and fails if one is not open.
    unsafe { rustix::event::select(bound, Some(&mut reading), Some(&mut writing), None, timeout.as_ref())? };
    for (set, flag) in [(reading, POLLIN), (writing, POLLOUT)] {
        let ready: Vec<_> = FdSetIter::new(&set).collect();
        for entry in entries.iter_mut().filter(|entry| ready.binary_search(&entry.fd).is_ok()) {
            entry.revents |= entry.events & flag;
        }
    }
    Ok(())
}

#[cfg(target_os = "macos")]
impl MacCalls for super::bsd::System {
    /// Other pipes, and kqueues, have the same type but are on no device.
    fn is_named_pipe(descriptor: Descriptor) -> bool {
        super::is_pipe(descriptor) && crate::backend::identity(descriptor).is_ok_and(|(device, _)| device != 0)
    }
}
