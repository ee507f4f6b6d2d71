//! What a context keeps in its reactor for one registration.

use std::time::Duration;

use super::subject::{AnySource, on_source};
use super::watcher::Watcher;
use crate::backend::Descriptor;
use crate::error::Result;
use crate::event::Events;
use crate::reactor::{Doorbell, Inspection, Moment, Source};
use crate::zend::Obj;

pub(super) struct Entry {
    /// `None` while *parked*: the watcher is gone, but the stream stays registered and hooked until
    /// the next wait, in case it is added again.
    pub watcher: Option<Obj<Watcher>>,
    pub source: AnySource,
}

macro_rules! forward {
    ($(fn $method:ident($($argument:ident: $type:ty),*) $(-> $result:ty)?;)*) => {$(
        #[inline]
        fn $method(&self, $($argument: $type),*) $(-> $result)? {
            on_source!(self.source, $method($($argument),*))
        }
    )*};
}

impl Source for Entry {
    forward! {
        fn reports_once() -> bool;
        fn delay() -> Option<Duration>;
        fn arm() -> Option<Moment>;
        fn inspect(interest: Events) -> Inspection;
        fn list(each: &mut dyn FnMut(Descriptor, Events));
        fn list_refused();
        fn confirm(events: Events) -> Events;
        fn connect(doorbell: Doorbell);
        fn collect();
        fn reported();
        fn expired(moment: Moment) -> Option<Moment>;
        fn is_closed() -> bool;
        fn current_descriptor(known: Descriptor) -> Option<Descriptor>;
        fn after_fork() -> Result<Option<Descriptor>>;
    }
}
