//! Features from the first pass's scores of a block and of those around it.

use crate::main_content::page::{Amounts, Page, gather};
use crate::main_content::table::{Features, log_odds, magnitude, share};

/// What a block's neighbour counts for, beside the block, in a running mean.
const DECAY: f32 = 0.75;

#[inline(always)]
pub(super) fn add(table: &mut Features, page: &Page<'_>, scores: &[f32], expected: &Amounts) {
    let sizes = &page.sizes;
    let own = table.add("score", scores.iter().map(|&score| log_odds(score)));
    table.add_neighbours(["score before", "score after"], own, 1);
    table.add_neighbours(["score two before", "score two after"], own, 2);
    let best = scores.iter().fold(f32::MIN, |best, &score| if score > best { score } else { best });
    table.add("score below best", scores.iter().map(|score| log_odds(score - best)));

    let blocks = || scores.iter().zip(&sizes.each).zip(&expected.each);
    let (mut behind, mut ahead) = (Trail::default(), Trail::default());
    let before: Vec<_> =
        blocks().map(|((&score, &size), &it)| behind.pass(score, size, it)).collect();
    let after: Vec<_> =
        blocks().rev().map(|((&score, &size), &it)| ahead.pass(score, size, it)).collect();
    table.add("density before", before.iter().map(|seen| share(seen.expected, seen.size)));
    table.add("density after", after.iter().rev().map(|seen| share(seen.expected, seen.size)));
    table.add("gap before", before.iter().map(|seen| magnitude(seen.gap)));
    table.add("gap after", after.iter().rev().map(|seen| magnitude(seen.gap)));

    let mut last = 0;
    let headings = page.lineages.iter().zip(scores).map(|(lineage, &score)| {
        last = if lineage.heading > 0 { log_odds(score) } else { last };
        last
    });
    table.add("heading's score", headings);

    // The group that would be the best answer if it were kept whole.
    let gains = page.groups.iter().map(|it| 2.0 * expected.sum(&it.blocks) - sizes.sum(&it.blocks));
    let best = gains.enumerate().max_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(group, _)| group);
    let inside = page.inherit(best == 0, |group, above| above || group == best);
    table.add("in best group", gather(&page.around[0], &inside).map(u8::from));
    let best = &page.groups[best].blocks;
    table.add_constant("best group's mass", share(expected.sum(best), expected.total()) / 10);
}

/// What lies on one side of a block.
#[derive(Clone, Copy)]
struct Trail {
    expected: f32,
    size: f32,
    /// The size of the text up to the nearest block that is surely main content.
    gap: f32,
}

impl Default for Trail {
    fn default() -> Self {
        Self { expected: 0.0, size: 1.0, gap: 1e6 }
    }
}

impl Trail {
    /// Steps over a block, and returns the trail before it.
    #[inline(always)]
    fn pass(&mut self, score: f32, size: f32, expected: f32) -> Self {
        let gap = if score > 1.0 && size > 60.0 { 0.0 } else { self.gap + size };
        let next = Self {
            expected: self.expected * DECAY + expected,
            size: self.size * DECAY + size,
            gap,
        };
        std::mem::replace(self, next)
    }
}
