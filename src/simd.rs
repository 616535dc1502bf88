//! The one module that knows vectors. It classifies bytes, 64 to a bit mask, and decides nothing.
//!
//! Bit `i` of a mask stands for byte `i` of a block. A block that reaches past the end of the
//! input is filled with NUL, so callers hold each position against the length.

use std::fmt;

use fearless_simd::{Level, i8x32, mask8x64, prelude::*, u8x32, u8x64};

/// The number of bytes in a [`Block`].
pub(crate) const BLOCK: usize = 64;

/// A set of vector instructions that this CPU has. All levels give the same tokens.
///
/// ```
/// use tagsift::{Options, SimdLevel, Tokenizer};
///
/// for level in SimdLevel::available() {
///     let tokens = Tokenizer::with_options("<p>hi", Options::new().simd(level));
///     assert_eq!(tokens.count(), 2, "on {level}");
/// }
/// ```
#[derive(Clone, Copy)]
pub struct SimdLevel(pub(crate) Level);

impl SimdLevel {
    /// The widest level of this CPU, which is the default.
    #[inline]
    pub fn best() -> Self {
        Self(Level::new())
    }

    /// No vector instructions.
    pub fn scalar() -> Self {
        Self(Level::fallback())
    }

    /// Every level of this CPU, from the scalar one to the best.
    pub fn available() -> Vec<Self> {
        let best = Level::new();
        let mut levels = vec![Level::fallback()];
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        {
            levels.extend(best.as_sse2().map(Level::Sse2));
            levels.extend(best.as_sse4_2().map(Level::Sse4_2));
            levels.extend(best.as_avx2().map(Level::Avx2));
            levels.extend(best.as_avx512().map(Level::Avx512));
        }
        #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
        levels.extend(Some(best).filter(|level| !level.is_fallback()));
        levels.into_iter().map(Self).collect()
    }

    /// `scalar`, `sse2`, `sse4.2`, `avx2`, `avx512`, `neon` or `simd128`.
    pub fn name(self) -> &'static str {
        match self.0 {
            Level::Fallback(_) => "scalar",
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Level::Sse2(_) => "sse2",
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Level::Sse4_2(_) => "sse4.2",
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Level::Avx2(_) => "avx2",
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Level::Avx512(_) => "avx512",
            #[cfg(target_arch = "aarch64")]
            Level::Neon(_) => "neon",
            _ => "simd128",
        }
    }
}

impl fmt::Display for SimdLevel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl fmt::Debug for SimdLevel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// 64 bytes of input.
#[derive(Clone, Copy)]
pub(crate) struct Block<S: Simd>(u8x64<S>);

impl<S: Simd> Block<S> {
    #[inline(always)]
    pub(crate) fn load(simd: S, bytes: &[u8], at: usize) -> Self {
        match bytes.get(at..at.wrapping_add(BLOCK)) {
            Some(block) => Self(u8x64::from_slice(simd, block)),
            None => Self(u8x64::from_slice(simd, &padded(bytes, at))),
        }
    }

    #[inline(always)]
    pub(crate) fn equal(self, byte: u8) -> u64 {
        self.0.simd_eq(byte).to_bitmask()
    }

    #[inline(always)]
    pub(crate) fn any_of(self, [a, b, c, d]: [u8; 4]) -> u64 {
        (self.0.simd_eq(a) | self.0.simd_eq(b) | self.0.simd_eq(c) | self.0.simd_eq(d)).to_bitmask()
    }

    /// `&`, CR and NUL: the bytes that can make a string differ from its source.
    #[inline(always)]
    pub(crate) fn dirt(self) -> u64 {
        (self.0.simd_eq(b'&') | self.cr_or_nul()).to_bitmask()
    }

    #[inline(always)]
    fn cr_or_nul(self) -> mask8x64<S> {
        self.0.simd_eq(b'\r') | self.0.simd_eq(0)
    }

    /// How many leading bytes, 32 at most, can stand in a name unchanged and cannot end it.
    ///
    /// Those are `-`, `0`..=`:` and the ASCII after `Z`. Read as signed, other UTF-8 is negative.
    #[inline(always)]
    pub(crate) fn plain_name_len(self) -> usize {
        let (low, _): (u8x32<S>, _) = self.0.split();
        let signed: i8x32<S> = low.bitcast();
        let plain = signed.simd_gt(b'Z' as i8) | low.simd_eq(b'-') | (low - b'0').simd_le(10);
        (!plain.to_bitmask()).trailing_zeros() as usize
    }
}

#[cold]
#[inline(never)]
fn padded(bytes: &[u8], at: usize) -> [u8; BLOCK] {
    let rest = bytes.get(at..).unwrap_or_default();
    let mut block = [0; BLOCK];
    block[..rest.len()].copy_from_slice(rest);
    block
}

/// The bits of `mask` below the lowest bit of `stops`; all of them if `stops` is empty.
///
/// With `stops` = `0b1010_0000`, `stops - 1` = `0b1001_1111`, and without `stops`, `0b0001_1111`.
#[inline(always)]
pub(crate) fn before(mask: u64, stops: u64) -> u64 {
    mask & stops.wrapping_sub(1) & !stops
}

/// Where a scan stopped, and whether it may have passed bytes that need decoding.
#[derive(Clone, Copy)]
pub(crate) struct Found {
    /// The input's length if nothing was found.
    pub at: usize,
    pub dirty: bool,
}

/// Finds the next `stop`, noting [dirt](Block::dirt) on the way.
#[inline(always)]
pub(crate) fn find<S: Simd>(simd: S, bytes: &[u8], mut at: usize, stop: u8) -> Found {
    let mut dirt = 0;
    loop {
        let block = Block::load(simd, bytes, at);
        let stops = block.equal(stop);
        if stops != 0 {
            dirt |= before(block.dirt(), stops);
            return Found { at: at + stops.trailing_zeros() as usize, dirty: dirt != 0 };
        }
        if at + BLOCK >= bytes.len() {
            dirt |= block.dirt() & within(bytes, at);
            return Found { at: bytes.len(), dirty: dirt != 0 };
        }
        dirt |= block.dirt();
        at += BLOCK;
    }
}

/// The bits of the block at `at` that stand for input and not for padding.
#[inline(always)]
pub(crate) fn within(bytes: &[u8], at: usize) -> u64 {
    match bytes.len().saturating_sub(at) {
        rest @ ..BLOCK => (1 << rest) - 1,
        _ => u64::MAX,
    }
}

/// In raw text, finds the next `<!`, or `</` before the letter `initial` in either case, noting CR
/// and NUL on the way. In the last block of the input, where these may be cut, finds any `<`.
#[inline(always)]
pub(crate) fn find_raw_markup<S: Simd>(simd: S, bytes: &[u8], mut at: usize, initial: u8) -> Found {
    let mut dirty = false;
    while let Some(window) = bytes.get(at..at + BLOCK + 2) {
        let first = Block(u8x64::from_slice(simd, &window[..BLOCK]));
        let second = u8x64::from_slice(simd, &window[1..=BLOCK]);
        let third = u8x64::from_slice(simd, &window[2..]);
        let closes = second.simd_eq(b'/') & (third | 0x20).simd_eq(initial | 0x20);
        let stops = (first.0.simd_eq(b'<') & (closes | second.simd_eq(b'!'))).to_bitmask();
        let dirt = first.cr_or_nul().to_bitmask();
        if stops != 0 {
            dirty |= before(dirt, stops) != 0;
            return Found { at: at + stops.trailing_zeros() as usize, dirty };
        }
        dirty |= dirt != 0;
        at += BLOCK;
    }
    let found = find(simd, bytes, at, b'<');
    Found { at: found.at, dirty: dirty | found.dirty }
}
