//! What the reactor needs to know about the things that it watches.

use super::clock::Moment;
use super::doorbell::Doorbell;
use super::schedule::Schedule;
use crate::backend::Descriptor;
use crate::error::Result;
use crate::event::Events;

/// What the kernel is to poll for a registration, and how far it can be trusted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    /// Certainly pollable, and deregistered before it closes. No change needs a system call at once.
    Pollable(Descriptor),
    /// As `Pollable`, and an inspection would find nothing now. That is most new connections.
    Drained(Descriptor),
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
            | Self::Drained(descriptor)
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
}

/// Further descriptors that a source wants polled in this pass. Any event of theirs makes it readable.
pub type Extras = Vec<(Descriptor, Events)>;

/// The owner's half of a registration. One that the kernel knows all about needs none of these methods.
///
/// The reactor calls them in the middle of its own work: they must not call back into it, nor run
/// code that might.
pub trait Source {
    /// The schedule of a timer, which is then ready by the clock and never inspected.
    fn schedule(&self) -> Option<&Schedule> {
        None
    }

    /// Readiness that the kernel does not know of. Asked before blocking: after an add, a `touch` or
    /// a modify that may have made it count, and then for as long as the answer asks for it.
    fn inspect(&self, _interest: Events, _extras: &mut Extras) -> Inspection {
        Inspection::default()
    }

    /// What the kernel's events amount to; `LOST` gives the registration up. An empty answer must have consumed
    /// their cause, or the wait would spin. For [`Target::Shared`], any one source is asked, and rings those that had news.
    fn confirm(&self, events: Events) -> Events {
        events
    }

    /// Whether its present readiness has been reported, for a source that must not repeat an edge. It is
    /// true after each report, and false when reading is asked for anew.
    fn set_reported(&self, _is_reported: bool) {}

    /// For [`Target::Shared`]: hands over the means to have this registration inspected.
    fn connect(&self, _doorbell: Doorbell) {}

    /// The descriptor that it has now, in place of the one last `known`; `None` if that has closed.
    /// Asked before each pass of a borrowed one, and of any when the backend's set is rebuilt.
    fn current_descriptor(&self, known: Descriptor) -> Option<Descriptor> {
        Some(known)
    }

    /// Replaces what a forked child shares with its parent. Returns the descriptor to poll from now
    /// on, if the source has made one of its own. A failure loses the registration.
    fn after_fork(&self) -> Result<Option<Descriptor>> {
        Ok(None)
    }
}
