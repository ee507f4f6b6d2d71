//! The slots that have a descriptor: as a list without gaps, and by number.

use crate::backend::Descriptor;

#[derive(Default)]
pub struct Descriptors {
    slots: Vec<u32>,
    positions: Positions,
}

impl Descriptors {
    #[inline]
    pub fn slots(&self) -> &[u32] {
        &self.slots
    }

    #[inline]
    pub fn find(&self, descriptor: Descriptor) -> Option<u32> {
        self.positions.get(descriptor).map(|position| self.slots[position as usize])
    }

    /// True if a slot has this descriptor, or has had one of that number.
    #[inline]
    pub fn has_had(&self, descriptor: Descriptor) -> bool {
        self.positions.was_set(descriptor)
    }

    pub fn forget_past(&mut self, descriptor: Descriptor) {
        #[cfg(unix)]
        self.positions
            .0
            .get_mut(descriptor as usize)
            .filter(|entry| **entry == 1)
            .into_iter()
            .for_each(|entry| *entry = 0);
        #[cfg(windows)]
        let _ = descriptor;
    }

    pub fn position(&self, descriptor: Descriptor) -> Option<u32> {
        self.positions.get(descriptor)
    }

    #[inline]
    pub fn insert(&mut self, descriptor: Descriptor, slot: u32) {
        self.positions.set(descriptor, Some(self.slots.len() as u32));
        self.slots.push(slot);
    }

    #[inline(always)]
    pub fn remove(&mut self, descriptor: Descriptor, descriptor_of: impl FnOnce(u32) -> Option<Descriptor>) {
        let Some(position) = self.positions.get(descriptor) else { return };
        self.positions.set(descriptor, None);
        self.slots.swap_remove(position as usize);
        if let Some(moved) = self.slots.get(position as usize).copied().and_then(descriptor_of) {
            self.positions.set(moved, Some(position));
        }
    }

    pub fn relocate(&mut self, descriptor: Descriptor, slot: u32) {
        if let Some(position) = self.positions.get(descriptor) {
            self.slots[position as usize] = slot;
        }
    }
}

/// Unix hands out the lowest free number, so a table by number is dense. It holds position + 2,
/// 1 for a number that has gone, and 0 for one that was never there.
#[cfg(unix)]
#[derive(Default)]
struct Positions(Vec<u32>);

#[cfg(unix)]
impl Positions {
    #[inline]
    fn get(&self, descriptor: Descriptor) -> Option<u32> {
        self.0.get(descriptor as usize)?.checked_sub(2)
    }

    fn was_set(&self, descriptor: Descriptor) -> bool {
        self.0.get(descriptor as usize).is_some_and(|&entry| entry > 0)
    }

    #[inline]
    fn set(&mut self, descriptor: Descriptor, position: Option<u32>) {
        if self.0.len() <= descriptor as usize {
            self.0.resize(descriptor as usize + 1, 0);
        }
        self.0[descriptor as usize] = position.map_or(1, |position| position + 2);
    }
}

#[cfg(windows)]
#[derive(Default)]
struct Positions(std::collections::HashMap<Descriptor, u32>);

#[cfg(windows)]
impl Positions {
    fn get(&self, descriptor: Descriptor) -> Option<u32> {
        self.0.get(&descriptor).copied()
    }

    fn was_set(&self, descriptor: Descriptor) -> bool {
        self.0.contains_key(&descriptor)
    }

    fn set(&mut self, descriptor: Descriptor, position: Option<u32>) {
        match position {
            Some(position) => self.0.insert(descriptor, position),
            None => self.0.remove(&descriptor),
        };
    }
}
