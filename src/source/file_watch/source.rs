//! A file watch as one reactor sees it: ready while its queue holds a change.

use std::cell::Cell;
use std::rc::Rc;

use super::FileWatch;
use crate::backend::Descriptor;
use crate::error::Result;
use crate::event::Events;
use crate::reactor::{Doorbell, Extras, Inspection, Moment, Source, Target};
use crate::source::Watchable;

pub struct FileSource {
    files: Rc<FileWatch>,
    /// The queue's count of arrivals at the last report.
    reported_at: Cell<Option<u64>>,
}

impl Watchable for FileWatch {
    type Source = FileSource;

    fn source(self: Rc<Self>) -> Result<(Target, FileSource)> {
        Ok((Target::Shared(self.polled_descriptor()?), FileSource { files: self, reported_at: Cell::new(None) }))
    }
}

impl FileSource {
    pub fn files(&self) -> &FileWatch {
        &self.files
    }
}

impl Source for FileSource {
    fn connect(&self, doorbell: Doorbell) {
        self.files.queue.borrow_mut().connect(doorbell);
    }

    fn confirm(&self, _: Events) -> Events {
        // After a failure the descriptor is still readable, so the next pass tries again.
        let _ = self.files.collect();
        Events::empty()
    }

    fn inspect(&self, interest: Events, _: &mut Extras) -> Inspection {
        let mut wake_by = self.files.next_look();
        if wake_by.is_some_and(|due| due <= Moment::now()) {
            // This may ring others too late for the present pass, so `wake_by` stays in the past.
            // A look that cannot be made is not asked for again.
            wake_by = self.files.collect().ok().and(wake_by);
        }
        let queue = self.files.queue.borrow();
        let is_reported = interest.contains(Events::EDGE) && self.reported_at.get() == Some(queue.arrivals());
        Inspection { readable: !queue.is_empty() && !is_reported, again: false, wake_by }
    }

    fn set_reported(&self, is_reported: bool) {
        self.reported_at.set(is_reported.then(|| self.files.queue.borrow().arrivals()));
    }

    fn after_fork(&self) -> Result<Option<Descriptor>> {
        self.files.polled_descriptor().map(Some)
    }
}
