//! `stream_socket_accept()` and `socket_accept()`, which tell a listener from other sockets at no cost.

use std::ffi::c_int;
use std::sync::OnceLock;
use std::time::Duration;

use super::function::{Replaced, Replacement, replacement};
use super::socket::Socket;
use crate::backend::Descriptor;
use crate::zend::module::Startup;
use crate::zend::{Call, Stream, Value, sys};

/// A program that gives a longer timeout waits for a client. It does not accept until none is left.
const LONGEST_DRAIN: Duration = Duration::from_secs(1);

/// Hears of every accept. It runs no PHP code.
pub struct Listener {
    /// True if the program is to find the socket without a client.
    pub holds_back: fn(Descriptor) -> bool,
    /// With the client, if there was one.
    pub tried: fn(Descriptor, Option<Descriptor>),
}

static LISTENER: OnceLock<Listener> = OnceLock::new();

pub fn start(module: &Startup, listener: Listener) {
    LISTENER.get_or_init(|| listener);
    StreamAccept::install(module);
    SocketAccept::install(module);
}

/// `refuse` does what PHP does when no client waits, and returns false if PHP would wait for one.
#[inline(always)]
fn accept(replaced: &mut Replaced, descriptor: fn(&Value) -> Option<Descriptor>, refuse: fn(Call, Descriptor) -> bool) {
    let (Some(listener), Some(socket)) = (LISTENER.get(), replaced.call().passed(0).and_then(descriptor)) else {
        return;
    };
    if (listener.holds_back)(socket) && refuse(replaced.call(), socket) {
        return replaced.set_result(false);
    }
    replaced.forward();
    // An error handler may have closed it.
    if descriptor(replaced.call().value(0)) == Some(socket) {
        (listener.tried)(socket, descriptor(replaced.result()));
    }
}

fn stream_descriptor(value: &Value) -> Option<Descriptor> {
    Stream::of(value)?.socket_descriptor()
}

fn socket_descriptor(value: &Value) -> Option<Descriptor> {
    Socket::of(value.as_object()?)?.descriptor()
}

/// Runs PHP code.
#[cold]
fn time_out(call: Call, _socket: Descriptor) -> bool {
    if !(2..=3).contains(&call.count()) || call.value(1).is_null() {
        return false;
    }
    let Ok(seconds) = call.float(1) else { return true };
    let Some(timeout) = Duration::try_from_secs_f64(seconds).ok().filter(|&timeout| timeout <= LONGEST_DRAIN) else {
        return false;
    };
    std::thread::sleep(timeout);
    // SAFETY: the format reads one string, which lasts until the next call of strerror.
    unsafe {
        let cause = libc::strerror(libc::ETIMEDOUT);
        sys::php_error_docref(std::ptr::null(), sys::E_WARNING as c_int, c"Accept failed: %s".as_ptr(), cause);
    }
    true
}

#[cold]
fn would_block(call: Call, socket: Descriptor) -> bool {
    // SAFETY: the command takes no argument.
    let is_refused = call.count() == 1 && unsafe { libc::fcntl(socket, libc::F_GETFL) } & libc::O_NONBLOCK != 0;
    if is_refused {
        Socket::set_last_error(libc::EAGAIN);
    }
    is_refused
}

replacement!(StreamAccept: c"stream_socket_accept" => |replaced| accept(replaced, stream_descriptor, time_out));
replacement!(SocketAccept: c"socket_accept" => |replaced| accept(replaced, socket_descriptor, would_block));
