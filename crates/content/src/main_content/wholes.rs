//! The tables, lists and code blocks that are kept or dropped whole.
//!
//! Pages also use tables and lists for columns, posts and teasers. Those are just their blocks, as is
//! any table that Markdown takes for layout.

use std::ops::Range;

use tagsift::dom::Element;

use super::page::Page;
use crate::table::holds_data;

/// The blocks of each outermost one, in order.
pub(super) fn wholes(page: &Page<'_>) -> Vec<Range<usize>> {
    use Element as E;
    let holders = &page.outline.holders;
    // Whether an element holds a `div`, a table or the like with several blocks, or a menu in a cell.
    let mut sectioned = vec![false; holders.len()];
    let mut wholes: Vec<Range<usize>> = Vec::new();
    for (index, holder) in holders.iter().enumerate().skip(1).rev() {
        let blocks = holder.blocks.start as usize..holder.blocks.end as usize;
        if blocks.is_empty() {
            continue;
        }
        let is_whole = match holder.node.element() {
            E::Pre | E::Listing | E::Xmp => true,
            E::Code => holder.is_block || blocks.len() > 1,
            E::Ul | E::Ol | E::Dl | E::Menu => !sectioned[index],
            E::Table => !sectioned[index] && holds_data(holder.node),
            _ => false,
        };
        let is_section = blocks.len() > 2
            && match holder.node.element() {
                E::Div | E::Article | E::Section | E::Form | E::Table => true,
                E::Td | E::Th => page.link_sizes.sum(&blocks) > 0.8 * page.sizes.sum(&blocks),
                _ => false,
            };
        sectioned[holder.parent as usize] |= sectioned[index] || is_section;
        if is_whole {
            while wholes.pop_if(|inner| inner.start < blocks.end).is_some() {}
            wholes.push(blocks);
        }
    }
    wholes.reverse();
    wholes
}
