//! `CurlPollHandle`: ready when `curl_multi_exec()` has work.

use std::ffi::CStr;

use super::handle::{Fields, Handle};
use crate::api::exception::cannot;
use crate::context::{Failure, HandleSource, Subject, constructed_twice, unconstructed};
use crate::error::{Code, Error};
use crate::patch::curl::CurlMulti;
use crate::source::Watchable;
use crate::source::curl::CurlSource;
use crate::zend::{Call, Class, ClassBuilder, Instance, Method, Native, Obj, ObjCell, Thrown, Tracer, Type, handlers};

#[derive(Default)]
pub struct CurlHandle {
    multi: ObjCell,
}

impl Native for CurlHandle {
    handlers!(CurlHandle);

    fn release(&self) {
        drop(self.multi.replace(None));
    }

    fn trace(&self, tracer: &mut Tracer) {
        self.multi.trace(tracer);
    }
}

impl Handle for CurlHandle {
    const NAME: &CStr = c"CurlPollHandle";
    const DESCRIBE: Option<fn(&Self) -> Fields> = Some(|this| vec![("multi", this.multi.get().into())]);

    fn members(class: ClassBuilder) -> ClassBuilder {
        class.methods([
            Method::new(c"__construct", construct).required(c"multi", Type::class(c"CurlMultiHandle")),
            Method::new(c"getMulti", |call| held(call.this())).returns(Type::class(c"CurlMultiHandle")),
        ])
    }

    fn subject(this: &Instance<Self>) -> Result<Subject, Failure> {
        let multi = CurlMulti::of(&*held(this)?).and_then(CurlMulti::adopted);
        let (target, source) =
            multi.ok_or_else(|| Failure::InvalidHandle("the multi handle is freed".to_owned()))?.source()?;
        Ok(Subject::new(target, source))
    }

    fn unavailable() -> Option<String> {
        CurlMulti::library().err().map(str::to_owned)
    }
}

fn held(this: &Instance<CurlHandle>) -> Result<Obj, Thrown> {
    this.multi.get().ok_or_else(|| unconstructed(this.object()))
}

fn construct(call: Call) -> Result<(), Thrown> {
    let (this, multi) = (call.this::<CurlHandle>(), call.curl_multi(0)?);
    if this.multi.get().is_some() {
        return Err(constructed_twice(this.object()));
    }
    CurlMulti::library().map_err(|why| cannot("create the handle", Error::explained(Code::NoSupport, why)))?;
    if multi.adopt().is_none() {
        let complaint = "must come from curl_multi_init(), and not be running a callback";
        return Err(call.argument_error(Class::error(), 0, complaint));
    }
    drop(this.multi.replace(Some(multi.object().share())));
    Ok(())
}

/// Each source has a descriptor of its own, which cannot tell a duplicate.
impl HandleSource for CurlSource {
    fn anchor(&self) -> Option<usize> {
        Some(self.multi_address())
    }
}
