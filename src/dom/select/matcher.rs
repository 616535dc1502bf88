//! Tests elements against conditions.
//!
//! Whatever many nodes may ask of one node is answered once and kept: what its parent is, whether an
//! ancestor, sibling or descendant matches, and its place among its siblings. So a compound is tested
//! against a node a bounded number of times, in whatever order the nodes are asked about.

use std::collections::HashMap;
use std::fmt;
use std::iter::successors;

use selectors::parser::NthSelectorData;

use super::condition::{Axis, Compound, Condition};
use super::memo::{Memo, Question};
use super::selector::Selector;
use super::{forms, language};
use crate::Namespace;
use crate::dom::{Document, Edge, Element, Node, NodeKind};

/// Up to this place, counting an element's siblings is cheaper than numbering them all.
const FEW_SIBLINGS: i32 = 8;

/// Tests nodes of one document against a selector. It keeps what it learns about ancestors, siblings
/// and descendants, so that testing every node, in any order, takes linear time.
///
/// ```
/// use tagsift::dom::{Document, Selector};
///
/// let page = Document::parse("<p>Tea<aside><p class=ad>Buy</aside>")?;
/// let adverts = Selector::parse("aside .ad")?;
/// let mut matcher = adverts.matcher(&page);
/// assert_eq!(page.root().descendants().filter(|&node| matcher.matches(node)).count(), 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Matcher<'s, 'd> {
    selector: &'s Selector,
    scope: Node<'d>,
    memo: Memo,
}

fn is_element(node: &Node) -> bool {
    node.kind() == NodeKind::Element
}

fn parent(node: Node) -> Option<Node> {
    node.parent().filter(is_element)
}

fn previous(node: Node) -> Option<Node> {
    node.previous_siblings().find(is_element)
}

fn next(node: Node) -> Option<Node> {
    node.next_siblings().find(is_element)
}

impl Selector {
    /// A matcher for testing many nodes of `document`. `:scope` means the root element.
    pub fn matcher<'d>(&self, document: &'d Document<'d>) -> Matcher<'_, 'd> {
        Matcher::new(self, document.root())
    }
}

impl<'s, 'd> Matcher<'s, 'd> {
    #[inline]
    pub(super) fn new(selector: &'s Selector, scope: Node<'d>) -> Self {
        Self { selector, scope, memo: Memo::default() }
    }

    /// Whether `node` is an element that matches. A node of another document makes it start afresh.
    #[inline]
    pub fn matches(&mut self, node: Node<'d>) -> bool {
        if !std::ptr::eq(node.document(), self.scope.document()) {
            *self = self.selector.matcher(node.document());
        }
        self.selector.could_match(node) && self.matches_element(node)
    }

    pub(super) fn matches_element(&mut self, element: Node<'d>) -> bool {
        self.any(self.selector.compounds(), element)
    }

    #[inline]
    fn any(&mut self, list: &[Compound], element: Node<'d>) -> bool {
        list.iter().any(|compound| self.compound(compound, element))
    }

    #[inline]
    fn compound(&mut self, compound: &Compound, element: Node<'d>) -> bool {
        compound.element.is_none_or(|name| name == element.element())
            && compound.conditions.iter().all(|condition| self.condition(condition, element))
    }

    fn condition(&mut self, condition: &Condition, element: Node<'d>) -> bool {
        let is_root = || element.parent().is_some_and(|it| it.kind() == NodeKind::Document);
        match condition {
            Condition::Name(name) => element.name().is_some_and(|it| it.eq_ignore_ascii_case(name)),
            Condition::Namespace(namespace) => element.namespace() == Some(*namespace),
            Condition::Attribute(test) => test.matches(element),
            Condition::Root => is_root(),
            Condition::Scope if self.scope.kind() == NodeKind::Document => is_root(),
            Condition::Scope => element == self.scope,
            Condition::Empty => !element
                .children()
                .any(|it| matches!(it.kind(), NodeKind::Element | NodeKind::Text)),
            Condition::CustomName => has_custom_name(element),
            Condition::Any(list) => self.any(list, element),
            Condition::Not(list) => !self.any(list, element),
            Condition::Related(axis, other, question) => {
                self.related(*axis, other, *question, element)
            }
            Condition::Nth(nth, of, question) => self.nth(nth, of, *question, element),
            Condition::Form(state) => forms::state(element) == Some(*state),
            Condition::Language(ranges, question) => self.inherited(*question, element, |node| {
                let tag = language::own(node)?;
                Some(ranges.iter().any(|range| language::is_in_range(&tag, range)))
            }),
            Condition::RightToLeft(question) => {
                self.inherited(*question, element, language::is_right_to_left)
            }
            Condition::Editable(question) => self.inherited(*question, element, forms::is_editable),
        }
    }

    fn related(
        &mut self,
        axis: Axis,
        other: &Compound,
        question: Question,
        element: Node<'d>,
    ) -> bool {
        let test = |this: &mut Self, node| this.compound(other, node).then_some(true);
        match axis {
            Axis::Parent if other.conditions.is_empty() => {
                parent(element).is_some_and(|it| self.compound(other, it))
            }
            Axis::Parent => self.nearest(question, parent(element), |_| None, test),
            Axis::Ancestor => self.nearest(question, parent(element), parent, test),
            Axis::Earlier => self.nearest(question, previous(element), previous, test),
            Axis::Later => self.nearest(question, next(element), next, test),
            // On these three axes a node is reached from only one other, so nothing need be kept.
            Axis::Previous => previous(element).is_some_and(|it| self.compound(other, it)),
            Axis::Next => next(element).is_some_and(|it| self.compound(other, it)),
            Axis::Child => element.children().filter(is_element).any(|it| self.compound(other, it)),
            Axis::Descendant => self.has_descendant(other, question, element),
        }
    }

    fn inherited(
        &mut self,
        question: Question,
        element: Node<'d>,
        own: impl Fn(Node<'d>) -> Option<bool>,
    ) -> bool {
        self.nearest(question, Some(element), Node::parent, |_, node| own(node))
    }

    /// Goes from `first` by `step` until `test` gives an answer, and returns that, or `false` if it
    /// gives none. The answer is kept for each node that was tested.
    #[inline]
    fn nearest(
        &mut self,
        question: Question,
        first: Option<Node<'d>>,
        step: impl Fn(Node<'d>) -> Option<Node<'d>>,
        test: impl Fn(&mut Self, Node<'d>) -> Option<bool>,
    ) -> bool {
        let way = || successors(first, |&node| step(node));
        let mut tested = 0;
        let answer = way().find_map(|node| {
            self.memo.get(question, node).or_else(|| {
                tested += 1;
                test(self, node)
            })
        });
        let answer = answer.unwrap_or(false);
        way().take(tested).for_each(|node| self.memo.set(question, node, answer));
        answer
    }

    /// Whether an element inside `top` matches `other`. The answer is kept for each element that was
    /// searched, so that none is searched twice.
    fn has_descendant(&mut self, other: &Compound, question: Question, top: Node<'d>) -> bool {
        let mut edges = top.traverse();
        while let Some(edge) = edges.next() {
            match edge {
                Edge::Open(node) | Edge::Close(node) if !is_element(&node) => {}
                Edge::Open(node) => {
                    let known = self.memo.get(question, node);
                    if known == Some(true) || node != top && self.compound(other, node) {
                        let open = node.ancestors().take_while(|&it| top.encloses(it));
                        open.for_each(|it| self.memo.set(question, it, true));
                        return true;
                    } else if known.is_some() {
                        edges.skip_children();
                    }
                }
                Edge::Close(node) => self.memo.set(question, node, false),
            }
        }
        false
    }

    fn nth(
        &mut self,
        nth: &NthSelectorData,
        of: &[Compound],
        question: Question,
        element: Node<'d>,
    ) -> bool {
        let (kind, places) = (nth.ty, nth.an_plus_b);
        if of.is_empty() && !kind.is_of_type() && places.0 <= 0 && places.1 <= FEW_SIBLINGS {
            let step = if kind.is_from_end() { next } else { previous };
            let place =
                successors(Some(element), |&it| step(it)).take(places.1.max(0) as usize + 1);
            return places.matches_index(place.count() as i32)
                && !(kind.is_only() && next(element).is_some());
        }
        if self.memo.get(question, element).is_none() {
            self.number_siblings(nth, of, question, element);
        }
        self.memo.get(question, element) == Some(true)
    }

    /// Answers the question for `element` and all its siblings.
    fn number_siblings(
        &mut self,
        nth: &NthSelectorData,
        of: &[Compound],
        question: Question,
        element: Node<'d>,
    ) {
        let first = element.parent().and_then(Node::first_child).unwrap_or(element);
        // Siblings are counted in groups: one for each type, or one in all.
        let (mut groups, mut sizes, mut counted) = (HashMap::new(), vec![0], Vec::new());
        for sibling in successors(Some(first), |it| it.next_sibling()).filter(is_element) {
            if !of.is_empty() && !self.any(of, sibling) {
                self.memo.set(question, sibling, false);
                continue;
            }
            let group = match nth.ty.is_of_type() {
                true => *groups.entry((sibling.namespace(), sibling.name())).or_insert_with(|| {
                    sizes.push(0);
                    sizes.len() - 1
                }),
                false => 0,
            };
            sizes[group] += 1;
            counted.push((sibling, group, sizes[group]));
        }
        for (sibling, group, place) in counted {
            let size = sizes[group];
            let place = if nth.ty.is_from_end() { size + 1 - place } else { place };
            let answer =
                if nth.ty.is_only() { size == 1 } else { nth.an_plus_b.matches_index(place) };
            self.memo.set(question, sibling, answer);
        }
    }
}

/// Whether it has a [valid custom element name](https://html.spec.whatwg.org/multipage/custom-elements.html#valid-custom-element-name).
fn has_custom_name(element: Node) -> bool {
    #[rustfmt::skip]
    const RESERVED: [&str; 7] = [
        "color-profile", "font-face", "font-face-src", "font-face-uri", "font-face-format",
        "font-face-name", "missing-glyph",
    ];
    (element.element(), element.namespace()) == (Element::Other, Some(Namespace::Html))
        && element.name().is_some_and(|name| name.contains('-') && !RESERVED.contains(&name))
}

impl fmt::Debug for Matcher<'_, '_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Matcher").field("selector", self.selector).finish_non_exhaustive()
    }
}
