//! The sources that Windows cannot offer. Their constructors fail, so no value of them exists.

use std::rc::Rc;

use super::{Support, Watchable};
use crate::error::{Code, Error, Result};
use crate::reactor::{Source, Target};

pub mod signal {
    use super::*;

    const WHY_NOT: &str = "Windows has no signals";

    pub const NAMED: &[(&str, i32)] = &[("SIGINT", libc::SIGINT), ("SIGTERM", libc::SIGTERM)];

    pub fn support() -> Support {
        Err(WHY_NOT)
    }

    pub fn watchable(number: i64) -> std::result::Result<i32, &'static str> {
        number.try_into().map_err(|_| "is not a signal")
    }

    pub enum Signals {}
    pub enum SignalSource {}

    impl Source for SignalSource {}

    impl Signals {
        pub fn new(_requested: &[i32], _unwrap: fn()) -> Result<Self> {
            Err(Error::explained(Code::NoSupport, WHY_NOT))
        }

        pub fn exclusive(self, _is_exclusive: bool) -> Self {
            match self {}
        }

        pub fn numbers(&self) -> Vec<i32> {
            match *self {}
        }

        pub fn add(&self, _signal: i32) -> Result<()> {
            match *self {}
        }

        pub fn remove(&self, _signal: i32) {
            match *self {}
        }

        pub fn drain(&self) -> Result<Vec<i32>> {
            match *self {}
        }
    }

    impl Watchable for Signals {
        type Source = SignalSource;

        fn source(self: Rc<Self>) -> Result<(Target, SignalSource)> {
            match *self {}
        }
    }
}

pub mod process {
    use super::*;

    const WHY_NOT: &str = "WSAPoll cannot wait for a process";

    pub fn support() -> Support {
        Err(WHY_NOT)
    }

    pub enum Process {}
    pub enum ProcessSource {}

    impl Source for ProcessSource {}

    impl ProcessSource {
        pub fn process(&self) -> &Process {
            match *self {}
        }
    }

    impl Process {
        pub fn open(_pid: i32) -> Result<Self> {
            Err(Error::explained(Code::NoSupport, WHY_NOT))
        }

        pub fn open_or_ended(pid: i32) -> Result<Self> {
            Self::open(pid)
        }

        pub fn pid(&self) -> i32 {
            match *self {}
        }

        pub fn exit_code(&self) -> Option<i32> {
            match *self {}
        }

        pub fn term_signal(&self) -> Option<i32> {
            match *self {}
        }
    }

    impl Watchable for Process {
        type Source = ProcessSource;

        fn source(self: Rc<Self>) -> Result<(Target, ProcessSource)> {
            match *self {}
        }
    }
}
