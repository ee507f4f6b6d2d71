//! Resolves a path name by name, as the kernel does, and records each thing that the result depends on.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::monitor::leads_nowhere;
use super::status::{Inode, Kind, Status};

/// Linux follows no more symbolic links than this in one path.
const MOST_LINKS: usize = 40;

#[derive(Clone, PartialEq, Eq)]
pub enum Role {
    /// A directory that the route passes through.
    Ancestor,
    /// A symbolic link, with its target.
    Link(PathBuf),
    /// A name at which the route needs a directory, and finds none.
    Missing,
    /// The name of the watched directory in its parent. While the directory is in use, only the
    /// parent hears of its deletion.
    DirectoryName,
    /// The watched directory, or the one that holds the watched name.
    Directory,
    /// The watched name, or a name that it links to. It need not exist.
    FileName,
    /// The file at the end.
    File { has_hard_links: bool },
}

#[derive(Clone, PartialEq, Eq)]
pub struct Step {
    /// Absolute, with no symbolic link before its last name.
    pub path: PathBuf,
    pub role: Role,
    /// Zero for a role that is only a name.
    pub inode: Inode,
}

#[derive(Default)]
pub struct Route {
    pub steps: Vec<Step>,
    /// What the watched name gives when it is read.
    pub file: Option<Status>,
    /// Why the route stops short.
    pub failure: Option<io::Error>,
    links: usize,
}

impl Route {
    /// Resolves an absolute directory, and then a name in it.
    pub fn resolve(directory: &Path, name: Option<&OsStr>) -> Self {
        let mut route = Self::default();
        route.failure = route.extend(directory, name).err();
        route
    }

    /// The position of the last step that has a role.
    pub fn find(&self, role: &Role) -> Option<usize> {
        self.steps.iter().rposition(|step| step.role == *role)
    }

    /// True if a lack of permission or the like hides where it leads.
    pub fn is_obscured(&self) -> bool {
        self.failure.as_ref().is_some_and(|error| !leads_nowhere(error))
    }

    fn extend(&mut self, directory: &Path, name: Option<&OsStr>) -> io::Result<()> {
        let mut place = PathBuf::new();
        self.walk(&mut place, directory, false)?;
        let inode = match self.steps.pop_if(|last| last.role == Role::Ancestor && last.path == place) {
            Some(last) => last.inode,
            None => Status::of(&place)?.inode,
        };
        if place.parent().is_some() {
            self.push(&place, Role::DirectoryName, Inode::default());
        }
        self.push(&place, Role::Directory, inode);
        name.map_or(Ok(()), |name| self.walk(&mut place, Path::new(name), true))
    }

    /// Moves `place` along a path, which ends at a file if `is_file`, and otherwise at a directory.
    fn walk(&mut self, place: &mut PathBuf, path: &Path, is_file: bool) -> io::Result<()> {
        let backwards =
            |path: &Path| -> Vec<OsString> { path.components().rev().map(|name| name.as_os_str().into()).collect() };
        let mut names = backwards(path);
        while let Some(name) = names.pop() {
            match name.as_encoded_bytes() {
                b"/" => *place = name.into(),
                b"." => {}
                b".." => drop(place.pop()),
                _ => {
                    place.push(name);
                    if let Some(target) = self.visit(place, is_file && names.is_empty())? {
                        place.pop();
                        names.extend(backwards(&target));
                    }
                }
            }
        }
        Ok(())
    }

    /// Records one entry. Returns its target if it is a symbolic link.
    fn visit(&mut self, path: &Path, is_file: bool) -> io::Result<Option<PathBuf>> {
        if is_file {
            self.push(path, Role::FileName, Inode::default());
        }
        let status = Status::of(path).and_then(|status| match status.kind {
            Kind::File if !is_file => Err(io::Error::from_raw_os_error(libc::ENOTDIR)),
            _ => Ok(status),
        });
        if !is_file && status.as_ref().is_err_and(leads_nowhere) {
            self.push(path, Role::Missing, Inode::default());
        }
        let status = status?;
        match status.kind {
            Kind::Link if self.links == MOST_LINKS => return Err(io::Error::from_raw_os_error(libc::ELOOP)),
            Kind::Link => {
                self.links += 1;
                let target = fs::read_link(path)?;
                self.push(path, Role::Link(target.clone()), status.inode);
                return Ok(Some(target));
            }
            Kind::Directory => self.push(path, Role::Ancestor, status.inode),
            Kind::File => self.push(path, Role::File { has_hard_links: status.has_hard_links }, status.inode),
        }
        self.file = is_file.then_some(status);
        Ok(None)
    }

    fn push(&mut self, path: &Path, role: Role, inode: Inode) {
        self.steps.push(Step { path: path.to_owned(), role, inode });
    }
}
