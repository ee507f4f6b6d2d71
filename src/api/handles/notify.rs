//! `NotifyHandle`: ready from `notify()` until `clear()`.

use std::ffi::CStr;
use std::rc::Rc;

use super::handle::{Fields, Handle, subjects_descriptor};
use super::shared::Shared;
use crate::api::exception::cannot;
use crate::backend::Descriptor;
use crate::context::{Failure, HandleSource, Subject};
use crate::source::Support;
use crate::source::notify::{self, Notifier};
use crate::zend::{Call, ClassBuilder, Instance, Method, Native, Thrown, Type, handlers};

#[derive(Default)]
pub struct NotifyHandle(Shared<Notifier>);

impl Native for NotifyHandle {
    handlers!(NotifyHandle);

    fn release(&self) {
        self.0.release();
    }
}

impl Handle for NotifyHandle {
    const NAME: &CStr = c"NotifyHandle";
    const DESCRIBE: Option<fn(&Self) -> Fields> = Some(|this| {
        this.0.describe(
            |notifier| (notifier.token() as i64, notifier.is_raised()),
            |(token, is_raised)| vec![("token", token.into()), ("notified", is_raised.into())],
        )
    });

    fn members(class: ClassBuilder) -> ClassBuilder {
        class.methods([
            Method::new(c"__construct", construct),
            Method::new(c"notify", |call| notifier(call).map(|notifier| notifier.notify())).returns(Type::VOID),
            Method::new(c"clear", |call| notifier(call).map(|notifier| notifier.clear())).returns(Type::VOID),
            Method::new(c"getToken", |call| Ok(notifier(call)?.token() as i64)).returns(Type::INT),
            Method::new(c"notifyToken", |call| Ok(u64::try_from(call.int(0)?).is_ok_and(notify::notify_token)))
                .static_method()
                .required(c"token", Type::INT)
                .returns(Type::BOOL),
        ])
    }

    fn subject(this: &Instance<Self>) -> Result<Subject, Failure> {
        this.0.subject(this.object())
    }

    fn descriptor(this: &Instance<Self>) -> Result<Option<Descriptor>, Failure> {
        subjects_descriptor(this)
    }

    fn support() -> Option<Support> {
        Some(notify::support())
    }
}

impl HandleSource for notify::NotifySource {}

fn notifier(call: Call) -> Result<Rc<Notifier>, Thrown> {
    call.this::<NotifyHandle>().0.get(call.object())
}

fn construct(call: Call) -> Result<(), Thrown> {
    let notifier = || Notifier::new().map_err(|error| cannot("create the handle", error));
    call.this::<NotifyHandle>().0.construct(call.object(), notifier)
}
