//! The [adoption agency algorithm](https://html.spec.whatwg.org/multipage/parsing.html#adoption-agency-algorithm),
//! which mends a formatting element that is closed across a block.

use super::open_elements::Scope;
use super::{Entry, Place, Sink, Tracker};
use crate::element::{Element, SPECIAL};

impl<S: Sink> Tracker<S> {
    #[inline]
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

    /// The outer loop.
    #[inline(never)]
    fn adopt(&mut self, subject: Element) {
        for _ in 0..8 {
            let Some(listed) = self.find_entry(|entry| entry.element == subject) else {
                return self.any_other_end_tag(subject.into());
            };
            let entry = self.formatting[listed];
            if !self.is_open(&entry) {
                self.formatting.remove(listed);
                return;
            }
            if self.stack.search_scope(Scope::Default, |open| open.id == entry.id).is_none() {
                return;
            }
            let inside = &self.stack.nodes()[entry.index..];
            let Some(distance) = inside.iter().position(|open| open.is(SPECIAL)) else {
                self.stack.pop_from(entry.index);
                self.formatting.remove(listed);
                return;
            };
            self.move_inside(entry, entry.index + distance);
        }
    }

    /// The inner loop and the steps after it: the block at `furthest` leaves the formatting element
    /// of `entry`, and gets a copy of that around its children.
    fn move_inside(&mut self, mut entry: Entry, mut furthest: usize) {
        let ancestor = entry.index - 1;
        let in_ancestor =
            self.foster_place(ancestor).unwrap_or(Place::In(self.stack.nodes()[ancestor].node));
        let block = self.stack.nodes()[furthest].node;
        let mut last_node = block;
        // The innermost formatting element kept between the two, which the entry will follow.
        let mut bookmark = None;
        for (count, index) in (entry.index + 1..furthest).rev().enumerate() {
            if self.is_overdrawn() {
                // Far enough below zero that this tag's own credit cannot hide the shortfall.
                self.stack.credit = i64::from(i32::MIN);
                return;
            }
            let id = self.stack.nodes()[index].id;
            match self.entry_of(id) {
                Some(kept) if count < 3 => {
                    let copy = self.sink.copy(in_ancestor, self.formatting[kept].node);
                    self.sink.move_to(last_node, Place::In(copy));
                    self.stack.set_node(index, copy);
                    last_node = copy;
                    bookmark.get_or_insert(id);
                }
                listed => {
                    if let Some(listed) = listed {
                        self.formatting.remove(listed);
                    }
                    self.remove_open(index);
                    furthest -= 1;
                }
            }
        }
        self.sink.move_to(last_node, in_ancestor);
        let Some(listed) = self.entry_of(entry.id) else { return };
        self.formatting.remove(listed);
        self.shift_entries(entry.index + 1..=furthest);
        entry.id = self.stack.move_in(entry.index, furthest);
        entry.index = furthest;
        self.stack.set_node(furthest, self.sink.copy(Place::AroundChildrenOf(block), entry.node));
        let listed = bookmark.and_then(|id| self.entry_of(id)).map_or(listed, |kept| kept + 1);
        self.formatting.insert(listed, entry);
    }
}
