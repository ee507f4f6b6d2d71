//! Short paths to deep directories.
//!
//! inotify takes only paths. The kernel refuses one of 4,096 bytes, and spends time on each name in it.
//! So a long one goes by way of /proc and an open ancestor, which serves its neighbours too.

use std::borrow::Cow;
use std::ffi::OsStr;
use std::io;
use std::os::fd::{AsFd, AsRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use rustix::fs::{CWD, OFlags};

use crate::source::file_watch::directory::open_at;

const LONGEST: usize = 512;
const DESCRIPTORS: &str = "/proc/self/fd";

#[derive(Default)]
pub struct Shortcut {
    ancestor: Option<OwnedFd>,
    /// The ancestor's path, with a final slash.
    prefix: Vec<u8>,
}

impl Shortcut {
    /// A path to the same place that the kernel takes. It holds until the next call.
    pub fn shorten<'a>(&mut self, path: &'a Path) -> io::Result<Cow<'a, Path>> {
        let bytes = path.as_os_str().as_bytes();
        if bytes.len() <= LONGEST || self.ancestor.is_none() && !Path::new(DESCRIPTORS).is_dir() {
            return Ok(path.into());
        }
        if !bytes.starts_with(&self.prefix) {
            *self = Self::default();
        }
        let mut rest = &bytes[self.prefix.len()..];
        while let Some(slash) = rest.get(..LONGEST).and_then(|start| start.iter().rposition(|&byte| byte == b'/')) {
            let (step, base) = (&rest[..=slash], self.ancestor.as_ref().map_or(CWD, AsFd::as_fd));
            self.ancestor = match open_at(base, OsStr::from_bytes(step), OFlags::PATH | OFlags::DIRECTORY) {
                // The long way needs no descriptor.
                Err(_) if bytes.len() < libc::PATH_MAX as usize => return Ok(path.into()),
                ancestor => Some(ancestor?),
            };
            self.prefix.extend(step);
            rest = &rest[step.len()..];
        }
        Ok(self.ancestor.as_ref().map_or(path.into(), |ancestor| {
            Path::new(DESCRIPTORS).join(ancestor.as_raw_fd().to_string()).join(OsStr::from_bytes(rest)).into()
        }))
    }
}
