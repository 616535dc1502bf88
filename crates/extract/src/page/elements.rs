//! The one pass that finds the elements from which links and metadata are read.

use std::borrow::Cow;

use tagsift::Namespace;
use tagsift::dom::{Element, Node};
use tagsift_content::{Base, shadow_root};

use super::resources;
use crate::{Field, Fields};

/// The elements that matter to a field other than `resources`.
static IS_NOTED: [bool; 256] = {
    use Element::*;
    let (mut table, mut elements) =
        ([false; 256], &[A, Area, Base, Html, Link, Meta, Script, Template, Title] as &[_]);
    while let [element, rest @ ..] = elements {
        (table[*element as usize], elements) = (true, rest);
    }
    table
};

/// The lists are in tree order, and are empty unless a field needs them.
#[derive(Default)]
pub(super) struct Elements<'d> {
    pub(super) html: Option<Node<'d>>,
    pub(super) title: Option<Node<'d>>,
    base: Option<Node<'d>>,
    pub(super) canonical: Option<Node<'d>>,
    pub(super) metas: Vec<Node<'d>>,
    pub(super) scripts: Vec<Node<'d>>,
    /// Each `a` and `area` that has a tag of its own.
    pub(super) links: Vec<Node<'d>>,
    /// Where an `a` that was left open goes on.
    pub(super) link_copies: Vec<Node<'d>>,
    /// Those that may hold another URL.
    pub(super) resources: Vec<Node<'d>>,
    pub(super) has_shadow_root: bool,
}

impl<'d> Elements<'d> {
    pub(super) fn find(top: Node<'d>, fields: Fields) -> Self {
        let mut found = Self::default();
        if !fields.intersects(Fields::OF_ELEMENTS) {
            return found;
        }
        found.note(top, fields, false);
        let wants_any = fields.contains(Field::Resources);
        let is_wanted = |node: &Node| wants_any | IS_NOTED[node.element() as usize];
        // The rest of each tree around the shadow root that is being read.
        let (mut nodes, mut outer) = (top.descendants(), Vec::new());
        loop {
            while let Some(node) = nodes.find(is_wanted) {
                found.note(node, fields, !outer.is_empty());
                if node.element() == Element::Template
                    && let Some(root) = shadow_root(node)
                {
                    found.has_shadow_root = true;
                    outer.push(std::mem::replace(&mut nodes, root.descendants()));
                }
            }
            let Some(rest) = outer.pop() else { return found };
            nodes = rest;
        }
    }

    /// The bytes that the lists take.
    pub(super) fn memory(&self) -> usize {
        let lists = [&self.metas, &self.scripts, &self.links, &self.link_copies, &self.resources];
        lists.into_iter().map(|list| size_of_val(&**list)).sum()
    }

    #[inline(always)]
    fn note(&mut self, node: Node<'d>, fields: Fields, in_shadow: bool) {
        use Element::{A, Area, Html, Link, Meta, Script, Title};
        if fields.contains(Field::Resources) && resources::may_hold_urls(node) {
            self.resources.push(node);
        }
        match node.element() {
            A | Area | Meta | Script if !node.has_attributes() => {}
            A | Area if !fields.contains(Field::Links) => {}
            A | Area if node.is_copy() => self.link_copies.push(node),
            A | Area => self.links.push(node),
            // What a shadow root holds is drawn, and says nothing about the page.
            Element::Base | Html | Link | Meta | Script | Title if !in_shadow => {
                self.note_metadata(node, fields);
            }
            _ => {}
        }
    }

    fn note_metadata(&mut self, node: Node<'d>, fields: Fields) {
        if node.namespace() != Some(Namespace::Html) || node.is_copy() {
            return;
        }
        match node.element() {
            Element::Html => self.html = Some(node),
            Element::Title => self.title = self.title.or(Some(node)),
            Element::Base if self.base.is_none() && Base::is_element(node) => {
                self.base = Some(node)
            }
            Element::Link if fields.contains(Field::Canonical) && self.canonical.is_none() => {
                self.canonical = Some(node).filter(|&link| is_canonical(link));
            }
            Element::Meta if fields.intersects(Fields::OF_METAS) => self.metas.push(node),
            Element::Script if fields.contains(Field::JsonLd) => self.scripts.push(node),
            _ => {}
        }
    }
}

fn is_canonical(link: Node) -> bool {
    let rel = link.attribute("rel").unwrap_or_default();
    rel.split_ascii_whitespace().any(|kind| kind.eq_ignore_ascii_case("canonical"))
        && link.has_any_attribute(["href"])
}

/// The `href` of the first `base` in the document of `top`, inside which `found` was found.
pub(super) fn base<'d>(top: Node<'d>, found: &Elements<'d>) -> Option<Cow<'d, str>> {
    let root = top.document().root();
    let is_known = top == root && found.html.is_some();
    let base = if is_known { found.base } else { Base::element_in(top.document()) };
    base?.attribute("href")
}
