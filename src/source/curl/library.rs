//! The libcurl that PHP has loaded. It is found at run time, so nothing links against it.

use std::ffi::{CStr, c_char, c_int, c_long, c_short, c_uint, c_void};
use std::ptr::NonNull;

use super::sockets::Socket;
use crate::backend::{Descriptor, Kind};

pub const OK: c_int = 0;
pub const OUT_OF_MEMORY: c_int = 3;
pub const OPTION_SOCKET_FUNCTION: c_int = 20_001;
pub const OPTION_SOCKET_DATA: c_int = 10_002;
/// `CURL_POLL_*`, for the socket callback.
pub const POLL_OUT: c_int = 2;
pub const POLL_IN: c_int = 1;
/// `CURL_WAIT_POLL*`, for `WaitFd`.
const WAIT_IN: c_short = 1;
const WAIT_OUT: c_short = 4;
/// `CURLINFO_SIZE_UPLOAD_T` and `CURLINFO_SIZE_DOWNLOAD_T`, which are 64 bits wide.
const INFO_BODY_SIZES: [c_int; 2] = [0x60_0007, 0x60_0008];
/// `CURLINFO_HEADER_SIZE`, which is a `long`.
const INFO_HEADER_SIZE: c_int = 0x20_000b;

pub type SocketCallback = unsafe extern "C" fn(*mut c_void, Descriptor, c_int, *mut c_void, *mut c_void) -> c_int;

#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct WaitFd {
    descriptor: Descriptor,
    events: c_short,
    _happened: c_short,
}

impl WaitFd {
    pub fn socket(&self) -> Option<Socket> {
        Socket::new(self.descriptor, self.events & WAIT_IN != 0, self.events & WAIT_OUT != 0)
    }
}

/// How `curl_version_info_data` starts.
#[repr(C)]
struct VersionInfo {
    _age: c_int,
    _text: *const c_char,
    number: c_uint,
}

/// Its version, and its functions. Those without a comment are the `curl_multi_` functions of these names.
#[derive(Clone, Copy)]
pub struct Library {
    /// Major and minor.
    version: (u8, u8),
    /// `curl_easy_getinfo`.
    getinfo: unsafe extern "C" fn(*mut c_void, c_int, ...) -> c_int,
    pub(super) wait: unsafe extern "C" fn(*mut c_void, *mut WaitFd, c_uint, c_int, *mut c_int) -> c_int,
    pub(super) timeout: unsafe extern "C" fn(*mut c_void, *mut c_long) -> c_int,
    pub(super) setopt: unsafe extern "C" fn(*mut c_void, c_int, ...) -> c_int,
    pub(super) socket_all: unsafe extern "C" fn(*mut c_void, *mut c_int) -> c_int,
    /// `curl_multi_waitfds`, from libcurl 8.8 on.
    pub(super) waitfds: Option<unsafe extern "C" fn(*mut c_void, *mut WaitFd, c_uint, *mut c_uint) -> c_int>,
}

impl Library {
    /// The libcurl that `user` calls, or why it cannot be used.
    ///
    /// # Safety
    /// `user` is the `dlopen` handle of a library that uses libcurl, or null for the program itself.
    pub unsafe fn find(user: *mut c_void) -> Result<Self, &'static str> {
        if !matches!(Kind::best(), Kind::Epoll | Kind::Kqueue) {
            return Err("it needs epoll or kqueue");
        }
        let hidden = "this PHP does not export libcurl's functions";
        // SAFETY: each type is the signature of the function of that name. The version is static data.
        unsafe {
            let version_info: unsafe extern "C" fn(c_int) -> *const VersionInfo =
                function(user, c"curl_version_info").ok_or(hidden)?;
            let [_, major, minor, _] = (*version_info(0)).number.to_be_bytes();
            Ok(Self {
                version: (major, minor),
                getinfo: function(user, c"curl_easy_getinfo").ok_or(hidden)?,
                wait: function(user, c"curl_multi_wait").ok_or(hidden)?,
                timeout: function(user, c"curl_multi_timeout").ok_or(hidden)?,
                setopt: function(user, c"curl_multi_setopt").ok_or(hidden)?,
                socket_all: function(user, c"curl_multi_socket_all").ok_or(hidden)?,
                waitfds: function(user, c"curl_multi_waitfds"),
            })
        }
    }

    /// False if it does not always know that it is inside a transfer's callback.
    pub fn knows_its_callbacks(self) -> bool {
        self.version >= (7, 65)
    }

    /// True if it withdraws the socket of a finished transfer only when that is removed.
    pub(super) fn withdraws_late(self) -> bool {
        self.version >= (8, 1)
    }

    /// True if only `curl_multi_wait` drains the descriptor by which a name lookup wakes it.
    pub(super) fn keeps_wake_ups(self) -> bool {
        self.version == (8, 20)
    }

    /// True if its thread announces the end of a name lookup before the result can be taken.
    pub(super) fn wakes_early(self) -> bool {
        ((8, 16)..=(8, 19)).contains(&self.version)
    }

    /// How many bytes a transfer has sent and received.
    ///
    /// # Safety
    /// `transfer` is an easy handle of this library.
    pub unsafe fn progress(self, transfer: NonNull<c_void>) -> u64 {
        let (mut headers, mut bodies) = (0 as c_long, [0i64; 2]);
        // SAFETY: each call writes one value of the type that its constant names.
        unsafe {
            (self.getinfo)(transfer.as_ptr(), INFO_HEADER_SIZE, &raw mut headers);
            for (info, body) in INFO_BODY_SIZES.into_iter().zip(&mut bodies) {
                (self.getinfo)(transfer.as_ptr(), info, &raw mut *body);
            }
        }
        bodies.into_iter().fold(headers as u64, |sum, body| sum.wrapping_add(body as u64))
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
