//! One list of behaviours, run on each backend: on the system's own calls where it has them, and on
//! Linux over a stand-in for those it lacks.

mod everywhere;
#[cfg(unix)]
mod nesting;
#[cfg(target_os = "linux")]
mod stand_in;
#[path = "../support/mod.rs"]
mod support;
#[cfg(unix)]
mod unix;

use std::sync::{PoisonError, RwLock};

use ::poll::backend::{Backend, Kind, Probe};
use ::poll::reactor::{Reactor, Target};
use support::Rig;

/// A fork, or a close that frees a number, would disturb the tests in other threads.
static DESCRIPTORS: RwLock<()> = RwLock::new(());

/// A backend, and an empty list for the poll(2) of the same system.
type Subject = (Box<dyn Backend>, Probe);

fn rig((backend, probe): Subject, target: fn(::poll::backend::Descriptor) -> Target) -> Rig {
    Rig { reactor: Reactor::with_probe(backend, probe), target }
}

/// Runs a behaviour with changes that reach the backend at once, and with changes that wait.
fn check(open: fn() -> Subject, behaviour: fn(&mut Rig)) {
    for target in [Target::Foreign, Target::Pollable] {
        println!("with targets like {:?}", target(0));
        behaviour(&mut rig(open(), target));
    }
}

macro_rules! tests {
    ($open:expr, $lock:ident, $module:ident: $($behaviour:ident)*) => {$(
        #[test]
        fn $behaviour() {
            let _guard = crate::DESCRIPTORS.$lock().unwrap_or_else(crate::PoisonError::into_inner);
            crate::$module::check(|| $open, crate::$module::$behaviour);
        }
    )*};
}

macro_rules! suite {
    ($open:expr) => {
        tests! { $open, read, everywhere:
            an_idle_socket_is_not_reported
            data_is_reported_until_it_is_read
            data_that_was_read_before_the_wait_is_not_reported
            a_full_socket_is_writable_once_its_peer_reads
            reading_and_writing_come_as_one_event
            modify_replaces_the_interest
            an_empty_interest_hides_even_a_reset
            a_removed_socket_is_silent_until_added_again
            removing_some_leaves_the_others
            a_one_shot_ends_both_directions_until_modified
            an_edge_is_reported_once_or_refused
            modify_switches_between_level_and_edge
            one_wait_reports_all_that_is_ready
            a_limit_loses_no_one_shot_or_edge
            a_limit_starves_nobody
            a_half_close_is_readable_and_no_hangup
            a_half_close_leaves_room_for_the_reply
            an_end_to_sending_is_no_hangup
            a_limit_changes_no_event
            a_reset_is_an_error_and_a_hangup
            a_wait_leaves_the_error_for_the_reader
            asking_for_hangup_alone_ignores_data
            a_hangup_wakes_who_asks_for_nothing_else
            a_listener_is_readable_until_it_accepts
            a_connect_ends_as_writable
            a_refused_connect_is_an_error
            a_datagram_is_readable
            a_timeout_is_never_early
            an_endless_wait_ends_when_data_comes
            a_second_add_is_refused
            what_is_not_open_is_refused_and_the_rest_goes_on
            a_file_is_always_ready_or_refused
        }
        tests! { $open, write, everywhere:
            a_socket_closed_unannounced_does_not_spin
        }
    };
    ($open:expr, unix) => {
        suite!($open);
        tests! { $open, read, unix:
            a_pipe_without_a_writer_hangs_up
            a_pipe_without_a_reader_is_an_error
            a_named_pipe_reports_its_end
            a_named_pipe_is_ready_only_as_it_was_opened
            a_named_pipe_tells_either_end_of_a_hangup
            a_borrowed_descriptor_is_served_beside_the_others
            a_closed_local_socket_hangs_up
            the_null_device_is_always_ready
            the_null_device_is_ready_after_a_pause
            a_signal_ends_the_wait
        }
        tests! { $open, read, nesting:
            a_descriptor_listed_twice_is_answered_twice
            the_backends_descriptor_tells_when_to_wait
        }
        tests! { $open, write, unix:
            a_reused_number_reports_only_its_new_socket
            a_child_and_its_parent_do_not_share_changes
            the_controlling_terminal_is_readable_after_a_line
        }
    };
}

/// The system that this test runs on, or that its stand-in imitates.
#[cfg(unix)]
fn system() -> &'static str {
    #[cfg(target_os = "linux")]
    if let Some(system) = stand_in::bsd::IMITATED.get() {
        return system.name();
    }
    std::env::consts::OS
}

fn native(kind: Kind) -> Subject {
    (kind.open().expect("this system has the backend").unwrap(), Probe::default())
}

#[test]
fn the_best_backend_is_the_systems_own() {
    let expected = match std::env::consts::OS {
        "linux" => &[Kind::Epoll, Kind::Poll][..],
        "illumos" | "solaris" => &[Kind::EventPorts, Kind::Poll],
        "windows" => &[Kind::WsaPoll],
        _ => &[Kind::Kqueue, Kind::Poll],
    };
    assert_eq!(Kind::available().collect::<Vec<_>>(), expected);
    assert_eq!(Kind::best(), expected[0]);
    // So no stand-in can be had through the only door that PHP uses.
    assert!(Kind::ALL.into_iter().all(|kind| expected.contains(&kind) || kind.open().is_none()));
}

#[cfg(target_os = "linux")]
mod epoll {
    suite!(crate::native(crate::Kind::Epoll), unix);
}

/// The suite over the stand-in for each system that has kqueue.
#[cfg(target_os = "linux")]
macro_rules! suites {
    ($stand_in:ident) => {
        suites!($stand_in: freebsd FreeBsd, macos MacOs, netbsd NetBsd, openbsd OpenBsd);
    };
    ($stand_in:ident: $($module:ident $system:ident),*) => {$(
        mod $module {
            suite!(crate::stand_in::$stand_in::open::<crate::stand_in::bsd::$system>(), unix);
        }
    )*};
}

#[cfg(unix)]
mod poll {
    suite!(crate::native(crate::Kind::Poll), unix);
    #[cfg(target_os = "linux")]
    suites!(bsd_poll);
}

mod kqueue {
    #[cfg(kqueue)]
    suite!(crate::native(crate::Kind::Kqueue), unix);
    #[cfg(all(target_os = "linux", not(libkqueue)))]
    suites!(kqueue);
    #[cfg(libkqueue)]
    suite!(crate::stand_in::libkqueue::open(), unix);
}

mod event_ports {
    #[cfg(event_ports)]
    suite!(crate::native(crate::Kind::EventPorts), unix);
    #[cfg(target_os = "linux")]
    suite!(crate::stand_in::event_ports::open(), unix);
}

mod wsapoll {
    #[cfg(windows)]
    suite!(crate::native(crate::Kind::WsaPoll));
    #[cfg(target_os = "linux")]
    suite!(crate::stand_in::wsapoll::open());
}
