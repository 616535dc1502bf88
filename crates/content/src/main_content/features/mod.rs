//! The features of the two passes. The trainer gets them from here too.
//!
//! A model knows a feature by its column, so any change in this folder needs new weights.

mod block;
mod mass;
mod scores;
mod structure;

use super::marks;
use super::page::{Amounts, Page};
use super::table::Features;

/// What can be seen in the page.
#[inline(always)]
pub(super) fn first(page: &Page<'_>) -> Features {
    let mut table = Features::new(page.len());
    let prose = prose(page);
    block::add(&mut table, page);
    structure::add(&mut table, page, &prose);
    mass::add(&mut table, page, &prose);
    table
}

/// Adds what the first pass made of each block's surroundings.
#[inline(always)]
pub(super) fn second(table: &mut Features, page: &Page<'_>, scores: &[f32]) {
    let expected = scores.iter().zip(&page.sizes.each).map(|(&score, size)| chance(score) * size);
    let expected = Amounts::new(expected);
    scores::add(table, page, scores, &expected);
    mass::add(table, page, &expected);
}

/// Close to the logistic function, and the same on every machine. It is never 0.
#[inline(always)]
pub(super) fn chance(log_odds: f32) -> f32 {
    let half = (log_odds * 0.5).clamp(-3.0, 3.0);
    (0.5 + 0.5 * half * (27.0 + half * half) / (27.0 + 9.0 * half * half)).max(0.001)
}

/// How much of each block looks like running text.
#[inline(always)]
fn prose(page: &Page<'_>) -> Amounts {
    const APART: marks::Marks = marks::NAV | marks::FOOTER | marks::COMMENTS | marks::CONTROL;
    let blocks = page.sizes.each.iter().zip(&page.link_sizes.each).zip(&page.lineages);
    Amounts::new(blocks.map(|((size, links), lineage)| {
        let unlinked = size - links;
        let prose = (unlinked - links - 30.0).max(0.0) + unlinked * 0.1;
        if lineage.marks & APART == 0 { prose } else { prose * 0.2 }
    }))
}
