//! From scores to the blocks that are kept, by rules that hold whatever the model says.

use std::ops::Range;

use super::features::chance;
use super::marks::{COMMENTS, FORUM};
use super::page::{Amounts, Page};
use super::wholes::wholes;
use crate::markdown::is_formula;

/// A block is kept if its chance is this share of the page's best.
const THRESHOLD: f32 = 0.5;

/// This many characters of main content are an article, so that comments after it are a reader's.
const SHORTEST_ARTICLE: f32 = 200.0;

/// Taken from the log-odds of what may be one comment, or an article in a `div.commentary`.
const COMMENT_PENALTY: f32 = 3.5;

/// Whether each block is kept.
pub(super) fn apply(page: &Page<'_>, scores: &[f32]) -> Vec<bool> {
    let mut chances = without_comments(page, scores);
    let wholes = wholes(page);
    for blocks in &wholes {
        let weighed = chances[blocks.clone()].iter().zip(&page.sizes.each[blocks.clone()]);
        let expected: f32 = weighed.map(|(chance, size)| chance * size).sum();
        chances[blocks.clone()].fill(expected / page.sizes.sum(blocks).max(1.0));
    }
    let threshold = THRESHOLD * best(page, &chances);
    let mut kept: Vec<_> = chances.iter().map(|&chance| chance >= threshold).collect();
    // Code and figures look little like prose, but in the midst of the text they belong to it.
    for blocks in &wholes {
        let is_kept = |block| kept.get(block) == Some(&true);
        let is_amid = is_kept(blocks.start.wrapping_sub(1)) && is_kept(blocks.end);
        if is_amid && page.link_sizes.sum(blocks) < 0.3 * page.sizes.sum(blocks) {
            kept[blocks.clone()].fill(true);
        }
    }
    keep_formulas(page, &mut kept);
    keep_headings(page, &wholes, &mut kept);
    kept
}

/// The chance of each block, which is much less for a comment under an article.
fn without_comments(page: &Page<'_>, scores: &[f32]) -> Vec<f32> {
    let [as_article, as_forum, ..] = page.genres;
    let headline = page.headline.map_or(0, |block| page.lineages[block].marks);
    let may_be_article = as_forum < as_article + 1.0 && headline & COMMENTS == 0;
    let comment_blocks = page.lineages.iter().filter(|it| it.marks & COMMENTS != 0).count();
    let mut article = 0.0;
    let blocks = scores.iter().zip(&page.lineages).zip(&page.sizes.each);
    let chances = blocks.map(|((&score, lineage), size)| {
        let is_comment = lineage.marks & (COMMENTS | FORUM) == COMMENTS;
        article += if score > -0.5 && !is_comment { *size } else { 0.0 };
        if !is_comment || !may_be_article || article < SHORTEST_ARTICLE {
            return chance(score);
        }
        let is_one_of_many = lineage.comment_blocks as usize * 2 <= comment_blocks;
        if is_one_of_many { 0.0 } else { chance(score - COMMENT_PENALTY) }
    });
    let mut chances: Vec<_> = chances.collect();
    // Only a comment has no chance at all. The heading above it goes with it.
    for block in 1..chances.len() {
        if chances[block] == 0.0 && page.lineages[block - 1].heading > 1 {
            chances[block - 1] = 0.0;
        }
    }
    chances
}

/// The highest chance of a block that is not blank. That block is kept, so the text is never empty.
fn best(page: &Page<'_>, chances: &[f32]) -> f32 {
    let mut best = 0.0;
    for (&chance, block) in chances.iter().zip(&page.outline.blocks) {
        if chance > best && !page.outline.text_of(block).trim_start().is_empty() {
            best = chance;
        }
    }
    best
}

/// Keeps the formulas that stand on lines of their own between kept lines.
fn keep_formulas(page: &Page<'_>, kept: &mut [bool]) {
    let (blocks, holders) = (&page.outline.blocks, &page.outline.holders);
    let is_in_formula = |block: usize| {
        let parent = |&index: &u32| (index > 0).then(|| holders[index as usize].parent);
        std::iter::successors(Some(blocks[block].holder), parent)
            .map(|index| &holders[index as usize])
            .take_while(|holder| holder.blocks.len() <= 1)
            .any(|holder| is_formula(holder.node))
    };
    let mut start = 0;
    for run in kept.chunk_by_mut(|a, b| a == b) {
        let end = start + run.len();
        if !run[0] && start > 0 && end < blocks.len() && (start..end).all(is_in_formula) {
            run.fill(true);
        }
        start = end;
    }
}

/// Keeps the heading of each section that is mostly kept. A section ends at the next heading of
/// its level or a higher one, or with the element that has the heading and what follows it.
fn keep_headings(page: &Page<'_>, wholes: &[Range<usize>], kept: &mut [bool]) {
    let sizes = page.sizes.each.iter().zip(&*kept);
    let kept_sizes = Amounts::new(sizes.map(|(&size, &is_kept)| if is_kept { size } else { 0.0 }));
    let (mut ends, mut wholes) = ([page.len(); 7], wholes.iter().rev().peekable());
    for block in (0..page.len()).rev() {
        let level = usize::from(page.lineages[block].heading);
        if level == 0 {
            continue;
        }
        while wholes.next_if(|whole| whole.start > block).is_some() {}
        let mut around =
            page.around.iter().map(|around| page.groups[around[block] as usize].blocks.end);
        let end = around.find(|&end| end > block + 1).unwrap_or(page.len());
        let section = block + 1..ends[level].min(end);
        ends[level..].fill(block);
        if section.is_empty() || wholes.peek().is_some_and(|whole| whole.contains(&block)) {
            continue;
        }
        let is_mostly_kept = kept_sizes.sum(&section) * 2.0 > page.sizes.sum(&section);
        // The headline is the page's title, and is no part of a text that starts further down.
        let is_title = level == 1 || page.headline == Some(block);
        kept[block] |= is_mostly_kept && (kept[block + 1] || !is_title);
    }
}
