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

    /// HTML's white space, and the spaces among it.
    #[inline(always)]
    pub(crate) fn white_space(self, bytes: &[u8]) -> (u64, u64) {
        dispatch!(self.0, simd => {
            let block = load(simd, bytes);
            let spaces = block.simd_eq(b' ');
            let controls = (block - b'\t').simd_le(b'\r' - b'\t') & !block.simd_eq(0x0b);
            ((spaces | controls).to_bitmask(), spaces.to_bitmask())
        })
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
