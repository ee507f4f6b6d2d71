//! Learns when a stream closes or may have buffered bytes, which PHP does not announce.
//!
//! A socket with subscribers points to a copy of its table of operations, in which `close`, `read`
//! and `set_option` pass through here. PHP recognises files and pipes by their table's address, so
//! that table, which PHP leaves writable for extensions, is hooked in place for all of them.

use std::cell::RefCell;
use std::ffi::{c_char, c_int, c_void};
use std::ptr::NonNull;
use std::sync::OnceLock;

use super::address_table::AddressTable;
use super::function::{Replaced, Replacement, replacement};
use super::stream::{self, Buffers};
use super::stream_tables::Table;
use crate::backend::Descriptor;
use crate::zend::module::Startup;
use crate::zend::{Stream, contain, per_thread, sys};

const OPTION_CRYPTO_API: c_int = 8;

type Raw = NonNull<sys::php_stream>;

/// Whatever the listener knows a subscription by.
pub type Subscriber = u64;

/// Hears about streams on behalf of their subscribers. It runs no PHP code.
pub struct Listener {
    /// The subscription has ended. The descriptor is still open, and is about to be closed.
    pub closing: fn(Subscriber),
    pub may_have_bytes: fn(Subscriber),
    /// Whether it would be told again of bytes that a read leaves behind. `None` if it watches nothing.
    pub is_level_triggered: fn(Subscriber) -> Option<bool>,
}

static LISTENER: OnceLock<Listener> = OnceLock::new();

per_thread! {
    /// By the stream's address. A stream in here is open: its hook takes it out before it closes.
    static SUBSCRIBERS: RefCell<AddressTable<Subscriber>> = RefCell::new(AddressTable::new());
}

pub(super) fn start(module: &Startup, listener: Listener) {
    LISTENER.get_or_init(|| listener);
    EnableCrypto::install(module);
    #[cfg(unix)]
    plain::hook(module);
}

pub(super) fn end_request() {
    SUBSCRIBERS.with(|subscribers| subscribers.replace(AddressTable::new()));
}

impl Stream<'_> {
    #[inline]
    fn table(self) -> Option<&'static Table> {
        // SAFETY: the stream is open.
        unsafe { Table::of(self.raw()?, hook) }
    }

    /// The descriptor of one of PHP's own sockets; `None` for any other stream. Runs no PHP code.
    #[inline]
    pub fn socket_descriptor(self) -> Option<Descriptor> {
        self.socket().map(|(descriptor, _)| descriptor)
    }

    /// As `socket_descriptor`, with what the socket holds.
    #[inline(always)]
    pub fn socket(self) -> Option<(Descriptor, Buffers)> {
        let (raw, is_openssl) = (self.raw()?, self.table()?.is_openssl);
        // SAFETY: the stream is open, and its table says whose it is.
        unsafe { Some((stream::descriptor(raw, is_openssl)?, stream::buffers(raw, is_openssl))) }
    }

    /// True if `subscribe` works: it is a socket, a file, a pipe or a device that PHP has opened itself.
    pub fn is_hookable(self) -> bool {
        self.is_plain() || self.table().is_some()
    }

    #[inline]
    fn is_plain(self) -> bool {
        #[cfg(unix)]
        return plain::is_hooked(self);
        #[cfg(not(unix))]
        return false;
    }

    /// Names it until it closes.
    #[inline]
    pub fn address(self) -> Option<StreamAddress> {
        self.raw().map(StreamAddress)
    }

    /// Has the listener hear of it. Does nothing unless it is hookable.
    #[inline(always)]
    pub fn subscribe(self, subscriber: Subscriber) {
        let Some(raw) = self.raw() else { return };
        match self.table() {
            // SAFETY: the stream is open, and that is its table.
            Some(table) => unsafe { table.install(raw) },
            None if self.is_plain() => {}
            None => return,
        }
        SUBSCRIBERS.with(|subscribers| subscribers.borrow_mut().insert(raw.addr().get(), subscriber));
    }
}

/// A stream that is not kept open. Its methods do nothing unless it has a subscriber, and so is open.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct StreamAddress(Raw);

impl StreamAddress {
    #[inline]
    fn key(self) -> usize {
        self.0.addr().get()
    }

    #[inline]
    fn any_subscriber(self) -> Option<Subscriber> {
        SUBSCRIBERS.with(|subscribers| subscribers.borrow().values(self.key()).next())
    }

    #[inline]
    fn remove(self, subscriber: Subscriber) -> bool {
        SUBSCRIBERS.with(|subscribers| subscribers.borrow_mut().remove(self.key(), subscriber))
    }

    #[inline]
    pub fn unsubscribe(self, subscriber: Subscriber) {
        if self.remove(subscriber) && self.any_subscriber().is_none() {
            // SAFETY: it had a subscriber.
            unsafe { Table::uninstall(self.0) };
        }
    }

    pub fn rename_subscriber(self, from: Subscriber, to: Subscriber) {
        if self.remove(from) {
            SUBSCRIBERS.with(|subscribers| subscribers.borrow_mut().insert(self.key(), to));
        }
    }

    #[inline]
    pub fn buffers(self) -> Buffers {
        // SAFETY: it has a subscriber, and its table says whose it is.
        let look =
            |_| unsafe { stream::buffers(self.0, Table::installed(self.0).is_some_and(|table| table.is_openssl)) };
        self.any_subscriber().map(look).unwrap_or_default()
    }

    /// True if it is watched, and only level-triggered.
    #[inline]
    pub(super) fn is_level_triggered(self) -> bool {
        let Some(listener) = LISTENER.get() else { return false };
        SUBSCRIBERS.with(|subscribers| {
            let subscribers = subscribers.borrow();
            subscribers.values(self.key()).filter_map(listener.is_level_triggered).reduce(|all, one| all && one)
        }) == Some(true)
    }

    #[inline]
    fn announce_close(self) {
        while let Some(subscriber) = self.any_subscriber() {
            self.remove(subscriber);
            contain(|| LISTENER.get().map(|listener| (listener.closing)(subscriber)));
        }
    }

    /// Returns false if there is no subscriber.
    #[inline]
    fn announce_bytes(self) -> bool {
        let Some(listener) = LISTENER.get() else { return true };
        let announce = |subscribers: &RefCell<AddressTable<_>>| {
            subscribers.borrow().values(self.key()).inspect(|&subscriber| (listener.may_have_bytes)(subscriber)).count()
        };
        contain(|| SUBSCRIBERS.with(announce)) != Some(0)
    }
}

fn hook(operations: &mut sys::php_stream_ops, is_openssl: bool) {
    operations.close = Some(close);
    operations.read = operations.read.and(Some(read));
    if is_openssl {
        operations.set_option = operations.set_option.and(Some(set_option));
    }
}

/// # Safety
/// PHP has reached a hook through this socket's table.
#[inline]
unsafe fn enter(stream: *mut sys::php_stream) -> (StreamAddress, &'static sys::php_stream_ops) {
    // SAFETY: as the caller promises, so the stream is open and its table is a `Table`.
    unsafe { (StreamAddress(NonNull::new_unchecked(stream)), (*(*stream).ops.cast::<Table>()).original) }
}

/// # Safety
/// The stream is open.
#[inline]
unsafe fn announce_bytes_or_unhook(stream: StreamAddress) {
    if !stream.announce_bytes() {
        // SAFETY: as the caller promises.
        unsafe { Table::uninstall(stream.0) };
    }
}

unsafe extern "C" fn close(raw: *mut sys::php_stream, close_handle: c_int) -> c_int {
    // SAFETY: PHP's arguments go on to the stream's own function.
    unsafe {
        let (stream, original) = enter(raw);
        stream.announce_close();
        Table::uninstall(stream.0);
        original.close.map_or(0, |close| close(raw, close_handle))
    }
}

unsafe extern "C" fn read(raw: *mut sys::php_stream, buffer: *mut c_char, size: usize) -> sys::SSize {
    // SAFETY: PHP's arguments go on to the stream's own function, and PHP too uses the stream afterwards.
    unsafe {
        let (stream, original) = enter(raw);
        let count = original.read.map_or(-1, |read| read(raw, buffer, size));
        // OpenSSL keeps bytes back only when they did not fit.
        if may_fill_buffer(&*raw, buffer) || count == size as sys::SSize {
            announce_bytes_or_unhook(stream);
        }
        count
    }
}

#[inline]
fn may_fill_buffer(stream: &sys::php_stream, target: *mut c_char) -> bool {
    target.addr().wrapping_sub(stream.readbuf.addr()) < stream.readbuflen || !stream.readfilters.head.is_null()
}

/// On a TLS stream, `feof()` and the handshake can move bytes from the socket into OpenSSL.
unsafe extern "C" fn set_option(
    raw: *mut sys::php_stream,
    option: c_int,
    value: c_int,
    parameter: *mut c_void,
) -> c_int {
    // SAFETY: PHP's arguments go on to the stream's own function. The parameter of a crypto call
    // starts with its session stream, which is null unless one was given, and outlives this call.
    unsafe {
        let (stream, original) = enter(raw);
        let mut unhooked_session;
        if option == OPTION_CRYPTO_API
            && let Some(session) = NonNull::new(*parameter.cast::<*mut sys::php_stream>())
            && let Some(table) = Table::installed(session)
        {
            // OpenSSL's glue knows its streams by their table, and reads nothing else but the connection.
            unhooked_session = session.read();
            unhooked_session.ops = table.original;
            *parameter.cast() = &raw mut unhooked_session;
        }
        // The call comes last, since it may run an error handler that closes the stream.
        announce_bytes_or_unhook(stream);
        original.set_option.map_or(-2, |set_option| set_option(raw, option, value, parameter))
    }
}

/// Hooks a stream that is about to resume the TLS session of a hooked one, for `set_option` to
/// disguise the latter. The hook comes off by itself.
fn enable_crypto(replaced: &mut Replaced) {
    let open = |index| replaced.call().passed(index).and_then(Stream::of)?.raw();
    // SAFETY: both streams are open, and the second gets the copy of its own table.
    unsafe {
        if let Some(table) = open(3).and_then(|session| Table::installed(session))
            && let Some(stream) = open(0).filter(|stream| std::ptr::eq((*stream.as_ptr()).ops, table.original))
        {
            table.install(stream);
        }
    }
}

replacement!(EnableCrypto: c"stream_socket_enable_crypto" => enable_crypto);

/// The table of files, pipes and devices.
#[cfg(unix)]
mod plain {
    use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

    use super::*;

    /// Written only while the module starts.
    static mut ORIGINAL: Option<sys::php_stream_ops> = None;
    /// The address of `close` in PHP's table.
    static OUR_CLOSE: AtomicUsize = AtomicUsize::new(0);

    fn has_our_close() -> bool {
        // SAFETY: the table is static, and changed only while no other thread runs.
        unsafe { sys::php_stream_stdio_ops.close }.is_some_and(|close| close as usize == OUR_CLOSE.load(Relaxed))
    }

    pub fn hook(_: &Startup) {
        // After dl() or a restart, the table may be hooked already.
        if !has_our_close() {
            // SAFETY: no other PHP thread runs, and the library is never unloaded.
            unsafe {
                ORIGINAL = Some(sys::php_stream_stdio_ops);
                sys::php_stream_stdio_ops.close = Some(close);
                sys::php_stream_stdio_ops.read = Some(read);
                OUR_CLOSE.store(sys::php_stream_stdio_ops.close.map_or(0, |close| close as usize), Relaxed);
            }
        }
    }

    /// False too if another extension has replaced the hook.
    pub fn is_hooked(stream: Stream) -> bool {
        // SAFETY: the stream is open.
        stream.raw().is_some_and(|raw| unsafe { (*raw.as_ptr()).ops } == &raw const sys::php_stream_stdio_ops)
            && has_our_close()
    }

    unsafe extern "C" fn close(raw: *mut sys::php_stream, close_handle: c_int) -> c_int {
        // SAFETY: PHP's arguments go on to its own function.
        unsafe {
            StreamAddress(NonNull::new_unchecked(raw)).announce_close();
            ORIGINAL.and_then(|original| original.close).map_or(0, |close| close(raw, close_handle))
        }
    }

    unsafe extern "C" fn read(raw: *mut sys::php_stream, buffer: *mut c_char, size: usize) -> sys::SSize {
        // SAFETY: PHP's arguments go on to its own function. That may run an error handler, so it comes last.
        unsafe {
            if may_fill_buffer(&*raw, buffer) {
                StreamAddress(NonNull::new_unchecked(raw)).announce_bytes();
            }
            ORIGINAL.and_then(|original| original.read).map_or(-1, |read| read(raw, buffer, size))
        }
    }
}
