//! The exceptions of `Io\Poll`, with PHP 8.6's messages.

use std::ffi::CStr;

use crate::api::backends;
use crate::context::{Failure, reads_only};
use crate::error::{Code, Error};
use crate::zend::{Class, ClassBuilder, Thrown, run_signal_handlers, throw};

const IO: &CStr = c"Io\\IoException";
const POLL: &CStr = c"Io\\Poll\\PollException";
const FAILED_OPERATION: &CStr = c"Io\\Poll\\FailedPollOperationException";
const BACKEND_UNAVAILABLE: &CStr = c"Io\\Poll\\BackendUnavailableException";
const INACTIVE_WATCHER: &CStr = c"Io\\Poll\\InactiveWatcherException";
const ALREADY_WATCHED: &CStr = c"Io\\Poll\\HandleAlreadyWatchedException";
const INVALID_HANDLE: &CStr = c"Io\\Poll\\InvalidHandleException";

/// Each class and its parent, parents first.
const CLASSES: [(&CStr, &CStr); 11] = [
    (IO, c"Exception"),
    (POLL, IO),
    (FAILED_OPERATION, POLL),
    (INITIALIZE.class, FAILED_OPERATION),
    (ADD.class, FAILED_OPERATION),
    (MODIFY.class, FAILED_OPERATION),
    (WAIT.class, FAILED_OPERATION),
    (BACKEND_UNAVAILABLE, POLL),
    (INACTIVE_WATCHER, POLL),
    (ALREADY_WATCHED, POLL),
    (INVALID_HANDLE, POLL),
];

/// What is thrown when the system refuses an operation.
pub struct Operation {
    class: &'static CStr,
    message: &'static str,
}

pub const INITIALIZE: Operation = Operation {
    class: c"Io\\Poll\\FailedContextInitializationException",
    message: "Failed to initialize polling context",
};
pub const ADD: Operation = Operation { class: c"Io\\Poll\\FailedHandleAddException", message: "Failed to add handle" };
pub const MODIFY: Operation = Operation {
    class: c"Io\\Poll\\FailedWatcherModificationException",
    message: "Failed to modify watcher in polling system",
};
pub const WAIT: Operation = Operation { class: c"Io\\Poll\\FailedPollWaitException", message: "Poll wait failed" };

pub fn names() -> impl Iterator<Item = &'static CStr> {
    CLASSES.into_iter().map(|(name, _)| name)
}

pub fn declare() {
    for (name, parent) in CLASSES {
        let builder = ClassBuilder::new(name).extends(declared(parent));
        if name == FAILED_OPERATION {
            let class = builder.abstract_class().declare();
            Code::NAMED.into_iter().for_each(|(name, code)| class.declare_typed_constant(name, code as i64));
        } else {
            builder.declare();
        }
    }
}

fn declared(name: &CStr) -> Class {
    Class::find(name).expect("the exception is declared")
}

impl Operation {
    #[cold]
    pub fn failed(&self, failure: Failure) -> Thrown {
        if let Err(thrown) = run_signal_handlers() {
            return thrown;
        }
        match failure {
            Failure::Thrown(thrown) => thrown,
            Failure::ReadsOnly => reads_only(),
            Failure::Inactive => inactive("modify"),
            Failure::InvalidHandle(_) => throw(declared(INVALID_HANDLE), "Invalid handle for polling", 0),
            Failure::Reactor(Error::Duplicate(_)) => throw(declared(ALREADY_WATCHED), "Handle already added", 0),
            Failure::Reactor(Error::BackendUnavailable(kind)) => {
                let message = format!("Backend {} not available", backends::case_name(kind).to_string_lossy());
                throw(declared(BACKEND_UNAVAILABLE), &message, 0)
            }
            Failure::Reactor(error) => throw(declared(self.class), self.message, error.code() as i64),
        }
    }
}

#[cold]
pub fn inactive(action: &str) -> Thrown {
    throw(declared(INACTIVE_WATCHER), &format!("Cannot {action} inactive watcher"), 0)
}
