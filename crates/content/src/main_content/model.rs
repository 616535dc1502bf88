//! The learned weights, which `tools/main-content/train.py` writes. CREDITS.md names their sources.
//!
//! The file starts with three counts of four bytes: the words, and the trees of each pass. A word
//! is eight bytes of stem and seven of weights, and the trees follow. Numbers are little-endian.

#![cfg_attr(not(feature = "training"), expect(unreachable_pub, reason = "the trainer uses it"))]

use std::sync::LazyLock;

use super::lexicon::{Lexicon, Weights};
use crate::simd::forest::Tree;

pub(super) static SHIPPED: LazyLock<Model> =
    LazyLock::new(|| Model::read(include_bytes!("model.bin")).expect("the trainer wrote the file"));

/// Weights of words, and the trees of the two passes.
pub struct Model {
    pub(super) lexicon: Lexicon,
    pub(super) first: Vec<Tree>,
    pub(super) second: Vec<Tree>,
}

impl Model {
    /// `None` if the file is cut short.
    pub fn read(file: &[u8]) -> Option<Self> {
        let (counts, rest) = file.split_first_chunk::<12>()?;
        let count = |index: usize| u32::from_le_bytes(counts.as_chunks().0[index]) as usize;
        let (words, rest) = rest.split_at_checked(count(0).checked_mul(15)?)?;
        let words = words.as_chunks::<15>().0.iter().map(|&word| {
            let [_, _, _, _, _, _, _, _, far, near, text, genres @ ..] = word.map(u8::cast_signed);
            (u64::from_le_bytes(word.as_chunks().0[0]), Weights { far, near, text, genres })
        });
        let (first, second) = rest.as_chunks().0.split_at_checked(count(1))?;
        let second = second.get(..count(2))?.to_vec();
        Some(Self { lexicon: Lexicon::new(words), first: first.to_vec(), second })
    }
}
