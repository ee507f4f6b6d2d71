//! `CurlPollHandle`: ready when `curl_multi_exec()` has work.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ffi::CStr;
use std::rc::Rc;

use super::Handle;
use crate::api::engine::{ContextId, Place};
use crate::api::exception::cannot;
use crate::api::failure::{Failure, constructed_twice, unconstructed};
use crate::api::links;
use crate::api::watch::{Subject, Watch};
use crate::error::{Code, Error};
use crate::source::Watchable;
use crate::source::curl::{CurlSource, Multi};
use crate::zend::curl::{CurlMulti, Keeper};
use crate::zend::{
    Call, Class, ClassBuilder, Handlers, Instance, Interception, Method, Native, Obj, ObjCell, Original, Thrown,
    Tracer, Type, check_exception, per_thread,
};

per_thread! {
    /// Each `CurlMultiHandle` that has had a handle, by address, until it is freed: libcurl does not
    /// repeat what it has announced.
    static MULTIS: RefCell<BTreeMap<usize, Rc<Multi>>> = RefCell::new(BTreeMap::new());
}

fn adopted(address: usize) -> Option<Rc<Multi>> {
    MULTIS.with(|multis| multis.borrow().get(&address).cloned())
}

pub fn end_request() {
    MULTIS.with(|multis| multis.take());
}

#[derive(Default)]
pub struct CurlHandle {
    multi: ObjCell,
}

impl Native for CurlHandle {
    fn handlers() -> &'static Handlers {
        static HANDLERS: Handlers = Handlers::new();
        &HANDLERS
    }

    fn release(&self) {
        drop(self.multi.replace(None));
    }

    fn trace(&self, tracer: &mut Tracer) {
        self.multi.trace(tracer);
    }
}

impl Handle for CurlHandle {
    const NAME: &CStr = c"CurlPollHandle";

    fn members(class: ClassBuilder) -> ClassBuilder {
        crate::zend::curl::start();
        Exec::install();
        Remove::install();
        Close::install();
        class.methods([
            Method::new(c"__construct", construct).required(c"multi", Type::class(c"CurlMultiHandle")),
            Method::new(c"getMulti", |call| held(call.this())).returns(Type::class(c"CurlMultiHandle")),
        ])
    }

    fn subject(this: &Instance<Self>) -> Result<Subject, Failure> {
        let multi = adopted(held(this)?.address());
        let (target, watch) =
            multi.ok_or_else(|| Failure::InvalidHandle("the multi handle is freed".to_owned()))?.source()?;
        Ok(Subject::new(target, watch))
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
    let address = multi.object().address();
    if adopted(address).is_none() {
        let library =
            CurlMulti::library().map_err(|why| cannot("create the handle", Error::explained(Code::NoSupport, why)))?;
        let refuse = || {
            call.argument_error(Class::error(), 0, "must come from curl_multi_init(), and not be running a callback")
        };
        let state = multi.adopt::<CurlHandle>(library).ok_or_else(refuse)?;
        MULTIS.with(|multis| multis.borrow_mut().insert(address, state));
        Exec::install_late();
        Remove::install_late();
        Close::install_late();
    }
    drop(this.multi.replace(Some(multi.object().share())));
    Ok(())
}

impl Keeper for CurlHandle {
    fn find(object: usize) -> Option<Rc<Multi>> {
        adopted(object)
    }

    fn forget(object: usize) {
        MULTIS.with(|multis| multis.borrow_mut().remove(&object));
    }
}

/// Each watch has a descriptor of its own, so a duplicate shows only in the links.
impl Watch for CurlSource {
    fn attach(&self, place: Place) {
        links::link(self.multi_address(), place);
    }

    fn detach(&self, place: Place) {
        links::unlink(self.multi_address(), place);
    }

    fn is_watched_in(&self, context: ContextId) -> bool {
        links::places(self.multi_address()).iter().any(|place| place.context == context)
    }
}

/// The first argument of one of the curl extension's functions, if it has had a handle.
fn argument(call: Call<'_>) -> Option<(CurlMulti<'_>, &Multi)> {
    let multi = CurlMulti::of(call.passed(0)?.as_object()?)?;
    Some((multi, multi.state::<CurlHandle>()?))
}

fn after_exec(call: Call) {
    if let Some((_, state)) = argument(call).filter(|_| call.count() == 2)
        && let Some(running) = state.catch_up(|| check_exception().is_ok())
    {
        call.assign_int(1, running.into());
    }
}

fn after_removal(call: Call) {
    if let Some((multi, state)) = argument(call) {
        state.note_removal(multi.has_transfers());
    }
}

macro_rules! run_after {
    ($($name:ident: $function:literal => $after:ident,)*) => {$(
        struct $name;

        impl Interception for $name {
            const FUNCTION: &CStr = $function;

            fn original() -> &'static Original {
                static ORIGINAL: Original = Original::new();
                &ORIGINAL
            }

            fn after(call: Call) {
                $after(call);
            }
        }
    )*};
}

run_after! {
    Exec: c"curl_multi_exec" => after_exec,
    Remove: c"curl_multi_remove_handle" => after_removal,
    Close: c"curl_multi_close" => after_removal,
}
