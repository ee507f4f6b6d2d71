//! One system call for `stream_get_contents($socket, $length)`, which ReactPHP and AMPHP read with.
//!
//! PHP allocates the whole length, and reads until nothing is left. A level-triggered watcher is
//! told again of whatever one read leaves behind, so for its socket that is enough.

use std::cell::{Cell, RefCell};

use super::function::{Replaced, Replacement, replacement};
use super::stream::{SocketState, is_encrypted};
use super::stream_tables::Table;
use crate::zend::module::Startup;
use crate::zend::{Call, Owned, Setting, Stream, per_thread, sys};

/// More than a socket's buffer holds. PHP itself serves a greater length.
const LONGEST: usize = 16 << 20;
const FLAG_NO_BUFFER: u32 = 2;

per_thread! {
    static IS_ON: Cell<bool> = Cell::new(true);
}

per_thread! {
    /// Only the part that a read has filled takes memory.
    static ROOM: RefCell<Vec<u8>> = RefCell::new(Vec::new());
}

struct FastReads;

impl Setting for FastReads {
    const NAME: &std::ffi::CStr = c"poll.fast_reads";
    const DEFAULT: &std::ffi::CStr = c"1";
    type Value = bool;

    fn changed(is_on: bool) {
        IS_ON.with(|setting| setting.set(is_on));
    }
}

pub(super) fn start(module: &Startup) {
    module.setting::<FastReads>();
    GetContents::install(module);
}

pub(super) fn end_request() {
    ROOM.with(|room| room.take());
}

/// The stream and the length, if this call is one for a single read.
#[inline]
fn arguments(call: Call<'_>) -> Option<(Stream<'_>, usize)> {
    let has_offset = call.count() > 3 || call.passed(2).is_some_and(|offset| offset.as_int().is_none_or(|at| at >= 0));
    let length = usize::try_from(call.passed(1)?.as_int()?).ok().filter(|length| (1..=LONGEST).contains(length))?;
    let stream = Stream::of(call.value(0)).filter(|&stream| !has_offset && is_bare_tcp(stream))?;
    (IS_ON.with(Cell::get) && stream.address()?.is_level_triggered()).then_some((stream, length))
}

/// True for a hooked, non-blocking TCP socket with nothing between it and the kernel.
#[inline]
fn is_bare_tcp(stream: Stream) -> bool {
    let Some(raw) = stream.raw() else { return false };
    // SAFETY: the stream is open, and its table says what its state is. A context is its resource's pointer.
    unsafe {
        let (stream, Some(table)) = (raw.as_ref(), Table::installed(raw)) else { return false };
        let context = stream.ctx.as_ref().and_then(|resource| resource.ptr.cast::<sys::php_stream_context>().as_ref());
        table.is_tcp
            && stream.flags & FLAG_NO_BUFFER != 0
            && stream.writepos == stream.readpos
            && stream.eof() == 0
            && stream.readfilters.head.is_null()
            && context.is_none_or(|context| context.notifier.is_null())
            && (*stream.abstract_.cast::<SocketState>()).is_blocking == 0
            && !(table.is_openssl && is_encrypted(raw))
    }
}

#[inline]
fn get_contents(replaced: &mut Replaced) {
    let Some((raw, length)) = arguments(replaced.call()).and_then(|(stream, length)| Some((stream.raw()?, length)))
    else {
        return;
    };
    let room = ROOM.with(|room| {
        let mut room = room.borrow_mut();
        if room.capacity() < length {
            *room = Vec::with_capacity(length.next_power_of_two());
        }
        room.as_mut_ptr()
    });
    // SAFETY: the stream is open, and the room has that length. Reading such a stream runs no PHP code,
    // and a fatal error in making the string jumps past no borrow.
    let bytes = unsafe {
        let count = sys::php_stream_read(raw.as_ptr(), room.cast(), length);
        std::slice::from_raw_parts(room, count.max(0) as usize)
    };
    replaced.set_result(Owned::string(bytes));
}

replacement!(GetContents: c"stream_get_contents" => get_contents);
