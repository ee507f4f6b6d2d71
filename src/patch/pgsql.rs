//! The streams of `pg_socket()`, which point into a connection that they do not keep alive.
//!
//! Casting one after its connection has gone would read freed memory. So its pointer is cleared
//! first, which libpq answers with "no socket". A persistent connection outlives its objects and
//! `pg_close()`, and goes only when `pg_pconnect()` drops it from PHP's list.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::ffi::CStr;

use super::function::{Replaced, Replacement, replacement};
use super::object_hook::FreeHook;
use crate::zend::module::Startup;
use crate::zend::{Call, Object, Resource, Stream, contain, per_thread, sys};

const LABEL: &CStr = c"PostgreSQL link";

static FREE_HOOK: FreeHook = FreeHook::new();

/// What keeps a connection open.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Owner {
    /// The `PgSql\Connection` at this address.
    Object(usize),
    /// PHP's list of persistent resources, which has libpq's connection at this address.
    PersistentList(usize),
}

per_thread! {
    /// The resource IDs of each connection's streams. Some may be closed.
    static STREAMS: RefCell<BTreeMap<Owner, Vec<i64>>> = RefCell::new(BTreeMap::new());
}

pub(super) fn start(module: &Startup) {
    FREE_HOOK.reset(module);
    Socket::install(module);
    Close::install(module);
    ConnectPersistently::install(module);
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

/// The addresses that PHP's persistent resources point to.
fn persistent_addresses() -> BTreeSet<usize> {
    // SAFETY: the list holds resources, and does not change meanwhile.
    unsafe {
        let list = &raw mut (*sys::ext_php_rs_executor_globals()).persistent_list;
        let mut position = 0;
        std::iter::from_fn(|| {
            let entry = sys::zend_hash_get_current_data_ex(list, &raw mut position).as_ref()?;
            sys::zend_hash_move_forward_ex(list, &raw mut position);
            Some((*entry.value.res).ptr.addr())
        })
        .collect()
    }
}

fn note_stream(replaced: &mut Replaced) {
    replaced.forward();
    let (Some(connection), Some(stream)) = (connection(replaced.call()), Stream::of(replaced.result())) else { return };
    // SAFETY: the stream is open.
    let Some(address) = stream.raw().map(|raw| unsafe { raw.as_ref() }.abstract_.addr()) else { return };
    let owner = if persistent_addresses().contains(&address) {
        Owner::PersistentList(address)
    } else {
        // SAFETY: the class is final, and `free` is the only handler that this hook gets.
        unsafe { FREE_HOOK.install(connection, free) };
        Owner::Object(connection.address())
    };
    STREAMS.with(|streams| {
        let mut streams = streams.borrow_mut();
        let ids = streams.entry(owner).or_default();
        if ids.len() == ids.capacity() {
            ids.retain(|&id| Resource::find(id).is_some());
            ids.reserve(ids.len());
        }
        ids.push(stream.id());
    });
}

fn disconnect(owner: Owner) {
    let ids = STREAMS.with(|streams| streams.borrow_mut().remove(&owner));
    for resource in ids.into_iter().flatten().filter_map(Resource::find) {
        if let Some(raw) = resource.stream().raw().filter(|_| resource.stream().has_label(LABEL)) {
            // SAFETY: the stream is open. Its operations only pass the pointer to libpq, which takes null.
            unsafe { (*raw.as_ptr()).abstract_ = std::ptr::null_mut() };
        }
    }
}

fn close(replaced: &mut Replaced) {
    if let Some(connection) = connection(replaced.call()) {
        disconnect(Owner::Object(connection.address()));
    }
}

/// PHP drops a persistent connection that it cannot reset, or is told to replace.
fn connect_persistently(replaced: &mut Replaced) {
    replaced.forward();
    let owners: Vec<_> =
        STREAMS.with(|streams| streams.borrow().range(Owner::PersistentList(0)..).map(|(&owner, _)| owner).collect());
    if !owners.is_empty() {
        let listed: BTreeSet<_> = persistent_addresses().into_iter().map(Owner::PersistentList).collect();
        owners.into_iter().filter(|owner| !listed.contains(owner)).for_each(disconnect);
    }
}

unsafe extern "C" fn free(object: *mut sys::zend_object) {
    contain(|| disconnect(Owner::Object(object.addr())));
    // SAFETY: PHP has reached this through the hook.
    unsafe { FREE_HOOK.free_original(object) };
}

replacement!(Socket: c"pg_socket" => note_stream);
replacement!(Close: c"pg_close" => close);
replacement!(ConnectPersistently: c"pg_pconnect" => connect_persistently);
