//! The `poll` extension for PHP. Without the `php` feature, only the layers below PHP are built.

#![cfg_attr(all(windows, feature = "php"), feature(abi_vectorcall))]

#[cfg(feature = "php")]
mod api;
pub mod backend;
#[cfg(feature = "php")]
mod capi;
#[cfg(feature = "php")]
mod context;
pub mod error;
pub mod event;
#[cfg(feature = "php")]
mod extension;
pub mod fork;
#[cfg(feature = "php")]
mod patch;
pub mod reactor;
pub mod source;
pub mod span;
pub mod thread;
#[cfg(feature = "php")]
mod zend;

/// PHP calls this when it loads the library.
#[cfg(feature = "php")]
#[unsafe(no_mangle)]
extern "C" fn get_module() -> *mut zend::life_cycle::Entry {
    zend::life_cycle::entry::<extension::Poll>()
}
