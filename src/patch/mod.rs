//! All that changes or peers into PHP and other extensions. docs/architecture.md lists what it assumes.

#[cfg(unix)]
pub mod accept;
mod address_table;
pub mod curl;
#[cfg(unix)]
pub mod descriptor_limit;
pub mod fast_read;
mod function;
mod object_hook;
mod partial_line;
pub mod pgsql;
mod process;
#[cfg(unix)]
mod select;
pub mod signal;
pub mod slow_turn;
pub mod socket;
mod stream;
pub mod stream_hooks;
mod stream_tables;

pub use self::address_table::AddressTable;
pub use self::stream::Buffers;
use crate::zend::module::{RequestEnd, Startup};

pub fn start(module: &Startup, streams: stream_hooks::Listener, sockets: socket::Listener) {
    stream_hooks::start(module, streams);
    fast_read::start(module);
    partial_line::start(module);
    socket::start(module, sockets);
    curl::start(module);
    pgsql::start(module);
    slow_turn::start(module);
    #[cfg(unix)]
    {
        process::start(module);
        descriptor_limit::start(module);
        select::start(module);
    }
}

pub fn end_request(proof: &RequestEnd) {
    curl::end_request(proof);
    pgsql::end_request();
    slow_turn::stop();
    stream_hooks::end_request();
    fast_read::end_request();
    partial_line::end_request();
    #[cfg(unix)]
    process::end_request();
}
