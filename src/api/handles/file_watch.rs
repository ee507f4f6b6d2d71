//! `FileWatchHandle`: ready while changes to a directory or a file wait in it.

use std::ffi::CStr;

use super::handle::{Fields, Handle, subjects_descriptor};
use super::shared::Shared;
use crate::api::exception::cannot;
use crate::backend::Descriptor;
use crate::context::{Failure, HandleSource, Subject};
use crate::error::{Code, Error};
use crate::source::Support;
use crate::source::file_watch::{self, Change, Changes, FileWatch, OBSERVABLE};
use crate::zend::{
    Call, Class, ClassBuilder, Instance, List, Method, Native, Owned, Thrown, Type, handlers, is_within_open_basedir,
};

#[derive(Default)]
pub struct FileWatchHandle(Shared<FileWatch>);

impl Native for FileWatchHandle {
    handlers!(FileWatchHandle);

    fn release(&self) {
        self.0.release();
    }
}

impl Handle for FileWatchHandle {
    const NAME: &CStr = c"FileWatchHandle";
    const DESCRIBE: Option<fn(&Self) -> Fields> = Some(|this| this.0.describe(|_| Vec::new()));

    fn members(class: ClassBuilder) -> ClassBuilder {
        let constants = Changes::all().iter_names().chain([("ALL", OBSERVABLE)]);
        class.constants(constants.map(|(name, changes)| (name, changes.bits().into()))).methods([
            Method::new(c"__construct", construct).required(c"path", Type::STRING).optional(
                c"changes",
                Type::INT,
                c"FileWatchHandle::ALL",
            ),
            Method::new(c"getChanges", get_changes).returns(Type::ARRAY),
        ])
    }

    fn subject(this: &Instance<Self>) -> Result<Subject, Failure> {
        this.0.subject(this.object())
    }

    fn descriptor(this: &Instance<Self>) -> Result<Option<Descriptor>, Failure> {
        subjects_descriptor(this)
    }

    fn support() -> Option<Support> {
        Some(file_watch::SUPPORT)
    }
}

impl HandleSource for file_watch::FileSource {}

fn construct(call: Call) -> Result<(), Thrown> {
    let (path, changes) = (call.path(0)?, call.optional(1, changes)?.unwrap_or(OBSERVABLE));
    let refuse = |error| cannot(&format!("watch \"{}\"", path.display()), error);
    if !is_within_open_basedir(&path)? {
        return Err(refuse(Error::explained(Code::Permission, "it is not within open_basedir")));
    }
    call.this::<FileWatchHandle>().0.construct(call.object(), || FileWatch::open(&path, changes).map_err(refuse))
}

fn changes(call: Call, index: u32) -> Result<Changes, Thrown> {
    let changes = u8::try_from(call.int(index)?).ok().and_then(Changes::from_bits);
    let complaint = "must be a mask of FileWatchHandle constants that names at least one change";
    changes
        .filter(|&changes| !(changes - Changes::OVERFLOW).is_empty())
        .ok_or_else(|| call.argument_error(Class::value_error(), index, complaint))
}

fn get_changes(call: Call) -> Result<Owned, Thrown> {
    let changes = call.this::<FileWatchHandle>().0.get(call.object())?.drain();
    let describe = |Change { name, kind }| {
        Owned::keyed([("name", Owned::string(name.as_encoded_bytes())), ("change", i64::from(kind.bits()).into())])
    };
    Ok(List::of(changes.map_err(|error| cannot("read the changes", error))?.into_iter().map(describe)))
}
