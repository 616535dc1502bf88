//! The one module that knows vectors. It classifies bytes, 64 to a bit mask, and decides nothing.
//!
//! Bit `i` of a mask stands for byte `i` of a block.
//!
//! The common steps go through `vectorize`, which lets the compiler choose whether to inline them.
//! It does so for real vectors, and keeps one copy of the long scalar form. That takes a third off
//! the time to compile this crate for its tests.

pub(crate) mod json;
mod level;
pub(crate) mod white_space;

use fearless_simd::{i8x32, mask8x64, prelude::*, u8x16, u8x32, u8x64, u32x8, u64x2};

pub(crate) use level::Kernel;
pub use level::SimdLevel;

use crate::word;

/// The number of bytes in a [`Block`].
pub(crate) const BLOCK: usize = 64;

/// A block, and enough after it to see what follows its last byte.
pub(crate) type Window = [u8; BLOCK + 2];

/// Bytes with different low halves, each stored under its low half. A byte is in the set if it
/// finds itself there: with `&` (0x26) in place 6, `v` (0x76) finds `&`.
pub(crate) struct ByteSet([u8; 16]);

impl ByteSet {
    pub(crate) const fn of(bytes: &[u8]) -> Self {
        // No byte finds itself in these.
        let mut places = [1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0];
        let (mut index, mut taken) = (0, 0);
        while index < bytes.len() {
            let place = bytes[index] as usize % 16;
            assert!(taken >> place & 1 == 0, "two bytes share a low half");
            (places[place], taken) = (bytes[index], taken | 1 << place);
            index += 1;
        }
        Self(places)
    }

    #[inline(always)]
    fn contains(&self, byte: u8) -> bool {
        self.0[usize::from(byte % 16)] == byte
    }

    #[inline(always)]
    fn members<S: Simd>(&self, bytes: u8x16<S>) -> u64 {
        bytes.simd.vectorize(
            #[inline(always)]
            || {
                let table = u8x16::from_slice(bytes.simd, &self.0);
                table.swizzle_dyn_within_blocks(bytes & 0x0F).simd_eq(bytes).to_bitmask()
            },
        )
    }

    /// `stop`, and the bytes that can make a string differ from its source.
    pub(crate) const fn with_dirt(stop: u8) -> Self {
        Self::of(&[stop, b'&', b'\r', 0])
    }
}

/// 64 bytes of input.
#[derive(Clone, Copy)]
pub(crate) struct Block<S: Simd>(u8x64<S>);

impl<S: Simd> Block<S> {
    #[inline(always)]
    pub(crate) fn new(simd: S, window: &Window) -> Self {
        Self(u8x64::from_slice(simd, &window[..BLOCK]))
    }

    /// `None` if less than a window is left.
    #[inline(always)]
    pub(crate) fn load(simd: S, bytes: &[u8], at: usize) -> Option<Self> {
        Some(Self::new(simd, bytes[at..].first_chunk()?))
    }

    /// The block at `at`, which is short of the end, or else the last one, with how many bytes too
    /// early that starts. `None` if all of `bytes` is less than a block.
    #[inline(always)]
    pub(crate) fn load_to_end(simd: S, bytes: &[u8], at: usize) -> Option<(Self, usize)> {
        let from = at.min(bytes.len().checked_sub(BLOCK)?);
        Some((Self(u8x64::from_slice(simd, &bytes[from..from + BLOCK])), at - from))
    }

    #[inline(always)]
    pub(crate) fn equal(self, byte: u8) -> u64 {
        self.0.simd.vectorize(
            #[inline(always)]
            || self.0.simd_eq(byte).to_bitmask(),
        )
    }

    #[inline(always)]
    pub(crate) fn any_of(self, set: &ByteSet) -> u64 {
        self.0.simd.vectorize(
            #[inline(always)]
            || {
                let table = u8x64::block_splat(u8x16::from_slice(self.0.simd, &set.0));
                table.swizzle_dyn_within_blocks(self.0 & 0x0F).simd_eq(self.0).to_bitmask()
            },
        )
    }

    /// The bytes among the first `len` that can make a string differ from its source.
    #[inline(always)]
    pub(crate) fn dirt_before(self, len: usize) -> u64 {
        let before = 1u64.unbounded_shl(len as u32).wrapping_sub(1);
        self.any_of(&const { ByteSet::of(b"&\r\0") }) & before
    }

    #[inline(always)]
    fn cr_or_nul(self) -> mask8x64<S> {
        self.0.simd_eq(b'\r') | self.0.simd_eq(0)
    }
}

/// How many bytes from `from` on, 32 at most, can stand in a name unchanged and cannot end it.
#[inline(always)]
pub(crate) fn plain_name_len<S: Simd>(simd: S, window: &Window, from: usize) -> usize {
    name_run::<b'Z', S>(simd, window, from)
}

/// The same with upper-case letters let in, and whether there are any.
#[inline(always)]
pub(crate) fn name_len<S: Simd>(simd: S, window: &Window, from: usize) -> (usize, bool) {
    let len = name_run::<b'@', S>(simd, window, from);
    (len, len != plain_name_len(simd, window, from))
}

/// The run of `-`, `0`..=`:` and the ASCII after `LAST`. Read as signed, other UTF-8 is negative.
#[inline(always)]
fn name_run<const LAST: u8, S: Simd>(simd: S, window: &Window, from: usize) -> usize {
    let bytes = u8x32::from_slice(simd, &window[from..from + 32]);
    simd.vectorize(
        #[inline(always)]
        || {
            let signed: i8x32<S> = bytes.bitcast();
            let digit_or_colon = (signed + (i8::MAX - b':' as i8)).simd_gt(i8::MAX - 11);
            let plain = signed.simd_gt(LAST as i8) | bytes.simd_eq(b'-') | digit_or_colon;
            (!plain.to_bitmask() as u32).trailing_zeros() as usize
        },
    )
}

/// Eight numbers, gathered in a register. Stored one by one, they would stall a load of them all,
/// which costs a loop over tokens 3%.
#[derive(Clone, Copy)]
pub(crate) struct Row<S: Simd>(u32x8<S>);

impl<S: Simd> Row<S> {
    #[inline(always)]
    pub(crate) fn zeros(simd: S) -> Self {
        Self(u32x8::splat(simd, 0))
    }

    /// Sets the bits of `value` in place `index`.
    #[inline(always)]
    pub(crate) fn set(&mut self, index: usize, value: u32) {
        const PLACES: [[u32; 8]; 8] = {
            let (mut places, mut index) = ([[0; 8]; 8], 0);
            while index < places.len() {
                places[index][index] = u32::MAX;
                index += 1;
            }
            places
        };
        self.0 |= u32x8::from_slice(self.0.simd, &PLACES[index]) & value;
    }

    #[inline(always)]
    pub(crate) fn to_array(self) -> [u32; 8] {
        self.0.into()
    }
}

/// The bits of `mask` up to the lowest bit of `stops`; all of them if `stops` is empty.
///
/// With `stops` = `0b1010_0000`, `stops - 1` = `0b1001_1111`, and the two differ in `0b0011_1111`.
#[inline(always)]
fn up_to(mask: u64, stops: u64) -> u64 {
    mask & (stops ^ stops.wrapping_sub(1))
}

/// Tells the compiler to favour the other branch.
#[cold]
#[inline]
pub(crate) fn rarely() {}

/// Where a scan stopped, and whether it may have passed bytes that need decoding.
#[derive(Clone, Copy)]
pub(crate) struct Stop {
    /// The input's length if nothing was found.
    pub at: usize,
    pub dirty: bool,
}

/// Finds the next `STOP`, noting `&`, CR and NUL on the way. Without `TO_END` it gives up when less
/// than a window is left, which keeps its code small.
#[inline(always)]
pub(crate) fn find<const TO_END: bool, const STOP: u8, S: Simd>(
    simd: S,
    bytes: &[u8],
    mut at: usize,
) -> Stop {
    let (set, mut dirty) = (&const { ByteSet::with_dirt(STOP) }, false);
    loop {
        let (hits, stops) = match Block::load(simd, bytes, at) {
            Some(block) => {
                let hits = block.any_of(set);
                (hits, if hits == 0 { 0 } else { block.equal(STOP) })
            }
            None if TO_END && at < bytes.len() => match Block::load_to_end(simd, bytes, at) {
                Some((block, early)) => (block.any_of(set) >> early, block.equal(STOP) >> early),
                None => {
                    let len = bytes[at..].iter().take_while(|&&byte| byte != STOP).count();
                    let dirty = bytes[at..at + len].iter().any(|&byte| set.contains(byte));
                    return Stop { at: at + len, dirty };
                }
            },
            None => return Stop { at: bytes.len(), dirty },
        };
        dirty |= up_to(hits ^ stops, stops) != 0;
        if stops != 0 {
            return Stop { at: at + stops.trailing_zeros() as usize, dirty };
        }
        at = if TO_END { bytes.len().min(at + BLOCK) } else { at + BLOCK };
    }
}

/// The members of `set` in the first block of `bytes`. Less than a block is read in pieces that
/// overlap, since a load from a fresh padded copy would stall. Bits past the end mean nothing.
#[inline(always)]
pub(crate) fn first_members<S: Simd>(simd: S, bytes: &[u8], set: &ByteSet) -> u64 {
    let len = bytes.len();
    if let Some((block, _)) = Block::load_to_end(simd, bytes, 0) {
        return block.any_of(set);
    }
    if len < 16 {
        let last = len.saturating_sub(8);
        let words = u64x2::from_slice(simd, &[word::pack(bytes), word::pack(&bytes[last..])]);
        let found = set.members(words.bitcast());
        return found & 0xFF | found >> 8 << last;
    }
    let mut mask = 0;
    for from in [0, 16.min(len - 16), 32.min(len - 16), len - 16] {
        mask |= set.members(u8x16::from_slice(simd, &bytes[from..from + 16])) << from;
    }
    mask
}

/// In raw text, finds the next `<!`, or `</` before the letter `initial` in either case, noting CR
/// and NUL on the way. In the last block of the input, where these may be cut, finds any `<`.
/// It may stop at another `<` too.
#[inline(always)]
pub(crate) fn find_raw_markup<S: Simd>(simd: S, bytes: &[u8], at: usize, initial: u8) -> Stop {
    let mut dirty = false;
    let mut rest = bytes.get(at..).unwrap_or_default();
    while let Some::<&Window>(window) = rest.first_chunk() {
        let first = Block::new(simd, window);
        let second = u8x64::from_slice(simd, &window[1..=BLOCK]);
        // `!` (0x21) and `/` (0x2F) are alike under this mask, as are a few rarer bytes.
        let opens = first.0.simd_eq(b'<') & (second | 0x0E).simd_eq(b'/');
        let dirt = first.cr_or_nul();
        if (opens | dirt).any_true() {
            let third = u8x64::from_slice(simd, &window[2..]);
            let stops = (opens & (second.simd_eq(b'!') | (third | 0x20).simd_eq(initial | 0x20)))
                .to_bitmask();
            dirty |= up_to(dirt.to_bitmask(), stops) != 0;
            if stops != 0 {
                return Stop {
                    at: bytes.len() - rest.len() + stops.trailing_zeros() as usize,
                    dirty,
                };
            }
        }
        rest = &rest[BLOCK..];
    }
    let at = bytes.len() - rest.len();
    let found = find::<true, b'<', S>(simd, bytes, at);
    Stop { at: found.at, dirty: dirty | found.dirty }
}
