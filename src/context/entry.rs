//! What a context keeps in its reactor for one registration.

use super::subject::{AnySource, on_source};
use super::watcher::Watcher;
use crate::backend::Descriptor;
use crate::error::Result;
use crate::event::Events;
use crate::reactor::{Doorbell, Extras, Inspection, Schedule, Source};
use crate::zend::Obj;

pub(super) struct Entry {
    /// `None` while *parked*: the watcher is gone, but the stream stays registered and hooked until
    /// the next wait, in case it is added again.
    pub watcher: Option<Obj<Watcher>>,
    pub source: AnySource,
}

macro_rules! forward {
    ($(fn $method:ident($($argument:ident: $type:ty),*) $(-> $result:ty)?;)*) => {$(
        #[inline(always)]
        fn $method(&self, $($argument: $type),*) $(-> $result)? {
            on_source!(self.source, $method($($argument),*))
        }
    )*};
}

impl Source for Entry {
    forward! {
        fn schedule() -> Option<&Schedule>;
        fn inspect(interest: Events, extras: &mut Extras) -> Inspection;
        fn confirm(events: Events) -> Events;
        fn set_reported(is_reported: bool);
        fn connect(doorbell: Doorbell);
        fn current_descriptor(known: Descriptor) -> Option<Descriptor>;
        fn after_fork() -> Result<Option<Descriptor>>;
    }
}
