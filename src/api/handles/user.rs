//! Subclasses of `PollHandle` in PHP code, which name a descriptor.

use crate::context::{Failure, Subject, numbered_subject};
use crate::zend::Object;

pub fn subject(handle: &Object) -> Result<Subject, Failure> {
    let number = handle.call(c"getfiledescriptor", &[])?.and_then(|number| number.as_int()).unwrap_or(-1);
    numbered_subject(number).map_err(|why| {
        Failure::InvalidHandle(format!(
            "{}::getFileDescriptor() returned {number}, which is {why}",
            handle.class().name()
        ))
    })
}
