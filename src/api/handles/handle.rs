//! What each handle class provides.

use std::ffi::CStr;

use crate::backend::Descriptor;
use crate::context::{Failure, Subject};
use crate::source::Support;
use crate::zend::{ClassBuilder, Instance, Native, Owned};

pub type Fields = Vec<(&'static str, Owned)>;

/// A final class that extends `PollHandle`.
pub trait Handle: Native {
    const NAME: &CStr;

    /// What `var_dump()` shows of it, which changes nothing. `None` for the class that dumps as in PHP 8.6.
    const DESCRIBE: Option<fn(&Self) -> Fields>;

    /// Adds the class's methods and constants.
    fn members(class: ClassBuilder) -> ClassBuilder;

    /// Called by `add()`. It may run PHP code, but not after it has last checked what it returns.
    fn subject(this: &Instance<Self>) -> Result<Subject, Failure>;

    /// For `getFileDescriptor()`: a descriptor that stands for the handle by itself, for as long as that lives.
    fn descriptor(_this: &Instance<Self>) -> Result<Option<Descriptor>, Failure> {
        Ok(None)
    }

    fn is_closed(&self) -> bool {
        false
    }

    /// For a class that the operating system decides on.
    fn support() -> Option<Support> {
        None
    }

    /// Why the constructor would throw on this system, if it would.
    fn unavailable() -> Option<String> {
        Self::support()?.err().map(str::to_owned)
    }
}

/// [`Handle::descriptor`] for a handle whose subject's descriptor is such a one.
pub fn subjects_descriptor<H: Handle>(this: &Instance<H>) -> Result<Option<Descriptor>, Failure> {
    Ok(H::subject(this)?.target.descriptor())
}
