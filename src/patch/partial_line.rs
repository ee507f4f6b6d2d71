//! `stream_get_line()`, the one read that leaves bytes in the buffer for want of more.
//!
//! Those bytes are no news to their reader, so they rest for a moment. More bytes wake it through the kernel.

use std::cell::RefCell;
use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use super::function::{Replaced, Replacement, replacement};
use crate::reactor::Moment;
use crate::zend::module::Startup;
use crate::zend::{Stream, per_thread, sys};

/// Leaves a busy machine some room below the 0.1 s that the manual promises.
const REST: Duration = Duration::from_millis(75);

/// A stream, by its resource's ID, with its position and the number of bytes in its buffer.
type Buffer = (i64, i64, i64);

#[derive(Default)]
struct Rests {
    ends: BTreeMap<Buffer, Moment>,
    /// The oldest first.
    order: VecDeque<Buffer>,
}

per_thread! {
    static RESTS: RefCell<Rests> = RefCell::new(Rests { ends: BTreeMap::new(), order: VecDeque::new() });
}

pub(super) fn start(module: &Startup) {
    GetLine::install(module);
}

pub(super) fn end_request() {
    RESTS.with(RefCell::take);
}

/// # Safety
/// The stream is open.
unsafe fn buffer(stream: &sys::php_stream) -> Option<Buffer> {
    // SAFETY: an open stream's resource is alive, if it has one.
    let id = unsafe { stream.res.as_ref() }?.handle;
    Some((id as _, stream.position as _, (stream.writepos - stream.readpos) as _))
}

/// When the rest of the bytes in this buffer ends, if they have one.
///
/// # Safety
/// The stream is open.
#[inline(never)]
pub(super) unsafe fn rest_end(stream: &sys::php_stream) -> Option<Moment> {
    // SAFETY: as the caller promises.
    let buffer = unsafe { buffer(stream) }?;
    RESTS.with(|rests| rests.borrow().ends.get(&buffer).copied()).filter(|&end| Moment::now() < end)
}

fn get_line(replaced: &mut Replaced) {
    replaced.forward();
    let failed = replaced.call().passed(0).filter(|_| replaced.result().as_bool() == Some(false));
    let Some(stream) = failed.and_then(Stream::of).and_then(Stream::raw) else { return };
    // SAFETY: the stream is open, and no PHP code runs during the borrow.
    let Some(buffer @ (_, _, 1..)) = (unsafe { buffer(stream.as_ref()) }) else { return };
    let now = Moment::now();
    RESTS.with(|rests| {
        let Rests { ends, order } = &mut *rests.borrow_mut();
        while order.front().is_some_and(|oldest| ends[oldest] <= now) {
            order.pop_front().inspect(|oldest| _ = ends.remove(oldest));
        }
        // A further failure does not prolong it.
        ends.entry(buffer).or_insert_with(|| {
            order.push_back(buffer);
            now.after(REST)
        });
    });
}

replacement!(GetLine: c"stream_get_line" => get_line);
