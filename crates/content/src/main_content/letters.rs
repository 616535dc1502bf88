//! Counts kinds of character and finds words, 64 bytes at a time, in any script.
//!
//! Each function takes a range of a longer string, so that it can load whole vectors.

use std::ops::Range;

use crate::simd::{Chunk, Simd, padded};

/// A word is known by this many bytes at most, so `comments` and `commentlist` are one word.
const STEM: u32 = 6;

/// The 64 bytes from `start` on, and the mask of those that lie before `end`.
#[inline(always)]
fn load<S: Simd>(simd: S, bytes: &[u8], Range { start, end }: Range<usize>) -> (Chunk<S>, u64) {
    let within = if end - start < 64 { (1 << (end - start)) - 1 } else { u64::MAX };
    (Chunk::load(simd, &bytes[start..]), within)
}

#[derive(Clone, Copy, Default)]
pub(super) struct Counts {
    /// In characters, of which a Chinese, Japanese or Korean one counts as three, since it says
    /// about as much.
    pub size: u32,
    /// Commas, full stops and the like.
    pub stops: u32,
    pub digits: u32,
    pub capitals: u32,
}

#[inline(always)]
pub(super) fn count<S: Simd>(simd: S, bytes: &[u8], range: Range<usize>) -> Counts {
    let mut counts = Counts::default();
    let mut start = range.start;
    while start < range.end {
        let (chunk, within) = load(simd, bytes, start..range.end);
        let ones = |mask: u64| (mask & within).count_ones();
        // U+3000 to U+303F start with E3 80, and the full-width forms with EF.
        let wide_stops = chunk.equal(0xe3) & chunk.equal(0x80) >> 1;
        counts.size += ones(!chunk.between(0x80, 0xbf)) + 2 * ones(chunk.between(0xe3, 0xed));
        counts.stops += ones(chunk.any_of(*b",.?\xef") | wide_stops);
        counts.digits += ones(chunk.between(b'0', b'9'));
        counts.capitals += ones(chunk.between(b'A', b'Z'));
        start += 64;
    }
    counts
}

/// The first bytes of `word` as a number, in lower case.
#[inline(always)]
pub(super) fn stem(bytes: &[u8], length: u32) -> u64 {
    let word = u64::from_le_bytes(padded(bytes));
    let is_ascii = !word & 0x8080_8080_8080_8080;
    (word | is_ascii >> 2) & ((1 << (8 * length.min(STEM))) - 1)
}

/// The stems of the words in the first 64 bytes of a range. A word is two letters or more, and a
/// capital after a small letter starts one: `mainNav_2` is `main` and `nav`.
#[inline(always)]
pub(super) fn stems<S: Simd>(simd: S, bytes: &[u8], range: Range<usize>) -> Stems<'_> {
    let (chunk, within) = load(simd, bytes, range.clone());
    let (small, capital) = (chunk.between(b'a', b'z'), chunk.between(b'A', b'Z'));
    let letters = (small | capital | chunk.non_ascii()) & within;
    let inner = letters & letters << 1 & !(capital & small << 1);
    Stems { bytes: &bytes[range.start..], starts: letters & !inner & inner >> 1, inner }
}

pub(super) struct Stems<'a> {
    bytes: &'a [u8],
    starts: u64,
    /// The letters that go on with a word.
    inner: u64,
}

impl Iterator for Stems<'_> {
    type Item = u64;

    #[inline(always)]
    fn next(&mut self) -> Option<u64> {
        let start = (self.starts != 0).then(|| self.starts.trailing_zeros())?;
        self.starts &= self.starts - 1;
        let length = 1 + (self.inner >> start >> 1).trailing_ones();
        Some(stem(&self.bytes[start as usize..], length))
    }
}
