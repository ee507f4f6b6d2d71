//! The directories of a tree, as far as its events and listings have told of them.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::{OsStr, OsString};

use crate::source::file_watch::monitor::WatchId;

/// Names a directory within its tree. It is never reused.
pub type NodeId = u64;

pub const ROOT: NodeId = 0;

#[derive(Default)]
struct Node {
    parent: NodeId,
    name: OsString,
    watch: Option<WatchId>,
    children: BTreeMap<OsString, NodeId>,
}

pub struct Nodes {
    nodes: BTreeMap<NodeId, Node>,
    /// The nodes of each watch. It has several while a directory is known at its old place and its
    /// new one, or where it is mounted twice.
    watched: BTreeSet<(WatchId, NodeId)>,
    last: NodeId,
    /// Watches that have lost their last node, and are to be removed.
    unused: Vec<WatchId>,
}

impl Nodes {
    pub fn new() -> Self {
        let nodes = BTreeMap::from([(ROOT, Node::default())]);
        Self { nodes, watched: BTreeSet::new(), last: ROOT, unused: Vec::new() }
    }

    /// The last node added. Later ones have greater ids.
    pub fn newest(&self) -> NodeId {
        self.last
    }

    pub fn contains(&self, id: NodeId) -> bool {
        self.nodes.contains_key(&id)
    }

    pub fn parent(&self, id: NodeId) -> NodeId {
        self.nodes[&id].parent
    }

    pub fn name(&self, id: NodeId) -> &OsStr {
        &self.nodes[&id].name
    }

    pub fn watch(&self, id: NodeId) -> Option<WatchId> {
        self.nodes.get(&id)?.watch
    }

    pub fn child(&self, id: NodeId, name: &OsStr) -> Option<NodeId> {
        self.nodes[&id].children.get(name).copied()
    }

    pub fn children(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        self.nodes[&id].children.values().copied()
    }

    pub fn watched_by(&self, watch: WatchId) -> impl Iterator<Item = NodeId> {
        self.watched.range((watch, ROOT)..=(watch, NodeId::MAX)).map(|&(_, id)| id)
    }

    pub fn watches(&self) -> impl Iterator<Item = WatchId> {
        self.watched.iter().map(|&(watch, _)| watch)
    }

    /// A node's path from the root, with a slash after each name.
    pub fn prefix(&self, id: NodeId) -> Vec<u8> {
        let upward = std::iter::successors(Some(id), |&id| Some(self.parent(id))).take_while(|&id| id != ROOT);
        let names: Vec<_> = upward.map(|id| self.name(id).as_encoded_bytes()).collect();
        names.into_iter().rev().flat_map(|name| [name, b"/"]).flatten().copied().collect()
    }

    /// Adds a directory. The parent must have no child of this name.
    pub fn add(&mut self, parent: NodeId, name: &OsStr) -> NodeId {
        self.last += 1;
        self.nodes.entry(parent).or_default().children.insert(name.to_owned(), self.last);
        self.nodes.insert(self.last, Node { parent, name: name.to_owned(), ..Node::default() });
        self.last
    }

    pub fn set_watch(&mut self, id: NodeId, watch: Option<WatchId>) {
        let Some(node) = self.nodes.get_mut(&id).filter(|node| node.watch != watch) else { return };
        let old = std::mem::replace(&mut node.watch, watch);
        self.watched.extend(watch.map(|watch| (watch, id)));
        if let Some(old) = old {
            self.watched.remove(&(old, id));
            if self.watched_by(old).next().is_none() {
                self.unused.push(old);
            }
        }
    }

    /// Removes a directory with all below it, and returns them.
    pub fn remove(&mut self, id: NodeId) -> Vec<NodeId> {
        let mut removed = vec![id];
        let mut done = 0;
        while let Some(&id) = removed.get(done) {
            done += 1;
            self.set_watch(id, None);
            let Some(node) = self.nodes.remove(&id) else { continue };
            self.nodes.get_mut(&node.parent).and_then(|parent| parent.children.remove(&node.name));
            removed.extend(node.children.into_values());
        }
        removed
    }

    pub fn take_unused(&mut self) -> Vec<WatchId> {
        std::mem::take(&mut self.unused)
    }

    /// Drops every node's watch, for a new monitor in which the old ones mean nothing.
    pub fn forget_watches(&mut self) {
        self.watched.clear();
        self.nodes.values_mut().for_each(|node| node.watch = None);
    }
}
