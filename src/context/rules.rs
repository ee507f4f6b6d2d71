//! Where the kinds of context differ in more than words.

use crate::zend::ClassSlot;

pub struct Rules {
    pub watcher_class: &'static ClassSlot,
    /// A one-shot that has fired is retired, not merely disarmed.
    pub retires_one_shot: bool,
    /// A watcher's triggered events are cleared when it is removed or its handle closes.
    pub clears_triggered: bool,
    /// On epoll, what never blocks is always ready, not refused.
    pub accepts_files: bool,
    /// On poll, a wait with no timeout and nothing armed blocks, instead of returning at once.
    pub blocks_when_idle: bool,
    /// A second stream on a watched descriptor is accepted.
    pub shares_descriptors: bool,
    /// A watcher whose handle has closed is listed once more, with the error event.
    pub reports_closes: bool,
    /// Its owner says when its loop has stopped.
    pub ends_its_turns: bool,
    /// A listener rests at the descriptor limit, and shares its wake-ups with other processes.
    #[cfg_attr(windows, allow(dead_code))]
    pub manages_listeners: bool,
}
