//! What PHP itself does with signals. That depends on how it was configured, so its symbols are looked up.

#[cfg(unix)]
pub use self::unix::{is_for_timeouts, see_through};

#[cfg(windows)]
pub fn is_for_timeouts(_signal: i32) -> bool {
    false
}

#[cfg(windows)]
pub fn see_through() {}

#[cfg(unix)]
mod unix {
    use std::ffi::{CStr, c_int, c_void};
    use std::mem;
    use std::ptr::{self, NonNull};
    use std::sync::LazyLock;

    type ZendSigaction = unsafe extern "C" fn(c_int, *const libc::sigaction, *mut libc::sigaction);

    /// The one handler that PHP installs for any signal. It looks the real one up in a table.
    struct Forwarder {
        address: libc::sighandler_t,
        table: ZendSigaction,
    }

    static FORWARDER: LazyLock<Option<Forwarder>> = LazyLock::new(find_forwarder);

    /// True if `max_execution_time` relies on this signal.
    pub fn is_for_timeouts(signal: c_int) -> bool {
        #[cfg(any(target_os = "linux", target_os = "freebsd"))]
        if signal == first_realtime_signal() && symbol(c"zend_max_execution_timer_init").is_some() {
            return true;
        }
        signal == libc::SIGPROF
            || (cfg!(all(target_vendor = "apple", target_arch = "aarch64")) && signal == libc::SIGALRM)
    }

    #[cfg(target_os = "linux")]
    fn first_realtime_signal() -> c_int {
        libc::SIGRTMIN()
    }

    #[cfg(target_os = "freebsd")]
    fn first_realtime_signal() -> c_int {
        65
    }

    /// The handler, `SIG_DFL` or `SIG_IGN` that an installed action comes to on this thread.
    pub fn see_through(signal: c_int, action: &libc::sigaction) -> libc::sighandler_t {
        match &*FORWARDER {
            // SAFETY: PHP has installed its handler for this signal, so the table has a row, which is only read.
            Some(forwarder) if forwarder.address == action.sa_sigaction => unsafe {
                let mut row: libc::sigaction = mem::zeroed();
                (forwarder.table)(signal, ptr::null(), &mut row);
                row.sa_sigaction
            },
            _ => action.sa_sigaction,
        }
    }

    /// PHP does not export the handler. So it is made to install it, for a signal that is ignored by default.
    fn find_forwarder() -> Option<Forwarder> {
        // SAFETY: the function has that signature. All zeroes is the default action. The table's row, the
        // disposition and the mask, in which PHP unblocks the signal, are all put back.
        unsafe {
            let table = mem::transmute::<NonNull<c_void>, ZendSigaction>(symbol(c"zend_sigaction")?);
            let [default, mut row, mut before, mut installed]: [libc::sigaction; 4] = mem::zeroed();
            let mut mask = default.sa_mask;
            libc::pthread_sigmask(libc::SIG_BLOCK, ptr::null(), &mut mask);
            libc::sigaction(libc::SIGURG, ptr::null(), &mut before);
            table(libc::SIGURG, &default, &mut row);
            libc::sigaction(libc::SIGURG, ptr::null(), &mut installed);
            table(libc::SIGURG, &row, ptr::null_mut());
            libc::sigaction(libc::SIGURG, &before, ptr::null_mut());
            libc::pthread_sigmask(libc::SIG_SETMASK, &mask, ptr::null_mut());
            Some(Forwarder { address: installed.sa_sigaction, table })
        }
    }

    fn symbol(name: &CStr) -> Option<NonNull<c_void>> {
        // SAFETY: the name ends in a NUL.
        NonNull::new(unsafe { libc::dlsym(libc::RTLD_DEFAULT, name.as_ptr()) })
    }
}
