//! Code that is laid out as a table, with a row for each line, as on GitHub and in "view source".

use std::borrow::Cow;

use tagsift::dom::{Element, Node, NodeKind};

use crate::element::{Look, has_class, is_code_block};
use crate::style::WhiteSpace;

/// How far a cell's first text may lie from its start, in nodes.
const NEARBY: usize = 8;

/// The element that holds each row's code, if `table` is such a listing: the last cell of each row is
/// code, the others are blank or number the lines, and either a line is indented or a highlighter
/// has named the cells.
pub(super) fn lines(table: Node<'_>) -> Option<Vec<Node<'_>>> {
    let (mut lines, mut is_certain, mut number) = (Vec::new(), false, None);
    if elements(table).any(|group| group.is_html(Element::Caption)) {
        return None;
    }
    for row in elements(table).flat_map(elements).filter(|row| row.is_html(Element::Tr)) {
        let cell = elements(row).last().filter(|cell| cell.is_html(Element::Td))?;
        for gutter in elements(row).take_while(|&it| it != cell) {
            if let Some(text) = Some(short_text(gutter)?).filter(|text| !text.trim().is_empty()) {
                let own: u32 = text.trim().parse().ok()?;
                if number.replace(own).is_some_and(|last| own.checked_sub(last) != Some(1)) {
                    return None;
                }
            }
        }
        let mut inside = cell.children().filter(|child| !child.is_blank());
        let only = inside.next().filter(|&only| inside.next().is_none() && is_code(only));
        let line = only.or(Some(cell).filter(|&cell| is_code(cell)))?;
        is_certain |= has_class(cell, is_highlighters) || is_indented(line);
        lines.push(line);
    }
    let holds_block = |node: Node| node.is_html(Element::Table) || is_code_block(node.element());
    (is_certain && lines.len() > 1 && !table.descendants().any(holds_block)).then_some(lines)
}

/// Whether a line has no text, so that nothing would keep its place.
pub(super) fn is_empty(line: Node) -> bool {
    short_text(line).is_some_and(|text| text.is_empty())
}

fn elements(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    node.children().filter(|child| child.kind() == NodeKind::Element)
}

/// The text of an element, if that is small.
fn short_text(node: Node<'_>) -> Option<Cow<'_, str>> {
    node.descendants().nth(NEARBY).is_none().then(|| node.text())
}

fn is_highlighters(class: &str) -> bool {
    matches!(class, "blob-code" | "hljs-ln-code" | "line-content" | "line_content")
}

fn is_code(node: Node) -> bool {
    matches!(node.element(), Element::Code | Element::Tt)
        || has_class(node, |class| is_highlighters(class) || class.contains("code"))
        || Look::of(node).white_space == Some(WhiteSpace::Keep)
}

/// A line feed shows that the white space is only the page's own layout.
fn is_indented(line: Node) -> bool {
    let first = line.descendants().take(NEARBY).find(|node| node.kind() == NodeKind::Text);
    first.map(Node::text).is_some_and(|text| {
        (text.starts_with("  ") || text.starts_with('\t')) && !text.contains('\n')
    })
}
