//! What no PHP script here can test of the sources: races between threads, and what other systems refuse.

use std::rc::Rc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::thread;
use std::time::Duration;

use poll::backend::Kind;
use poll::error::Code;
use poll::event::Events;
use poll::reactor::{Reactor, Source};
use poll::source::Watchable;
use poll::source::notify::{Notifier, notify_token};

fn watching<W: Watchable>(kind: Kind, source: &Rc<W>) -> Reactor<W::Source> {
    let mut reactor = Reactor::open(kind).unwrap();
    let (target, watch) = Rc::clone(source).source().unwrap();
    reactor.register(target, Events::READ, watch).unwrap();
    reactor
}

/// Fails if nothing is ready within a time that suits a busy machine.
#[track_caller]
fn await_report(reactor: &mut Reactor<impl Source>) {
    loop {
        match reactor.wait(Some(Duration::from_secs(60)), usize::MAX) {
            Err(error) if error.code() == Code::Interrupted => {}
            count => break assert_eq!(count.unwrap(), 1),
        }
    }
    reactor.deliver(|_, report| assert_eq!(report.events, Events::READ));
}

#[test]
fn no_notification_is_lost_to_a_clear_that_comes_before_the_work() {
    const JOBS: usize = 2000;
    for kind in Kind::available() {
        let notifier = Rc::new(Notifier::new().unwrap());
        let (mut reactor, token, posted) = (watching(kind, &notifier), notifier.token(), AtomicUsize::new(0));
        thread::scope(|scope| {
            for _ in 0..2 {
                scope.spawn(|| {
                    for _ in 0..JOBS {
                        posted.fetch_add(1, SeqCst);
                        assert!(notify_token(token));
                    }
                });
            }
            let mut taken = 0;
            while taken < 2 * JOBS {
                await_report(&mut reactor);
                notifier.clear();
                taken += posted.swap(0, SeqCst);
            }
        });
    }
}

#[test]
#[cfg(windows)]
fn windows_refuses_signals_and_processes() {
    use poll::source::{process::Process, signal::Signals};

    assert_eq!(Signals::new(&[libc::SIGTERM], || ()).err().map(|error| error.code()), Some(Code::NoSupport));
    assert_eq!(Process::open(std::process::id() as i32).err().map(|error| error.code()), Some(Code::NoSupport));
}

#[test]
fn a_change_that_the_system_cannot_tell_is_refused() {
    use poll::source::file_watch::{Changes, FileWatch};

    let refusal = |changes| FileWatch::open(&std::env::temp_dir(), changes, None).err().map(|error| error.code());
    let has_inotify = cfg!(target_os = "linux");
    for changes in [Changes::CREATED, Changes::DELETED] {
        assert_eq!(refusal(changes), (!has_inotify && !cfg!(kqueue)).then_some(Code::NoSupport));
    }
    for changes in [Changes::CLOSE_WRITE, Changes::MOVED_IN, Changes::MOVED_OUT] {
        assert_eq!(refusal(changes), (!has_inotify).then_some(Code::NoSupport));
    }
}

#[cfg(unix)]
mod unix {
    use poll::source::signal::Signals;

    use super::*;

    fn signals(number: i32) -> Rc<Signals> {
        Rc::new(Signals::new(&[number], |_, action| action.sa_sigaction).unwrap())
    }

    /// Runs `work` while two other threads repeat `disturb`.
    fn disturbed_by(disturb: impl Fn() + Sync, work: impl FnOnce()) {
        let running = std::sync::Arc::new(());
        thread::scope(|scope| {
            for _ in 0..2 {
                let (running, disturb) = (std::sync::Arc::downgrade(&running), &disturb);
                scope.spawn(move || {
                    while running.strong_count() > 0 {
                        disturb();
                    }
                });
            }
            // Moved here, so that a failure stops the others too.
            let _running = running;
            work();
        });
    }

    fn raise(number: i32) {
        // SAFETY: the call takes no pointer.
        assert_eq!(unsafe { libc::raise(number) }, 0);
    }

    #[test]
    fn each_signal_arrives_once_while_other_threads_come_and_go() {
        let own = signals(libc::SIGUSR1);
        let mut reactor = watching(Kind::best(), &own);
        disturbed_by(
            || drop(signals(libc::SIGUSR1).source().unwrap()),
            || {
                for _ in 0..2000 {
                    raise(libc::SIGUSR1);
                    await_report(&mut reactor);
                    assert_eq!(own.drain().unwrap(), [libc::SIGUSR1]);
                }
            },
        );
    }

    #[test]
    fn a_fork_can_use_the_sources_whatever_other_threads_were_doing() {
        let (own, notifier) = (signals(libc::SIGUSR2), Notifier::new().unwrap());
        let (_reactor, token) = (watching(Kind::best(), &own), notifier.token());
        let in_child = || {
            let fresh = signals(libc::SIGUSR2);
            let _watch = Rc::clone(&fresh).source().unwrap();
            raise(libc::SIGUSR2);
            notify_token(token) && fresh.drain().unwrap() == [libc::SIGUSR2]
        };
        let disturb = || {
            notify_token(token);
            raise(libc::SIGUSR2);
        };
        disturbed_by(disturb, || {
            for _ in 0..50 {
                let mut status = -1;
                // SAFETY: the child leaves by `_exit`, or by its alarm if it hangs.
                unsafe {
                    match libc::fork() {
                        0 => {
                            libc::alarm(60);
                            let passed = std::panic::catch_unwind(in_child).unwrap_or(false);
                            libc::_exit((!passed).into())
                        }
                        child => assert_eq!(libc::waitpid(child, &mut status, 0), child),
                    }
                }
                assert_eq!(status, 0);
            }
        });
    }
}
