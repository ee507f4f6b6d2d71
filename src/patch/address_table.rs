//! A table from an address to any number of values, with no allocation for each.

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;

/// Nearly every address has one value, and a look-up that may stop at the first is much cheaper.
pub struct AddressTable<T> {
    first: HashTable<(usize, T)>,
    further: HashTable<(usize, T)>,
}

/// What became of an address when one of its values was to be removed.
#[derive(PartialEq, Eq)]
pub enum Removal {
    NotFound,
    Last,
    OthersLeft,
}

#[inline]
fn hash(address: usize) -> u64 {
    let spread = (address as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    // The table indexes by the low bits, which a product leaves as regular as the addresses.
    spread ^ (spread >> 32)
}

impl<T: Copy + PartialEq> AddressTable<T> {
    pub const fn new() -> Self {
        Self { first: HashTable::new(), further: HashTable::new() }
    }

    #[inline]
    pub fn insert(&mut self, address: usize, value: T) {
        match self.first.entry(hash(address), |entry| entry.0 == address, |entry| hash(entry.0)) {
            Entry::Vacant(vacant) => _ = vacant.insert((address, value)),
            Entry::Occupied(_) => self.insert_further(address, value),
        }
    }

    #[cold]
    fn insert_further(&mut self, address: usize, value: T) {
        self.further.insert_unique(hash(address), (address, value), |entry| hash(entry.0));
    }

    #[inline]
    pub fn remove(&mut self, address: usize, value: T) -> Removal {
        if !self.further.is_empty() && self.remove_one_of_several(address, value) {
            return Removal::OthersLeft;
        }
        let removed =
            self.first.find_entry(hash(address), |entry| *entry == (address, value)).map(|entry| entry.remove());
        if removed.is_ok() { Removal::Last } else { Removal::NotFound }
    }

    #[cold]
    fn remove_one_of_several(&mut self, address: usize, value: T) -> bool {
        let first = self.first.find_mut(hash(address), |entry| *entry == (address, value));
        let will_do = |entry: &(usize, T)| entry.0 == address && (first.is_some() || entry.1 == value);
        let Ok(found) = self.further.find_entry(hash(address), will_do) else { return false };
        let (taken, _) = found.remove();
        first.into_iter().for_each(|first| *first = taken);
        true
    }

    #[inline]
    pub fn any(&self, address: usize) -> Option<T> {
        self.first.find(hash(address), |entry| entry.0 == address).map(|entry| entry.1)
    }

    /// False if the address has no value.
    #[inline(always)]
    pub fn for_each(&self, address: usize, mut visit: impl FnMut(T)) -> bool {
        let Some(first) = self.any(address) else { return false };
        visit(first);
        if !self.further.is_empty() {
            self.for_each_further(address, &mut visit);
        }
        true
    }

    #[cold]
    fn for_each_further(&self, address: usize, visit: &mut dyn FnMut(T)) {
        self.further.iter_hash(hash(address)).filter(|entry| entry.0 == address).for_each(|entry| visit(entry.1));
    }

    pub fn shrink_to_fit(&mut self) {
        self.first.shrink_to_fit(|entry| hash(entry.0));
        self.further.shrink_to_fit(|entry| hash(entry.0));
    }
}
