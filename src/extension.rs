//! What the module does when PHP starts it, at each request, and for `php --ri`.

#![forbid(unsafe_code)]

use crate::api::{self, handles};
use crate::backend::{self, Kind};
use crate::error::available_names;
use crate::zend::life_cycle::Extension;
use crate::zend::module::{RequestEnd, Startup};
use crate::{context, patch};

pub struct Poll;

impl Extension for Poll {
    const NAME: &str = "poll";
    const VERSION: &str = env!("CARGO_PKG_VERSION");
    /// Its interrupt hook has to be inside that of `patch::slow_turn`.
    const STARTS_AFTER: &std::ffi::CStr = c"pcntl";

    fn obstacle() -> Option<String> {
        api::taken_name().map(|name| format!("the class {} is already declared", name.to_string_lossy()))
    }

    fn start(module: &Startup) {
        #[cfg(not(php86))]
        crate::capi::start(module);
        #[cfg(unix)]
        crate::source::prepare_for_forks();
        patch::start(module, context::notices::STREAM_LISTENER, handles::SOCKET_LISTENER);
        #[cfg(unix)]
        patch::accept::start(module, context::accepts::LISTENER);
        api::declare(module);
    }

    fn start_request() {
        #[cfg(all(unix, php_zts))]
        crate::source::signal::reclaim(patch::signal::see_through);
    }

    fn end_script() {
        patch::slow_turn::stop();
    }

    fn end_request(proof: &RequestEnd) {
        context::end_request();
        handles::end_request();
        patch::end_request(proof);
    }

    fn describe() -> Vec<(String, String)> {
        let limit = |limit: Option<u64>| limit.map_or_else(|| "none".to_owned(), |limit| limit.to_string());
        let general = [
            ("poll support", "enabled".to_owned()),
            ("Version", Self::VERSION.to_owned()),
            ("Available backends", available_names()),
            ("Default backend", Kind::best().name().to_owned()),
            ("Descriptor limit", limit(backend::descriptor_limit())),
            ("Hard descriptor limit", limit(backend::hard_descriptor_limit())),
        ];
        general.into_iter().map(|(name, value)| (name.to_owned(), value)).chain(handles::availability()).collect()
    }
}
