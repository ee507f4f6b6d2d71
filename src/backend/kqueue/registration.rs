//! One descriptor's two filters, and the changes that make them serve its interest.

use super::sys::{self, EV_ADD, EV_CLEAR, EV_DELETE, EVFILT_READ, EVFILT_WRITE, Kevent, NOTE_LOWAT, Queue};
use crate::backend::{Descriptor, Token};
use crate::event::Events;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Filter {
    #[default]
    Absent,
    Level,
    Edge,
    /// Perhaps in the queue, and of no more use.
    Stale,
}

/// What the backend knows of one descriptor.
#[derive(Default)]
pub struct Registration {
    /// `None` once removed, or refused by the kernel.
    pub token: Option<Token>,
    pub interest: Events,
    /// The queue's read filter and write filter.
    filters: [Filter; 2],
    /// On the backend's list of changes.
    pub changed: bool,
    /// What the present wait has found.
    pub found: Events,
}

impl Registration {
    /// The descriptor may close, which deletes its filters, and another may take its number.
    pub fn end(&mut self) {
        self.token = None;
        self.filters.iter_mut().filter(|filter| **filter != Filter::Absent).for_each(|filter| *filter = Filter::Stale);
    }

    /// Records that the kernel did not take this addition.
    pub fn refused(&mut self, change: &Kevent) {
        self.filters[usize::from(change.filter == EVFILT_WRITE)] = Filter::Absent;
    }

    /// Only a filter reports a hang-up. To ask for nothing else takes one that unread data does not
    /// keep active.
    pub fn is_for_hangup_alone(&self) -> bool {
        !self.interest.intersects(Events::READ | Events::WRITE)
    }

    /// Appends the changes that the queue needs, and counts them as made.
    pub fn write_changes<Q: Queue>(&mut self, descriptor: Descriptor, changes: &mut Vec<Kevent>) {
        let asks = |event| match self.token {
            Some(_) if self.is_for_hangup_alone() && event == open_direction(descriptor) => Filter::Edge,
            Some(_) if self.interest.contains(event | Events::EDGE) => Filter::Edge,
            Some(_) if self.interest.contains(event) => Filter::Level,
            _ => Filter::Absent,
        };
        let wanted = [(EVFILT_READ, asks(Events::READ)), (EVFILT_WRITE, asks(Events::WRITE))];
        for (present, (filter, wanted)) in self.filters.iter_mut().zip(wanted) {
            if (*present, wanted) == (Filter::Level, Filter::Level) {
                continue;
            }
            let change = Kevent { ident: descriptor as _, filter, ..sys::blank() };
            // A second `EV_ADD` would neither set nor unset `EV_CLEAR`.
            if *present != Filter::Absent {
                changes.push(Kevent { flags: EV_DELETE, udata: std::ptr::dangling_mut(), ..change });
            }
            match wanted {
                // A device that needs the mark forgets its filter once it is ready, so it has no edges.
                Filter::Edge => changes.push(Kevent { flags: EV_ADD | EV_CLEAR, ..change }),
                Filter::Level if Q::NEEDS_LOW_WATER => {
                    changes.push(Kevent { flags: EV_ADD, fflags: NOTE_LOWAT, data: 1, ..change })
                }
                Filter::Level => changes.push(Kevent { flags: EV_ADD, ..change }),
                Filter::Absent | Filter::Stale => {}
            }
            *present = wanted;
        }
    }
}

/// A direction that the descriptor is open for. On a named pipe, the other's filter reports no hang-up.
#[cold]
fn open_direction(descriptor: Descriptor) -> Events {
    // SAFETY: the command takes no argument, and the call takes any number as a descriptor.
    let mode = unsafe { libc::fcntl(descriptor, libc::F_GETFL) } & libc::O_ACCMODE;
    if mode == libc::O_WRONLY { Events::WRITE } else { Events::READ }
}

/// Goes by `udata`, because some kernels overwrite the flags of a change that fails.
pub fn is_deletion(change: &Kevent) -> bool {
    !{ change.udata }.is_null()
}
