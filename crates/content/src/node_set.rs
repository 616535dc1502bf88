//! A set of a document's nodes.

use tagsift::dom::NodeId;

/// Nodes of one document, at a bit each. [`Options::without`](crate::Options::without) leaves them
/// out of text and Markdown.
#[derive(Clone, Debug, Default)]
pub struct NodeSet(Vec<u64>);

impl NodeSet {
    /// An empty set, which allocates nothing.
    pub const fn new() -> Self {
        Self(Vec::new())
    }

    /// Adds a node.
    #[inline]
    pub fn insert(&mut self, id: NodeId) {
        let word = id.index() / 64;
        if word >= self.0.len() {
            self.0.resize(word + 1, 0);
        }
        self.0[word] |= bit(id);
    }

    /// Takes a node out.
    #[inline]
    pub fn remove(&mut self, id: NodeId) {
        if let Some(word) = self.0.get_mut(id.index() / 64) {
            *word &= !bit(id);
        }
    }

    /// Whether this very node was added. Its ancestors do not count.
    #[inline]
    pub fn contains(&self, id: NodeId) -> bool {
        self.0.get(id.index() / 64).is_some_and(|word| word & bit(id) != 0)
    }

    /// Whether it holds no node.
    pub fn is_empty(&self) -> bool {
        self.0.iter().all(|&word| word == 0)
    }
}

#[inline]
fn bit(id: NodeId) -> u64 {
    1 << (id.index() % 64)
}

impl Extend<NodeId> for NodeSet {
    fn extend<I: IntoIterator<Item = NodeId>>(&mut self, ids: I) {
        ids.into_iter().for_each(|id| self.insert(id));
    }
}

impl FromIterator<NodeId> for NodeSet {
    fn from_iter<I: IntoIterator<Item = NodeId>>(ids: I) -> Self {
        let mut set = Self::new();
        set.extend(ids);
        set
    }
}
