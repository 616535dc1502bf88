//! The [list of active formatting elements](https://html.spec.whatwg.org/multipage/parsing.html#list-of-active-formatting-elements)
//! and the [adoption agency algorithm](https://html.spec.whatwg.org/multipage/parsing.html#adoption-agency-algorithm).
//!
//! They matter to a tokenizer because `</b>` can close an `svg`, if a `b` is open or reopened
//! around it.

use super::element::{Element, SPECIAL, fingerprint};
use super::stack::{Node, Scope};
use super::tracker::{Tag, Tracker};
use crate::Attributes;

#[derive(Clone, Copy)]
pub(super) struct Entry {
    element: Element,
    /// Their [fingerprint](attributes_fingerprint).
    attributes: u64,
    /// The element is open if the stack has this `id` at this `index`.
    id: u64,
    index: usize,
    weight: u64,
}

/// The same for equal attributes in any order.
pub(super) fn attributes_fingerprint(attributes: &Attributes) -> u64 {
    attributes.iter().map(fingerprint).fold(0, u64::wrapping_add)
}

/// What a real tree builder pays for a copy: the tag's bytes, and some for the node.
fn weight(tag_len: usize) -> u64 {
    tag_len as u64 + 16
}

impl Entry {
    /// Points at the root, so it always counts as open.
    pub(super) const MARKER: Self =
        Self { element: Element::Html, attributes: 0, id: 1, index: 0, weight: 0 };

    #[inline(always)]
    fn is_marker(&self) -> bool {
        self.element == Element::Html
    }
}

impl Tracker {
    #[inline(always)]
    fn is_open(&self, entry: &Entry) -> bool {
        self.stack.nodes().get(entry.index).is_some_and(|node| node.id == entry.id)
    }

    #[inline(always)]
    pub(super) fn has_formatting_to_reopen(&self) -> bool {
        self.formatting.last().is_some_and(|entry| !self.is_open(entry))
    }

    /// Reconstructs the active formatting elements.
    #[inline(always)]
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
        for entry in &mut self.formatting[first..] {
            self.copied += entry.weight;
            entry.index = self.stack.len();
            entry.id = self.stack.push(Node::html(entry.element.into()));
        }
    }

    pub(super) fn clear_formatting_to_marker(&mut self) {
        while self.formatting.pop().is_some_and(|entry| !entry.is_marker()) {}
    }

    /// The last entry after the last marker that is `wanted`.
    #[inline(always)]
    fn find_entry(&mut self, mut wanted: impl FnMut(&Entry) -> bool) -> Option<usize> {
        let stop = self.formatting.iter().rposition(|entry| entry.is_marker() || wanted(entry));
        self.stack.spend(self.formatting.len() - stop.unwrap_or(0));
        stop.filter(|&index| !self.formatting[index].is_marker())
    }

    pub(super) fn open_formatting(&mut self, tag: Tag) {
        let element = tag.name.element;
        let (mut attributes, weight) = (0, weight(tag.token.lexeme.span.len()));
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
            let (mut alike, mut compared) = (0, 0);
            let third = self.find_entry(|entry| {
                alike += u8::from(entry.element == element && entry.attributes == attributes);
                compared += if entry.element == element { entry.weight + weight } else { 0 };
                alike == 3
            });
            // Comparing attributes costs far less than keeping a copy of them.
            self.copied += compared / 64;
            if let Some(third) = third {
                self.formatting.remove(third);
            }
        }
        self.push_formatting(element, attributes, weight);
    }

    #[inline(always)]
    pub(super) fn push_formatting(&mut self, element: Element, attributes: u64, weight: u64) {
        let index = self.stack.len();
        let id = self.stack.push(Node::html(element.into()));
        self.formatting.push(Entry { element, attributes, id, index, weight });
    }

    /// Each entry's element and attributes, and its place in the stack if it is open.
    #[cfg(test)]
    pub(super) fn listed(&self) -> Vec<(Element, u64, Option<usize>)> {
        let describe =
            |it: &Entry| (it.element, it.attributes, self.is_open(it).then_some(it.index));
        self.formatting.iter().map(describe).collect()
    }

    #[inline(always)]
    pub(super) fn has_formatting_in_effect(&self) -> bool {
        self.formatting.last().is_some_and(|entry| !entry.is_marker())
    }

    #[inline(always)]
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
    fn shift_entries(&mut self, moved: std::ops::RangeInclusive<usize>) {
        if !moved.is_empty() {
            self.stack.spend(self.formatting.len());
            for entry in self.formatting.iter_mut().filter(|entry| moved.contains(&entry.index)) {
                entry.index -= 1;
            }
        }
    }

    /// The entry of the open element `id`, anywhere in the list.
    fn entry_of(&mut self, id: u64) -> Option<usize> {
        let found = self.formatting.iter().rposition(|entry| entry.id == id);
        self.stack.spend(self.formatting.len() - found.unwrap_or(0));
        found
    }

    #[inline(always)]
    pub(super) fn adoption_agency(&mut self, subject: Element) {
        let current = *self.stack.current();
        if current.element != subject {
            return self.adopt(subject);
        }
        match self.entry_of(current.id) {
            Some(entry) if entry + 1 < self.formatting.len() => return self.adopt(subject),
            Some(_) => _ = self.formatting.pop(),
            None => {}
        }
        self.stack.pop();
    }

    /// The algorithm's outer loop.
    #[inline(never)]
    fn adopt(&mut self, subject: Element) {
        for _ in 0..8 {
            let Some(place) = self.find_entry(|entry| entry.element == subject) else {
                return self.any_other_end_tag(subject.into());
            };
            let entry = self.formatting[place];
            if !self.is_open(&entry) {
                self.formatting.remove(place);
                return;
            }
            if self.stack.search_scope(Scope::Default, |node| node.id == entry.id).is_none() {
                return;
            }
            let inside = &self.stack.nodes()[entry.index..];
            let Some(distance) = inside.iter().position(|node| node.is(SPECIAL)) else {
                self.stack.pop_from(entry.index);
                self.formatting.remove(place);
                return;
            };
            self.move_inside(entry, entry.index + distance);
        }
    }

    /// The inner loop: the formatting element of `entry` moves inside the block at `furthest`.
    fn move_inside(&mut self, mut entry: Entry, mut furthest: usize) {
        // The innermost formatting element kept between the two, which the entry will follow.
        let mut bookmark = None;
        for (count, index) in (entry.index + 1..furthest).rev().enumerate() {
            if self.stack.credit < 0 {
                // Far enough below zero that this tag's own credit cannot hide the shortfall.
                self.stack.credit = i64::from(i32::MIN);
                return;
            }
            let id = self.stack.nodes()[index].id;
            match self.entry_of(id) {
                Some(kept) if count < 3 => {
                    self.copied += self.formatting[kept].weight;
                    bookmark.get_or_insert(id);
                }
                listed => {
                    if let Some(place) = listed {
                        self.formatting.remove(place);
                    }
                    self.remove_open(index);
                    furthest -= 1;
                }
            }
        }
        let Some(old_place) = self.entry_of(entry.id) else { return };
        self.formatting.remove(old_place);
        self.shift_entries(entry.index + 1..=furthest);
        entry.id = self.stack.sink(entry.index, furthest);
        entry.index = furthest;
        self.copied += entry.weight;
        let place = bookmark.and_then(|id| self.entry_of(id)).map_or(old_place, |kept| kept + 1);
        self.formatting.insert(place, entry);
    }
}
