//! What the reactor relies on when it waits on a list of descriptors beside the backend.

use std::time::Duration;

use poll::backend::{Event, Kind, Token};
use poll::event::Events;

use crate::Subject;
use crate::support::*;

const FIRST: Token = Token { slot: 0, generation: 0 };
const SECOND: Token = Token { slot: 1, generation: 0 };

pub fn check(open: fn() -> Subject, behaviour: fn(Subject)) {
    behaviour(open());
}

pub fn a_descriptor_listed_twice_is_answered_twice((_, mut probe): Subject) {
    let connection = Connection::with_byte();
    let expected = [FIRST, SECOND].map(|token| Event { token, events: READ });
    for event in expected {
        probe.push(descriptor(&connection.near), event.token, READ | Events::UNASKED);
    }
    let mut ready = Vec::new();
    probe.wait(&mut ready, Some(PATIENCE)).unwrap();
    assert_eq!(ready, expected);
}

/// Once a wait has found nothing, the descriptor is readable as soon as another would find something.
pub fn the_backends_descriptor_tells_when_to_wait((mut backend, mut probe): Subject) {
    let Some(own) = backend.descriptor() else { return assert_eq!(backend.kind(), Kind::Poll) };
    probe.push(own, SECOND, READ);
    let connection = Connection::with_byte();
    backend.add(descriptor(&connection.near), FIRST, READ | Events::UNASKED).unwrap();
    for _ in 0..3 {
        // An event port has sent its event by now, and keeps it although the cause has gone.
        connection.receive();
        let mut ready = Vec::new();
        backend.wait(&mut ready, Some(Duration::ZERO)).unwrap();
        probe.wait(&mut ready, Some(Duration::ZERO)).unwrap();
        assert_eq!(ready, []);
        connection.send();
        probe.wait(&mut ready, Some(PATIENCE)).unwrap();
        backend.wait(&mut ready, Some(Duration::ZERO)).unwrap();
        assert_eq!(ready, [SECOND, FIRST].map(|token| Event { token, events: READ }));
    }
}
