//! What the reactor needs to know about the things that it watches.

use std::time::Duration;

use super::clock::Moment;
use super::doorbell::Doorbell;
use crate::backend::Descriptor;
use crate::error::Result;
use crate::event::Events;

/// What the kernel is to poll for a registration, and how far it can be trusted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    /// Certainly pollable, and deregistered before it closes. No change needs a system call at once.
    Pollable(Descriptor),
    /// Deregistered before it closes, but it may be a regular file or be refused by the backend.
    Announced(Descriptor),
    /// May close without notice, so every change reaches the kernel at once.
    Foreign(Descriptor),
    /// Someone else's: its owner may put another in its place, and other registrations may name it.
    /// The backend never hears of it, so edge triggering acts as level.
    Borrowed(Descriptor),
    /// Carries the news of many sources, and is polled once for all. It stays open while they are registered.
    Shared(Descriptor),
    /// Ready by the clock or by inspection alone.
    Nothing,
}

impl Target {
    #[inline]
    pub fn descriptor(self) -> Option<Descriptor> {
        match self {
            Self::Pollable(descriptor)
            | Self::Announced(descriptor)
            | Self::Foreign(descriptor)
            | Self::Borrowed(descriptor)
            | Self::Shared(descriptor) => Some(descriptor),
            Self::Nothing => None,
        }
    }
}

/// A source's own view of its readiness.
#[derive(Clone, Copy, Debug, Default)]
pub struct Inspection {
    /// There is something to read that the kernel does not know of.
    pub readable: bool,
    /// Inspect again in the next wait, even if nothing is readable and nobody calls `touch`.
    pub again: bool,
    /// Inspect again at this moment at the latest.
    pub wake_by: Option<Moment>,
    /// It has further descriptors for this pass, which [`Source::list`] gives.
    pub lists: bool,
}

/// The owner's half of a registration.
///
/// The reactor calls these in the middle of its own work: they must not call back into it, nor run
/// code that might.
pub trait Source {
    /// True if a report ends the registration even without `ONESHOT`.
    fn reports_once(&self) -> bool {
        false
    }

    /// For a timer, how long it runs.
    fn delay(&self) -> Option<Duration> {
        None
    }

    /// Called when reading is asked for, by an add or a modify. A source that returns a moment is
    /// readable from then until it is reported, and is not inspected.
    fn arm(&self) -> Option<Moment> {
        self.delay().map(|delay| Moment::now().after(delay))
    }

    /// Called before blocking: after an add, a `touch` or a modify that may have made it count,
    /// and then for as long as the source is readable or asks for it.
    fn inspect(&self, _interest: Events) -> Inspection {
        Inspection::default()
    }

    /// Gives the descriptors that an inspection has announced. Any event of theirs makes the source readable.
    fn list(&self, _each: &mut dyn FnMut(Descriptor, Events)) {}

    /// The system would not poll what `list` gave. That pass does not block.
    fn list_refused(&self) {}

    /// What the kernel's events amount to. An empty answer must have consumed their cause, or the
    /// wait would spin.
    fn confirm(&self, events: Events) -> Events {
        events
    }

    /// For [`Target::Shared`]: hands over the means to have this registration inspected.
    fn connect(&self, _doorbell: Doorbell) {}

    /// For [`Target::Shared`]: empties the descriptor, and rings the doorbells of the sources that
    /// it had news for. Called on any one of them.
    fn collect(&self) {}

    /// Called for each report.
    fn reported(&self) {}

    /// Called for a report of the moment that `arm` returned. Returns the next, as `arm` does.
    fn expired(&self, _moment: Moment) -> Option<Moment> {
        None
    }

    /// True if it has closed without an announcement.
    fn is_closed(&self) -> bool {
        false
    }

    /// The descriptor that it has now, in place of the one last `known`. Asked before each pass of a
    /// borrowed one, and of any after a fork.
    fn current_descriptor(&self, known: Descriptor) -> Option<Descriptor> {
        Some(known)
    }

    /// Called in a forked child before the registration is used again. Returns the descriptor to
    /// poll from now on, if the source has made one of its own. A failure loses the registration.
    fn after_fork(&self) -> Result<Option<Descriptor>> {
        Ok(None)
    }
}
