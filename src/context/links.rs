//! Which registrations belong to an object, or to a handle's state. Its address is their *anchor*.

use std::cell::RefCell;

use super::place::Place;
use crate::patch::{AddressTable, Removal};
use crate::zend::per_thread;

per_thread! {
    static LINKS: RefCell<AddressTable<Place>> = RefCell::new(AddressTable::new());
}

pub fn link(anchor: usize, place: Place) {
    LINKS.with(|links| links.borrow_mut().insert(anchor, place));
}

/// Returns true if that was the anchor's last link.
pub fn unlink(anchor: usize, place: Place) -> bool {
    LINKS.with(|links| links.borrow_mut().remove(anchor, place)) == Removal::Last
}

pub fn places(anchor: usize) -> Vec<Place> {
    let mut places = Vec::new();
    LINKS.with(|links| links.borrow().for_each(anchor, |place| places.push(place)));
    places
}

pub(super) fn end_request() {
    LINKS.with(|links| links.replace(AddressTable::new()));
}
