//! The classes that a context can watch. A new one is a file here and a line in `KINDS`.

#[cfg(not(php86))]
mod c_defined;
mod curl;
mod file_watch;
mod handle;
mod notify;
mod process;
mod shared;
mod signal;
mod socket;
mod stream_handle;
mod timer;
mod user;

use std::ffi::CStr;

use self::handle::Handle;
use super::exception::cannot;
use crate::backend::Descriptor;
use crate::context::{Context, Failure, Subject, Watcher};
use crate::error::{Code, Error};
use crate::event::Events;
use crate::zend::{Class, ClassBuilder, ClassSlot, Instance, Method, Obj, Object, Owned, Type, Value};

pub use self::socket::LISTENER as SOCKET_LISTENER;
pub use self::stream_handle::foreign_class as foreign_stream_class;
pub use self::timer::end_request;

/// `PollHandle`.
pub static BASE_CLASS: ClassSlot = ClassSlot::new();

const KINDS: &[Kind] = &[
    Kind::of::<stream_handle::StreamHandle>(),
    Kind::of::<timer::TimerHandle>(),
    Kind::of::<signal::SignalHandle>(),
    Kind::of::<process::ProcessHandle>(),
    Kind::of::<notify::NotifyHandle>(),
    Kind::of::<file_watch::FileWatchHandle>(),
    Kind::of::<socket::SocketHandle>(),
    Kind::of::<curl::CurlHandle>(),
];

/// Gives `None` for an object of another class.
type Question<T> = fn(&Object) -> Option<Result<T, Failure>>;

struct Kind {
    name: &'static CStr,
    members: fn(ClassBuilder) -> ClassBuilder,
    subject: Question<Subject>,
    descriptor: Question<Option<Descriptor>>,
    is_closed: fn(&Object) -> bool,
    availability: fn() -> String,
}

impl Kind {
    const fn of<H: Handle>() -> Self {
        Self {
            name: H::NAME,
            members: |class| H::members(class.native::<H>()).methods(H::DESCRIBE.map(|_| debug_info::<H>())),
            subject: |object| object.native().map(H::subject),
            descriptor: |object| object.native().map(H::descriptor),
            is_closed: |object| object.native::<H>().is_some_and(|handle| handle.is_closed()),
            availability: || match (H::unavailable(), H::support()) {
                (Some(why), _) => format!("not available: {why}"),
                (None, Some(Ok(mechanism))) => format!("available, by {mechanism}"),
                (None, _) => "available".to_owned(),
            },
        }
    }
}

fn debug_info<H: Handle>() -> Method {
    let fields = |handle: &H| H::DESCRIBE.map(|describe| describe(handle)).unwrap_or_default();
    Method::new(c"__debugInfo", move |call| Ok(Owned::keyed(fields(call.this::<H>())))).returns(Type::ARRAY)
}

/// `PollHandle::getFileDescriptor()`. A subclass may call it on a built-in handle, to pass its descriptor on.
fn inherited_descriptor(handle: &Object) -> Result<i64, Failure> {
    let name = handle.class().name();
    let descriptor = match KINDS.iter().find_map(|kind| (kind.descriptor)(handle)) {
        Some(descriptor) => descriptor?,
        None => match builtin_subject(handle) {
            Some(subject) => subject?.target.descriptor(),
            None => return Err(Failure::InvalidHandle(format!("{name} must override getFileDescriptor()"))),
        },
    };
    let refuse = || Error::explained(Code::NoSupport, format!("{name} has no descriptor to pass on; add it itself"));
    Ok(descriptor.ok_or_else(refuse)? as i64)
}

fn declare_base() -> Class {
    let method = Method::new(c"getFileDescriptor", |call| {
        inherited_descriptor(call.object()).map_err(|failure| cannot("watch the handle", failure))
    });
    ClassBuilder::new(c"PollHandle").abstract_class().methods([method.protected().returns(Type::INT)]).declare()
}

/// Declares the classes whose names are free. All but `PollHandle` implement `interface`.
pub fn declare(interface: Option<Class>) {
    stream_handle::find_foreign_class();
    BASE_CLASS.set(declare_base());
    for kind in KINDS.iter().filter(|kind| Class::find(kind.name).is_none()) {
        (kind.members)(ClassBuilder::new(kind.name).extends(BASE_CLASS.get()).implements(interface)).declare();
    }
}

/// Has a context watch any handle. Can run PHP code.
#[inline(always)]
pub fn add(
    context: &Instance<Context>,
    handle: &Object,
    events: Events,
    data: Option<&Value>,
) -> Result<Obj<Watcher>, Failure> {
    match handle.native() {
        Some(this) => context.add_timer(handle, || timer::timer(this), events, data),
        None => context.add(handle, subject, events, data),
    }
}

/// What to register for any handle. Can run PHP code.
#[inline]
fn subject(handle: &Object) -> Result<Subject, Failure> {
    match handle.native() {
        Some(this) => stream_handle::StreamHandle::subject(this),
        None => other_subject(handle),
    }
}

#[inline(never)]
fn other_subject(handle: &Object) -> Result<Subject, Failure> {
    builtin_subject(handle).unwrap_or_else(|| user::subject(handle))
}

fn builtin_subject(handle: &Object) -> Option<Result<Subject, Failure>> {
    let subject = KINDS.iter().find_map(|kind| (kind.subject)(handle));
    #[cfg(not(php86))]
    let subject = subject.or_else(|| c_defined::subject(handle));
    subject.or_else(|| stream_handle::foreign_subject(handle))
}

/// The user's descriptor that any object stands for, if it is a handle for one. Can run PHP code.
#[cfg(not(php86))]
pub fn descriptor(object: &Object) -> Option<Descriptor> {
    object.class().is_a(BASE_CLASS.get()).then(|| subject(object))?.ok()?.users_descriptor()
}

pub fn is_closed(handle: &Object) -> bool {
    #[cfg(not(php86))]
    if c_defined::is_closed(handle) {
        return true;
    }
    KINDS.iter().any(|kind| (kind.is_closed)(handle)) || stream_handle::foreign_is_closed(handle)
}

/// A row of `php --ri` for each class.
pub fn availability() -> impl Iterator<Item = (String, String)> {
    KINDS.iter().map(|kind| (kind.name.to_string_lossy().into_owned(), (kind.availability)()))
}
