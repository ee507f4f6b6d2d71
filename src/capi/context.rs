//! `php_poll_ctx` and its functions. A null context is a failure, never a crash.

use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::sync::LazyLock;
use std::time::Duration;

use super::set::{Event, Set};
use crate::backend::Kind;
use crate::error::Code;
use crate::zend::contain;

const AUTO: c_int = -1;
const FAILURE: c_int = -1;

pub struct Context {
    kind: Kind,
    /// `None` until `php_poll_init`.
    set: Option<Set>,
    /// The last failure. Success does not clear it.
    error: Code,
}

impl Context {
    fn new(kind: Kind) -> Box<Self> {
        Box::new(Self { kind, set: None, error: Code::None })
    }

    fn set(&mut self) -> Result<&mut Set, Code> {
        self.set.as_mut().ok_or(Code::Invalid)
    }
}

/// `php_poll_backend_type` counts in the order of `Kind::ALL`.
fn available(backend: c_int) -> Option<Kind> {
    Kind::available().find(|&kind| backend == AUTO || backend == kind as c_int)
}

/// Gives 0, or -1 with the failure recorded.
fn attempt(context: Option<&mut Context>, work: impl FnOnce(&mut Context) -> Result<(), Code>) -> c_int {
    let Some(context) = context else { return FAILURE };
    match contain(|| work(context)).unwrap_or(Err(Code::System)) {
        Ok(()) => 0,
        Err(code) => {
            context.error = code;
            FAILURE
        }
    }
}

#[unsafe(no_mangle)]
extern "C" fn php_poll_is_backend_available(backend: c_int) -> bool {
    available(backend).is_some()
}

#[unsafe(no_mangle)]
extern "C" fn php_poll_backend_supports_edge_triggering(backend: c_int) -> bool {
    available(backend).is_some_and(Kind::supports_edge)
}

/// The backends are fixed when the extension is built.
#[unsafe(no_mangle)]
extern "C" fn php_poll_register_backends() {}

/// No flag changes anything: memory is never PHP's, and a descriptor's events are always merged.
#[unsafe(no_mangle)]
extern "C" fn php_poll_create(backend: c_int, _flags: u32) -> Option<Box<Context>> {
    available(backend).map(Context::new)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn php_poll_create_by_name(name: *const c_char, _flags: u32) -> Option<Box<Context>> {
    // SAFETY: the caller passes a string or null.
    let name = (!name.is_null()).then(|| unsafe { CStr::from_ptr(name) })?;
    Kind::available().find(|kind| name == c"auto" || name.to_bytes() == kind.name().as_bytes()).map(Context::new)
}

/// Buffers grow as needed, so the hint is only checked.
#[unsafe(no_mangle)]
extern "C" fn php_poll_set_max_events_hint(context: Option<&mut Context>, max_events: c_int) -> c_int {
    attempt(context, |context| if max_events > 0 && context.set.is_none() { Ok(()) } else { Err(Code::Invalid) })
}

#[unsafe(no_mangle)]
extern "C" fn php_poll_init(context: Option<&mut Context>) -> c_int {
    attempt(context, |context| {
        if context.set.is_none() {
            #[cfg(unix)]
            crate::patch::descriptor_limit::raise();
            context.set = Some(Set::open(context.kind)?);
        }
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn php_poll_destroy(context: Option<Box<Context>>) {
    drop(context);
}

#[unsafe(no_mangle)]
extern "C" fn php_poll_add(context: Option<&mut Context>, fd: c_int, events: u32, data: *mut c_void) -> c_int {
    attempt(context, |context| context.set()?.add(Event { fd, events, revents: 0, data }))
}

#[unsafe(no_mangle)]
extern "C" fn php_poll_modify(context: Option<&mut Context>, fd: c_int, events: u32, data: *mut c_void) -> c_int {
    attempt(context, |context| context.set()?.modify(Event { fd, events, revents: 0, data }))
}

#[unsafe(no_mangle)]
extern "C" fn php_poll_remove(context: Option<&mut Context>, fd: c_int) -> c_int {
    attempt(context, |context| context.set()?.remove(fd))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn php_poll_wait(
    context: Option<&mut Context>,
    events: *mut Event,
    max_events: c_int,
    timeout: Option<&libc::timespec>,
) -> c_int {
    let mut count = 0;
    let status = attempt(context, |context| {
        if events.is_null() || max_events <= 0 {
            return Err(Code::Invalid);
        }
        let timeout = timeout.map(|timeout| duration(timeout).ok_or(Code::Invalid)).transpose()?;
        context.set()?.wait(timeout, max_events as usize, |event| {
            // SAFETY: the caller has room for `max_events`, which is the wait's limit.
            unsafe { events.add(count).write(event) };
            count += 1;
        })
    });
    if status == FAILURE { FAILURE } else { count as c_int }
}

fn duration(timeout: &libc::timespec) -> Option<Duration> {
    let nanoseconds = u32::try_from(timeout.tv_nsec).ok().filter(|&nanoseconds| nanoseconds < 1_000_000_000)?;
    Some(Duration::new(timeout.tv_sec.try_into().ok()?, nanoseconds))
}

#[unsafe(no_mangle)]
extern "C" fn php_poll_backend_name(context: Option<&Context>) -> *const c_char {
    static NAMES: LazyLock<[CString; Kind::ALL.len()]> =
        LazyLock::new(|| Kind::ALL.map(|kind| CString::new(kind.name()).unwrap_or_default()));
    context.map_or(c"unknown", |context| &NAMES[context.kind as usize]).as_ptr()
}

#[unsafe(no_mangle)]
extern "C" fn php_poll_get_backend_type(context: Option<&Context>) -> c_int {
    context.map_or(AUTO, |context| context.kind as c_int)
}

#[unsafe(no_mangle)]
extern "C" fn php_poll_supports_et(context: Option<&Context>) -> bool {
    context.is_some_and(|context| context.kind.supports_edge())
}

#[unsafe(no_mangle)]
extern "C" fn php_poll_get_error(context: Option<&Context>) -> c_int {
    context.map_or(Code::Invalid, |context| context.error) as c_int
}

#[unsafe(no_mangle)]
extern "C" fn php_poll_get_suitable_max_events(context: Option<&Context>) -> c_int {
    context.and_then(|context| context.set.as_ref()).map_or(FAILURE, |set| set.count().max(1) as c_int)
}

#[unsafe(no_mangle)]
extern "C" fn php_poll_error_string(error: c_int) -> *const c_char {
    const BY_CODE: [&CStr; 12] = [
        c"No error",
        c"System error",
        c"Out of memory",
        c"Invalid argument",
        c"File descriptor already exists",
        c"File descriptor not found",
        c"Operation timed out",
        c"Operation interrupted",
        c"Permission denied",
        c"Too many open files",
        c"Resource temporarily unavailable",
        c"Operation not supported",
    ];
    BY_CODE.get(error as usize).unwrap_or(&c"Unknown error").as_ptr()
}
