//! Turns a wait's watchers into the keys that a loop acts on, in the order of `stream_select()`.

use crate::context::Watcher;
use crate::event::Events;
use crate::reactor::IdMap;

/// Stands in a wait's result for all the notices, and is one itself until it is dismissed.
const NOTICES: i64 = 0;

#[derive(Default)]
pub(super) struct Reports {
    /// Each stream's place among the readable and among the writable.
    places: IdMap<[i64; 2]>,
    /// The keys that were reported and may never be again, each with the order of its coming.
    notices: IdMap<u64>,
    noticed: u64,
    /// The streams of the last wait, each with its rank. A writer's key is negated.
    ready: Vec<(u64, i64)>,
}

impl Reports {
    #[inline]
    pub fn set_place(&mut self, key: i64, is_write: bool, place: i64) {
        self.places.entry(key).or_default()[usize::from(is_write)] = place;
    }

    pub fn add_notice(&mut self, key: i64) {
        self.noticed += 1;
        self.notices.entry(key).or_insert(self.noticed);
        self.notices.entry(NOTICES).or_insert(0);
    }

    #[inline]
    pub fn has_notices(&self) -> bool {
        !self.notices.is_empty()
    }

    /// Oldest first.
    pub fn notices(&self) -> Vec<i64> {
        let mut keys: Vec<_> = self.notices.keys().copied().collect();
        keys.sort_unstable_by_key(|key| self.notices[key]);
        keys
    }

    #[inline]
    pub fn dismiss(&mut self, key: i64) {
        self.places.remove(&key);
        if self.has_notices() {
            self.notices.remove(&key);
        }
    }

    #[inline]
    pub fn begin(&mut self) {
        self.ready.clear();
    }

    #[inline]
    pub fn take_in(&mut self, key: i64, watcher: &Watcher) {
        let (watched, events) = (watcher.watched(), watcher.triggered(|_| false));
        if key <= NOTICES || events.is_empty() || (events.contains(Events::ERROR) && watcher.is_lost()) {
            return self.add_notice(key);
        }
        let reads = watched.contains(Events::READ);
        if reads && events != Events::WRITE {
            self.ready.push((0, key));
        }
        // select(2) keeps a hang-up from the writer. With no reader to hear of it, the loop would spin.
        if watched.contains(Events::WRITE) && (!reads || events.intersects(Events::WRITE | Events::ERROR)) {
            self.ready.push((0, -key));
        }
    }

    /// Sorts what was taken in, and returns how many keys there are.
    #[inline]
    pub fn finish(&mut self) -> usize {
        if self.ready.len() > 1 {
            for (rank, key) in &mut self.ready {
                let is_write = *key < 0;
                let place = self.places.get(&key.abs()).map_or(0, |places| places[usize::from(is_write)]);
                *rank = u64::from(is_write) << 63 | place.max(0) as u64;
            }
            self.ready.sort_unstable_by_key(|&(rank, _)| rank);
        }
        self.ready.len() + usize::from(self.has_notices())
    }

    #[inline]
    pub fn keys(&self) -> impl Iterator<Item = i64> {
        self.ready.iter().map(|&(_, key)| key).chain(self.has_notices().then_some(NOTICES))
    }
}
