//! Which registrations belong to an object, or to a handle's state. Its address is their *anchor*.

use std::cell::RefCell;

use super::place::Place;
use crate::patch::AddressTable;
use crate::zend::per_thread;

per_thread! {
    static LINKS: RefCell<AddressTable<Place>> = RefCell::new(AddressTable::new());
}

pub fn link(anchor: usize, place: Place) {
    LINKS.with(|links| links.borrow_mut().insert(anchor, place));
}

/// Returns true if that was the anchor's last link.
pub fn unlink(anchor: usize, place: Place) -> bool {
    LINKS.with(|links| links.borrow_mut().remove(anchor, place) && links.borrow().values(anchor).next().is_none())
}

pub fn places(anchor: usize) -> Vec<Place> {
    LINKS.with(|links| links.borrow().values(anchor).collect())
}

pub(super) fn end_request() {
    LINKS.with(|links| links.replace(AddressTable::new()));
}
