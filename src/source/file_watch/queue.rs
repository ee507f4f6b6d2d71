//! The changes that wait to be drained: filtered, and bounded.

use std::ffi::{OsStr, OsString};

use crate::reactor::Doorbell;

/// The most changes that wait in a handle: as many as Linux queues by default.
pub const MOST_QUEUED: usize = 16_384;

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Changes: u8 {
        const CREATED = 1;
        const MODIFIED = 2;
        const CLOSE_WRITE = 4;
        const MOVED_IN = 8;
        const MOVED_OUT = 16;
        const DELETED = 32;
        /// Changes were lost.
        const OVERFLOW = 64;
    }
}

pub const ARRIVALS: Changes = Changes::CREATED.union(Changes::MOVED_IN);
pub const DEPARTURES: Changes = Changes::DELETED.union(Changes::MOVED_OUT);
pub const WRITES: Changes = Changes::MODIFIED.union(Changes::CLOSE_WRITE);

// A change that no event has named is reported as the first of these that the mask has.
pub const APPEARED: &[Changes] = &[Changes::CREATED, Changes::MOVED_IN, Changes::MODIFIED, Changes::CLOSE_WRITE];
pub const REPLACED: &[Changes] = &[Changes::MOVED_IN, Changes::CREATED, Changes::MODIFIED, Changes::CLOSE_WRITE];
pub const REWRITTEN: &[Changes] = &[Changes::MODIFIED, Changes::CLOSE_WRITE];
pub const VANISHED: &[Changes] = &[Changes::DELETED, Changes::MOVED_OUT];

#[derive(Debug, PartialEq, Eq)]
pub struct Change {
    /// The entry's name. It is empty for an overflow, and for the end of the directory itself.
    pub name: OsString,
    pub kind: Changes,
}

pub struct Queue {
    mask: Changes,
    changes: Vec<Change>,
    arrivals: u64,
    has_ended: bool,
    /// A doorbell for each registration, rung at each arrival.
    doorbells: Vec<Doorbell>,
}

impl Queue {
    pub fn new(mask: Changes) -> Self {
        Self { mask, changes: Vec::new(), arrivals: 0, has_ended: false, doorbells: Vec::new() }
    }

    /// The changes that are asked for.
    pub fn mask(&self) -> Changes {
        self.mask
    }

    pub fn connect(&mut self, doorbell: Doorbell) {
        if self.doorbells.len() == self.doorbells.capacity() {
            self.doorbells.retain(Doorbell::is_live);
        }
        self.doorbells.push(doorbell);
    }

    /// True if a reactor has a registration for it.
    pub fn is_connected(&self) -> bool {
        self.doorbells.iter().any(Doorbell::is_live)
    }

    pub fn is_empty(&self) -> bool {
        self.changes.is_empty()
    }

    /// The number of changes that have passed the mask, kept or not.
    pub fn arrivals(&self) -> u64 {
        self.arrivals
    }

    pub fn has_ended(&self) -> bool {
        self.has_ended
    }

    pub fn take(&mut self) -> Vec<Change> {
        std::mem::take(&mut self.changes)
    }

    pub fn note(&mut self, name: &OsStr, kind: Changes) {
        if self.mask.contains(kind) {
            if self.changes.len() < MOST_QUEUED { self.push(name, kind) } else { self.overflow() }
        }
    }

    /// Notes the first of the changes that the mask has. Returns whether there was one.
    pub fn note_first(&mut self, name: &OsStr, changes: &[Changes]) -> bool {
        let kind = changes.iter().find(|kind| self.mask.contains(**kind));
        kind.map(|kind| self.note(name, *kind)).is_some()
    }

    pub fn overflow(&mut self) {
        self.push(OsStr::new(""), Changes::OVERFLOW);
    }

    /// Reports that the directory has left its path. Nothing follows that.
    pub fn end(&mut self, how: Changes) {
        self.push(OsStr::new(""), how);
        self.has_ended = true;
    }

    /// Has each registration inspected.
    pub fn ring(&mut self) {
        self.doorbells.retain(Doorbell::is_live);
        self.doorbells.iter().for_each(Doorbell::ring);
    }

    /// Appends a change, unless it repeats the last.
    fn push(&mut self, name: &OsStr, kind: Changes) {
        if self.has_ended {
            return;
        }
        self.arrivals += 1;
        self.ring();
        if self.changes.last().is_none_or(|last| last.kind != kind || last.name != name) {
            self.changes.push(Change { name: name.to_owned(), kind });
        }
    }
}
