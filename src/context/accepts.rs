//! Passes the program's accepts on to the contexts, and tells the operator when clients have to wait.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::registry;
use crate::backend::listener::Shortage;
use crate::patch::accept::Listener;
use crate::reactor::Admission;
use crate::zend;

const LOG_INTERVAL: Duration = Duration::from_secs(60);

pub const LISTENER: Listener = Listener {
    holds_back: |socket| registry::ask_for_listeners(|reactor| reactor.admission(socket)) == Some(Admission::Refused),
    tried: |socket, client| _ = registry::ask_for_listeners(|reactor| reactor.note_accept(socket, client)).inspect(log),
};

#[cold]
fn log(shortage: &Shortage) {
    static LAST: Mutex<Option<Instant>> = Mutex::new(None);
    // A lock that is held is another thread's, which is about to log.
    let Ok(mut last) = LAST.try_lock() else { return };
    if last.is_some_and(|last| last.elapsed() < LOG_INTERVAL) {
        return;
    }
    *last = Some(Instant::now());
    drop(last);
    let process = std::process::id();
    zend::log(&match shortage {
        Shortage::Process(limit) => format!(
            "poll: process {process} is near its limit of {limit} open files, so new clients wait. \
             Raise the limit with `ulimit -n`, systemd's LimitNOFILE or Docker's --ulimit nofile"
        ),
        Shortage::System => format!(
            "poll: the system can open no more files for process {process}, so new clients wait. \
             Free memory, or raise the limit with the sysctl {}",
            if cfg!(target_os = "linux") { "fs.file-max" } else { "kern.maxfiles" }
        ),
    });
}
