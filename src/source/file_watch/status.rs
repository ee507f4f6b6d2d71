//! What stat(2) says of a file, as far as a watch compares it.

use std::io;
use std::path::Path;

/// A file's device and inode numbers. Once it is deleted and closed, a new file may get the same.
pub type Inode = (u64, u64);

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Kind {
    Directory,
    Link,
    #[default]
    File,
}

#[derive(Clone, Copy, Default)]
pub struct Status {
    pub inode: Inode,
    pub kind: Kind,
    pub has_hard_links: bool,
    /// Its size, and the seconds and nanoseconds of its last modification.
    contents: (i64, i64, i64),
    /// Its mode, owner and group.
    access: (u32, u32, u32),
}

impl Status {
    /// The status of a path's last entry, which is not followed if it is a symbolic link.
    pub fn of(_path: &Path) -> io::Result<Self> {
        #[cfg(unix)]
        return Ok(rustix::fs::lstat(_path)?.into());
        #[cfg(not(unix))]
        return Err(io::ErrorKind::Unsupported.into());
    }

    pub fn is_same_file(&self, other: &Self) -> bool {
        (self.inode, self.kind) == (other.inode, other.kind)
    }

    /// True for a `MODIFIED` between the two. A directory's size and time tell only of its entries.
    pub fn is_modified_since(&self, before: &Self) -> bool {
        self.access != before.access || self.kind != Kind::Directory && self.contents != before.contents
    }
}

#[cfg(unix)]
impl From<rustix::fs::Stat> for Status {
    fn from(status: rustix::fs::Stat) -> Self {
        use rustix::fs::FileType;

        Self {
            inode: (status.st_dev as _, status.st_ino as _),
            kind: match FileType::from_raw_mode(status.st_mode) {
                FileType::Directory => Kind::Directory,
                FileType::Symlink => Kind::Link,
                _ => Kind::File,
            },
            has_hard_links: status.st_nlink > 1,
            contents: (status.st_size as _, status.st_mtime as _, status.st_mtime_nsec as _),
            access: (status.st_mode as _, status.st_uid, status.st_gid),
        }
    }
}
