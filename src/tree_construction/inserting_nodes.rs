//! [Creating and inserting nodes](https://html.spec.whatwg.org/multipage/parsing.html#creating-and-inserting-nodes).
//!
//! There is no flag for foster parenting. The rules for a table insert what belongs there into the
//! [current node](Tracker::current_node), and all other rules ask for the [`place`](Tracker::place).

use super::open_elements::Open;
use super::{DOCUMENT, Mode, NodeId, Place, Sink, Tag, Tracker};
use crate::Namespace;
use crate::element::Element::{self, Html, Table, Tbody, Template, Tfoot, Thead, Tr};
use crate::lexeme::TokenView;

impl<S: Sink> Tracker<S> {
    #[inline]
    pub(super) fn current_node(&self) -> NodeId {
        let current = self.stack.current();
        // Foreign elements are opened inside the deferred ones.
        let deferred = self.deferred.innermost().filter(|_| current.namespace == Namespace::Html);
        deferred.unwrap_or(current.node)
    }

    /// The appropriate place for inserting a node.
    #[inline]
    pub(super) fn place(&self) -> Place {
        self.foster_place(self.stack.len() - 1).unwrap_or(Place::In(self.current_node()))
    }

    /// If the open element at `index` can hold only parts of a table: where anything else goes.
    #[inline]
    pub(super) fn foster_place(&self, index: usize) -> Option<Place> {
        let open = &self.stack.nodes()[..=index];
        if !S::BUILDS || !matches!(open[index].element, Table | Tbody | Tfoot | Thead | Tr) {
            return None;
        }
        // A row and a section at most lie between.
        let holder = open.iter().rfind(|open| matches!(open.element, Table | Template | Html))?;
        Some(if holder.element == Table {
            Place::Before(holder.node)
        } else {
            Place::BackIn(holder.node)
        })
    }

    /// Inserts an HTML element that will hold no elements, and starts its raw text if it has any.
    #[inline]
    pub(super) fn insert_at(&mut self, place: Place, element: Element, tag: Tag) {
        let node = self.sink.element(place, Namespace::Html, element, Some(*tag.token));
        self.raw_text = element.raw_text_mode(self.scripting).map(|_| node);
    }

    #[inline]
    pub(super) fn insert(&mut self, tag: Tag) {
        self.insert_at(self.place(), tag.name.element, tag);
    }

    /// Inserts an HTML element and opens it. Returns its id.
    #[inline]
    pub(super) fn open(&mut self, tag: Tag) -> u64 {
        let node =
            self.sink.element(self.place(), Namespace::Html, tag.name.element, Some(*tag.token));
        self.stack.push(Open::html(tag.name, node))
    }

    /// Opens an element that is never foster-parented, and may be implied.
    #[inline]
    pub(super) fn open_here(&mut self, element: Element, tag: Option<Tag>) -> NodeId {
        let place = Place::In(self.current_node());
        let node = self.sink.element(place, Namespace::Html, element, tag.map(|tag| *tag.token));
        self.stack.push(Open::html(element.into(), node));
        node
    }

    /// A comment or a processing instruction.
    pub(super) fn insert_comment(&mut self, token: TokenView) {
        let place = match self.mode {
            _ if self.namespace() != Namespace::Html => Place::In(self.current_node()),
            Mode::Initial | Mode::BeforeHtml => Place::In(DOCUMENT),
            Mode::AfterBody => Place::BackIn(self.stack.nodes()[0].node),
            Mode::AfterAfterBody | Mode::AfterAfterFrameset => Place::BackIn(DOCUMENT),
            _ => Place::In(self.current_node()),
        };
        self.sink.markup(place, token);
    }
}
