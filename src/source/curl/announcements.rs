//! The sockets of a multi handle whose libcurl is older than 8.8.
//!
//! Its only list leaves out descriptors from 1024 up, so they come from its socket callback. Only
//! `curl_multi_socket_all`, which also runs the transfers, has it announce those of all transfers.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::ffi::{c_int, c_void};

use super::library::{OK, POLL_IN, POLL_OUT};
use super::sockets::Socket;
use crate::backend::Descriptor;

#[derive(Default)]
pub struct Announcements {
    sockets: RefCell<BTreeMap<Descriptor, Socket>>,
    count: Cell<u64>,
    any_withdrawn: Cell<bool>,
}

impl Announcements {
    /// The sockets, in the order of their descriptors.
    pub fn sockets(&self) -> Vec<Socket> {
        self.sockets.borrow().values().copied().collect()
    }

    /// How many there have been.
    pub fn count(&self) -> u64 {
        self.count.get()
    }

    /// True if a socket has been withdrawn since the last call. Then another may be missing:
    /// withdrawing a transfer's closed socket also withdraws the one that has taken its number.
    pub fn take_any_withdrawn(&self) -> bool {
        self.any_withdrawn.take()
    }

    /// libcurl's socket callback.
    ///
    /// # Safety
    /// `this` points to an `Announcements` of this thread.
    pub unsafe extern "C" fn receive(
        _transfer: *mut c_void,
        descriptor: Descriptor,
        what: c_int,
        this: *mut c_void,
        _: *mut c_void,
    ) -> c_int {
        // SAFETY: the caller's promise.
        let this = unsafe { &*this.cast::<Self>() };
        if let Some(socket) = Socket::new(descriptor, what & POLL_IN != 0, what & POLL_OUT != 0) {
            this.sockets.borrow_mut().insert(descriptor, socket);
        } else {
            this.sockets.borrow_mut().remove(&descriptor);
            this.any_withdrawn.set(true);
        }
        this.count.set(this.count.get() + 1);
        OK
    }
}
