//! The one module that knows vectors. It classifies bytes, 64 to a bit mask, and decides nothing.
//!
//! Bit `i` of a mask stands for byte `i`. A slice may be longer than a block, or shorter: the bits
//! past its end then mean nothing. Passing a longer one saves a copy.

use fearless_simd::{Level, dispatch, prelude::*, u8x64};

pub(crate) const BLOCK: usize = 64;

/// The bits of the first `length` bytes of a block.
#[inline(always)]
pub(crate) fn first(length: usize) -> u64 {
    if length < BLOCK { (1 << length) - 1 } else { u64::MAX }
}

#[inline(always)]
fn load<S: Simd>(simd: S, bytes: &[u8]) -> u8x64<S> {
    match bytes.get(..BLOCK) {
        Some(block) => u8x64::from_slice(simd, block),
        None => {
            let mut block = [0; BLOCK];
            block[..bytes.len()].copy_from_slice(bytes);
            u8x64::from_slice(simd, &block)
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Scanner(Level);

impl Scanner {
    pub(crate) fn new() -> Self {
        Self(Level::new())
    }

    /// Quotes, backslashes, control characters, and the byte that C1 controls start with.
    #[inline(always)]
    pub(crate) fn escapes(self, bytes: &[u8]) -> u64 {
        dispatch!(self.0, simd => {
            let block = load(simd, bytes);
            let controls = block.simd_le(0x1f) | block.simd_eq(0x7f) | block.simd_eq(0xc2);
            (controls | block.simd_eq(b'"') | block.simd_eq(b'\\')).to_bitmask()
        })
    }
}

/// For a short string: `false` if it is sure to be printable ASCII without a quote or backslash.
/// It reads words that overlap, where a block would need a padded copy.
#[inline(always)]
pub(crate) fn may_need_escapes(bytes: &[u8]) -> bool {
    const ONES: u64 = u64::MAX / 0xff;
    // Sets the top bit of a byte that is not ASCII, is DEL, is below a space, or is `"` or `\`.
    // A carry or borrow can only come from such a byte.
    let flags = |word: u64| {
        let is = |byte: u8| (word ^ (ONES * u64::from(byte))).wrapping_sub(ONES);
        word | word.wrapping_add(ONES) | word.wrapping_sub(ONES * 0x20) | is(b'"') | is(b'\\')
    };
    let found = if let Some(last) = bytes.last_chunk() {
        let words = bytes.as_chunks().0.iter().chain([last]);
        words.fold(0, |found, word| found | flags(u64::from_ne_bytes(*word)))
    } else if let (Some(first), Some(last)) = (bytes.first_chunk(), bytes.last_chunk()) {
        flags(u64::from(u32::from_ne_bytes(*first)) << 32 | u64::from(u32::from_ne_bytes(*last)))
    } else if let (Some(&first), Some(&last)) = (bytes.first(), bytes.last()) {
        flags(u64::from_ne_bytes([
            first,
            bytes[bytes.len() / 2],
            last,
            b' ',
            b' ',
            b' ',
            b' ',
            b' ',
        ]))
    } else {
        0
    };
    found & (ONES * 0x80) != 0
}
