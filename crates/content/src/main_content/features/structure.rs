//! Features of the groups that a block is in, of its kinds, and of the page.

use crate::main_content::lexicon::GENRES;
use crate::main_content::marks;
use crate::main_content::names::mix;
use crate::main_content::page::{Amounts, Group, Kinds, Page, gather};
use crate::main_content::table::{Features, log_odds, magnitude, share, signed_magnitude};

#[inline(always)]
pub(super) fn add(table: &mut Features, page: &Page<'_>, prose: &Amounts) {
    add_groups(table, page);
    add_headline(table, page, prose);

    let names = [["path's blocks", "path's links"], ["style's blocks", "style's links"]];
    for (kinds, [count, links]) in page.kinds.iter().zip(names) {
        let (sizes, link_sizes) = (kinds.sums(&page.sizes.each), kinds.sums(&page.link_sizes.each));
        let shares: Vec<_> =
            link_sizes.iter().zip(sizes).map(|(&it, size)| share(it, size)).collect();
        table.add(count, gather(&kinds.of, &kinds.counts).map(magnitude));
        table.add(links, gather(&kinds.of, &shares));
    }

    // What follows the heading "Related" is no better than the heading.
    let mut last = 128;
    let headings = page.lineages.iter().zip(&page.openings).map(|(lineage, &opening)| {
        last = if lineage.heading > 0 { log_odds(opening) } else { last };
        last
    });
    table.add("heading's opening", headings);

    let mut comments = 0.0;
    let comments =
        page.lineages.iter().zip(&prose.each).enumerate().map(|(block, (lineage, prose))| {
            let is_comment = lineage.marks & marks::COMMENTS != 0 && Some(block) > page.headline;
            comments += if is_comment { 1.0 + prose } else { 0.0 };
            magnitude(comments)
        });
    table.add("comments before", comments);

    // These are coarse, so that the trees cannot tell single pages by them.
    for (name, score) in GENRES.into_iter().zip(page.genres) {
        table.add_constant(name, log_odds(score) / 8);
    }
    let mut marked = [0.0; 4];
    let wanted = [marks::COMMENTS, marks::FORUM, marks::ARTICLE, marks::MAIN];
    for (lineage, size) in page.lineages.iter().zip(&page.sizes.each) {
        for (sum, mark) in marked.iter_mut().zip(wanted) {
            *sum += if lineage.marks & mark != 0 { *size } else { 0.0 };
        }
    }
    let names = ["page's comments", "page's forum", "page's article", "page's main"];
    for (name, sum) in names.into_iter().zip(marked) {
        table.add_constant(name, share(sum, page.sizes.total()).div_ceil(20));
    }
}

#[inline(always)]
fn add_groups(table: &mut Features, page: &Page<'_>) {
    let (sizes, groups) = (&page.sizes, &page.groups);
    let digits = Amounts::new(page.counts.iter().map(|counts| counts.digits as f32));
    let images = Amounts::new(page.outline.blocks.iter().map(|block| block.images_before as f32));
    // Posts, comments, teasers and products are groups that are marked up alike.
    let alike = Kinds::new(groups.iter().map(|group| {
        let lineage = &page.holders[group.outer];
        mix(lineage.path, (lineage.style & 0xfffff).into())
    }));
    let repeats: Vec<_> = gather(&alike.of, &alike.counts).map(magnitude).collect();

    let describe = |(Group { blocks, .. }, &repeats): (&Group, &u8)| {
        let (size, count) = (sizes.sum(blocks), blocks.len() as f32);
        [
            magnitude(count),
            magnitude(size / count),
            share(page.link_sizes.sum(blocks), size),
            repeats,
            share(digits.sum(blocks) * 2.0, size),
            share(images.sum(blocks), count),
            page.openings.get(blocks.start).map_or(0, |&opening| log_odds(opening)),
            page.link_sizes.each.get(blocks.start).map_or(0, |&links| magnitude(links)),
        ]
    };
    let described: Vec<_> = groups.iter().zip(&repeats).map(describe).collect();
    #[rustfmt::skip]
    let names: [&[_]; 3] = [
        &["group's blocks", "group's mean size", "group's links", "group's repeats", "group's digits",
            "group's images", "group's opening", "group's first link"],
        &["parent's blocks", "parent's mean size", "parent's links", "parent's repeats", "parent's digits",
            "parent's images", "parent's opening"],
        &["grandparent's blocks", "grandparent's mean size", "grandparent's links"],
    ];
    for (around, names) in page.around.iter().zip(names) {
        let rows: Vec<_> = gather(around, &described).map(u64::from_le_bytes).collect();
        for (index, name) in names.iter().enumerate() {
            table.add(name, rows.iter().map(|row| (row >> (8 * index)) as u8));
        }
    }
    let most = page.inherit(0, |group, above| repeats[group].max(above));
    table.add("most repeats", gather(&page.around[0], &most));
    let spans = || gather_ranges(page);
    table
        .add("place in group", spans().map(|(index, blocks)| (index - blocks.start).min(16) as u8));
    table.add("left in group", spans().map(|(index, blocks)| (blocks.end - index).min(16) as u8));
}

/// Each block's number, and the blocks of its innermost group.
#[inline(always)]
fn gather_ranges<'p>(
    page: &'p Page<'_>,
) -> impl Iterator<Item = (usize, &'p std::ops::Range<usize>)> {
    page.around[0].iter().map(|&group| &page.groups[group as usize].blocks).enumerate()
}

#[inline(always)]
fn add_headline(table: &mut Features, page: &Page<'_>, prose: &Amounts) {
    let headline = page.headline.unwrap_or(0);
    table.add_constant("has headline", page.headline.is_some().into());
    let distances = (0..page.len() as i32).map(|block| (block - headline as i32) as f32);
    table.add("blocks since headline", distances.map(signed_magnitude));
    table.add("prose since headline", prose.since(headline).map(signed_magnitude));
    table.add("links since headline", page.link_sizes.since(headline).map(signed_magnitude));
    // The size of the smallest group that has the headline too.
    let shared = page.inherit(100, |group, above| match &page.groups[group].blocks {
        blocks if blocks.contains(&headline) => share(page.sizes.sum(blocks), page.sizes.total()),
        _ => above,
    });
    table.add("shared with headline", gather(&page.around[0], &shared));
}
