//! [Declarative shadow roots](https://html.spec.whatwg.org/multipage/scripting.html#attr-template-shadowrootmode),
//! which a browser draws in place of their host's children.

use std::borrow::Cow;
use std::collections::HashMap;

use tagsift::Namespace;
use tagsift::dom::{Element, Node};

/// The content of `template`, if a browser makes it the shadow root of the template's parent. The
/// content of any other template is no part of the page.
pub fn shadow_root(template: Node<'_>) -> Option<Node<'_>> {
    let is_root = declares_root(template)
        && template.parent().is_some_and(may_be_host)
        && !template.previous_siblings().any(declares_root);
    template.content().filter(|_| is_root)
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

/// The children of a host that follow its shadow root, by the name of the slot that they ask for.
pub(crate) struct Slottables<'d>(HashMap<Cow<'d, str>, Vec<Node<'d>>>);

impl<'d> Slottables<'d> {
    pub(crate) fn after(template: Node<'d>) -> Self {
        let mut by_slot = HashMap::<_, Vec<_>>::new();
        for child in template.next_siblings() {
            by_slot.entry(child.attribute("slot").unwrap_or_default()).or_default().push(child);
        }
        Self(by_slot)
    }

    /// Only the first slot of a name is filled.
    pub(crate) fn take(&mut self, slot: Node<'d>) -> Option<Vec<Node<'d>>> {
        self.0.remove(&slot.attribute("name").unwrap_or_default())
    }

    /// Those that no slot has taken, in document order.
    pub(crate) fn take_rest(&mut self) -> Vec<Node<'d>> {
        let mut rest: Vec<_> = self.0.drain().flat_map(|(_, nodes)| nodes).collect();
        rest.sort_unstable_by_key(|node| node.id());
        rest
    }
}
