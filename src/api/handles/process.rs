//! `ProcessHandle`: reported once, when a process has ended.

use std::ffi::CStr;
use std::rc::Rc;

use super::{Handle, Shared};
use crate::api::engine::{ContextId, Place};
use crate::api::exception::cannot;
use crate::api::failure::Failure;
use crate::api::links;
use crate::api::watch::{Subject, Watch};
use crate::source::Support;
use crate::source::process::{self, Process};
use crate::zend::{Call, Class, ClassBuilder, Handlers, Instance, Method, Native, Obj, Thrown, Type};

#[derive(Default)]
pub struct ProcessHandle(Shared<Process>);

impl Native for ProcessHandle {
    fn handlers() -> &'static Handlers {
        static HANDLERS: Handlers = Handlers::new();
        &HANDLERS
    }

    fn release(&self) {
        self.0.release();
    }
}

impl Handle for ProcessHandle {
    const NAME: &CStr = c"ProcessHandle";

    fn members(class: ClassBuilder) -> ClassBuilder {
        class.methods([
            Method::new(c"__construct", construct).required(c"pid", Type::INT),
            Method::new(c"fromProcess", from_process)
                .as_static()
                .required(c"process", Type::UNDECLARED)
                .returns(Type::class(Self::NAME)),
            Method::new(c"getPid", |call| Ok(i64::from(process(call)?.pid()))).returns(Type::INT),
            Method::new(c"getExitCode", |call| Ok(process(call)?.exit_code().map(i64::from)))
                .returns(Type::INT.or(Type::NULL)),
            Method::new(c"getTermSignal", |call| Ok(process(call)?.term_signal().map(i64::from)))
                .returns(Type::INT.or(Type::NULL)),
        ])
    }

    fn subject(this: &Instance<Self>) -> Result<Subject, Failure> {
        this.0.subject(this.object())
    }

    fn support() -> Option<Support> {
        Some(process::support())
    }
}

/// It may have no descriptor to tell a duplicate by.
impl Watch for process::ProcessSource {
    fn attach(&self, place: Place) {
        links::link(anchor(self), place);
    }

    fn detach(&self, place: Place) {
        links::unlink(anchor(self), place);
    }

    fn is_watched_in(&self, context: ContextId) -> bool {
        links::places(anchor(self)).iter().any(|place| place.context == context)
    }
}

fn anchor(watch: &process::ProcessSource) -> usize {
    std::ptr::from_ref(watch.process()).addr()
}

fn process(call: Call) -> Result<Rc<Process>, Thrown> {
    call.this::<ProcessHandle>().0.get(call.object())
}

fn construct(call: Call) -> Result<(), Thrown> {
    let out_of_range = || call.argument_error(Class::value_error(), 0, &format!("must be between 1 and {}", i32::MAX));
    let pid = i32::try_from(call.int(0)?).ok().filter(|&pid| pid > 0).ok_or_else(out_of_range)?;
    open(call.this(), || Process::open(pid))
}

fn from_process(call: Call) -> Result<Obj<ProcessHandle>, Thrown> {
    let pid = call.process_id(0)?;
    let handle = Instance::create(Class::find(ProcessHandle::NAME).expect("its method is running"));
    open(&handle, || Process::open_or_ended(pid)).map(|()| handle)
}

fn open(this: &Instance<ProcessHandle>, open: impl FnOnce() -> crate::error::Result<Process>) -> Result<(), Thrown> {
    this.0.construct(this.object(), || open().map_err(|error| cannot("watch the process", error)))
}
