//! The [numbers](https://html.spec.whatwg.org/multipage/grouping-content.html#ordinal-value) of list items.

use tagsift::dom::{Element, Node, NodeId};

use super::blocks::Container;

/// CommonMark's numbers have no sign and at most nine digits.
const MAX_NUMBER: i64 = 999_999_999;

pub(super) struct List {
    id: NodeId,
    /// The next item's number, in an `ol`.
    next: Option<i64>,
    step: i64,
}

impl List {
    pub(super) fn new(node: Node) -> Self {
        let is_ordered = node.element() == Element::Ol;
        let is_reversed = is_ordered && node.attribute("reversed").is_some();
        let items = || node.children().filter(|child| child.is_html(Element::Li)).count() as i64;
        let first =
            || integer(node, "start").unwrap_or_else(|| if is_reversed { items() } else { 1 });
        Self { id: node.id(), next: is_ordered.then(first), step: if is_reversed { -1 } else { 1 } }
    }
}

/// The container for an `li`, which is the next item of `list`.
pub(super) fn item(node: Node, list: Option<&mut List>) -> Container {
    let Some(list) = list else { return Container::Item { list: None, number: None } };
    let number = list.next.map(|next| integer(node, "value").unwrap_or(next));
    list.next = number.map(|number| number.saturating_add(list.step));
    Container::Item { list: Some(list.id), number: number.map(|it| it.clamp(0, MAX_NUMBER) as u32) }
}

/// The [integer](https://html.spec.whatwg.org/multipage/common-microsyntaxes.html#signed-integers)
/// that an attribute starts with.
pub(super) fn integer(node: Node, attribute: &str) -> Option<i64> {
    let value = node.attribute(attribute)?;
    let value = value.trim_ascii_start();
    let digits = value.strip_prefix(['+', '-']).unwrap_or(value);
    let rest = digits.trim_start_matches(|c: char| c.is_ascii_digit());
    value[..value.len() - rest.len()].parse().ok()
}
