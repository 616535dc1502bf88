//! Finds where text has white space that a reader does not see as it is written.

use fearless_simd::Simd;

use super::{BLOCK, Block, ByteSet, Kernel, SimdLevel, first_members};

const WHITE_SPACE: ByteSet = ByteSet::of(b"\t\n\x0C\r ");

/// How many bytes of HTML's white space `bytes` start with.
#[inline]
pub(crate) fn blank_len(bytes: &[u8], level: SimdLevel) -> usize {
    BlankLen(bytes).run_short_at(level)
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
        const SOFT_HYPHEN: &[u8] = "\u{AD}".as_bytes();
        const MARK: &[u8] = "\u{FEFF}".as_bytes();
        // The last byte of a block is also the first of the next, so no pair of spaces is missed.
        for at in (0..self.0.len()).step_by(BLOCK - 1) {
            let rest = &self.0[at..];
            let (spaces, others) = match Block::load_to_end(simd, rest, 0) {
                Some((block, _)) => (
                    block.equal(b' '),
                    block.any_of(&const { ByteSet::of(b"\t\n\x0C\r") })
                        | block.equal(SOFT_HYPHEN[0])
                        | block.equal(MARK[0]),
                ),
                None => {
                    let others = &const { ByteSet::of(&[9, 10, 12, 13, SOFT_HYPHEN[0], MARK[0]]) };
                    let within = (1 << rest.len()) - 1;
                    let spaces = first_members(simd, rest, &const { ByteSet::of(b" ") });
                    (spaces & within, first_members(simd, rest, others) & within)
                }
            };
            let mut stops = others | spaces & spaces >> 1;
            while stops != 0 {
                let len = stops.trailing_zeros() as usize;
                let stop = &rest[len..];
                if stop[0].is_ascii() || stop.starts_with(SOFT_HYPHEN) || stop.starts_with(MARK) {
                    return at + len;
                }
                stops &= stops - 1;
            }
        }
        self.0.len()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_stop_is_found_at_each_place_on_each_level() {
        let stops = ["  ", "\t", "\n", "\x0C", "\r", "\u{AD}", "\u{FEFF}", ""];
        for level in SimdLevel::available() {
            for len in 0..280 {
                for (stop, after) in stops.iter().flat_map(|stop| [(stop, 0), (stop, 70)]) {
                    let words = "í\u{FEFB} \x0B»".repeat(len % 2) + &"x".repeat(len / 2);
                    let text = format!("{words}{stop}{}", "\n".repeat(after));
                    assert_eq!(
                        CollapsedLen(text.as_bytes()).run_at(level),
                        words.len(),
                        "{text:?}"
                    );
                    let text =
                        format!("{}\x0B{}", &" \t\n\x0C\r".repeat(60)[..len], " ".repeat(after));
                    assert_eq!(BlankLen(text.as_bytes()).run_at(level), len, "{text:?}");
                }
            }
        }
    }
}
