//! `ProcessHandle`: reported once, when a process has ended.

use std::ffi::CStr;
use std::rc::Rc;

use super::handle::{Fields, Handle, subjects_descriptor};
use super::shared::Shared;
use crate::api::exception::cannot;
use crate::backend::Descriptor;
use crate::context::{Failure, HandleSource, Subject};
use crate::source::Support;
use crate::source::process::{self, Process};
use crate::zend::{Call, Class, ClassBuilder, Instance, Method, Native, Obj, Thrown, Type, handlers};

#[derive(Default)]
pub struct ProcessHandle(Shared<Process>);

impl Native for ProcessHandle {
    handlers!(ProcessHandle);

    fn release(&self) {
        self.0.release();
    }
}

impl Handle for ProcessHandle {
    const NAME: &CStr = c"ProcessHandle";
    const DESCRIBE: Option<fn(&Self) -> Fields> =
        Some(|this| this.0.describe(Process::pid, |pid| vec![("pid", i64::from(pid).into())]));

    fn members(class: ClassBuilder) -> ClassBuilder {
        class.methods([
            Method::new(c"__construct", construct).required(c"pid", Type::INT),
            Method::new(c"fromProcess", from_process)
                .static_method()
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

    fn descriptor(this: &Instance<Self>) -> Result<Option<Descriptor>, Failure> {
        subjects_descriptor(this)
    }

    fn support() -> Option<Support> {
        Some(process::support())
    }
}

/// It may have no descriptor to tell a duplicate by.
impl HandleSource for process::ProcessSource {
    fn reports_once(&self) -> bool {
        true
    }

    fn anchor(&self) -> Option<usize> {
        Some(std::ptr::from_ref(self.process()).addr())
    }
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
