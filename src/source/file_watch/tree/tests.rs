//! The recursion over the listing monitor, with inotify standing in for kqueue.
//! PHP's tests run it over inotify itself.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::{self, Write};
use std::mem::MaybeUninit;
use std::os::fd::{AsRawFd, OwnedFd, RawFd};
use std::path::{Path, PathBuf};

use rustix::fs::inotify::{self, CreateFlags, WatchFlags};

use super::Tree;
use crate::source::file_watch::listing::{ListingMonitor, Vnodes};
use crate::source::file_watch::queue::{Change, Changes, Filter, Queue};

/// Tells no more than kqueue does: which open file, and nothing of a directory's files.
struct StandIn {
    instance: OwnedFd,
    files: BTreeSet<(i32, RawFd)>,
}

impl Vnodes for StandIn {
    fn open() -> io::Result<Self> {
        Ok(Self { instance: inotify::init(CreateFlags::NONBLOCK | CreateFlags::CLOEXEC)?, files: BTreeSet::new() })
    }

    fn descriptor(&self) -> RawFd {
        self.instance.as_raw_fd()
    }

    fn watch(&mut self, file: RawFd) -> io::Result<()> {
        let path = PathBuf::from(format!("/proc/self/fd/{file}"));
        let entries = WatchFlags::CREATE | WatchFlags::DELETE | WatchFlags::MOVE;
        let flags = WatchFlags::MOVE_SELF | if path.is_dir() { entries } else { WatchFlags::MODIFY };
        self.files.retain(|&(_, closed)| closed != file);
        self.files.insert((inotify::add_watch(&self.instance, path, flags)?, file));
        Ok(())
    }

    fn take_stirred(&mut self, _most: usize) -> Vec<RawFd> {
        let mut buffer = [MaybeUninit::uninit(); 4096];
        let mut reader = inotify::Reader::new(&self.instance, &mut buffer);
        let watches: BTreeSet<_> = std::iter::from_fn(|| Some(reader.next().ok()?.wd())).collect();
        self.files.iter().filter(|(watch, _)| watches.contains(watch)).map(|&(_, file)| file).collect()
    }
}

struct Watched {
    root: PathBuf,
    tree: Tree<ListingMonitor<StandIn>>,
    queue: Queue,
}

impl Watched {
    fn new(name: &str, directories: &str) -> Self {
        let root = std::env::temp_dir().join(format!("poll-tree-{name}-{}", std::process::id())).join("root");
        fs::create_dir_all(root.join(directories)).unwrap();
        let changes = Changes::CREATED | Changes::MODIFIED | Changes::DELETED;
        let mut queue = Queue::new(Filter { only: None, changes });
        Self { tree: Tree::open(&root, &["vendor".into()], &mut queue).unwrap(), root, queue }
    }

    fn changes(&mut self) -> Vec<Change> {
        self.tree.collect(&mut self.queue).unwrap();
        self.queue.take()
    }

    fn described(&mut self) -> Vec<String> {
        let describe = |Change { name, kind }| format!("{} {}", kind.iter_names().next().unwrap().0, name.display());
        self.changes().into_iter().map(describe).collect()
    }

    /// How many descriptors are open on files in the tree, or on files that were in it.
    fn open_files(&self) -> usize {
        let targets = fs::read_dir("/proc/self/fd").unwrap().filter_map(|link| fs::read_link(link.ok()?.path()).ok());
        targets.filter(|target| target.starts_with(self.root.parent().unwrap())).count()
    }
}

impl Drop for Watched {
    fn drop(&mut self) {
        fs::remove_dir_all(self.root.parent().unwrap()).unwrap();
    }
}

/// Every entry below a directory, and whether it is a directory.
fn survey(root: &Path, below: &Path, found: &mut BTreeMap<PathBuf, bool>) {
    for entry in fs::read_dir(root.join(below)).unwrap().map(Result::unwrap) {
        let (path, is_directory) = (below.join(entry.file_name()), entry.file_type().unwrap().is_dir());
        if is_directory && entry.file_name() != "vendor" {
            survey(root, &path, found);
        }
        found.insert(path, is_directory);
    }
}

#[test]
fn directories_are_followed_and_let_go() {
    let mut watched = Watched::new("followed", "a/b");
    let root = watched.root.clone();
    fs::create_dir_all(root.join("a/b/c/vendor/package")).unwrap();
    let mut file = fs::File::create(root.join("a/b/c/file")).unwrap();
    assert_eq!(watched.described(), ["CREATED a/b/c", "CREATED a/b/c/file", "CREATED a/b/c/vendor"]);

    file.write_all(b"text").unwrap();
    assert_eq!(watched.described(), ["MODIFIED a/b/c/file"]);

    fs::rename(root.join("a/b"), root.join("../b")).unwrap();
    assert_eq!(watched.described(), ["DELETED a/b"]);
    file.write_all(b"more").unwrap();
    drop(file);
    assert_eq!((watched.changes(), watched.open_files()), (vec![], 2));

    fs::rename(&root, root.join("../moved")).unwrap();
    assert_eq!(watched.described(), ["DELETED "]);
    assert_eq!(watched.open_files(), 0);
}

#[test]
fn reports_rebuild_the_tree_after_random_changes() {
    let mut watched = Watched::new("random", "");
    let root = watched.root.clone();
    let mut state = 1_u64;
    let mut below = |bound: usize| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (state >> 33) as usize % bound
    };
    let (mut rebuilt, mut real, mut largest) = (BTreeSet::<PathBuf>::new(), BTreeMap::new(), 0);
    for step in 0..3000 {
        let mut place = || {
            let directories: Vec<_> = real.iter().filter(|(_, is_directory)| **is_directory).collect();
            let parent =
                directories.get(below(directories.len() + 1)).map_or(root.clone(), |(path, _)| root.join(path));
            parent.join(["a", "b b", "é", "vendor"][below(4)])
        };
        let (one, other) = (place(), place());
        // Many of these do not apply, such as a move of a directory into itself.
        let _ = match below(12) {
            0..4 => fs::create_dir(one),
            4 => fs::File::create_new(one).map(drop),
            5 => std::os::unix::fs::symlink(&root, one),
            6..10 => fs::rename(one, other),
            10 => fs::remove_file(one),
            _ => fs::remove_dir_all(one),
        };
        real.clear();
        survey(&root, Path::new(""), &mut real);
        largest = largest.max(real.len());
        if below(5) == 0 {
            for Change { name, kind } in watched.changes() {
                assert!(!name.is_empty(), "step {step}: {kind:?}");
                if kind == Changes::DELETED {
                    rebuilt.retain(|path| !path.starts_with(&name));
                } else {
                    rebuilt.insert(name.into());
                }
            }
            assert!(rebuilt.iter().eq(real.keys()), "step {step}: {rebuilt:?} is not {real:?}");
        }
    }
    assert!(largest > 30);
}
