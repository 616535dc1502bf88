//! What each element's tag, `class`, `id`, `role` and `itemprop` say, with those of its ancestors.

use std::ops::Range;

use tagsift::dom::{Element, Node};

use super::letters::stems;
use super::lexicon::{Lexicon, SCALE, Vocabulary};
use super::marks::{self, Marks};
use super::outline::Outline;
use crate::simd::Simd;

/// What a parent's names count for in the near score, beside its child's.
pub(super) const NEAR_DECAY: f32 = 0.5;

/// The names of all holders of a block, one after the other.
pub(super) struct Names {
    bytes: Vec<u8>,
    ends: Vec<usize>,
}

impl Names {
    pub(super) fn new(outline: &Outline<'_>) -> Self {
        let mut bytes = Vec::with_capacity(outline.holders.len() * 32 + 64);
        let ends = outline.holders.iter().map(|holder| {
            if !holder.blocks.is_empty() {
                for attribute in holder.node.attributes() {
                    if matches!(&*attribute.name, "class" | "id" | "role" | "itemprop") {
                        bytes.extend_from_slice(attribute.value.as_bytes());
                        bytes.push(b' ');
                    }
                }
            }
            bytes.len()
        });
        Self { ends: ends.collect(), bytes }
    }

    #[inline(always)]
    fn range(&self, holder: usize) -> Range<usize> {
        holder.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[holder]
    }

    #[inline(always)]
    pub(super) fn stems<S: Simd>(&self, simd: S, holder: usize) -> impl Iterator<Item = u64> {
        stems(simd, &self.bytes, self.range(holder))
    }
}

/// A tag as a word that no name can be.
#[inline(always)]
pub(super) fn tag_stem(element: Node<'_>) -> u64 {
    let name = element.name().unwrap_or_default();
    name.bytes().take(7).fold(u64::from(b'<'), |stem, byte| stem << 8 | u64::from(byte))
}

/// A holder in its place.
#[derive(Clone, Copy, Default)]
pub(super) struct Lineage {
    /// Log-odds of main content: by the names of all ancestors, and mostly by the nearest.
    pub far: f32,
    pub near: f32,
    /// The least that one ancestor adds to `far`.
    pub worst: f32,
    pub marks: Marks,
    /// The number of blocks in the innermost element that is marked as comments.
    pub comment_blocks: u32,
    /// Hashes of the tags from the top down, and of the first names of the nearest elements.
    pub path: u32,
    pub style: u32,
    pub depth: u32,
    /// The innermost block element, and the level of the heading that it is in.
    pub block: Element,
    pub heading: u8,
}

#[inline(always)]
pub(super) fn mix(hash: u32, more: u64) -> u32 {
    ((more ^ u64::from(hash) << 24).wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32)
        as u32
}

/// The lineage of each holder.
#[inline(always)]
pub(super) fn lineages<S: Simd>(
    simd: S,
    outline: &Outline<'_>,
    lexicon: &Lexicon,
    vocabulary: &mut Vocabulary,
) -> Vec<Lineage> {
    let names = Names::new(outline);
    let mut lineages = vec![Lineage::default(); outline.holders.len()];
    for (index, holder) in outline.holders.iter().enumerate().skip(1) {
        if holder.blocks.is_empty() {
            continue;
        }
        let (element, parent) = (holder.node.element(), lineages[holder.parent as usize]);
        let tag = tag_stem(holder.node);
        let weights = lexicon.meet(tag, vocabulary).weights;
        let (mut far, mut near) = (i32::from(weights.far), i32::from(weights.near));
        let (mut marks, mut count, mut first) = (0, 1, 0);
        for stem in names.stems(simd, index) {
            let entry = lexicon.meet(stem, vocabulary);
            far += i32::from(entry.weights.far);
            near += i32::from(entry.weights.near);
            marks |= entry.marks();
            first = if count == 1 { stem } else { first };
            count += 1;
        }
        // The names of what holds nearly all say what the page has, as in `with-sidebar`.
        let is_wrapper = holder.blocks.len() * 10 > outline.blocks.len() * 9;
        let marks = if is_wrapper { marks & marks::FORUM } else { marks };
        let scale = 1.0 / (SCALE * (count as f32).sqrt());
        let own_style = mix(mix(0, tag), first) >> 22;
        lineages[index] = Lineage {
            far: parent.far + far as f32 * scale,
            near: parent.near * NEAR_DECAY + near as f32 * scale,
            worst: parent.worst.min(far as f32 * scale),
            marks: parent.marks | marks | marks::of_tag(element),
            comment_blocks: if marks & marks::COMMENTS == 0 {
                parent.comment_blocks
            } else {
                holder.blocks.len() as u32
            },
            path: if holder.is_block { mix(parent.path, tag) } else { parent.path },
            // Ten bits to an element, so the fourth is shifted out.
            style: (parent.style << 10 | own_style) & 0x3fff_ffff,
            depth: parent.depth + u32::from(holder.is_block),
            block: if holder.is_block { element } else { parent.block },
            heading: parent.heading.max(marks::heading_level(element)),
        };
    }
    lineages
}
