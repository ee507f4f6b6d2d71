//! `PollLoopSupport`: facts that a loop needs, and PHP code cannot find out.

use crate::backend::descriptor_limit;
use crate::zend::{Call, Class, ClassBuilder, Method, Stream, Thrown, Type};

pub fn declare(class: ClassBuilder) -> Class {
    let limit = |_: Call| Ok(descriptor_limit().and_then(|limit| i64::try_from(limit).ok()));
    let methods = [
        Method::new(c"getDescriptorLimit", limit).returns(Type::INT.or(Type::NULL)),
        Method::new(c"getWrapper", |call| Ok(Stream::of(call.value(0)).and_then(Stream::user_wrapper)))
            .required(c"stream", Type::UNDECLARED)
            .returns(Type::OBJECT.or(Type::NULL)),
        Method::new(c"isShared", is_shared)
            .required(c"object", Type::OBJECT)
            .required(c"owners", Type::INT)
            .returns(Type::BOOL),
    ];
    class.abstract_class().methods(methods.map(Method::static_method)).declare()
}

/// The argument is itself a reference.
fn is_shared(call: Call) -> Result<bool, Thrown> {
    let object = call.value(0).as_object().ok_or_else(|| call.type_error(0, "object"))?;
    let owners = call.int(1)?;
    Ok(i64::from(object.references()) - 1 > owners || object.is_weakly_referenced())
}
