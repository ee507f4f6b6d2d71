//! What `var_dump()` shows of a context and of a watcher.

use super::{CONSTANTS, backend};
use crate::api::handles;
use crate::context::{Context, Status, Watcher};
use crate::event::Events;
use crate::zend::{Instance, Owned, Thrown};

pub fn context(context: &Instance<Context>) -> Result<Owned, Thrown> {
    if !context.is_constructed() {
        return Ok(Owned::keyed([]));
    }
    Ok(Owned::keyed([("backend", backend::case(context.kind()?).into()), ("watchers", context.watchers()?)]))
}

pub fn watcher(watcher: &Watcher) -> Owned {
    // First, since it notices a close.
    let triggered = watcher.triggered(handles::is_closed);
    let state = match watcher.status() {
        Status::Active | Status::ActiveIfOpen if watcher.watched().is_empty() => "paused",
        Status::Active | Status::ActiveIfOpen => "active",
        Status::Retiring | Status::Retired => "closed",
        Status::Fired => "fired",
        Status::Removed => "removed",
    };
    let fields = [
        Some(("handle", watcher.handle().into())),
        Some(("events", names(watcher.watched()))),
        Some(("triggered", names(triggered))),
        watcher.descriptor().map(|descriptor| ("descriptor", (descriptor as i64).into())),
        watcher.time_left().map(|left| ("secondsLeft", left.as_secs_f64().into())),
        Some(("state", state.into())),
        Some(("data", watcher.data())),
    ];
    Owned::keyed(fields.into_iter().flatten())
}

/// As a program would write the mask.
fn names(mask: Events) -> Owned {
    let names = CONSTANTS.iter().filter(|(_, events)| mask.contains(*events)).map(|(name, _)| name.to_string_lossy());
    if mask.is_empty() { "0".into() } else { names.collect::<Vec<_>>().join(" | ").as_str().into() }
}
