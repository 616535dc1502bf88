//! Boosted decision trees, which score 64 blocks at once and take no branch.
//!
//! A tree is stored in the order in which it grew. Every block starts in leaf 0, and split `n`
//! moves those of one leaf whose feature is above a threshold to the new leaf `n + 1`.

use std::slice::ChunksExact;

use fearless_simd::{i8x16, i8x64, i16x32, prelude::*, u8x64};

/// The number of blocks that are scored at once.
pub(crate) const LANES: usize = 64;

const LEAVES: usize = 16;

/// What a leaf's log-odds are multiplied by, so that they are an integer.
const SCALE: f32 = 128.0;

/// Three bytes for each split: the leaf, the feature and the threshold. Then each leaf's value.
pub(crate) type Tree = [u8; 3 * (LEAVES - 1) + LEAVES];

/// The log-odds that each block is main content. Each of the `columns` is a feature, with a byte
/// for each of the `rows` blocks, and is padded to a multiple of [`LANES`].
#[inline(always)]
pub(crate) fn score<S: Simd>(
    simd: S,
    trees: &[Tree],
    rows: usize,
    columns: &ChunksExact<'_, u8>,
) -> Vec<f32> {
    let mut scores = Vec::with_capacity(rows.next_multiple_of(LANES));
    // Any byte is an index of this. The vectors are signed, since x86 compares only those.
    let mut features = [i8x64::splat(simd, 0); 256];
    for start in (0..rows).step_by(LANES) {
        for (feature, column) in features.iter_mut().zip(columns.clone()) {
            *feature = (u8x64::from_slice(simd, &column[start..start + LANES]) ^ 0x80).bitcast();
        }
        let mut sums = [i16x32::splat(simd, 0); 2];
        for tree in trees {
            let (splits, values) = tree.split_at(3 * (LEAVES - 1));
            let mut leaves = i8x64::splat(simd, 0);
            for (new_leaf, &[leaf, feature, threshold]) in (1..).zip(splits.as_chunks().0) {
                let is_above = features[usize::from(feature)].simd_gt(threshold as i8);
                let moves = leaves.simd_eq(leaf as i8) & is_above;
                leaves = moves.select(i8x64::splat(simd, new_leaf), leaves);
            }
            let values = i8x16::from_fn(simd, |leaf| values[leaf] as i8);
            let leaves: u8x64<S> = leaves.bitcast();
            let (low, high) = i8x64::block_splat(values).swizzle_dyn_within_blocks(leaves).widen();
            sums = [sums[0] + low, sums[1] + high];
        }
        for half in sums {
            scores.extend(half.as_slice().iter().map(|&sum| f32::from(sum) / SCALE));
        }
    }
    scores.truncate(rows);
    scores
}

#[test]
fn each_level_scores_as_a_walk_through_the_splits_does() {
    const FEATURES: usize = 5;
    let mut random = tagsift_testkit::soup::Random(7);
    let (rows, stride) = (100, 2 * LANES);
    let table = Vec::from_iter((0..FEATURES * stride).map(|_| random.below(256) as u8));
    let trees: [Tree; 40] = std::array::from_fn(|_| {
        std::array::from_fn(|at| {
            let limit = if at / 3 < LEAVES - 1 { [at / 3 + 1, FEATURES, 256][at % 3] } else { 256 };
            random.below(limit) as u8
        })
    });
    let value = |tree: &Tree, row: usize| {
        let (splits, values) = tree.split_at(3 * (LEAVES - 1));
        let mut place = 0;
        for (new_leaf, &[leaf, feature, threshold]) in (1..).zip(splits.as_chunks().0) {
            // The threshold is stored with its highest bit flipped.
            if place == leaf && table[usize::from(feature) * stride + row] > threshold ^ 0x80 {
                place = new_leaf;
            }
        }
        f32::from(values[usize::from(place)] as i8) / SCALE
    };
    let expected: Vec<f32> =
        (0..rows).map(|row| trees.iter().map(|tree| value(tree, row)).sum()).collect();
    super::level::at_each_level!(simd => {
        assert_eq!(score(simd, &trees, rows, &table.chunks_exact(stride)), expected);
    });
}
