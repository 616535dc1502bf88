//! The [stack of open elements](https://html.spec.whatwg.org/multipage/parsing.html#stack-of-open-elements).
//!
//! The root is there from the start and is never popped. Void and raw-text elements are never
//! pushed, since nothing can be opened inside them. Counts answer most searches at once; the others
//! are paid for from `credit`.

use super::sink::{DOCUMENT, NodeId};
use crate::Namespace;
use crate::element::{Element, IMPLIED_END, Name, SCOPE, SPECIAL};

/// An open element.
#[derive(Clone, Copy)]
pub(super) struct Open {
    pub key: u64,
    /// Tells apart elements of one name.
    pub id: u64,
    /// Where its children go in the sink: for a `template`, that is its content.
    pub node: NodeId,
    /// `Other` for every foreign element, so that no rule for HTML matches one.
    pub element: Element,
    pub namespace: Namespace,
    pub sets: u8,
    pub point: Point,
}

/// How HTML can occur in a foreign element.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Point {
    None,
    /// An HTML integration point.
    Html,
    /// A MathML text integration point.
    Text,
    /// An `annotation-xml` that is no integration point, but still takes an `svg`.
    Annotation,
}

impl Open {
    #[inline]
    pub(super) fn html(name: Name, node: NodeId) -> Self {
        let Name { element, key } = name;
        Self {
            key,
            id: 0,
            node,
            element,
            namespace: Namespace::Html,
            sets: element.sets(),
            point: Point::None,
        }
    }

    pub(super) fn foreign(namespace: Namespace, name: Name, node: NodeId) -> Self {
        let point = Self::point(namespace, name.element);
        let sets = if point == Point::None { 0 } else { SPECIAL | SCOPE };
        Self { key: name.key, id: 0, node, element: Element::Other, namespace, sets, point }
    }

    fn point(namespace: Namespace, element: Element) -> Point {
        use Element::*;
        match (namespace, element) {
            (Namespace::Svg, ForeignObject | Desc | Title) => Point::Html,
            (Namespace::MathMl, Mi | Mo | Mn | Ms | Mtext) => Point::Text,
            (Namespace::MathMl, AnnotationXml) => Point::Annotation,
            _ => Point::None,
        }
    }

    pub(super) fn can_hold_html(namespace: Namespace, element: Element) -> bool {
        Self::point(namespace, element) != Point::None
    }

    #[inline]
    pub(super) fn is(&self, sets: u8) -> bool {
        self.sets & sets != 0
    }
}

#[derive(Clone, Copy)]
pub(super) enum Scope {
    Default,
    ListItem,
    Button,
    Table,
}

impl Scope {
    #[inline]
    fn ends_at(self, node: &Open) -> bool {
        use Element::*;
        match self {
            Self::Default => node.is(SCOPE),
            Self::ListItem => node.is(SCOPE) || matches!(node.element, Ol | Ul),
            Self::Button => node.is(SCOPE) || node.element == Button,
            Self::Table => matches!(node.element, Html | Table | Template),
        }
    }
}

#[derive(Clone)]
pub(super) struct Stack {
    nodes: Vec<Open>,
    counts: [u32; Element::COUNT],
    last_id: u64,
    /// The steps of searching and rebuilding that may still be taken.
    pub credit: i64,
}

impl Stack {
    pub(super) fn new(credit: i64) -> Self {
        let nodes = Vec::with_capacity(32);
        let mut stack = Self { nodes, counts: [0; Element::COUNT], last_id: 0, credit };
        stack.push(Open::html(Element::Html.into(), DOCUMENT));
        stack
    }

    #[inline]
    pub(super) fn nodes(&self) -> &[Open] {
        &self.nodes
    }

    #[inline]
    pub(super) fn len(&self) -> usize {
        self.nodes.len()
    }

    #[inline]
    pub(super) fn current(&self) -> &Open {
        &self.nodes[self.nodes.len() - 1]
    }

    /// From now on, the element at `index` stands for `node`.
    pub(super) fn set_node(&mut self, index: usize, node: NodeId) {
        self.nodes[index].node = node;
    }

    /// The foreign elements inside the innermost HTML one.
    pub(super) fn innermost_foreign(&self) -> &[Open] {
        self.nodes.rsplit(|node| node.namespace == Namespace::Html).next().unwrap_or_default()
    }

    #[inline]
    pub(super) fn has(&self, element: Element) -> bool {
        self.counts[element as usize] > 0
    }

    #[inline]
    pub(super) fn spend(&mut self, steps: usize) {
        self.credit -= steps as i64;
    }

    /// Gives `node` a new identity, and returns that.
    #[inline]
    pub(super) fn push(&mut self, node: Open) -> u64 {
        self.last_id += 1;
        self.counts[node.element as usize] += 1;
        self.nodes.push(Open { id: self.last_id, ..node });
        self.last_id
    }

    pub(super) fn extend(&mut self, nodes: Vec<Open>) {
        for node in nodes {
            self.push(node);
        }
    }

    #[inline]
    pub(super) fn pop(&mut self) {
        if self.len() > 1
            && let Some(node) = self.nodes.pop()
        {
            self.counts[node.element as usize] -= 1;
        }
    }

    /// Pops the node at `index` and all inside it.
    #[inline]
    pub(super) fn pop_from(&mut self, index: usize) {
        while self.len() > index.max(1) {
            self.pop();
        }
    }

    /// Pops until the current node satisfies `keep`, or is the root.
    #[inline]
    pub(super) fn pop_to(&mut self, keep: impl Fn(&Open) -> bool) {
        while self.len() > 1 && !keep(self.current()) {
            self.pop();
        }
    }

    pub(super) fn generate_implied_end_tags(&mut self, except: Element) {
        self.pop_to(|node| !node.is(IMPLIED_END) || node.element == except);
    }

    pub(super) fn remove(&mut self, index: usize) {
        self.spend(self.len() - index);
        self.counts[self.nodes.remove(index).element as usize] -= 1;
    }

    /// Moves the node at `from` to `to`, which is further in, and those between one step out.
    /// Gives it a new identity, and returns that.
    pub(super) fn move_in(&mut self, from: usize, to: usize) -> u64 {
        self.spend(to - from);
        self.nodes[from..=to].rotate_left(1);
        self.last_id += 1;
        self.nodes[to].id = self.last_id;
        self.last_id
    }

    /// The innermost node that is `wanted`, if no node inside it is a `barrier`.
    #[inline]
    pub(super) fn search(
        &mut self,
        wanted: impl Fn(&Open) -> bool,
        barrier: impl Fn(&Open) -> bool,
    ) -> Option<usize> {
        let stop = self.nodes.iter().rposition(|node| wanted(node) || barrier(node));
        self.spend(self.len() - stop.unwrap_or(0));
        stop.filter(|&index| wanted(&self.nodes[index]))
    }

    #[inline]
    pub(super) fn search_scope(
        &mut self,
        scope: Scope,
        wanted: impl Fn(&Open) -> bool,
    ) -> Option<usize> {
        self.search(wanted, |node| scope.ends_at(node))
    }

    #[inline]
    pub(super) fn in_scope(&mut self, scope: Scope, element: Element) -> Option<usize> {
        if !self.has(element) {
            return None;
        }
        self.search_scope(scope, |node| node.element == element)
    }

    /// Closes `element` and all inside it, if it is in `scope`.
    #[inline]
    pub(super) fn close(&mut self, scope: Scope, element: Element) -> bool {
        self.in_scope(scope, element).map(|index| self.pop_from(index)).is_some()
    }
}
