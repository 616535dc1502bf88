//! From a node to others. No step leads into a template's content but [`Node::content`].

use std::iter::{FusedIterator, successors};

use super::arena::Class;
use super::{Document, Node};
use crate::Error;

impl<'d> Node<'d> {
    /// `None` for the root, a template's content and a removed node.
    #[inline]
    pub fn parent(self) -> Option<Self> {
        (self.index != 0 && !self.record.is_detached())
            .then(|| self.document.at(self.record.parent))
    }

    /// The parent, its parent, and so on up to the root.
    #[inline]
    pub fn ancestors(self) -> impl Iterator<Item = Self> + use<'d> {
        successors(self.parent(), |node| node.parent())
    }

    /// The first node from `index` on, short of `end`, that is not detached.
    #[inline]
    fn next_attached(self, mut index: u32, end: u32) -> Option<Self> {
        while index < end {
            let node = self.document.at(index);
            if !node.record.is_detached() {
                return Some(node);
            }
            index = node.record.end;
        }
        None
    }

    /// The first child, of any kind.
    #[inline]
    pub fn first_child(self) -> Option<Self> {
        self.next_attached(self.index + 1, self.record.end)
    }

    /// The last child, of any kind. This takes a step for each level below it.
    pub fn last_child(self) -> Option<Self> {
        let last = self.document.at(self.record.end - 1);
        let mut upward = successors(Some(last), |node| Some(self.document.at(node.record.parent)))
            .take_while(|&node| node != self);
        upward.find(|node| node.record.parent == self.index)?.this_or_earlier()
    }

    /// The children, of every kind.
    #[inline]
    pub fn children(self) -> impl Iterator<Item = Self> + use<'d> {
        successors(self.first_child(), move |child| {
            self.next_attached(child.record.end, self.record.end)
        })
    }

    /// The sibling after this one, of any kind.
    #[inline]
    pub fn next_sibling(self) -> Option<Self> {
        self.next_attached(self.record.end, self.parent()?.record.end)
    }

    /// The sibling before this one, of any kind.
    #[inline]
    pub fn previous_sibling(self) -> Option<Self> {
        let has_one = self.record.previous != 0 && !self.record.is_detached();
        has_one.then(|| self.document.at(self.record.previous))?.this_or_earlier()
    }

    /// The nearest of this node and the siblings before it that is not detached.
    #[inline]
    fn this_or_earlier(mut self) -> Option<Self> {
        while self.record.is_detached() {
            self = self.document.at(Some(self.record.previous).filter(|&index| index != 0)?);
        }
        Some(self)
    }

    /// The siblings after this one.
    #[inline]
    pub fn next_siblings(self) -> impl Iterator<Item = Self> + use<'d> {
        successors(self.next_sibling(), |node| node.next_sibling())
    }

    /// The siblings before this one, the nearest first.
    #[inline]
    pub fn previous_siblings(self) -> impl Iterator<Item = Self> + use<'d> {
        successors(self.previous_sibling(), |node| node.previous_sibling())
    }

    /// The parent's other children, in document order.
    pub fn siblings(self) -> impl Iterator<Item = Self> + use<'d> {
        self.parent().into_iter().flat_map(Self::children).filter(move |&node| node != self)
    }

    /// Every node inside this one, in document order.
    #[inline]
    pub fn descendants(self) -> impl Iterator<Item = Self> + use<'d> {
        self.attached(self.index + 1, self.record.end)
    }

    /// Every node that starts after this one has ended, in document order. In a template's content,
    /// those after the template follow.
    #[inline]
    pub fn following(self) -> impl Iterator<Item = Self> + use<'d> {
        self.attached(self.record.end, self.document.root().record.end)
    }

    /// The nodes from `index` on, short of `end`, without what is detached.
    #[inline]
    fn attached(self, mut index: u32, end: u32) -> impl Iterator<Item = Self> + use<'d> {
        let document = self.document;
        let records = &document.arena.records[..end as usize];
        std::iter::from_fn(move || {
            loop {
                let record = records.get(index as usize)?;
                if !record.is_detached() {
                    index += 1;
                    return Some(Self { document, record, index: index - 1 });
                }
                index = record.end;
            }
        })
    }

    /// Whether `other` is this node or lies inside it, which takes constant time. What a template
    /// holds counts as inside, and so does what was removed from inside.
    #[inline]
    pub fn encloses(self, other: Self) -> bool {
        std::ptr::eq(self.document, other.document)
            && (self.index..self.record.end).contains(&other.index)
    }

    /// The fragment that holds the content of a `template`, which has no children itself.
    #[inline]
    pub fn content(self) -> Option<Self> {
        let first = (self.index + 1 < self.record.end).then(|| self.document.at(self.index + 1))?;
        (first.record.class == Class::Fragment).then_some(first)
    }

    /// The start and the end of this node and of each inside it, in the order of their tags.
    ///
    /// ```
    /// use tagsift::dom::{Document, Edge};
    ///
    /// let page = Document::parse("<nav>Home</nav><p>Tea")?;
    /// let (mut edges, mut text) = (page.root().traverse(), String::new());
    /// while let Some(edge) = edges.next() {
    ///     match edge {
    ///         Edge::Open(node) if node.name() == Some("nav") => edges.skip_children(),
    ///         Edge::Open(node) if node.first_child().is_none() => text += &node.text(),
    ///         _ => {}
    ///     }
    /// }
    /// assert_eq!(text, "Tea");
    /// # Ok::<(), tagsift::Error>(())
    /// ```
    #[inline]
    pub fn traverse(self) -> Traverse<'d> {
        let (document, top) = (self.document, self.index);
        Traverse { document, top, open: NONE, end: NONE, next: top, enters_templates: false }
    }
}

/// The start or the end of a node. Every node has both, text too.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edge<'d> {
    /// Before its children.
    Open(Node<'d>),
    /// After its children.
    Close(Node<'d>),
}

/// Stands for an index where there is no node.
const NONE: u32 = u32::MAX;

/// The iterator of [`Node::traverse`].
// It holds indexes, not nodes: copying a `Node` that was just stored stalls the load.
#[derive(Clone, Debug)]
pub struct Traverse<'d> {
    document: &'d Document<'d>,
    top: u32,
    /// The innermost node that has been opened and not closed, and the index just past it.
    open: u32,
    end: u32,
    /// The index of the next node to open.
    next: u32,
    enters_templates: bool,
}

impl Traverse<'_> {
    /// Visit each template's [content](Node::content) too, as if it were the only child.
    #[must_use]
    pub fn with_templates(self) -> Self {
        Self { enters_templates: true, ..self }
    }

    /// Goes on with the end of the innermost open node, such as the one that was just opened.
    #[inline]
    pub fn skip_children(&mut self) {
        if self.open != NONE {
            self.next = self.end;
        }
    }

    /// As [`skip_children`](Self::skip_children), and leaves out that node's end too.
    #[inline(always)]
    pub fn skip_node(&mut self) {
        if self.open != NONE {
            self.next = self.end;
            self.close();
        }
    }

    #[inline(always)]
    fn close(&mut self) {
        if self.open == self.top {
            (self.open, self.end, self.next) = (NONE, NONE, NONE);
        } else {
            self.open = self.document.at(self.open).record.parent;
            self.end = self.document.at(self.open).record.end;
        }
    }
}

impl<'d> Iterator for Traverse<'d> {
    type Item = Edge<'d>;

    #[inline(always)]
    fn next(&mut self) -> Option<Edge<'d>> {
        while self.next != self.end {
            let node = self.document.at(self.next);
            let is_entered = || {
                node.index == self.top
                    || self.enters_templates && node.record.class == Class::Fragment
            };
            if !node.record.is_detached() || is_entered() {
                (self.open, self.end, self.next) = (node.index, node.record.end, node.index + 1);
                return Some(Edge::Open(node));
            }
            self.next = node.record.end;
        }
        let node = (self.open != NONE).then(|| self.document.at(self.open))?;
        self.close();
        Some(Edge::Close(node))
    }
}

impl FusedIterator for Traverse<'_> {}

impl Document<'_> {
    /// Refuses elements that nest deeper than `limit` below `body`, or in a fragment. That is for
    /// callers whose own work recurses, or grows with the depth.
    ///
    /// # Errors
    ///
    /// [`Error::TooDeep`].
    pub fn check_depth(&self, limit: usize) -> Result<(), Error> {
        let uncounted = if self.root().record.class == Class::Document { 2 } else { 0 };
        let (deepest, mut depth) = (limit.saturating_add(uncounted), 0);
        if self.node_count() <= deepest {
            return Ok(());
        }
        for edge in self.root().traverse().with_templates() {
            match edge {
                Edge::Open(node) if node.namespace().is_some() && depth == deepest => {
                    return Err(Error::TooDeep { offset: node.offset() as u64, limit });
                }
                Edge::Open(node) => depth += usize::from(node.namespace().is_some()),
                Edge::Close(node) => depth -= usize::from(node.namespace().is_some()),
            }
        }
        Ok(())
    }
}
