//! What PHP does not tell of a stream: its descriptor even when it is filtered, and the bytes that it holds.

use std::ffi::{CStr, c_char};
use std::ptr::NonNull;

use super::partial_line;
use crate::backend::Descriptor;
use crate::reactor::Moment;
use crate::zend::{Stream, sys};

/// That of every TCP socket once ext-openssl is loaded, whether or not encryption is on.
pub(super) const OPENSSL_LABEL: &CStr = c"tcp_socket/ssl";

/// What a stream holds that the kernel has handed over already.
#[derive(Clone, Copy, Default)]
pub struct Buffers {
    /// A read would give bytes, which are news.
    pub has_bytes: bool,
    /// The buffer has a part of a line, which counts again from this moment.
    pub rests_until: Option<Moment>,
    pub has_read_filters: bool,
}

impl Buffers {
    #[inline]
    pub fn is_drained(self) -> bool {
        !self.has_bytes && self.rests_until.is_none() && !self.has_read_filters
    }
}

impl Stream<'_> {
    /// Runs no PHP code, unless the stream is a user wrapper or in memory.
    pub fn descriptor(self) -> Option<Descriptor> {
        // SAFETY: the stream is open, and the label says whose it is.
        unsafe { descriptor(self.raw()?, self.has_label(OPENSSL_LABEL)) }
    }

    /// Runs no PHP code.
    pub fn buffers(self) -> Buffers {
        // SAFETY: as above.
        self.raw().map(|raw| unsafe { buffers(raw, self.has_label(OPENSSL_LABEL)) }).unwrap_or_default()
    }
}

/// # Safety
/// The stream is open, and is OpenSSL's if `is_openssl`.
#[inline]
pub(super) unsafe fn descriptor(stream: NonNull<sys::php_stream>, is_openssl: bool) -> Option<Descriptor> {
    // SAFETY: as the caller promises. `php_stream_cast` would refuse a filtered stream; its own cast does not.
    unsafe { if is_openssl { cast_stand_in(stream).0 } else { cast((*stream.as_ptr()).ops, stream.as_ptr()) } }
}

/// # Safety
/// As for `descriptor`.
#[inline]
pub(super) unsafe fn buffers(stream: NonNull<sys::php_stream>, is_openssl: bool) -> Buffers {
    // SAFETY: as the caller promises. Nothing changes the stream during the borrow.
    unsafe {
        let raw = stream.as_ref();
        let is_buffered = raw.writepos > raw.readpos;
        let rests_until = if is_buffered { partial_line::rest_end(raw) } else { None };
        let has_bytes =
            (is_buffered && rests_until.is_none()) || (is_openssl && is_encrypted(stream) && cast_stand_in(stream).1);
        Buffers { has_bytes, rests_until, has_read_filters: !raw.readfilters.head.is_null() }
    }
}

/// `php_netstream_data_t`, with which the state of each of PHP's sockets starts.
#[repr(C)]
pub(super) struct SocketState {
    socket: Descriptor,
    pub is_blocking: u8,
    #[cfg(php85)]
    has_timed_out: u8,
    timeout: libc::timeval,
    #[cfg(not(php85))]
    has_timed_out: u8,
    size: usize,
}

/// True from the first `stream_socket_enable_crypto()` on.
///
/// # Safety
/// The stream is open, and is OpenSSL's.
#[inline]
pub(super) unsafe fn is_encrypted(stream: NonNull<sys::php_stream>) -> bool {
    // SAFETY: as the caller promises, so its state goes on with the pointer to its TLS connection.
    unsafe { (*stream.as_ptr()).abstract_.cast::<SocketState>().add(1).cast::<usize>().read() != 0 }
}

/// Casts a stream of OpenSSL's, and says whether that holds decrypted bytes.
///
/// Its cast reads those into the stream's buffer, which can run filters and callbacks. So it is
/// given a stand-in on the same connection, whose read only notes that it was called.
///
/// # Safety
/// The stream is open, and is OpenSSL's.
unsafe fn cast_stand_in(stream: NonNull<sys::php_stream>) -> (Option<Descriptor>, bool) {
    unsafe extern "C" fn note_read(stand_in: *mut sys::php_stream, _: *mut c_char, _: usize) -> sys::SSize {
        // SAFETY: PHP passes the stand-in.
        unsafe { (*stand_in).position = 1 };
        -1
    }
    // SAFETY: zeroes are an empty stream. Its buffer has room for a chunk, so PHP allocates nothing.
    unsafe {
        let operations = sys::php_stream_ops { read: Some(note_read), ..std::mem::zeroed() };
        let mut byte = 0;
        let mut stand_in: sys::php_stream = std::mem::zeroed();
        stand_in.ops = &operations;
        stand_in.abstract_ = (*stream.as_ptr()).abstract_;
        (stand_in.readbuf, stand_in.readbuflen, stand_in.chunk_size) = (&mut byte, 1, 1);
        let descriptor = cast((*stream.as_ptr()).ops, &mut stand_in);
        (descriptor, stand_in.position != 0)
    }
}

/// # Safety
/// The operations suit the stream.
#[inline]
unsafe fn cast(operations: *const sys::php_stream_ops, stream: *mut sys::php_stream) -> Option<Descriptor> {
    // PHP writes a socket or an int here. It is pointer-sized for casts that clear a pointer.
    let mut written = [!0 as Descriptor; 2];
    // SAFETY: as the caller promises.
    let status = unsafe { (*operations).cast?(stream, Stream::CAST_FOR_SELECT, written.as_mut_ptr().cast()) };
    Some(written[0]).filter(|&descriptor| status == 0 && descriptor != !0)
}
