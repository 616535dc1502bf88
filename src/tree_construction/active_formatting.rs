//! The [list of active formatting elements](https://html.spec.whatwg.org/multipage/parsing.html#list-of-active-formatting-elements).
//!
//! It matters even without a sink, because `</b>` can close an `svg`, if a `b` is open or reopened
//! around it.

use super::open_elements::Scope;
use super::{DOCUMENT, NodeId, Open, Sink, Tag, Tracker};
use crate::element::{Element, fingerprint};
use crate::{Attributes, Namespace};

#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub element: Element,
    /// Their [fingerprint](attributes_fingerprint).
    pub attributes: u64,
    /// The element is open if the stack has this `id` at this `index`.
    pub id: u64,
    pub index: usize,
    /// The element that its tag made, of which any later one is a copy.
    pub node: NodeId,
}

/// The same for equal attributes in any order.
pub(super) fn attributes_fingerprint(attributes: &Attributes) -> u64 {
    attributes.iter().map(fingerprint).fold(0, u64::wrapping_add)
}

impl Entry {
    /// Points at the root, so it always counts as open.
    pub(super) const MARKER: Self =
        Self { element: Element::Html, attributes: 0, id: 1, index: 0, node: DOCUMENT };

    #[inline]
    fn is_marker(&self) -> bool {
        self.element == Element::Html
    }
}

impl<S: Sink> Tracker<S> {
    #[inline]
    pub(super) fn is_open(&self, entry: &Entry) -> bool {
        self.stack.nodes().get(entry.index).is_some_and(|node| node.id == entry.id)
    }

    #[inline]
    pub(super) fn has_formatting_to_reopen(&self) -> bool {
        self.formatting.last().is_some_and(|entry| !self.is_open(entry))
    }

    /// Reconstructs the active formatting elements.
    #[inline]
    pub(super) fn reopen_formatting(&mut self) {
        if self.has_formatting_to_reopen() {
            self.reopen_closed_entries();
        }
    }

    #[inline(never)]
    fn reopen_closed_entries(&mut self) {
        let first = self
            .formatting
            .iter()
            .rposition(|entry| self.is_open(entry))
            .map_or(0, |open| open + 1);
        // Pushing and later popping an element is several steps of a search.
        self.stack.spend(4 * (self.formatting.len() - first));
        for listed in first..self.formatting.len() {
            let copy = self.sink.copy(self.place(), self.formatting[listed].node);
            let entry = &mut self.formatting[listed];
            entry.index = self.stack.len();
            entry.id = self.stack.push(Open::html(entry.element.into(), copy));
        }
    }

    pub(super) fn clear_formatting_to_marker(&mut self) {
        while self.formatting.pop().is_some_and(|entry| !entry.is_marker()) {}
    }

    /// The last entry after the last marker that is `wanted`.
    #[inline]
    pub(super) fn find_entry(&mut self, mut wanted: impl FnMut(&Entry) -> bool) -> Option<usize> {
        let stop = self.formatting.iter().rposition(|entry| entry.is_marker() || wanted(entry));
        self.stack.spend(self.formatting.len() - stop.unwrap_or(0));
        stop.filter(|&index| !self.formatting[index].is_marker())
    }

    pub(super) fn open_formatting(&mut self, tag: Tag) {
        let element = tag.name.element;
        let mut attributes = 0;
        if element == Element::A {
            self.close_earlier_anchor();
            self.reopen_formatting();
        } else {
            self.reopen_formatting();
            if element == Element::Nobr && self.stack.in_scope(Scope::Default, element).is_some() {
                self.adoption_agency(element);
                self.reopen_formatting();
            }
            attributes = attributes_fingerprint(&tag.token.attributes());
            // The Noah's Ark clause: no more than three alike.
            let mut alike = 0;
            let third = self.find_entry(|entry| {
                alike += u8::from(entry.element == element && entry.attributes == attributes);
                alike == 3
            });
            if let Some(third) = third {
                self.formatting.remove(third);
            }
        }
        let node = self.sink.element(self.place(), Namespace::Html, element, Some(*tag.token));
        self.push_formatting(element, attributes, node);
    }

    #[inline]
    pub(super) fn push_formatting(&mut self, element: Element, attributes: u64, node: NodeId) {
        let index = self.stack.len();
        let id = self.stack.push(Open::html(element.into(), node));
        self.formatting.push(Entry { element, attributes, id, index, node });
    }

    #[inline]
    pub(super) fn has_formatting_in_effect(&self) -> bool {
        self.formatting.last().is_some_and(|entry| !entry.is_marker())
    }

    #[inline]
    fn close_earlier_anchor(&mut self) {
        let Some(earlier) = self.find_entry(|entry| entry.element == Element::A) else { return };
        let id = self.formatting[earlier].id;
        self.adoption_agency(Element::A);
        if let Some(left) = self.find_entry(|entry| entry.id == id) {
            let entry = self.formatting.remove(left);
            if self.is_open(&entry) {
                self.remove_open(entry.index);
            }
        }
    }

    /// Takes a node out of the middle of the stack.
    pub(super) fn remove_open(&mut self, index: usize) {
        self.stack.remove(index);
        self.shift_entries(index + 1..=self.stack.len());
    }

    /// The nodes that stood at `moved` now stand one step further out.
    pub(super) fn shift_entries(&mut self, moved: std::ops::RangeInclusive<usize>) {
        if !moved.is_empty() {
            self.stack.spend(self.formatting.len());
            for entry in self.formatting.iter_mut().filter(|entry| moved.contains(&entry.index)) {
                entry.index -= 1;
            }
        }
    }

    /// The entry of the open element `id`, anywhere in the list.
    pub(super) fn entry_of(&mut self, id: u64) -> Option<usize> {
        let found = self.formatting.iter().rposition(|entry| entry.id == id);
        self.stack.spend(self.formatting.len() - found.unwrap_or(0));
        found
    }
}
