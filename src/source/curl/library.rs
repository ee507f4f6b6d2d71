//! The libcurl that PHP has loaded. It is found at run time, so nothing links against it.

use std::ffi::{CStr, c_int, c_long, c_short, c_uint, c_void};

use crate::backend::{Descriptor, Kind};

pub const OK: c_int = 0;
pub const OUT_OF_MEMORY: c_int = 3;
pub const OPTION_SOCKET_FUNCTION: c_int = 20_001;
pub const OPTION_SOCKET_DATA: c_int = 10_002;
/// `CURL_POLL_*`, for the socket callback.
pub const POLL_OUT: c_int = 2;
pub const POLL_IN: c_int = 1;
/// `CURL_WAIT_POLL*`, for `WaitFd`.
pub const WAIT_IN: c_short = 1;
pub const WAIT_OUT: c_short = 4;

pub type SocketCallback = unsafe extern "C" fn(*mut c_void, Descriptor, c_int, *mut c_void, *mut c_void) -> c_int;

#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct WaitFd {
    pub descriptor: Descriptor,
    pub events: c_short,
    _happened: c_short,
}

/// The `curl_multi_` functions of these names.
#[derive(Clone, Copy)]
pub struct Library {
    pub(super) timeout: unsafe extern "C" fn(*mut c_void, *mut c_long) -> c_int,
    pub(super) setopt: unsafe extern "C" fn(*mut c_void, c_int, ...) -> c_int,
    pub(super) socket_all: unsafe extern "C" fn(*mut c_void, *mut c_int) -> c_int,
    /// From libcurl 8.8 on.
    pub(super) waitfds: Option<unsafe extern "C" fn(*mut c_void, *mut WaitFd, c_uint, *mut c_uint) -> c_int>,
}

impl Library {
    /// # Safety
    /// `user` is the `dlopen` handle of a library that uses libcurl, or null for the program itself.
    pub unsafe fn find(user: *mut c_void) -> Result<Self, &'static str> {
        if !matches!(Kind::best(), Kind::Epoll | Kind::Kqueue) {
            return Err("it needs epoll or kqueue");
        }
        let hidden = "this PHP does not export libcurl's functions";
        // SAFETY: each field's type is the signature of the function of that name.
        unsafe {
            Ok(Self {
                timeout: function(user, c"curl_multi_timeout").ok_or(hidden)?,
                setopt: function(user, c"curl_multi_setopt").ok_or(hidden)?,
                socket_all: function(user, c"curl_multi_socket_all").ok_or(hidden)?,
                waitfds: function(user, c"curl_multi_waitfds"),
            })
        }
    }
}

/// Looks a function up by name.
///
/// # Safety
/// `user` is as for [`Library::find`], and `F` is the type of a pointer to that function.
#[cfg(unix)]
unsafe fn function<F>(user: *mut c_void, name: &CStr) -> Option<F> {
    // SAFETY: the caller's promise.
    unsafe {
        let address = libc::dlsym(if user.is_null() { libc::RTLD_DEFAULT } else { user }, name.as_ptr());
        (!address.is_null()).then(|| std::mem::transmute_copy(&address))
    }
}

/// PHP for Windows links libcurl statically, and exports none of it.
#[cfg(windows)]
unsafe fn function<F>(_user: *mut c_void, _name: &CStr) -> Option<F> {
    None
}
