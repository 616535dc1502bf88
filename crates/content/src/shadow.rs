//! [Declarative shadow roots](https://html.spec.whatwg.org/multipage/scripting.html#attr-template-shadowrootmode),
//! which a browser draws in place of their host's children.

use std::borrow::Cow;
use std::collections::HashMap;

use tagsift::Namespace;
use tagsift::dom::{Element, Node, NodeId};

/// The content of `template`, if a browser makes it the shadow root of the template's parent. The
/// content of any other template is no part of the page.
pub fn shadow_root(template: Node<'_>) -> Option<Node<'_>> {
    let is_root = declares_root(template)
        && template.parent().is_some_and(may_be_host)
        && !template.previous_siblings().any(declares_root);
    template.content().filter(|_| is_root)
}

/// The shadow roots inside `node`, with those inside each of them.
pub fn shadow_roots(node: Node<'_>) -> Vec<Node<'_>> {
    let (mut roots, mut searched, mut tree) = (Vec::new(), 0, Some(node));
    while let Some(top) = tree {
        let templates = top.descendants().filter(|node| node.element() == Element::Template);
        roots.extend(templates.filter_map(shadow_root));
        tree = roots.get(searched).copied();
        searched += 1;
    }
    roots
}

fn declares_root(node: Node) -> bool {
    let is_mode =
        |mode: Cow<str>| ["open", "closed"].iter().any(|it| mode.eq_ignore_ascii_case(it));
    node.is_html(Element::Template) && node.attribute("shadowrootmode").is_some_and(is_mode)
}

/// <https://dom.spec.whatwg.org/#valid-shadow-host-name>
fn may_be_host(node: Node) -> bool {
    use Element::*;
    node.namespace() == Some(Namespace::Html)
        && match node.element() {
            Article | Aside | Blockquote | Body | Div | Footer | Header | Main | Nav | P | Span => {
                true
            }
            H1 | H2 | H3 | H4 | H5 | H6 | Section => true,
            _ => node.name().is_some_and(|name| name.contains('-')),
        }
}

/// The children of hosts, by the `slot` in which they are drawn.
#[derive(Default)]
pub(crate) struct Slots(HashMap<NodeId, Vec<NodeId>>);

impl Slots {
    /// Those of all the shadow roots inside `top`.
    pub(crate) fn inside(top: Node) -> Self {
        let (mut slots, mut trees) = (Self::default(), shadow_roots(top));
        trees.push(top);
        for node in trees.into_iter().flat_map(Node::descendants) {
            if let Some(root) = shadow_root(node) {
                slots.assign(node, root);
            }
        }
        slots
    }

    /// Fills the slots of `root` with the siblings that follow its `template`. Only the first slot of
    /// a name is filled. Returns the nodes that no slot takes, in document order.
    pub(crate) fn assign<'d>(&mut self, template: Node<'d>, root: Node<'d>) -> Vec<Node<'d>> {
        let mut by_name = HashMap::<_, Vec<_>>::new();
        for child in template.next_siblings() {
            by_name.entry(child.attribute("slot").unwrap_or_default()).or_default().push(child);
        }
        for slot in root.descendants().filter(|node| node.is_html(Element::Slot)) {
            if let Some(nodes) = by_name.remove(&slot.attribute("name").unwrap_or_default()) {
                self.0.insert(slot.id(), nodes.into_iter().map(Node::id).collect());
            }
        }
        let mut rest: Vec<_> = by_name.into_values().flatten().collect();
        rest.sort_unstable_by_key(|node| node.id());
        rest
    }

    pub(crate) fn get(&self, slot: NodeId) -> Option<&[NodeId]> {
        self.0.get(&slot).map(Vec::as_slice)
    }
}
