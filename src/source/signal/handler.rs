//! The process-wide handler: putting it in place, what it does, and taking it away.

use std::ffi::{c_int, c_void};
use std::sync::atomic::{AtomicPtr, AtomicU32, AtomicUsize, Ordering::SeqCst};
use std::{io, ptr};

use super::disposition::{self, Earlier, HIGHEST, Handler, SeeThrough};
use super::routes::{self, Writer};

/// How many threads are between `begin_spawn` and `end_spawn`, and in which process.
static SPAWNS: AtomicUsize = AtomicUsize::new(0);
static SPAWNER: AtomicU32 = AtomicU32::new(0);

/// Says that a child which is forked from now on is about to execute another program. A signal then
/// does to it what it would to that program: a handler that only queues it would swallow it.
pub fn begin_spawn() {
    SPAWNER.store(std::process::id(), SeqCst);
    SPAWNS.fetch_add(1, SeqCst);
}

pub fn end_spawn() {
    SPAWNS.fetch_sub(1, SeqCst);
}

/// Puts our handler in front of whatever is installed.
pub fn install(writer: &mut Writer, signal: c_int, see_through: SeeThrough) -> io::Result<()> {
    let present = Earlier::of(signal, see_through)?;
    let earlier = writer.earlier(signal).filter(|_| present.comes_to(handle)).unwrap_or_else(|| {
        writer.publish(signal, present);
        present
    });
    // SAFETY: it takes no lock and no memory.
    unsafe { earlier.replace(signal, handle) }
}

/// The earlier disposition returns, unless something has replaced ours.
pub fn uninstall(writer: &Writer, signal: c_int) {
    let is_ours = |action: libc::sigaction| action.sa_sigaction == handle as Handler as libc::sighandler_t;
    if let Some(earlier) = writer.earlier(signal).filter(|_| disposition::current(signal).is_ok_and(is_ours)) {
        earlier.restore(signal);
    }
}

/// Puts our handler back in front wherever a forwarding handler has wrapped it. PHP does that when a
/// thread starts a request, and then forwards on that thread only.
pub fn reclaim(see_through: SeeThrough) {
    routes::write(|writer| {
        for signal in 1..=HIGHEST {
            if writer.subscribers(signal) > 0 && Earlier::of(signal, see_through).is_ok_and(|now| now.comes_to(handle))
            {
                let _ = install(writer, signal, see_through);
            }
        }
    });
}

unsafe extern "C" fn handle(signal: c_int, info: *mut libc::siginfo_t, context: *mut c_void) {
    /// The delivery that is being passed on. It comes back if the earlier handler chains ours in turn.
    static PASSED_ON: AtomicPtr<libc::siginfo_t> = AtomicPtr::new(ptr::null_mut());
    if !info.is_null() && PASSED_ON.load(SeqCst) == info {
        return;
    }
    let (saved, process) = (errno::errno(), std::process::id());
    if let Some(delivery) = routes::deliver(signal, process).filter(|delivery| !delivery.is_taken_exclusively) {
        let is_spawned = SPAWNS.load(SeqCst) > 0 && SPAWNER.load(SeqCst) != process;
        let earlier = if is_spawned { delivery.earlier.after_exec() } else { delivery.earlier };
        if earlier.is_handler() {
            PASSED_ON.store(info, SeqCst);
            // SAFETY: the system has called this handler with these arguments.
            unsafe { earlier.call(signal, info, context) };
            PASSED_ON.store(ptr::null_mut(), SeqCst);
        } else if !delivery.is_taken {
            earlier.take_default(signal);
        }
    }
    errno::set_errno(saved);
}
