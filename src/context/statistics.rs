//! How a context's time divides between waiting and the code that it calls for.

use std::time::Duration;

use crate::reactor::Moment;

#[derive(Clone, Copy, Default)]
pub struct Statistics {
    pub waits: u64,
    pub events: u64,
    /// Inside waits.
    pub idle: Duration,
    /// Between two of them.
    pub busy: Duration,
    pub longest_busy: Duration,
    /// When the present stretch of either began. `None` before the first wait, and while the loop is stopped.
    since: Option<Moment>,
}

impl Statistics {
    pub fn starting_now(is_in_turn: bool) -> Self {
        Self { since: is_in_turn.then(Moment::now), ..Self::default() }
    }

    #[cold]
    pub fn begin_wait(&mut self) {
        let busy = self.lap();
        self.busy += busy;
        self.longest_busy = self.longest_busy.max(busy);
    }

    #[cold]
    pub fn end_wait(&mut self, events: usize) {
        let idle = self.lap();
        self.idle += idle;
        self.waits += 1;
        self.events += events as u64;
    }

    /// Counts the present stretch, and nothing more until the next wait.
    pub fn end_turn(&mut self) {
        self.begin_wait();
        self.since = None;
    }

    fn lap(&mut self) -> Duration {
        let now = Moment::now();
        self.since.replace(now).map_or(Duration::ZERO, |since| now.since(since))
    }
}
