//! `FileWatchHandle`: ready while changes to a file, a directory or a tree wait in it.

use std::ffi::{CStr, OsString};
use std::path::{Path, PathBuf};

use super::handle::{Fields, Handle};
use super::shared::Shared;
use crate::api::exception::cannot;
use crate::backend::Descriptor;
use crate::context::{Failure, HandleSource, Subject};
use crate::error::{Code, Error};
use crate::source::Support;
use crate::source::file_watch::{self, Change, Changes, FileWatch, OBSERVABLE};
use crate::zend::{
    Call, Class, ClassBuilder, Instance, List, Method, Native, Owned, Thrown, Type, Value, handlers,
    is_within_open_basedir, open_basedir,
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
    const DESCRIBE: Option<fn(&Self) -> Fields> = Some(|this| this.0.describe(arguments, fields));

    fn members(class: ClassBuilder) -> ClassBuilder {
        let constants = Changes::all().iter_names().chain([("ALL", OBSERVABLE)]);
        class.constants(constants.map(|(name, changes)| (name, changes.bits().into()))).methods([
            Method::new(c"__construct", construct)
                .required(c"path", Type::STRING)
                .optional(c"changes", Type::INT, c"FileWatchHandle::ALL")
                .optional(c"recursive", Type::BOOL, c"false")
                .optional(c"exclude", Type::ARRAY, c"[]"),
            Method::new(c"getChanges", get_changes).returns(Type::ARRAY),
        ])
    }

    fn subject(this: &Instance<Self>) -> Result<Subject, Failure> {
        this.0.subject(this.object())
    }

    fn descriptor(this: &Instance<Self>) -> Result<Option<Descriptor>, Failure> {
        Ok(Some(this.0.get(this.object())?.descriptor()?))
    }

    fn support() -> Option<Support> {
        Some(file_watch::SUPPORT)
    }
}

/// A duplicate is told by the watch's address, since its descriptor is shared.
impl HandleSource for file_watch::FileSource {
    fn anchor(&self) -> Option<usize> {
        Some(std::ptr::from_ref(self.files()).addr())
    }
}

/// The constructor's arguments.
type Arguments = (PathBuf, Changes, bool, Vec<OsString>);

fn arguments(files: &FileWatch) -> Arguments {
    (files.path(), files.changes(), files.is_recursive(), files.excluded().to_vec())
}

fn fields((path, changes, recursive, excluded): Arguments) -> Fields {
    let changes: Vec<_> = changes.iter_names().map(|(name, _)| name).collect();
    vec![
        ("path", Owned::string(path.as_os_str().as_encoded_bytes())),
        ("changes", List::of(changes.iter().map(|name| Owned::string(name.as_bytes())))),
        ("recursive", recursive.into()),
        ("exclude", List::of(excluded.iter().map(|name| Owned::string(name.as_encoded_bytes())))),
    ]
}

fn construct(call: Call) -> Result<(), Thrown> {
    let (path, changes) = (call.path(0)?, call.optional(1, changes)?.unwrap_or(OBSERVABLE));
    let recursive = call.optional(2, Call::bool)?.unwrap_or(false);
    let excluded = call.optional(3, names)?.unwrap_or_default();
    let refuse = |error| cannot(&format!("watch \"{}\"", path.display()), error);
    if !is_within_open_basedir(&path)? {
        return Err(refuse(Error::explained(Code::Permission, "it is not within open_basedir")));
    }
    let open = || {
        if recursive {
            FileWatch::open_tree(&path, changes, excluded)
        } else {
            FileWatch::open(&path, changes, open_basedir())
        }
    };
    call.this::<FileWatchHandle>().0.construct(call.object(), || open().map_err(refuse))
}

fn names(call: Call, index: u32) -> Result<Vec<OsString>, Thrown> {
    let name = |value: &Value| {
        let bytes = value.as_bytes().ok_or((Class::type_error(), "must contain only values of type string"))?;
        let name = file_watch::to_os_str(bytes);
        let is_name = Path::new(name).file_name() == Some(name) && !bytes.contains(&0);
        is_name
            .then(|| name.to_owned())
            .ok_or((Class::value_error(), "must contain only names of directories, not paths"))
    };
    let names: Result<_, _> = call.array(index)?.map(|value| name(&value)).collect();
    names.map_err(|(class, complaint)| call.argument_error(class, index, complaint))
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
