//! When to look for the changes that no event tells of.

use std::time::Duration;

use crate::reactor::Moment;

pub const SHORTEST_PAUSE: Duration = Duration::from_millis(250);
const LONGEST_PAUSE: Duration = Duration::from_secs(5);
/// A pause lasts this many times as long as the look before it, so that many files do not fill a core.
const PAUSE_PER_LOOK: u32 = 20;

#[derive(Default)]
pub struct Schedule {
    due: Moment,
}

impl Schedule {
    pub fn due(&self) -> Moment {
        self.due
    }

    /// The present moment, if a look is due. `pause` is to be given it after the look.
    pub fn begin(&self) -> Option<Moment> {
        Some(Moment::now()).filter(|now| *now >= self.due)
    }

    pub fn pause(&mut self, began: Moment) {
        let now = Moment::now();
        self.due = now.after((now.since(began) * PAUSE_PER_LOOK).clamp(SHORTEST_PAUSE, LONGEST_PAUSE));
    }
}
