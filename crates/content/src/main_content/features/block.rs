//! Features of a block itself, and of those next to it.

use tagsift::dom::Element;

use crate::main_content::marks;
use crate::main_content::names::mix;
use crate::main_content::page::{Kinds, Page, gather};
use crate::main_content::table::{Features, log_odds, magnitude, share};

#[inline(always)]
pub(super) fn add(table: &mut Features, page: &Page<'_>) {
    let (outline, sizes) = (page.outline, &page.sizes.each);
    let (blocks, lineages) = (outline.blocks.iter(), page.lineages.iter());
    let few = |count: u32| count.min(32) as u8;

    let size = table.add("size", sizes.iter().map(|&size| magnitude(size)));
    table.add_neighbours(["size before", "size after"], size, 1);
    table.add_neighbours(["size two before", "size two after"], size, 2);
    let links = page.link_sizes.each.iter().zip(sizes);
    let links = table.add("links", links.map(|(&links, &size)| share(links, size)));
    table.add_neighbours(["links before", "links after"], links, 1);
    table.add("link target", blocks.clone().map(|block| block.target as u8));
    table.add("starts with link", blocks.clone().map(|block| block.starts_with_link.into()));
    table.add("text nodes", blocks.clone().map(|block| few(block.text_nodes)));
    let tags = table.add("tags", blocks.clone().map(|block| few(block.tags_before)));
    table.add_neighbours(["tags before", "tags after"], tags, 1);
    table.add("images", blocks.clone().map(|block| few(block.images_before)));

    let counts = page.counts.iter().zip(sizes);
    table.add("stops", counts.clone().map(|(it, &size)| share(it.stops as f32 * 4.0, size)));
    let digits =
        table.add("digits", counts.clone().map(|(it, &size)| share(it.digits as f32, size)));
    table.add_neighbours(["digits before", "digits after"], digits, 1);
    table.add("capitals", counts.map(|(it, &size)| share(it.capitals as f32, size)));
    let endings = table.add("ending", blocks.clone().map(|block| ending(outline.text_of(block))));
    table.add_neighbours(["ending before", "ending after"], endings, 1);
    let openings = table.add("opening", page.openings.iter().map(|&score| log_odds(score)));
    table.add_neighbours(["opening before", "opening after"], openings, 1);
    table.add("echo", page.echoes.iter().map(|&echo| echo as u8));

    let copies = Kinds::new(blocks.map(|block| text_hash(outline.text_of(block).as_bytes())));
    table.add("copies", gather(&copies.of, &copies.counts).map(magnitude));
    // Kinds are numbered in the order in which they first occur.
    let mut next_new = 0;
    let is_repeat = copies.of.iter().map(|&kind| {
        let is_repeat = kind != next_new;
        next_new += u32::from(!is_repeat);
        u8::from(is_repeat)
    });
    table.add("is repeat", is_repeat);

    let tag = table.add("tag", lineages.clone().map(|it| tag_rank(it.block, it.heading)));
    table.add_neighbours(["tag before", "tag after"], tag, 1);
    table.add("far names", lineages.clone().map(|lineage| log_odds(lineage.far)));
    table.add("worst names", lineages.clone().map(|lineage| log_odds(lineage.worst * 2.0)));
    let near = table.add("near names", lineages.clone().map(|lineage| log_odds(lineage.near)));
    table.add_neighbours(["near names before", "near names after"], near, 1);
    let all_marks: Vec<_> = lineages.map(|lineage| lineage.marks).collect();
    for (name, mark) in marks::FEATURES {
        table.add(name, all_marks.iter().map(|marks| u8::from(marks & mark != 0)));
    }
}

/// How much a text's end is like that of a sentence.
#[inline]
fn ending(text: &str) -> u8 {
    match text.chars().next_back() {
        Some('…' | ']' | '»' | '>' | '→' | '›') => 0,
        Some('.') if text.ends_with("..") => 0,
        Some('0'..='9') => 1,
        Some(':' | '：') => 3,
        Some(')' | ',' | ';' | '，' | '；' | '）') => 4,
        Some('?' | '!' | '？' | '！' | '؟') => 5,
        Some('.' | '。' | '।' | '۔' | '։' | '።' | '"' | '”' | '“' | '」') => 6,
        _ => 2,
    }
}

/// Of a text's length and its two ends.
#[inline]
fn text_hash(text: &[u8]) -> u32 {
    match (text.first_chunk(), text.last_chunk()) {
        (Some(&first), Some(&last)) => {
            mix(mix(text.len() as u32, u64::from_le_bytes(first)), u64::from_le_bytes(last))
        }
        _ => mix(0, text.iter().fold(0, |word, &byte| word << 8 | u64::from(byte))),
    }
}

/// Block elements in an order that puts those next to each other which are used alike.
#[inline]
fn tag_rank(block: Element, heading: u8) -> u8 {
    match block {
        _ if heading > 0 => heading,
        Element::Dt | Element::Summary | Element::Caption => 7,
        Element::P | Element::Blockquote => 8,
        Element::Pre => 9,
        Element::Li | Element::Dd => 10,
        Element::Td | Element::Th => 11,
        Element::Div => 12,
        _ => 13,
    }
}
