//! A context's state: its registrations and its watchers. It knows no handle class.
//!
//! `registry` holds that state and never runs PHP code. `object` and `control` are the operations
//! of contexts and watchers on top of it, which may.

#![forbid(unsafe_code)]

#[cfg(unix)]
pub mod accepts;
mod control;
mod entry;
mod failure;
pub mod links;
pub mod notices;
mod numbered;
mod object;
mod place;
mod registry;
mod retired;
mod rules;
mod statistics;
pub mod stream;
mod subject;
mod watcher;

pub use self::failure::{Failure, constructed_twice, reads_only, unconstructed};
pub use self::numbered::numbered_subject;
pub use self::object::Context;
pub use self::place::{ContextId, Place};
pub use self::rules::Rules;
pub use self::subject::{HandleSource, Subject};
pub use self::watcher::{Status, Watcher};

pub fn end_request() {
    registry::end_request();
    links::end_request();
}
