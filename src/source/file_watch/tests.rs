//! Files, directories and trees over the listing monitor, with inotify standing in for kqueue.
//! PHP's tests run them over inotify itself.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};
use std::mem::MaybeUninit;
use std::os::fd::{AsRawFd, OwnedFd, RawFd};
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::{Duration, UNIX_EPOCH};
use std::{fs, thread};

use rustix::fs::FlockOperation;
use rustix::fs::inotify::{self, CreateFlags, WatchFlags};

use super::follower::{Follower, Subject};
use super::listing::{ListingMonitor, Vnodes};
use super::queue::{Change, Changes, Queue};
use super::shared::{MemberId, SharedMonitor};
use super::tree::Tree;
use crate::reactor::Moment;

const ALL: Changes = Changes::CREATED.union(Changes::MODIFIED).union(Changes::DELETED);

/// Tells no more than kqueue does: which open directory, and nothing of its files.
struct StandIn {
    instance: OwnedFd,
    /// The inotify watch and the inode number of each descriptor.
    directories: BTreeMap<RawFd, (i32, u64)>,
}

impl Vnodes for StandIn {
    fn open() -> io::Result<Self> {
        let instance = inotify::init(CreateFlags::NONBLOCK | CreateFlags::CLOEXEC)?;
        Ok(Self { instance, directories: BTreeMap::new() })
    }

    fn descriptor(&self) -> RawFd {
        self.instance.as_raw_fd()
    }

    fn watch(&mut self, directory: RawFd, with_entries: bool) -> io::Result<()> {
        let path = format!("/proc/self/fd/{directory}");
        let mut flags = WatchFlags::ONLYDIR | WatchFlags::MOVE_SELF;
        flags.set(WatchFlags::CREATE | WatchFlags::DELETE | WatchFlags::MOVE, with_entries);
        let watch = inotify::add_watch(&self.instance, &path, flags)?;
        self.directories.insert(directory, (watch, fs::metadata(path)?.ino()));
        Ok(())
    }

    fn wake_every(&mut self, _interval: Duration) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }

    fn take_changed(&mut self, _most: usize) -> Vec<RawFd> {
        let mut buffer = [MaybeUninit::uninit(); 4096];
        let mut reader = inotify::Reader::new(&self.instance, &mut buffer);
        let watches: BTreeSet<_> = std::iter::from_fn(|| Some(reader.next().ok()?.wd())).collect();
        let mut changed = Vec::new();
        self.directories.retain(|&directory, (watch, inode)| {
            let open = fs::metadata(format!("/proc/self/fd/{directory}")).ok().filter(|open| open.ino() == *inode);
            // Unlike inotify, kqueue tells of the deletion of a directory that is open.
            changed.extend(open.iter().filter(|open| watches.contains(watch) || open.nlink() == 0).map(|_| directory));
            open.is_some_and(|open| open.nlink() > 0)
        });
        changed
    }
}

enum Feed {
    Shared(Box<SharedMonitor<ListingMonitor<StandIn>>>, MemberId),
    Tree(Box<Tree<ListingMonitor<StandIn>>>),
}

/// A directory of a test's own, with a `root` in it.
struct Scratch(PathBuf);

impl Scratch {
    fn new(name: &str, directories: &str) -> Self {
        let root = std::env::temp_dir().join(format!("poll-files-{name}-{}", std::process::id())).join("root");
        fs::create_dir_all(root.join(directories)).unwrap();
        Self(root)
    }

    /// Makes or replaces a symbolic link in one step.
    fn link(&self, name: &str, target: &str) {
        symlink(target, self.0.join("new link")).unwrap();
        fs::rename(self.0.join("new link"), self.0.join(name)).unwrap();
    }

    /// How many descriptors are open on what is in the root, or was.
    fn open_files(&self) -> usize {
        let targets = fs::read_dir("/proc/self/fd").unwrap().filter_map(|link| fs::read_link(link.ok()?.path()).ok());
        targets
            .filter(|target| target.parent().is_some_and(|above| above.starts_with(self.0.parent().unwrap())))
            .count()
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        fs::remove_dir_all(self.0.parent().unwrap()).unwrap();
    }
}

struct Watched {
    feed: Feed,
    queue: Rc<RefCell<Queue>>,
}

impl Watched {
    fn new(directory: &Path, name: Option<&str>, mask: Changes) -> Self {
        let subject = Subject { directory: directory.into(), name: name.map(Into::into), bounds: None };
        let (mut monitor, queue) = (SharedMonitor::default(), Rc::new(Queue::new(mask).into()));
        let id = monitor.add(Follower::new(subject), &queue);
        monitor.start(id).unwrap();
        Self { feed: Feed::Shared(monitor.into(), id), queue }
    }

    fn tree(root: &Path) -> Self {
        let mut queue = Queue::new(ALL);
        let subject = Subject { directory: root.into(), name: None, bounds: None };
        let tree = Tree::open(subject, &["vendor".into()], &mut queue).unwrap();
        Self { feed: Feed::Tree(tree.into()), queue: Rc::new(queue.into()) }
    }

    fn changes(&mut self) -> Vec<Change> {
        match &mut self.feed {
            Feed::Shared(monitor, _) => monitor.collect().unwrap(),
            Feed::Tree(tree) => tree.collect(&mut self.queue.borrow_mut()).unwrap(),
        }
        self.queue.borrow_mut().take()
    }

    fn described(&mut self) -> Vec<String> {
        let describe = |Change { name, kind }| format!("{} {}", kind.iter_names().next().unwrap().0, name.display());
        self.changes().into_iter().map(describe).collect()
    }

    fn next_look(&self) -> Option<Moment> {
        match &self.feed {
            Feed::Shared(monitor, id) => monitor.next_look(*id),
            Feed::Tree(tree) => tree.next_look(),
        }
    }

    /// The changes at the moment at which a reactor would ask for them.
    fn described_later(&mut self) -> Vec<String> {
        thread::sleep(self.next_look().expect("nothing would wake a reactor").since(Moment::now()));
        self.described()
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
    let scratch = Scratch::new("followed", "a/b");
    let (mut watched, root) = (Watched::tree(&scratch.0), &scratch.0);
    fs::create_dir_all(root.join("a/b/c/vendor/package")).unwrap();
    let mut file = fs::File::create(root.join("a/b/c/file")).unwrap();
    assert_eq!(watched.described(), ["CREATED a/b/c", "CREATED a/b/c/file", "CREATED a/b/c/vendor"]);

    file.write_all(b"text").unwrap();
    assert_eq!(watched.described_later(), ["MODIFIED a/b/c/file"]);

    fs::rename(root.join("a/b"), root.join("../b")).unwrap();
    assert_eq!(watched.described(), ["DELETED a/b"]);
    file.write_all(b"more").unwrap();
    drop(file);
    assert_eq!((watched.changes(), scratch.open_files()), (vec![], 2));

    fs::rename(root, root.join("../moved")).unwrap();
    assert_eq!(watched.described(), ["DELETED "]);
    assert_eq!(scratch.open_files(), 0);
}

#[test]
fn modifications_are_found_and_locks_are_kept() {
    let scratch = Scratch::new("locks", "");
    let root = &scratch.0;
    let mut file = fs::File::create(root.join("db")).unwrap();
    rustix::fs::fcntl_lock(&file, FlockOperation::LockExclusive).unwrap();
    let mut all = [Watched::new(root, Some("db"), ALL), Watched::new(root, None, ALL), Watched::tree(root)];
    let changes: [fn(&mut fs::File) -> io::Result<()>; 3] = [
        |file| file.write_all(b"text"),
        |file| file.set_modified(UNIX_EPOCH),
        |file| file.set_permissions(fs::Permissions::from_mode(0o400)),
    ];
    for change in changes {
        change(&mut file).unwrap();
        all.iter_mut().for_each(|watched| assert_eq!(watched.described_later(), ["MODIFIED db"]));
    }
    all.iter_mut().for_each(|watched| assert_eq!(watched.described_later(), [""; 0]));
    drop(all);
    assert!(fs::read_to_string(format!("/proc/self/fdinfo/{}", file.as_raw_fd())).unwrap().contains("POSIX"));
    assert_eq!(Watched::new(root, None, Changes::CREATED | Changes::DELETED).next_look(), None);
}

#[test]
fn a_file_is_followed_through_links() {
    let scratch = Scratch::new("links", "");
    let root = &scratch.0;
    let mut watched = Watched::new(root, Some("app.ini"), ALL);
    scratch.link("app.ini", "..data/app.ini");
    for version in 1..=50 {
        fs::create_dir(root.join(version.to_string())).unwrap();
        fs::write(root.join(format!("{version}/app.ini")), "text").unwrap();
        scratch.link("..data", &version.to_string());
        let _ = fs::remove_dir_all(root.join((version - 1).to_string()));
        assert_eq!((watched.described(), scratch.open_files()), (vec!["CREATED app.ini".into()], 2));
    }
    fs::hard_link(root.join("50/app.ini"), root.join("other")).unwrap();
    fs::write(root.join("other"), "more text").unwrap();
    assert_eq!(watched.described_later(), ["MODIFIED app.ini"]);
    fs::remove_dir_all(root).unwrap();
    assert_eq!((watched.described(), scratch.open_files()), (vec!["DELETED app.ini".into(), "DELETED ".into()], 0));
    assert_eq!(watched.next_look(), None);
}

#[test]
fn a_directory_ends_once_its_path_leads_elsewhere() {
    let changes: [fn(&Scratch); 3] = [
        |scratch| scratch.link("current", "releases/2"),
        |scratch| fs::rename(scratch.0.join("releases"), scratch.0.join("old")).unwrap(),
        |scratch| fs::remove_dir(scratch.0.join("releases/1")).unwrap(),
    ];
    for change in changes {
        let scratch = Scratch::new("ends", "releases/1");
        fs::create_dir(scratch.0.join("releases/2")).unwrap();
        scratch.link("current", "releases/1");
        let path = scratch.0.join("current");
        let mut both = [Watched::new(&path, None, Changes::CREATED), Watched::tree(&path)];
        scratch.link("current", "releases/1");
        both.iter_mut().for_each(|watched| assert_eq!(watched.changes(), []));
        change(&scratch);
        both.iter_mut().for_each(|watched| assert_eq!(watched.described(), ["DELETED "]));
        assert_eq!(scratch.open_files(), 0);
    }
}

#[test]
fn reports_rebuild_the_tree_after_random_changes() {
    let scratch = Scratch::new("random", "");
    let (mut watched, root) = (Watched::tree(&scratch.0), scratch.0.clone());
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
            5 => symlink(&root, one),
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
