//! The objects of the sockets extension, which is not linked and need not be loaded.

use std::sync::OnceLock;

use super::function::{Replaced, Replacement, replacement};
use crate::backend::Descriptor;
use crate::zend::module::Startup;
use crate::zend::{Call, Object, Resource, Stream, Thrown, Value, sys};

/// Hears about every `Socket`.
pub struct Listener {
    /// It has no stream, and its descriptor is about to be closed.
    pub closing: fn(Socket),
    /// It may have been given a stream.
    pub exported: fn(Socket),
}

static LISTENER: OnceLock<Listener> = OnceLock::new();

pub(super) fn start(module: &Startup, listener: Listener) {
    LISTENER.get_or_init(|| listener);
    Close::install(module);
    Export::install(module);
}

/// A `Socket`, open or closed.
#[derive(Clone, Copy)]
pub struct Socket<'a>(&'a Object);

impl<'a> Socket<'a> {
    pub const EXTENSION: &'static std::ffi::CStr = c"sockets";

    pub fn of(object: &'a Object) -> Option<Self> {
        object.class().is_from(Self::EXTENSION, c"Socket").then_some(Self(object))
    }

    /// Sets what `socket_last_error()` gives.
    #[cfg(unix)]
    pub fn set_last_error(code: std::ffi::c_int) {
        // SAFETY: the extension's globals start with that number.
        crate::zend::module::globals(Self::EXTENSION).inspect(|globals| unsafe { globals.cast().write(code) });
    }

    pub fn object(self) -> &'a Object {
        self.0
    }

    /// `None` once it is closed, or its stream is: PHP then keeps a number that may be reused.
    pub fn descriptor(self) -> Option<Descriptor> {
        // SAFETY: `php_socket` starts with its descriptor.
        let descriptor = unsafe { self.0.container().cast::<Descriptor>().read() };
        let stream_is_closed = self.with_resource(|resource| {
            resource.pointer_if::<sys::zend_resource>(sys::IS_RESOURCE).is_some() && Stream::of(resource).is_none()
        });
        Some(descriptor).filter(|&descriptor| descriptor != !0 && !stream_is_closed)
    }

    /// The open stream that it was imported from or exported as, which owns the descriptor.
    pub fn stream(self) -> Option<Resource> {
        self.with_resource(|resource| Stream::of(resource).map(Stream::share))
    }

    fn with_resource<R>(self, look: fn(&Value) -> R) -> R {
        // SAFETY: `php_socket` keeps that value, or an undefined one, just before the object. The two
        // callers run no PHP code, which could replace it.
        look(unsafe { Value::from_raw(self.0.as_ptr().cast::<sys::zval>().sub(1)) })
    }
}

impl<'a> Call<'a> {
    pub fn socket(self, index: u32) -> Result<Socket<'a>, Thrown> {
        Close::install_late();
        Export::install_late();
        self.object_from(index, Socket::EXTENSION, c"Socket").map(Socket)
    }
}

/// `None` if PHP refuses the call.
fn sole_argument(call: Call<'_>) -> Option<Socket<'_>> {
    Socket::of(call.passed(0).filter(|_| call.count() == 1)?.as_object()?)
}

fn close(replaced: &mut Replaced) {
    // One with a stream closes through that, after a flush that can run PHP code.
    if let Some(socket) = sole_argument(replaced.call()).filter(|socket| socket.stream().is_none()) {
        LISTENER.get().inspect(|listener| (listener.closing)(socket));
    }
}

fn export(replaced: &mut Replaced) {
    replaced.forward();
    if let Some(socket) = sole_argument(replaced.call()) {
        LISTENER.get().inspect(|listener| (listener.exported)(socket));
    }
}

replacement!(Close: c"socket_close" => close);
replacement!(Export: c"socket_export_stream" => export);
