//! The tables, lists and code blocks that are kept or dropped whole.
//!
//! Pages also use tables and lists for columns, posts and teasers. Those are just their blocks.

use std::ops::Range;

use tagsift::dom::Element;

use super::page::Page;

/// A cell with more characters, or more blocks, is a part of the page unless the table has headers.
const LARGEST_CELL: (f32, usize) = (500.0, 8);

/// What is inside an element.
#[derive(Clone, Copy, Default)]
struct Inside {
    /// A `div` or the like with several blocks, or a menu in a cell.
    has_section: bool,
    has_large_cell: bool,
    has_header_cell: bool,
}

/// The blocks of each outermost one, in order.
pub(super) fn wholes(page: &Page<'_>) -> Vec<Range<usize>> {
    use Element as E;
    let holders = &page.outline.holders;
    let mut insides = vec![Inside::default(); holders.len()];
    let mut wholes: Vec<Range<usize>> = Vec::new();
    for (index, holder) in holders.iter().enumerate().skip(1).rev() {
        let blocks = holder.blocks.start as usize..holder.blocks.end as usize;
        if blocks.is_empty() {
            continue;
        }
        let mut inside = insides[index];
        let is_whole = match holder.node.element() {
            E::Pre | E::Listing | E::Xmp => true,
            E::Code => holder.is_block || blocks.len() > 1,
            E::Ul | E::Ol | E::Dl | E::Menu => !inside.has_section,
            E::Table => {
                let is_data =
                    !inside.has_section && (inside.has_header_cell || !inside.has_large_cell);
                // A table around this one lays out the page.
                inside.has_section = blocks.len() > 2;
                is_data
            }
            E::Div | E::Article | E::Section | E::Form => {
                inside.has_section |= blocks.len() > 2;
                false
            }
            cell @ (E::Td | E::Th) => {
                let size = page.sizes.sum(&blocks);
                inside.has_section |= blocks.len() > 2 && page.link_sizes.sum(&blocks) > 0.8 * size;
                inside.has_large_cell |= size > LARGEST_CELL.0 || blocks.len() > LARGEST_CELL.1;
                inside.has_header_cell |= cell == E::Th;
                false
            }
            _ => false,
        };
        if is_whole {
            while wholes.pop_if(|inner| inner.start < blocks.end).is_some() {}
            wholes.push(blocks);
        }
        let parent = &mut insides[holder.parent as usize];
        parent.has_section |= inside.has_section;
        parent.has_large_cell |= inside.has_large_cell;
        parent.has_header_cell |= inside.has_header_cell;
    }
    wholes.reverse();
    wholes
}
