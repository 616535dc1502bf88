//! A document, and the handles to its nodes.

use std::borrow::Cow;
use std::fmt;
use std::hash::{Hash, Hasher};

use super::QuirksMode;
use super::arena::{Arena, Marks, Record};
use crate::tree_construction::DOCUMENT;

/// A parsed document or fragment. It borrows its input, and is `Send` and `Sync`.
///
/// ```
/// use tagsift::dom::Document;
///
/// let page = Document::parse("<title>Tea</title><table><td>Green")?.into_owned();
/// let names: Vec<_> = page.root().descendants().filter_map(|node| node.name()).collect();
/// assert_eq!(names, ["html", "head", "title", "body", "table", "tbody", "tr", "td"]);
/// # Ok::<(), tagsift::Error>(())
/// ```
#[derive(Clone)]
pub struct Document<'a> {
    pub(super) html: Cow<'a, str>,
    pub(super) arena: Arena,
    pub(super) quirks_mode: QuirksMode,
    pub(super) scripting: bool,
    #[cfg(feature = "select")]
    pub(super) page_state: super::page_state::PageState,
}

/// A node of a [`Document`]. Two are equal if they are the same node of the same document.
#[derive(Clone, Copy)]
pub struct Node<'d> {
    pub(super) document: &'d Document<'d>,
    pub(super) record: &'d Record,
    pub(super) index: u32,
}

/// A node's number, which borrows nothing. Numbers rise in document order and never change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(pub(super) u32);

impl NodeId {
    /// The number, which is below [`Document::node_count`], for use in a table of your own.
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl<'a> Document<'a> {
    #[inline]
    pub(super) fn new(
        html: Cow<'a, str>,
        arena: Arena,
        quirks_mode: QuirksMode,
        scripting: bool,
    ) -> Self {
        Self {
            html,
            arena,
            quirks_mode,
            scripting,
            #[cfg(feature = "select")]
            page_state: Default::default(),
        }
    }

    /// The document node, or for a fragment, the node that holds it.
    #[inline]
    pub fn root(&self) -> Node<'_> {
        self.at(DOCUMENT)
    }

    /// The node with this id. The id of another document's node gives any node, or `None`.
    #[inline]
    pub fn get(&self, id: NodeId) -> Option<Node<'_>> {
        Some(Node { document: self, record: self.arena.records.get(id.index())?, index: id.0 })
    }

    #[inline]
    pub(super) fn at(&self, index: u32) -> Node<'_> {
        Node { document: self, record: &self.arena.records[index as usize], index }
    }

    /// The number of nodes, with those in templates and those that were removed.
    #[inline]
    pub fn node_count(&self) -> usize {
        self.arena.records.len()
    }

    /// About how many bytes the tree takes, without its input: 24 for a node, 32 more for a tag with
    /// attributes, and any text that the input does not hold in one piece.
    pub fn memory(&self) -> usize {
        self.arena.memory()
    }

    /// The input, which [`Node::offset`] counts in.
    #[inline]
    pub fn source(&self) -> &str {
        &self.html
    }

    /// The mode that the DOCTYPE, or its lack, has chosen.
    pub fn quirks_mode(&self) -> QuirksMode {
        self.quirks_mode
    }

    /// Whether it was parsed with scripting on, so that a `noscript` holds its markup as text.
    pub fn is_scripting(&self) -> bool {
        self.scripting
    }

    /// Takes a node out of its parent. It keeps its id and its descendants.
    ///
    /// ```
    /// let mut page = tagsift::dom::Document::parse("<p>Tea<script>track()</script>")?;
    /// let script = page.root().descendants().find(|node| node.name() == Some("script"));
    /// page.remove(script.unwrap().id());
    /// assert_eq!(page.root().text(), "Tea");
    /// # Ok::<(), tagsift::Error>(())
    /// ```
    pub fn remove(&mut self, id: NodeId) {
        if let Some(record) = self.arena.records.get_mut(id.index()) {
            record.marks.add(Marks::DETACHED);
        }
        #[cfg(feature = "select")]
        std::mem::take(&mut self.page_state);
    }

    /// Copies the input if it is borrowed, so that the document outlives it.
    pub fn into_owned(self) -> Document<'static> {
        let Self { html, arena, quirks_mode, scripting, .. } = self;
        Document::new(html.into_owned().into(), arena, quirks_mode, scripting)
    }

    /// Gives back spare room, where that is worth a call to the allocator.
    #[inline]
    pub(super) fn trim(&mut self) {
        if self.arena.tables_size() > 4096 {
            self.arena.records.shrink_to_fit();
            self.arena.slots.shrink_to_fit();
        }
    }
}

impl<'d> Node<'d> {
    /// Its number in its document.
    #[inline]
    pub fn id(self) -> NodeId {
        NodeId(self.index)
    }

    /// The document that it belongs to.
    #[inline]
    pub fn document(self) -> &'d Document<'d> {
        self.document
    }
}

impl PartialEq for Node<'_> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.record, other.record)
    }
}

impl Eq for Node<'_> {}

impl Hash for Node<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.index.hash(state);
    }
}

impl fmt::Debug for Document<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Document")
            .field("nodes", &self.node_count())
            .field("quirks_mode", &self.quirks_mode)
            .finish_non_exhaustive()
    }
}
