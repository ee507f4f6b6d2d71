//! The streams of `pg_socket()`, which point into a connection that they do not keep alive.
//!
//! Casting one after its connection has gone would read freed memory. So its pointer is cleared
//! first, which libpq answers with "no socket".

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ffi::CStr;

use super::function::{Replaced, Replacement, replacement};
use super::object_hook::FreeHook;
use crate::zend::module::Startup;
use crate::zend::{Call, Object, Resource, Stream, contain, per_thread, sys};

const LABEL: &CStr = c"PostgreSQL link";

static FREE_HOOK: FreeHook = FreeHook::new();

per_thread! {
    /// The resource IDs of each connection's streams, by the connection's address. Some may be closed.
    static STREAMS: RefCell<BTreeMap<usize, Vec<i64>>> = RefCell::new(BTreeMap::new());
}

pub(super) fn start(module: &Startup) {
    FREE_HOOK.reset(module);
    Socket::install(module);
    Close::install(module);
}

pub(super) fn end_request() {
    STREAMS.with(|streams| streams.take());
}

impl Stream<'_> {
    /// True for a stream of `pg_socket()` whose connection is closed or freed.
    pub fn has_lost_connection(self) -> bool {
        // SAFETY: the stream is open.
        self.raw().is_some_and(|raw| unsafe { (*raw.as_ptr()).abstract_.is_null() }) && self.has_label(LABEL)
    }
}

fn connection(call: Call<'_>) -> Option<&Object> {
    let object = call.passed(0).filter(|_| call.count() == 1)?.as_object()?;
    object.class().is_from(c"pgsql", c"PgSql\\Connection").then_some(object)
}

fn note_stream(replaced: &mut Replaced) {
    replaced.forward();
    let (Some(connection), Some(stream)) = (connection(replaced.call()), Stream::of(replaced.result())) else { return };
    // SAFETY: the class is final, and `free` is the only handler that this hook gets.
    unsafe { FREE_HOOK.install(connection, free) };
    STREAMS.with(|streams| {
        let mut streams = streams.borrow_mut();
        let ids = streams.entry(connection.address()).or_default();
        if ids.len() == ids.capacity() {
            ids.retain(|&id| Resource::find(id).is_some());
            ids.reserve(ids.len());
        }
        ids.push(stream.id());
    });
}

fn disconnect(connection: usize) {
    let ids = STREAMS.with(|streams| streams.borrow_mut().remove(&connection));
    for resource in ids.into_iter().flatten().filter_map(Resource::find) {
        if let Some(raw) = resource.stream().raw().filter(|_| resource.stream().has_label(LABEL)) {
            // SAFETY: the stream is open. Its operations only pass the pointer to libpq, which takes null.
            unsafe { (*raw.as_ptr()).abstract_ = std::ptr::null_mut() };
        }
    }
}

fn close(replaced: &mut Replaced) {
    if let Some(connection) = connection(replaced.call()) {
        disconnect(connection.address());
    }
}

unsafe extern "C" fn free(object: *mut sys::zend_object) {
    contain(|| disconnect(object.addr()));
    // SAFETY: PHP has reached this through the hook.
    unsafe { FREE_HOOK.free_original(object) };
}

replacement!(Socket: c"pg_socket" => note_stream);
replacement!(Close: c"pg_close" => close);
