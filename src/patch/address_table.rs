//! A table from an address to any number of values, with no allocation for each.

use hashbrown::HashTable;

pub struct AddressTable<T>(HashTable<(usize, T)>);

#[inline]
fn hash(address: usize) -> u64 {
    let spread = (address as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    // The table indexes by the low bits, which a product leaves as regular as the addresses.
    spread ^ (spread >> 32)
}

impl<T: Copy + PartialEq> AddressTable<T> {
    pub const fn new() -> Self {
        Self(HashTable::new())
    }

    #[inline]
    pub fn insert(&mut self, address: usize, value: T) {
        self.0.insert_unique(hash(address), (address, value), |entry| hash(entry.0));
    }

    /// False if it was not there.
    #[inline]
    pub fn remove(&mut self, address: usize, value: T) -> bool {
        self.0.find_entry(hash(address), |entry| *entry == (address, value)).map(|entry| entry.remove()).is_ok()
    }

    #[inline]
    pub fn any(&self, address: usize) -> Option<T> {
        self.0.find(hash(address), |entry| entry.0 == address).map(|entry| entry.1)
    }

    #[inline]
    pub fn all(&self, address: usize) -> impl Iterator<Item = T> {
        self.0.iter_hash(hash(address)).filter(move |entry| entry.0 == address).map(|entry| entry.1)
    }

    pub fn shrink_to_fit(&mut self) {
        self.0.shrink_to_fit(|entry| hash(entry.0));
    }
}
