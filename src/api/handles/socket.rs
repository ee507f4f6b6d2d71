//! `SocketPollHandle`: a `Socket` of the sockets extension.
//!
//! Its descriptor closes in `socket_close()`, or with the stream that shares it. Both are announced.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::ffi::CStr;

use super::handle::{Fields, Handle, subjects_descriptor};
use crate::backend::Descriptor;
use crate::context::{Failure, HandleSource, Place, Subject, constructed_twice, links, notices, unconstructed};
use crate::patch::socket::{Listener, Socket};
use crate::patch::stream_hooks::StreamAddress;
use crate::reactor::{Source, Target};
use crate::zend::{
    Call, Class, ClassBuilder, Instance, Method, Native, Obj, ObjCell, Object, Resource, Thrown, Tracer, Type,
    handlers, module, per_thread,
};

pub const LISTENER: Listener = Listener {
    closing: |socket| links::places(socket.object().address()).into_iter().for_each(notices::closing),
    exported,
};

per_thread! {
    /// The stream of each watched socket that has one, by the socket's address.
    static STREAMS: RefCell<BTreeMap<usize, SocketStream>> = RefCell::new(BTreeMap::new());
}

#[derive(Default)]
pub struct SocketHandle {
    socket: ObjCell,
}

impl Native for SocketHandle {
    handlers!(SocketHandle);

    fn release(&self) {
        drop(self.socket.replace(None));
    }

    fn trace(&self, tracer: &mut Tracer) {
        self.socket.trace(tracer);
    }
}

impl Handle for SocketHandle {
    const NAME: &CStr = c"SocketPollHandle";
    const DESCRIBE: Option<fn(&Self) -> Fields> = Some(|this| vec![("socket", this.socket.get().into())]);

    fn members(class: ClassBuilder) -> ClassBuilder {
        class.methods([
            Method::new(c"__construct", construct).required(c"socket", Type::class(c"Socket")),
            Method::new(c"getSocket", |call| held(call.this())).returns(Type::class(c"Socket")),
            Method::new(c"isValid", |call| Ok(!call.this::<Self>().is_closed())).returns(Type::BOOL),
        ])
    }

    fn subject(this: &Instance<Self>) -> Result<Subject, Failure> {
        this.socket.lend(subject).ok_or_else(|| unconstructed(this.object()))?
    }

    fn descriptor(this: &Instance<Self>) -> Result<Option<Descriptor>, Failure> {
        subjects_descriptor(this)
    }

    fn is_closed(&self) -> bool {
        self.socket.get().is_none_or(|object| Socket::of(&object).and_then(Socket::descriptor).is_none())
    }

    fn unavailable() -> Option<String> {
        (!module::is_loaded(Socket::EXTENSION)).then(|| "the sockets extension is not loaded".to_owned())
    }
}

fn subject(object: &Object) -> Result<Subject, Failure> {
    let socket = Socket::of(object).expect("the constructor has checked the class");
    let refuse = |why: &str| Failure::InvalidHandle(why.to_owned());
    let descriptor = socket.descriptor().ok_or_else(|| refuse("the socket is closed"))?;
    let stream = socket.stream();
    if stream.as_ref().is_some_and(|stream| stream.stream().socket_descriptor().is_none()) {
        return Err(refuse("the socket was imported from a stream wrapper; use a StreamPollHandle on that"));
    }
    let source = SocketSource { address: object.address(), stream: Cell::new(stream.and_then(SocketStream::new)) };
    Ok(Subject::new(Target::Pollable(descriptor), source))
}

fn held(this: &Instance<SocketHandle>) -> Result<Obj, Thrown> {
    this.socket.get().ok_or_else(|| unconstructed(this.object()))
}

fn construct(call: Call) -> Result<(), Thrown> {
    let (this, socket) = (call.this::<SocketHandle>(), call.socket(0)?);
    if this.socket.get().is_some() {
        return Err(constructed_twice(this.object()));
    }
    if socket.descriptor().is_none() {
        return Err(call.argument_error(Class::error(), 0, "has already been closed"));
    }
    drop(this.socket.replace(Some(socket.object().share())));
    Ok(())
}

/// The stream that owns a socket's descriptor, and whose close retires its registrations.
struct SocketStream {
    /// `None` only while it is dropped.
    resource: Option<Resource>,
    address: StreamAddress,
}

impl SocketStream {
    fn new(resource: Resource) -> Option<Self> {
        Some(Self { address: resource.stream().address()?, resource: Some(resource) })
    }

    fn subscribe(&self, place: Place) {
        self.resource.iter().for_each(|resource| resource.stream().subscribe(place.into()));
    }
}

impl Drop for SocketStream {
    fn drop(&mut self) {
        self.resource.take().into_iter().for_each(Resource::release_when_safe);
    }
}

struct SocketSource {
    address: usize,
    /// The stream that it had in `add()`, until it is attached.
    stream: Cell<Option<SocketStream>>,
}

impl Source for SocketSource {}

impl HandleSource for SocketSource {
    fn reads_only(&self) -> bool {
        false
    }

    fn attach(&self, place: Place) {
        links::link(self.address, place);
        STREAMS.with(|streams| {
            let mut streams = streams.borrow_mut();
            streams.extend(self.stream.take().map(|stream| (self.address, stream)));
            streams.get(&self.address).inspect(|stream| stream.subscribe(place));
        });
    }

    fn detach(&self, place: Place) {
        STREAMS.with(|streams| {
            let mut streams = streams.borrow_mut();
            streams.get(&self.address).inspect(|stream| stream.address.unsubscribe(place.into()));
            if links::unlink(self.address, place) {
                streams.remove(&self.address);
            }
        });
    }
}

fn exported(socket: Socket) {
    let address = socket.object().address();
    let places = links::places(address);
    if !places.is_empty()
        && !STREAMS.with(|streams| streams.borrow().contains_key(&address))
        && let Some(stream) = socket.stream().and_then(SocketStream::new)
    {
        places.into_iter().for_each(|place| stream.subscribe(place));
        STREAMS.with(|streams| streams.borrow_mut().insert(address, stream));
    }
}
