//! `stream_select()`.

use std::ffi::{CStr, c_int};
use std::ptr;
use std::sync::atomic::{AtomicI32, AtomicPtr, Ordering::Relaxed};

use super::sets::Sets;
use super::{Arguments, NONE, UNKNOWN, fits_php, warn_of_failure};
use crate::backend::Descriptor;
use crate::patch::function::{Replaced, Replacement, replacement};
use crate::patch::{descriptor_limit, stream};
use crate::zend::module::Startup;
use crate::zend::{Call, Class, List, Owned, Stream, Value, sys, throw};

const SPECIFIERS: &CStr = if cfg!(php86) { c"a!a!a!l!|l!r!" } else { c"a!a!a!l!|l!" };

/// Keeps a cast from warning of the bytes in the stream's buffer.
const CAST_INTERNAL: c_int = 0x2000_0000;

/// The type of a stream's resource, and the operations of the last socket seen. They tell its like at a glance.
static STREAM_TYPE: AtomicI32 = AtomicI32::new(0);
static SOCKET_OPERATIONS: AtomicPtr<sys::php_stream_ops> = AtomicPtr::new(ptr::null_mut());

replacement!(Select: c"stream_select" => run);

pub(super) fn start(module: &Startup) {
    // SAFETY: PHP has registered the type before any extension starts.
    STREAM_TYPE.store(unsafe { sys::php_file_le_stream() }, Relaxed);
    SOCKET_OPERATIONS.store(ptr::null_mut(), Relaxed);
    Select::install(module);
}

#[inline]
fn run(replaced: &mut Replaced) {
    let stream_type = STREAM_TYPE.load(Relaxed);
    // SAFETY: an entry keeps its resource alive, and one of that type is an open stream. The state of each of PHP's
    // sockets starts with its descriptor. Nothing here runs PHP code.
    let fits = unsafe {
        fits_php(replaced.call(), |entry| {
            if let Some(resource) = entry.pointer_if::<sys::zend_resource>(sys::IS_RESOURCE)
                && (*resource).type_ == stream_type
                && let raw = (*resource).ptr.cast::<sys::php_stream>()
                && (*raw).ops == SOCKET_OPERATIONS.load(Relaxed)
            {
                return (*raw).abstract_.cast::<Descriptor>().read();
            }
            known_descriptor(entry)
        })
    };
    if !fits {
        let result = select(replaced.call());
        replaced.set_result(result);
    }
}

/// That of a socket, a file or a pipe. For other streams only a cast could tell, which a program may notice.
#[inline(never)]
fn known_descriptor(entry: &Value) -> Descriptor {
    // SAFETY: nothing here runs PHP code, and the stream is open.
    unsafe {
        let Some(stream) = Stream::of(entry.behind_reference()) else { return NONE };
        let Some(raw) = stream.raw() else { return NONE };
        if raw.as_ref().ops == &raw const sys::php_stream_stdio_ops {
            return stream::descriptor(raw, false).unwrap_or(NONE);
        }
        if !stream.is_hookable() {
            return UNKNOWN;
        }
        SOCKET_OPERATIONS.store(raw.as_ref().ops.cast_mut(), Relaxed);
        raw.as_ref().abstract_.cast::<Descriptor>().read()
    }
}

/// PHP's steps in PHP's order. Like PHP, it goes on after an entry has thrown. Runs PHP code.
#[inline(never)]
fn select(call: Call<'_>) -> Owned {
    // SAFETY: they are among the specifiers that it takes.
    let Some(arguments) = (unsafe { Arguments::parse(call, SPECIFIERS) }) else { return Owned::NULL };
    let [read, write, except] = arguments.arrays;
    let errors = ErrorOperation::begin(&arguments);

    let mut sets = Sets::default();
    for (set, array) in arguments.arrays.into_iter().enumerate() {
        let mut insert = |entry: &Value| cast(entry).map(|descriptor| sets.insert(set, descriptor));
        array.inspect(|array| array.for_each(|entry| _ = insert(entry)));
    }
    let Some(highest) = sets.highest() else {
        errors.end();
        throw(Class::value_error(), "No stream arrays were passed", 0);
        return Owned::NULL;
    };
    descriptor_limit::raise_if_near(highest);

    if let Some((index, complaint)) = timeout_fault(&arguments) {
        errors.end();
        call.argument_error(Class::value_error(), index, complaint);
        return Owned::NULL;
    }

    if let Some(read) = read
        && let Some((buffered, count @ 1..)) = read.filter(has_buffered_bytes)
    {
        read.assign(buffered);
        errors.end();
        [write, except].into_iter().flatten().for_each(|array| array.assign(List::with_capacity(0).into()));
        return (count as i64).into();
    }

    let outcome = sets.select(arguments.seconds, arguments.microseconds);
    errors.end();
    let Ok(count) = outcome.map_err(|error| warn_of_failure(error, &format!(" (max_fd={highest})"))) else {
        return false.into();
    };
    for (set, array) in arguments.arrays.into_iter().enumerate() {
        let is_ready = |entry: &Value| cast(entry).is_some_and(|descriptor| sets.contains(set, descriptor));
        if let Some(array) = array
            && let Some((ready, _)) = array.filter(is_ready)
        {
            array.assign(ready);
        }
    }
    count.into()
}

/// The argument that is wrong, and how.
fn timeout_fault(arguments: &Arguments) -> Option<(u32, &'static str)> {
    const NEGATIVE: &str = "must be greater than or equal to 0";
    match (arguments.seconds, arguments.microseconds) {
        (None, 0) | (Some(0..), 0..) => None,
        (None, _) => Some((4, "must be null when argument #4 ($seconds) is null")),
        (Some(..0), _) => Some((3, NEGATIVE)),
        (Some(_), _) => Some((4, NEGATIVE)),
    }
}

/// Throws PHP's error for anything but an open stream.
fn open_stream(entry: &Value) -> Option<Stream<'_>> {
    let stream = Stream::of(entry);
    if stream.is_none() {
        // SAFETY: PHP only looks at the value. No resource has this type, so it throws.
        unsafe { sys::zend_fetch_resource_ex(entry.as_ptr(), c"stream".as_ptr(), c_int::MIN) };
    }
    stream
}

/// Runs PHP code.
fn cast(entry: &Value) -> Option<Descriptor> {
    // PHP writes an int here, or clears a pointer.
    let mut written: [Descriptor; 2] = [-1; 2];
    let (raw, target) = (open_stream(entry)?.raw()?.as_ptr(), written.as_mut_ptr().cast());
    // SAFETY: the stream is open, and the entry keeps its resource alive.
    let status = unsafe { sys::php_stream_cast(raw, Stream::CAST_FOR_SELECT | CAST_INTERNAL, target, 1) };
    Some(written[0]).filter(|&descriptor| status == 0 && descriptor != -1)
}

fn has_buffered_bytes(entry: &Value) -> bool {
    // SAFETY: the stream is open.
    open_stream(entry).and_then(Stream::raw).is_some_and(|raw| unsafe { raw.as_ref().writepos > raw.as_ref().readpos })
}

/// From 8.6 on, PHP collects the errors of the casts, and reports them as the call's stream context says.
struct ErrorOperation {
    #[cfg(php86)]
    context: *mut sys::php_stream_context,
}

#[cfg(not(php86))]
impl ErrorOperation {
    fn begin(_: &Arguments) -> Self {
        Self {}
    }

    fn end(self) {}
}

#[cfg(php86)]
impl ErrorOperation {
    fn begin(arguments: &Arguments) -> Self {
        // SAFETY: a request is running, and the call keeps its argument alive. For another resource, PHP throws and
        // gives null, which stands for the default context.
        let context = unsafe {
            sys::php_stream_error_operation_begin();
            let default = &raw mut (*sys::ext_php_rs_file_globals()).default_context;
            if !arguments.context.is_null() {
                sys::zend_fetch_resource_ex(arguments.context, c"Stream-Context".as_ptr(), sys::php_le_stream_context())
                    .cast()
            } else {
                if (*default).is_null() {
                    *default = sys::php_stream_context_alloc();
                }
                *default
            }
        };
        Self { context }
    }

    /// Runs PHP code.
    fn end(self) {
        // SAFETY: the call or the request keeps the context alive.
        unsafe { sys::php_stream_error_operation_end(self.context) };
    }
}
