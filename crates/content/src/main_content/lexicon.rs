//! The learned weights of words: those in elements' names, those that start a block's text, and
//! the hints in the page's head.

use std::hint::select_unpredictable;

use super::letters::stem;
use super::marks::{self, Marks};

const SLOT_BITS: u32 = 15;

/// What log-odds are multiplied by, so that they are integers.
pub(super) const SCALE: f32 = 32.0;

pub(super) const GENRES: [&str; 4] = ["is article", "is forum", "is product", "is listing"];

/// What a word adds to log-odds, times [`SCALE`].
#[derive(Clone, Copy, Default)]
pub(super) struct Weights {
    /// To those of main content: in the names of any ancestor, of a near one, and in the text.
    pub far: i8,
    pub near: i8,
    pub text: i8,
    /// To those of each of the [`GENRES`], anywhere in the page's names.
    pub genres: [i8; 4],
}

#[derive(Clone, Copy, Default)]
pub(super) struct Entry {
    check: u16,
    marks: u16,
    pub weights: Weights,
}

impl Entry {
    #[inline(always)]
    pub(super) fn marks(&self) -> Marks {
        self.marks.into()
    }
}

/// A table with one word to a slot. Of two words that want a slot, the later has it. Slot 0 stays
/// empty, and stands for every unknown word.
pub(super) struct Lexicon(Box<[Entry]>);

#[inline(always)]
fn slot_and_check(stem: u64) -> (usize, u16) {
    let hash = stem.wrapping_mul(0x9e37_79b9_7f4a_7c15);
    ((hash >> (64 - SLOT_BITS)) as usize, (hash >> 32) as u16)
}

impl Lexicon {
    pub(super) fn new(words: impl Iterator<Item = (u64, Weights)>) -> Self {
        let mut lexicon = Self(vec![Entry::default(); 1 << SLOT_BITS].into());
        for (stem, weights) in words {
            lexicon.insert(stem).weights = weights;
        }
        for (marks, words) in marks::WORDS {
            for word in words {
                lexicon.insert(stem(word.as_bytes(), word.len() as u32)).marks = marks as u16;
            }
        }
        lexicon.0[0] = Entry::default();
        lexicon
    }

    fn insert(&mut self, stem: u64) -> &mut Entry {
        let (slot, check) = slot_and_check(stem);
        self.0[slot] = Entry { check, ..*self.get(stem) };
        &mut self.0[slot]
    }

    #[inline(always)]
    fn find(&self, stem: u64) -> usize {
        let (slot, check) = slot_and_check(stem);
        select_unpredictable(self.0[slot].check == check, slot, 0)
    }

    #[inline(always)]
    pub(super) fn get(&self, stem: u64) -> &Entry {
        &self.0[self.find(stem)]
    }

    /// As [`get`](Self::get), and notes that the page has the word.
    #[inline(always)]
    pub(super) fn meet(&self, stem: u64, vocabulary: &mut Vocabulary) -> &Entry {
        let slot = self.find(stem);
        vocabulary.0[slot / 64] |= 1 << (slot % 64);
        &self.0[slot]
    }

    /// The log-odds of each of the [`GENRES`], but for a constant.
    pub(super) fn genres(&self, vocabulary: &Vocabulary, hints: &[u64]) -> [f32; 4] {
        let mut slots = Vec::with_capacity(512);
        for (index, mut bits) in vocabulary.0.iter().copied().enumerate() {
            while bits != 0 {
                slots.push(index * 64 + bits.trailing_zeros() as usize);
                bits &= bits - 1;
            }
        }
        std::array::from_fn(|genre| {
            let weight = |entry: &Entry| i32::from(entry.weights.genres[genre]);
            let named: i32 = slots.iter().map(|&slot| weight(&self.0[slot])).sum();
            let hinted: i32 = hints.iter().map(|&stem| weight(self.get(stem))).sum();
            (named as f32 / (slots.len().max(1) as f32).sqrt() + hinted as f32 * HINT) / SCALE
        })
    }
}

/// What a hint counts for. A name counts for one over the root of the number of names.
pub(super) const HINT: f32 = 0.25;

/// The known words in a page's names, with a bit for each slot.
pub(super) struct Vocabulary([u64; (1 << SLOT_BITS) / 64]);

impl Vocabulary {
    pub(super) fn new() -> Self {
        Self([0; _])
    }
}
