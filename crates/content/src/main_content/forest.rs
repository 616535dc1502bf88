//! Boosted decision trees, which score 64 blocks at once and take no branch.
//!
//! A tree is stored in the order in which it grew. Every block starts in leaf 0, and split `n`
//! moves those of one leaf whose feature is above a threshold to the new leaf `n + 1`.

use fearless_simd::{i8x16, i8x64, i16x32, prelude::*, u8x64};

use super::table::{LANES, Table};

const LEAVES: usize = 16;

/// What a leaf's log-odds are multiplied by, so that they are an integer.
const SCALE: f32 = 128.0;

/// Three bytes for each split: the leaf, the feature and the threshold. Then each leaf's value.
pub(super) type Tree = [u8; 3 * (LEAVES - 1) + LEAVES];

/// The log-odds that each block is main content.
#[inline(always)]
pub(super) fn score<S: Simd>(simd: S, trees: &[Tree], table: &Table) -> Vec<f32> {
    let mut scores = Vec::with_capacity(table.rows().next_multiple_of(LANES));
    // Any byte is an index of this. The vectors are signed, since x86 compares only those.
    let mut features = [i8x64::splat(simd, 0); 256];
    for start in (0..table.rows()).step_by(LANES) {
        for (feature, column) in features.iter_mut().zip(table.columns()) {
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
    scores.truncate(table.rows());
    scores
}
