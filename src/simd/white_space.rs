//! Finds where text has white space that a reader does not see as it is written.

use fearless_simd::{prelude::*, u8x64};

use super::{BLOCK, Block, ByteSet, Kernel, SimdLevel, Window};

const WHITE_SPACE: ByteSet = ByteSet::of(b"\t\n\x0C\r ");

/// How many bytes of HTML's white space `bytes` start with.
#[inline]
pub(crate) fn blank_len(bytes: &[u8]) -> usize {
    BlankLen(bytes).run_short_at(SimdLevel::best())
}

/// The length of `text` up to the first two spaces in a row, other white space, soft hyphen or
/// U+FEFF. This is for the crate `tagsift-content`, and may change in any release.
#[inline]
pub fn collapsed_len(text: &str) -> usize {
    CollapsedLen(text.as_bytes()).run_short_at(SimdLevel::best())
}

struct BlankLen<'a>(&'a [u8]);

impl Kernel for BlankLen<'_> {
    type Output = usize;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> usize {
        let mut at = 0;
        while let Some(block) = Block::load(simd, self.0, at) {
            let len = block.any_of(&WHITE_SPACE).trailing_ones() as usize;
            at += len;
            if len < BLOCK {
                return at;
            }
        }
        self.0.len() - self.0[at..].trim_ascii_start().len()
    }
}

struct CollapsedLen<'a>(&'a [u8]);

impl Kernel for CollapsedLen<'_> {
    type Output = usize;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> usize {
        let mut at = 0;
        loop {
            let rest = &self.0[at..];
            let stops = match rest.first_chunk() {
                Some(window) => stops(simd, window),
                None => {
                    let mut padded = [b'\n'; size_of::<Window>()];
                    padded[..rest.len()].copy_from_slice(rest);
                    stops(simd, &padded)
                }
            };
            if stops != 0 {
                return at + stops.trailing_zeros() as usize;
            }
            at += BLOCK;
        }
    }
}

#[inline(always)]
fn stops<S: Simd>(simd: S, window: &Window) -> u64 {
    let first = u8x64::from_slice(simd, &window[..BLOCK]);
    let second = u8x64::from_slice(simd, &window[1..=BLOCK]);
    let third = u8x64::from_slice(simd, &window[2..]);
    let spaces = first.simd_eq(b' ');
    let soft_hyphens = first.simd_eq(0xC2) & second.simd_eq(0xAD);
    let marks = first.simd_eq(0xEF) & second.simd_eq(0xBB) & third.simd_eq(0xBF);
    let controls = Block(first).any_of(&const { ByteSet::of(b"\t\n\x0C\r") });
    controls | (spaces & second.simd_eq(b' ') | soft_hyphens | marks).to_bitmask()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_stop_is_found_at_each_place_on_each_level() {
        let stops = ["  ", "\t", "\n", "\x0C", "\r", "\u{AD}", "\u{FEFF}", ""];
        for level in SimdLevel::available() {
            for len in 0..200 {
                for (stop, after) in stops.iter().flat_map(|stop| [(stop, 0), (stop, 70)]) {
                    let words = "x".repeat(len) + "í\u{FEFB} \x0B»";
                    let text = format!("{words}{stop}{}", "\n".repeat(after));
                    assert_eq!(
                        CollapsedLen(text.as_bytes()).run_at(level),
                        words.len(),
                        "{text:?}"
                    );
                    let text =
                        format!("{}\x0B{}", &" \t\n\x0C\r".repeat(40)[..len], " ".repeat(after));
                    assert_eq!(BlankLen(text.as_bytes()).run_at(level), len, "{text:?}");
                }
            }
        }
    }
}
