//! A plain binding of PHP's objects, values, arguments and classes.
//!
//! Two hazards shape everything above this layer. Dropping an [`Owned`], an [`Obj`] or a
//! [`Resource`], calling a method or coercing an argument can run any PHP code. And those, as well
//! as anything that allocates from PHP, can end in a fatal error, which jumps past Rust's frames.
//! So callers hold no borrow and no half-made change across them.

mod array;
#[cfg(unix)]
mod array_argument;
#[cfg(not(php86))]
pub mod c_handle;
mod call;
mod class;
mod counted;
mod declaration;
mod exception;
mod handle_header;
pub mod life_cycle;
pub mod local;
mod log;
mod members;
mod method;
pub mod module;
mod native;
mod object;
mod path;
mod record;
pub mod release;
mod setting;
mod stream;
mod string;
pub mod sys;
mod tracer;
mod value;

pub use self::array::{Key, List};
#[cfg(unix)]
pub use self::array_argument::ArrayArgument;
pub use self::call::Call;
pub use self::class::{Class, ClassSlot};
pub use self::declaration::ClassBuilder;
pub use self::exception::{Thrown, check_exception, contain, run_signal_handlers, throw};
pub use self::handle_header::HandleHeader;
#[cfg(not(php86))]
pub use self::handle_header::HandleOperations;
pub(crate) use self::local::per_thread;
pub use self::log::log;
pub(crate) use self::method::php_handler;
pub use self::method::{Method, Type};
pub(crate) use self::native::handlers;
pub use self::native::{Handlers, Instance, Native};
pub use self::object::{Obj, ObjCell, Object};
pub use self::path::{is_within_open_basedir, open_basedir};
pub use self::record::Record;
pub use self::setting::Setting;
pub use self::stream::{Resource, ResourceCell, Stream};
pub use self::string::bytes_of;
pub use self::tracer::Tracer;
pub use self::value::{Owned, Value, ValueCell};
