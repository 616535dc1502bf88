//! Classifies 64 bytes at a time. Bit `i` of a mask stands for byte `i`.

use fearless_simd::{mask8x64, prelude::*, u8x64};

#[derive(Clone, Copy)]
pub(crate) struct Chunk<S: Simd>(u8x64<S>);

impl<S: Simd> Chunk<S> {
    /// The first 64 of `bytes`, with zeros for those that are lacking.
    #[inline(always)]
    pub(crate) fn load(simd: S, bytes: &[u8]) -> Self {
        Self(u8x64::from_slice(simd, &padded::<64>(bytes)))
    }

    /// Through `vectorize`, the compiler inlines `test` for real vectors, and keeps one copy of its
    /// long scalar form. That takes two fifths off the time to compile this crate for its tests.
    #[inline(always)]
    fn mask(self, test: impl FnOnce(u8x64<S>) -> mask8x64<S>) -> u64 {
        self.0.simd.vectorize(
            #[inline(always)]
            || test(self.0).to_bitmask(),
        )
    }

    #[inline(always)]
    pub(crate) fn equal(self, byte: u8) -> u64 {
        self.mask(
            #[inline(always)]
            |bytes| bytes.simd_eq(byte),
        )
    }

    #[inline(always)]
    pub(crate) fn any_of(self, [a, b, c, d]: [u8; 4]) -> u64 {
        self.mask(
            #[inline(always)]
            |bytes| bytes.simd_eq(a) | bytes.simd_eq(b) | bytes.simd_eq(c) | bytes.simd_eq(d),
        )
    }

    /// Both ends are included.
    #[inline(always)]
    pub(crate) fn between(self, low: u8, high: u8) -> u64 {
        self.mask(
            #[inline(always)]
            |bytes| (bytes - low).simd_le(high - low),
        )
    }

    #[inline(always)]
    pub(crate) fn non_ascii(self) -> u64 {
        self.mask(
            #[inline(always)]
            |bytes| bytes.simd_ge(0x80),
        )
    }
}

/// The first `N` of `bytes`, with zeros for those that are lacking.
#[inline(always)]
pub(crate) fn padded<const N: usize>(bytes: &[u8]) -> [u8; N] {
    bytes.first_chunk().copied().unwrap_or_else(|| {
        let mut padded = [0; N];
        padded[..bytes.len()].copy_from_slice(bytes);
        padded
    })
}

#[test]
fn each_byte_is_classified_at_each_level() {
    let bytes = Vec::from_iter(0..=255_u8);
    for rest in (0..bytes.len()).map(|start| &bytes[start..]) {
        let mask = |test: fn(u8) -> bool| {
            rest.iter().take(64).rev().fold(0, |mask, &byte| mask << 1 | u64::from(test(byte)))
        };
        super::level::at_each_level!(simd => {
            let chunk = Chunk::load(simd, rest);
            assert_eq!(chunk.equal(0xe3), mask(|byte| byte == 0xe3));
            assert_eq!(chunk.any_of(*b",.?\xef"), mask(|byte| b",.?\xef".contains(&byte)));
            assert_eq!(chunk.between(b'a', 0xbf), mask(|byte| (b'a'..=0xbf).contains(&byte)));
            assert_eq!(chunk.non_ascii(), mask(|byte| !byte.is_ascii()));
        });
    }
}
