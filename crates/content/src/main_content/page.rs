//! All that the features are made from: each block's counts and lineage, and how blocks belong
//! together. A *group* is the blocks of one element, and a *kind* those that are marked up alike.

use std::ops::Range;

use super::head::{self, Echo, Head};
use super::letters::{self, Counts};
use super::lexicon::{self, Lexicon, Vocabulary};
use super::names::{Lineage, lineages, mix};
use super::outline::Outline;
use crate::simd::Simd;

/// Two blocks or more that are all of an element's. The first is the page, and is its own parent.
pub(super) struct Group {
    pub parent: u32,
    pub blocks: Range<usize>,
    /// The outermost and the innermost holder of just these blocks.
    pub outer: usize,
    pub inner: usize,
}

/// Things that are sorted into numbered kinds.
pub(super) struct Kinds {
    /// The kind of each thing.
    pub of: Vec<u32>,
    /// The number of things of each kind.
    pub counts: Vec<f32>,
}

impl Kinds {
    /// Things with one hash are of one kind. The table has no probing, so no input can make it
    /// slow, and now and then a collision splits a kind in two.
    pub(super) fn new(hashes: impl ExactSizeIterator<Item = u32>) -> Self {
        let mut slots = vec![(0, 0u32); (hashes.len() * 4).next_power_of_two().min(1 << 16)];
        let (mask, mut counts) = (slots.len() - 1, Vec::with_capacity(hashes.len()));
        let of = hashes.map(|hash| {
            let (hash, slot) = (hash | 1, &mut slots[(hash >> 8) as usize & mask]);
            if slot.0 != hash {
                *slot = (hash, counts.len() as u32);
                counts.push(0.0);
            }
            counts[slot.1 as usize] += 1.0;
            slot.1
        });
        Self { of: of.collect(), counts }
    }

    /// The sum of `amounts` over each kind.
    #[inline]
    pub(super) fn sums(&self, amounts: &[f32]) -> Vec<f32> {
        let mut sums = vec![0.0; self.counts.len()];
        for (&kind, amount) in self.of.iter().zip(amounts) {
            sums[kind as usize] += amount;
        }
        sums
    }
}

/// An amount for each block, with its sum over any range of them in constant time.
pub(super) struct Amounts {
    pub each: Vec<f32>,
    /// The sum before each block, and after the last. An `f32` would lose small amounts on a huge page.
    before: Vec<f64>,
}

impl Amounts {
    #[inline(always)]
    pub(super) fn new(amounts: impl Iterator<Item = f32>) -> Self {
        let each: Vec<_> = amounts.collect();
        let mut before = vec![0.0; each.len() + 1];
        let mut sum = 0.0;
        for (after, &amount) in before[1..].iter_mut().zip(&each) {
            sum += f64::from(amount);
            *after = sum;
        }
        Self { each, before }
    }

    #[inline(always)]
    pub(super) fn sum(&self, blocks: &Range<usize>) -> f32 {
        (self.before[blocks.end] - self.before[blocks.start]) as f32
    }

    #[inline(always)]
    pub(super) fn total(&self) -> f32 {
        self.sum(&(0..self.each.len()))
    }

    /// For each block, the sum from the start of block `origin` to its own, negative before it.
    #[inline(always)]
    pub(super) fn since(&self, origin: usize) -> impl Iterator<Item = f32> {
        let origin = self.before[origin];
        self.before.iter().map(move |before| (before - origin) as f32)
    }
}

/// The vectors that are not named otherwise have an item for each block.
pub(super) struct Page<'o> {
    pub outline: &'o Outline<'o>,
    /// One for each holder.
    pub holders: Vec<Lineage>,
    pub lineages: Vec<Lineage>,
    pub counts: Vec<Counts>,
    pub sizes: Amounts,
    pub link_sizes: Amounts,
    /// Log-odds of main content by a block's first words.
    pub openings: Vec<f32>,
    pub echoes: Vec<Echo>,
    pub headline: Option<usize>,
    /// The log-odds of each of the lexicon's genres.
    pub genres: [f32; 4],
    pub groups: Vec<Group>,
    /// Each block's innermost group, that one's parent, and its parent in turn.
    pub around: [Vec<u32>; 3],
    /// By the path of tags, and by the names of the nearest elements.
    pub kinds: [Kinds; 2],
}

/// How many words of a block's text are looked up.
const OPENING_WORDS: usize = 6;

#[inline(always)]
pub(super) fn opening<S: Simd>(
    simd: S,
    text: &str,
    bytes: Range<usize>,
) -> impl Iterator<Item = u64> {
    letters::stems(simd, text.as_bytes(), bytes).take(OPENING_WORDS)
}

/// The stems of the head's hints, marked so that they are other words than those of names.
#[inline(always)]
pub(super) fn hints<S: Simd>(simd: S, head: &Head) -> Vec<u64> {
    let mut stems = Vec::new();
    for (mark, hint) in (1..).zip(&head.hints) {
        stems.extend(
            letters::stems(simd, hint.as_bytes(), 0..hint.len()).map(|stem| stem | mark << 56),
        );
    }
    stems
}

impl<'o> Page<'o> {
    #[inline(always)]
    pub(super) fn new<S: Simd>(simd: S, outline: &'o Outline<'o>, lexicon: &Lexicon) -> Self {
        let Outline { text, blocks, .. } = outline;
        let (head, mut vocabulary) = (Head::new(outline.holders[0].node), Vocabulary::new());
        let holders = lineages(simd, outline, lexicon, &mut vocabulary);
        let genres = lexicon.genres(&vocabulary, &hints(simd, &head));
        let lineages: Vec<_> = blocks.iter().map(|block| holders[block.holder as usize]).collect();
        let (mut counts, mut openings) =
            (Vec::with_capacity(blocks.len()), Vec::with_capacity(blocks.len()));
        for block in blocks {
            counts.push(letters::count(simd, text.as_bytes(), block.bytes.clone()));
            let (mut sum, mut words) = (0, 0);
            for stem in opening(simd, text, block.bytes.clone()) {
                (sum, words) = (sum + i32::from(lexicon.get(stem).weights.text), words + 1);
            }
            openings.push(sum as f32 / (lexicon::SCALE * (words.max(1) as f32).sqrt()));
        }
        let sizes = Amounts::new(counts.iter().map(|counts| counts.size as f32));
        let link_sizes = Amounts::new(blocks.iter().zip(&sizes.each).map(|(block, size)| {
            size * (block.link_bytes as f32 / block.bytes.len().max(1) as f32).min(1.0)
        }));
        let echoes = head.echoes(outline);
        let headline = head::headline(&echoes, &lineages, &sizes.each);
        let (groups, innermost) = groups(outline);
        let parents =
            |of: &[u32]| -> Vec<_> { of.iter().map(|&it| groups[it as usize].parent).collect() };
        let second = parents(&innermost);
        let third = parents(&second);
        let kinds = [
            Kinds::new(lineages.iter().map(|lineage| lineage.path)),
            Kinds::new(lineages.iter().map(|lineage| mix(lineage.depth, lineage.style.into()))),
        ];
        let around = [innermost, second, third];
        Self {
            outline,
            holders,
            lineages,
            counts,
            sizes,
            link_sizes,
            openings,
            echoes,
            headline,
            genres,
            groups,
            around,
            kinds,
        }
    }

    pub(super) fn len(&self) -> usize {
        self.counts.len()
    }

    /// A value for each group, which is its parent's unless `own` gives one.
    #[inline(always)]
    pub(super) fn inherit<T: Copy>(&self, top: T, mut own: impl FnMut(usize, T) -> T) -> Vec<T> {
        let mut values = vec![top; self.groups.len()];
        for (index, group) in self.groups.iter().enumerate().skip(1) {
            values[index] = own(index, values[group.parent as usize]);
        }
        values
    }
}

/// The groups, and each block's innermost.
fn groups(outline: &Outline<'_>) -> (Vec<Group>, Vec<u32>) {
    let mut groups = Vec::with_capacity(outline.blocks.len() / 2 + 1);
    groups.push(Group { parent: 0, blocks: 0..outline.blocks.len(), outer: 0, inner: 0 });
    let mut of_holder = vec![0; outline.holders.len()];
    for (index, holder) in outline.holders.iter().enumerate() {
        let parent = of_holder[holder.parent as usize];
        let blocks = holder.blocks.start as usize..holder.blocks.end as usize;
        of_holder[index] = parent;
        if blocks == groups[parent as usize].blocks {
            groups[parent as usize].inner = index;
        } else if blocks.len() > 1 {
            of_holder[index] = groups.len() as u32;
            groups.push(Group { parent, blocks, outer: index, inner: index });
        }
    }
    (groups, outline.blocks.iter().map(|block| of_holder[block.holder as usize]).collect())
}

/// For each index, the value that it points to.
#[inline(always)]
pub(super) fn gather<T: Copy>(indices: &[u32], values: &[T]) -> impl Iterator<Item = T> {
    indices.iter().map(|&index| values[index as usize])
}
