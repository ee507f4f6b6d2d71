//! A way for a source to have itself inspected, which works in the middle of any reactor's work.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

/// Belongs to one registration, and does nothing once that has ended.
#[derive(Clone)]
pub struct Doorbell(Rc<Button>);

struct Button {
    /// `None` once the registration has ended.
    slot: Cell<Option<u32>>,
    is_rung: Cell<bool>,
    rung: Weak<RefCell<Vec<Doorbell>>>,
}

impl Doorbell {
    /// Has the registration inspected in its reactor's present or next pass.
    pub fn ring(&self) {
        if let Some(rung) = self.0.rung.upgrade().filter(|_| self.is_live() && !self.0.is_rung.replace(true)) {
            rung.borrow_mut().push(self.clone());
        }
    }

    pub fn is_live(&self) -> bool {
        self.0.slot.get().is_some() && self.0.rung.strong_count() > 0
    }

    pub(super) fn set_slot(&self, slot: Option<u32>) {
        self.0.slot.set(slot);
    }
}

/// A reactor's doorbells that have been rung.
#[derive(Default)]
pub(super) struct Rung(Rc<RefCell<Vec<Doorbell>>>);

impl Rung {
    pub fn doorbell(&self, slot: u32) -> Doorbell {
        Doorbell(Rc::new(Button {
            slot: Cell::new(Some(slot)),
            is_rung: Cell::new(false),
            rung: Rc::downgrade(&self.0),
        }))
    }

    /// Their slots, in the order of ringing.
    pub fn take(&self) -> impl Iterator<Item = u32> + use<> {
        self.0.take().into_iter().filter_map(|doorbell| {
            doorbell.0.is_rung.set(false);
            doorbell.0.slot.get()
        })
    }
}
