//! The hooked copies of the sockets' tables of operations.
//!
//! There is one copy for each original, never one for each stream: an accepted client inherits its
//! listener's table.

use std::ffi::CStr;
use std::ptr::{self, NonNull};
use std::sync::OnceLock;

use super::stream::OPENSSL_LABEL;
use crate::zend::sys;

const SOCKET_LABELS: [&CStr; 6] =
    [OPENSSL_LABEL, c"tcp_socket", c"udp_socket", c"unix_socket", c"udg_socket", c"generic_socket"];

#[repr(C)]
pub struct Table {
    hooked: sys::php_stream_ops,
    pub original: &'static sys::php_stream_ops,
    pub is_openssl: bool,
    pub is_tcp: bool,
}

// SAFETY: a table never changes, and points only to code and static data.
unsafe impl Sync for Table {}
// SAFETY: as above.
unsafe impl Send for Table {}

/// PHP has seven tables for sockets. They may move when a server restarts it.
static TABLES: [OnceLock<Table>; 32] = [const { OnceLock::new() }; 32];

impl Table {
    /// `None` unless it is one of PHP's own sockets. `hook` fills in a new copy.
    ///
    /// # Safety
    /// The stream is open.
    #[inline(always)]
    pub unsafe fn of(
        stream: NonNull<sys::php_stream>,
        hook: fn(&mut sys::php_stream_ops, bool),
    ) -> Option<&'static Self> {
        // SAFETY: as the caller promises. Tables of operations are static.
        let original = unsafe { &*(*stream.as_ptr()).ops };
        let known = TABLES.iter().map_while(OnceLock::get).find(|table| table.suits(original));
        // SAFETY: a table has a label.
        known.or_else(|| Self::make(original, unsafe { CStr::from_ptr(original.label) }, hook))
    }

    #[inline]
    fn suits(&self, operations: &sys::php_stream_ops) -> bool {
        ptr::eq(self.original, operations) || ptr::eq(&self.hooked, operations)
    }

    #[inline(never)]
    fn make(
        original: &'static sys::php_stream_ops,
        label: &CStr,
        hook: fn(&mut sys::php_stream_ops, bool),
    ) -> Option<&'static Self> {
        let tables = TABLES.iter().map(|table| table.get_or_init(|| Self::copy(original, label, hook)));
        SOCKET_LABELS.contains(&label).then_some(tables)?.find(|table| table.suits(original))
    }

    #[cold]
    fn copy(original: &'static sys::php_stream_ops, label: &CStr, hook: fn(&mut sys::php_stream_ops, bool)) -> Self {
        let (mut hooked, is_openssl) = (*original, label == OPENSSL_LABEL);
        hook(&mut hooked, is_openssl);
        Self { hooked, original, is_openssl, is_tcp: is_openssl || label == c"tcp_socket" }
    }

    /// The copy that a stream points to, if it does.
    ///
    /// # Safety
    /// The stream is open.
    #[inline]
    pub unsafe fn installed(stream: NonNull<sys::php_stream>) -> Option<&'static Self> {
        // SAFETY: as the caller promises. The only operations inside `TABLES` are at the start of a `Table`.
        unsafe {
            let operations = (*stream.as_ptr()).ops;
            TABLES.as_ptr_range().contains(&operations.cast()).then(|| &*operations.cast())
        }
    }

    /// # Safety
    /// The stream is open, and this is its table.
    #[inline]
    pub unsafe fn install(&'static self, stream: NonNull<sys::php_stream>) {
        // SAFETY: as the caller promises, so the copy does what its own did.
        unsafe { (*stream.as_ptr()).ops = ptr::from_ref(self).cast() };
    }

    /// # Safety
    /// The stream is open.
    #[inline]
    pub unsafe fn uninstall(stream: NonNull<sys::php_stream>) {
        // SAFETY: as the caller promises. It gets back the table that it came with.
        unsafe { Self::installed(stream).inspect(|table| (*stream.as_ptr()).ops = table.original) };
    }
}
