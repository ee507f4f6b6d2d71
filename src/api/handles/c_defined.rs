//! Handle classes that other extensions define through `php_poll.h`.

use crate::context::{Failure, Subject, numbered_subject};
use crate::error::{Code, Error};
use crate::zend::c_handle::CHandle;
use crate::zend::{Object, check_exception};

pub fn subject(object: &Object) -> Option<Result<Subject, Failure>> {
    CHandle::of(object).map(|handle| {
        let descriptor = handle.descriptor();
        check_exception()?;
        let name = || object.class().name();
        let descriptor = descriptor.ok_or_else(|| Failure::InvalidHandle(format!("{} has no descriptor", name())))?;
        numbered_subject(descriptor as i64)
            .map_err(|why| Error::explained(Code::Invalid, format!("the descriptor of {} is {why}", name())).into())
    })
}

pub fn is_closed(object: &Object) -> bool {
    CHandle::of(object).is_some_and(|handle| !handle.is_valid())
}
