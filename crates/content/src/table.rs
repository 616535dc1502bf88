//! Tells a table of data from one that lays out a page.

use tagsift::dom::{Element, Node, NodeKind};

use crate::element::is_code_block;

/// In a table with no header cells, a cell with more bytes of text, or more lines, is a part of a page.
const MAX_PLAIN_CELL: (usize, usize) = (1000, 8);

/// Whether the cells hold no more than a line of Markdown can. The search ends at a nested table,
/// so all the searches of a page together read it once.
pub(crate) fn holds_data(table: Node) -> bool {
    use Element::*;
    if table.attribute("role").is_some_and(|role| matches!(&*role, "none" | "presentation")) {
        return false;
    }
    let (mut has_header_cell, mut has_page_part) = (false, false);
    let (mut bytes, mut lines) = (0, 0);
    for node in table.descendants() {
        match node.element() {
            element if is_code_block(element) => return false,
            Table => return false,
            Template if crate::shadow_root(node).is_some() => return false,
            Td | Th => (bytes, lines) = (0, 0),
            Blockquote | Form | H1 | H2 | H3 | H4 | H5 | H6 | Hr => has_page_part = true,
            Br | Li | P => lines += 1,
            _ if node.kind() == NodeKind::Text && !node.is_blank() => bytes += node.text().len(),
            _ => {}
        }
        has_header_cell |= matches!(node.element(), Th | Thead);
        has_page_part |= bytes > MAX_PLAIN_CELL.0 || lines > MAX_PLAIN_CELL.1;
    }
    has_header_cell || !has_page_part
}
