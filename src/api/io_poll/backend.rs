//! `Io\Poll\Backend`.

use std::ffi::CStr;

use crate::api::backends::{self, CASES};
use crate::backend::Kind;
use crate::zend::{Call, Class, ClassSlot, List, Method, Obj, Owned, Thrown, Type};

pub const NAME: &CStr = c"Io\\Poll\\Backend";
pub static CLASS: ClassSlot = ClassSlot::new();

pub fn declare() {
    let methods = vec![
        Method::new(c"getAvailableBackends", available_backends).static_method().returns(Type::ARRAY),
        Method::new(c"isAvailable", |call| Ok(if_available(call).is_some())).returns(Type::BOOL),
        Method::new(c"supportsEdgeTriggering", |call| Ok(if_available(call).is_some_and(Kind::supports_edge)))
            .returns(Type::BOOL),
    ];
    CLASS.set(Class::declare_enum(NAME, &CASES.map(|(name, _)| (name, None)), methods));
}

fn is_available(kind: &Kind) -> bool {
    Kind::available().any(|available| available == *kind)
}

fn if_available(call: Call) -> Option<Kind> {
    Some(backends::kind(call.object()).unwrap_or_else(Kind::best)).filter(is_available)
}

fn available_backends(_: Call) -> Result<Owned, Thrown> {
    let mut list = List::with_capacity(CASES.len());
    CASES.iter().filter_map(|&(_, kind)| kind).filter(is_available).for_each(|kind| list.push(case(kind)));
    Ok(list.into())
}

pub fn case(kind: Kind) -> Obj {
    CLASS.get().case(backends::case_name(kind))
}
