//! Watching a descriptor that is known only by its number, and so may close unnoticed.

use super::subject::{HandleSource, Subject};
use crate::backend::{Descriptor, OpenFile};
use crate::event::Events;
use crate::reactor::{Source, Target};

/// The error says what is wrong with the number.
pub fn numbered_subject(number: i64) -> Result<Subject, &'static str> {
    let descriptor = Descriptor::try_from(number).ok().filter(|_| number >= 0).ok_or("out of range")?;
    Ok(Subject::new(Target::Foreign(descriptor), OpenFile::of(descriptor).map_err(|_| "not open")?))
}

impl Source for OpenFile {
    /// The events may be those of a file that has taken its number, or of a duplicate that lives on.
    fn confirm(&self, events: Events) -> Events {
        if self.holds() { events } else { Events::LOST }
    }

    fn current_descriptor(&self, known: Descriptor) -> Option<Descriptor> {
        self.holds().then_some(known)
    }
}

impl HandleSource for OpenFile {
    fn reads_only(&self) -> bool {
        false
    }

    fn is_closed(&self) -> bool {
        !self.holds()
    }
}
