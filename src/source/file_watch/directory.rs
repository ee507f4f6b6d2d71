//! Opens and lists directories, with descriptors that stay off 0, 1 and 2.

use std::ffi::OsStr;
use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use rustix::fs::{AtFlags, CWD, Dir, FileType, Mode, OFlags};
use rustix::io::Errno;

use super::monitor::Entry;
use crate::backend::above_stdio;

pub fn open_at(base: impl AsFd, path: &OsStr, flags: OFlags) -> io::Result<OwnedFd> {
    above_stdio(rustix::fs::openat(base, path, flags | OFlags::CLOEXEC | OFlags::NOFOLLOW, Mode::empty())?)
}

pub fn open(path: &Path) -> io::Result<Dir> {
    Ok(Dir::new(open_at(CWD, path.as_os_str(), OFlags::RDONLY | OFlags::DIRECTORY)?)?)
}

pub fn entries(directory: &mut Dir) -> io::Result<Vec<Entry>> {
    let mut entries = Vec::new();
    while let Some(entry) = directory.read().transpose()? {
        let name = OsStr::from_bytes(entry.file_name().to_bytes());
        let kind = match entry.file_type() {
            _ if name == "." || name == ".." => continue,
            // Some file systems do not list types.
            FileType::Unknown => match rustix::fs::statat(directory.fd()?, name, AtFlags::SYMLINK_NOFOLLOW) {
                Err(Errno::NOENT) => continue,
                status => FileType::from_raw_mode(status?.st_mode),
            },
            kind => kind,
        };
        entries.push(Entry { name: name.to_owned(), is_directory: kind == FileType::Directory });
    }
    Ok(entries)
}
