//! The language and the direction that an element declares, for `:lang()` and `:dir()`.

use std::borrow::Cow;

use super::attribute::has_keyword;
use crate::Namespace;
use crate::dom::{Edge, Element, Node, NodeKind};

/// The [language](https://html.spec.whatwg.org/multipage/dom.html#language) that an element declares.
fn declared(node: Node<'_>) -> Option<Cow<'_, str>> {
    match node.namespace()? {
        Namespace::Html => node.attribute("lang"),
        _ => node.attribute("xml:lang").or_else(|| node.attribute("lang")),
    }
}

/// The language of the last `<meta http-equiv=content-language>`.
fn of_pragma(root: Node) -> Option<Box<str>> {
    let metas = root.descendants().filter(|it| it.is_html(Element::Meta));
    let pragmas = metas.filter(|&meta| has_keyword(meta, "http-equiv", "content-language"));
    pragmas.filter_map(|meta| meta.attribute("content")).last().map(Box::from)
}

/// [Extended filtering](https://www.rfc-editor.org/rfc/rfc4647#section-3.3.2): `de-DE` covers
/// `de-Latn-DE`, and `*-CH` covers `fr-CH`.
pub(super) fn is_in_range(tag: &str, range: &str) -> bool {
    let (mut subtags, mut wanted) = (tag.split('-'), range.split('-'));
    let (Some(language), Some(first)) = (subtags.next(), wanted.next()) else { return false };
    (language.eq_ignore_ascii_case(first) || first == "*" && !language.is_empty())
        && wanted.filter(|&wanted| wanted != "*").all(|wanted| {
            // A subtag of one letter starts an extension, and is not passed over.
            let found = subtags.find(|it| it.eq_ignore_ascii_case(wanted) || it.len() == 1);
            found.is_some_and(|it| it.eq_ignore_ascii_case(wanted))
        })
}

#[derive(PartialEq)]
enum Dir {
    LeftToRight,
    RightToLeft,
    Auto,
}

fn dir(node: Node) -> Option<Dir> {
    node.namespace().filter(|&namespace| namespace == Namespace::Html)?;
    match node.attribute("dir").map(|value| value.to_ascii_lowercase()).as_deref() {
        Some("ltr") => Some(Dir::LeftToRight),
        Some("rtl") => Some(Dir::RightToLeft),
        Some("auto") => Some(Dir::Auto),
        _ if node.element() == Element::Bdi => Some(Dir::Auto),
        _ => (node.element() == Element::Input && has_keyword(node, "type", "tel"))
            .then_some(Dir::LeftToRight),
    }
}

/// The [directionality](https://html.spec.whatwg.org/multipage/dom.html#the-directionality) of a node
/// that does not inherit it.
pub(super) fn is_right_to_left(node: Node) -> Option<bool> {
    Some(match dir(node)? {
        Dir::Auto if node.element() == Element::Input => {
            node.attribute("value").and_then(|value| starts_right_to_left(&value)) == Some(true)
        }
        Dir::Auto => text_is_right_to_left(node),
        dir => dir == Dir::RightToLeft,
    })
}

fn text_is_right_to_left(top: Node) -> bool {
    let mut edges = top.traverse();
    edges.next();
    while let Some(edge) = edges.next() {
        let Edge::Open(node) = edge else { continue };
        if node.kind() == NodeKind::Text {
            if let Some(answer) = starts_right_to_left(&node.text()) {
                return answer;
            }
        } else if matches!(node.element(), Element::Script | Element::Style | Element::Textarea)
            || dir(node).is_some()
        {
            edges.skip_children();
        }
    }
    false
}

/// The direction of the first letter or direction mark, told by the blocks that Unicode keeps for
/// scripts that are written from right to left.
fn starts_right_to_left(text: &str) -> Option<bool> {
    let is_strong = |&it: &char| it.is_alphabetic() || matches!(it, '\u{200E}' | '\u{200F}');
    let first = u32::from(text.chars().find(is_strong)?);
    Some(matches!(
        first,
        0x590..=0x8FF | 0x200F | 0xFB1D..=0xFDFF | 0xFE70..=0xFEFF | 0x10800..=0x10FFF | 0x1E800..=0x1EFFF
    ))
}

/// The language of a node that does not inherit it.
pub(super) fn own(node: Node<'_>) -> Option<Cow<'_, str>> {
    if node.kind() != NodeKind::Document {
        return declared(node);
    }
    node.document()
        .page_state
        .language
        .get_or_init(|| of_pragma(node))
        .as_deref()
        .map(Cow::Borrowed)
}
