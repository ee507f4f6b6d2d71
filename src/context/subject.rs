//! What a handle puts into a context for as long as it is watched there.

use std::rc::Rc;

use super::links;
use super::place::{ContextId, Place};
use crate::event::Events;
use crate::patch::Buffers;
use crate::patch::stream_hooks::StreamAddress;
use crate::reactor::{Extras, Inspection, Source, Target};
use crate::zend::Resource;

/// A handle's answer to `add()`.
pub struct Subject {
    pub target: Target,
    pub(super) source: AnySource,
    /// The stream to subscribe to, for [`AnySource::Stream`].
    pub(super) stream: Option<Resource>,
}

impl Subject {
    pub fn new(target: Target, source: impl HandleSource + 'static) -> Self {
        Self::shared(target, Rc::new(source))
    }

    /// For a source that serves all the registrations of its handle.
    #[inline]
    pub fn shared(target: Target, source: Rc<dyn HandleSource>) -> Self {
        Self { target, source: AnySource::Other(source), stream: None }
    }

    /// The descriptor, unless it is the extension's own.
    #[cfg(not(php86))]
    pub fn users_descriptor(&self) -> Option<crate::backend::Descriptor> {
        self.target.descriptor().filter(|_| !on_source!(self.source, reads_only()))
    }
}

/// One registration of a handle.
///
/// As with [`Source`], no method may run PHP code or use a context, and neither may dropping it:
/// PHP values go through `zend::release::later`. It may outlive its handle's state at shutdown, so
/// it shares Rust state with the handle, never the object.
pub trait HandleSource: Source {
    /// True if the write event is to be refused. Any descriptor is then the extension's own.
    fn reads_only(&self) -> bool {
        true
    }

    /// True if its first report ends the registration, as that of a one-shot does.
    fn reports_once(&self) -> bool {
        false
    }

    /// The same address for all registrations of one thing, if their descriptor cannot tell a duplicate.
    fn anchor(&self) -> Option<usize> {
        None
    }

    /// The context has accepted it, or has moved it to this place.
    fn attach(&self, place: Place) {
        self.anchor().inspect(|&anchor| links::link(anchor, place));
    }

    /// Undoes `attach`.
    fn detach(&self, place: Place) {
        self.anchor().inspect(|&anchor| _ = links::unlink(anchor, place));
    }

    fn is_watched_in(&self, context: ContextId) -> bool {
        self.anchor().is_some_and(|anchor| links::places(anchor).iter().any(|place| place.context == context))
    }

    /// True if it has closed without an announcement.
    fn is_closed(&self) -> bool {
        false
    }

    /// True if it closes without an announcement, so that each wait is to ask `is_closed`. That must be cheap.
    fn needs_checking(&self) -> bool {
        false
    }
}

/// Most of what is watched is plain streams, which get by without an allocation or a virtual call.
pub(super) enum AnySource {
    Stream(StreamAddress),
    Other(Rc<dyn HandleSource>),
}

/// Calls a method of [`HandleSource`] or [`Source`] on an [`AnySource`].
macro_rules! on_source {
    ($source:expr, $method:ident($($argument:expr),*)) => {
        match &$source {
            $crate::context::subject::AnySource::Stream(stream) => stream.$method($($argument),*),
            $crate::context::subject::AnySource::Other(other) => other.$method($($argument),*),
        }
    };
}
pub(super) use on_source;

impl AnySource {
    pub fn relocate(&self, from: Place, to: Place) {
        match self {
            Self::Stream(stream) => stream.rename_subscriber(from.into(), to.into()),
            Self::Other(other) => {
                other.attach(to);
                other.detach(from);
            }
        }
    }
}

#[inline]
pub(super) fn inspect_buffers(buffers: Buffers, interest: Events) -> Inspection {
    let is_level = !interest.contains(Events::EDGE);
    Inspection {
        readable: buffers.has_bytes && is_level,
        // Removing a filter can fill the buffer without a read.
        again: buffers.has_read_filters,
        wake_by: buffers.rests_until.filter(|_| is_level),
    }
}

impl Source for StreamAddress {
    #[inline]
    fn inspect(&self, interest: Events, _: &mut Extras) -> Inspection {
        inspect_buffers(self.buffers(), interest)
    }
}

impl HandleSource for StreamAddress {
    fn reads_only(&self) -> bool {
        false
    }

    #[inline]
    fn detach(&self, place: Place) {
        self.unsubscribe(place.into());
    }
}
