//! A table from an address to any number of values.

use std::collections::BTreeSet;

/// The default value of `T` is its least.
pub struct AddressTable<T>(BTreeSet<(usize, T)>);

impl<T: Copy + Ord + Default> AddressTable<T> {
    pub const fn new() -> Self {
        Self(BTreeSet::new())
    }

    #[inline]
    pub fn insert(&mut self, address: usize, value: T) {
        self.0.insert((address, value));
    }

    /// False if it was not there.
    #[inline]
    pub fn remove(&mut self, address: usize, value: T) -> bool {
        self.0.remove(&(address, value))
    }

    #[inline]
    pub fn values(&self, address: usize) -> impl Iterator<Item = T> {
        self.0.range((address, T::default())..).take_while(move |entry| entry.0 == address).map(|entry| entry.1)
    }
}
