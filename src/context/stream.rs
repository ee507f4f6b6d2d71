//! Watching a stream: its descriptor, its close and its buffered bytes.

use std::cell::Cell;

use super::failure::Failure;
use super::place::Place;
use super::subject::{AnySource, HandleSource, Subject, inspect_buffers};
use crate::backend::{self, Descriptor};
use crate::error::Error;
use crate::event::Events;
use crate::patch::stream_hooks::StreamAddress;
use crate::reactor::{Extras, Inspection, Source, Target};
use crate::zend::{Owned, Resource, Stream, check_exception};

/// How deep user stream wrappers may be nested, which also ends a cycle of them.
const DEEPEST_WRAPPER: usize = 16;

/// `None` stands for a closed stream. Can run PHP code.
#[inline(always)]
pub fn subject(resource: Option<Resource>) -> Result<Subject, Failure> {
    let resource = resource.ok_or_else(closed)?;
    match resource.stream().socket() {
        Some((descriptor, buffers)) if buffers.is_drained() => hooked_subject(Target::Drained(descriptor), resource),
        Some((descriptor, _)) => hooked_subject(Target::Pollable(descriptor), resource),
        None => other_subject(resource),
    }
}

#[inline(always)]
fn hooked_subject(target: Target, resource: Resource) -> Result<Subject, Failure> {
    let source = AnySource::Stream(resource.stream().address().ok_or_else(closed)?);
    Ok(Subject { target, source, stream: Some(resource) })
}

#[inline(never)]
fn other_subject(mut resource: Resource) -> Result<Subject, Failure> {
    let mut layers = Layers::default();
    while let Some(inner) = unwrap(&resource)? {
        layers.streams.push(std::mem::replace(&mut resource, inner));
        if layers.streams.len() > DEEPEST_WRAPPER {
            return Err(invalid(&format!("stream_cast() leads through more than {DEEPEST_WRAPPER} wrappers")));
        }
    }
    let stream = resource.stream();
    let descriptor = stream.descriptor();
    check_exception()?;
    if layers.is_closed() || is_closed(stream) {
        return Err(closed());
    }
    let descriptor = descriptor.ok_or_else(|| if stream.is_temporary() { no_file() } else { no_descriptor() })?;
    let target = if stream.is_hookable() {
        layers.hooked = stream.address();
        Target::Announced(descriptor)
    } else if backend::is_file(descriptor).map_err(Error::from)? {
        Target::Foreign(descriptor)
    } else {
        layers.is_borrowed = true;
        Target::Borrowed(descriptor)
    };
    if layers.streams.is_empty() && layers.hooked.is_some() {
        return hooked_subject(target, resource);
    }
    layers.streams.push(resource);
    Ok(Subject::new(target, layers))
}

pub fn is_closed(stream: Stream) -> bool {
    !stream.is_open() || stream.has_lost_connection()
}

/// The stream that a user wrapper's `stream_cast()` names; `None` if this is no such wrapper.
fn unwrap(resource: &Resource) -> Result<Option<Resource>, Failure> {
    let Some(wrapper) = resource.stream().user_wrapper() else { return Ok(None) };
    let inner = wrapper.call(c"stream_cast", &[Owned::from(i64::from(Stream::CAST_FOR_SELECT))])?;
    let inner = inner.and_then(|inner| Stream::of(&inner).map(Stream::share));
    inner
        .map(Some)
        .ok_or_else(|| invalid("the stream has no descriptor, as its wrapper's stream_cast() gives no open stream"))
}

fn invalid(why: &str) -> Failure {
    Failure::InvalidHandle(why.to_owned())
}

#[cold]
fn closed() -> Failure {
    invalid("the stream is closed")
}

fn no_descriptor() -> Failure {
    invalid("the stream has no descriptor to poll; use a socket, a pipe or a file")
}

/// PHP does not say why it could not move a stream from memory to disk, so a like call finds out.
fn no_file() -> Failure {
    match std::fs::read_dir(std::env::temp_dir()) {
        Err(error) => Failure::Reactor(error.into()),
        Ok(_) => invalid("the stream cannot be moved into a temporary file; check sys_temp_dir"),
    }
}

/// User wrappers around a stream, `php://temp`, or another extension's stream. Hooks would change how
/// PHP treats these, so each wait looks at them instead.
#[derive(Default)]
struct Layers {
    /// Every layer, outermost first.
    streams: Vec<Resource>,
    /// The innermost again, if it can be hooked.
    hooked: Option<StreamAddress>,
    /// The innermost is another extension's, whose library may replace its descriptor at any time.
    is_borrowed: bool,
    /// It has been reported as readable since its library closed the descriptor.
    is_loss_reported: Cell<bool>,
}

impl Layers {
    fn innermost(&self) -> Option<Stream<'_>> {
        self.streams.last().map(Resource::stream)
    }

    /// libpq closes its socket at the end of input, even in a call that cannot say so, such as `pg_get_notify()`.
    fn has_lost_descriptor(&self) -> bool {
        self.is_borrowed && !self.is_closed() && self.innermost().is_some_and(|stream| stream.descriptor().is_none())
    }
}

impl Source for Layers {
    fn inspect(&self, interest: Events, _: &mut Extras) -> Inspection {
        let buffers = self.streams.iter().map(|layer| inspect_buffers(layer.stream().buffers(), interest));
        let (is_buffered, wake_by) =
            buffers.fold((false, None), |(any, wake_by), layer| (any || layer.readable, wake_by.or(layer.wake_by)));
        // The reader must hear of the loss, but only once: it may keep watching while it waits to reconnect.
        let is_lost = self.has_lost_descriptor();
        self.is_loss_reported.set(is_lost && self.is_loss_reported.get());
        let readable = is_buffered || (is_lost && !self.is_loss_reported.get());
        Inspection { readable, again: true, wake_by }
    }

    fn set_reported(&self, is_reported: bool) {
        self.is_loss_reported.set(is_reported && self.has_lost_descriptor());
    }

    fn current_descriptor(&self, known: Descriptor) -> Option<Descriptor> {
        if self.is_borrowed { self.innermost()?.descriptor() } else { Some(known) }
    }
}

impl HandleSource for Layers {
    fn reads_only(&self) -> bool {
        false
    }

    fn attach(&self, place: Place) {
        self.hooked.and(self.innermost()).inspect(|stream| stream.subscribe(place.into()));
    }

    fn detach(&self, place: Place) {
        self.hooked.inspect(|stream| stream.unsubscribe(place.into()));
    }

    fn is_closed(&self) -> bool {
        self.streams.iter().any(|layer| is_closed(layer.stream()))
    }

    fn needs_checking(&self) -> bool {
        true
    }
}

impl Drop for Layers {
    fn drop(&mut self) {
        self.streams.drain(..).for_each(Resource::release_when_safe);
    }
}
