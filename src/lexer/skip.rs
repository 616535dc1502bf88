//! The way to the next start tag: text and end tags are passed a block at a time.

use fearless_simd::Simd;

use super::Lexer;
use crate::SimdLevel;
use crate::simd::{BLOCK, Block, Kernel, Window, rarely};

impl Lexer {
    /// Moves on towards the next start tag, if what is passed can change no mode.
    #[inline(always)]
    pub(crate) fn skip_text_and_end_tags(&mut self, input: &str) {
        if self.may_enter_lane() && self.modes.watches_only_start_tags() {
            let m = &mut self.machine;
            m.start += skipped_len(&input.as_bytes()[m.start..], m.lexeme.level);
            m.pos = m.start;
        }
    }
}

#[inline(never)]
fn skipped_len(rest: &[u8], level: SimdLevel) -> usize {
    Skip(rest).run_short_at(level)
}

struct Skip<'a>(&'a [u8]);

impl Kernel for Skip<'_> {
    type Output = usize;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> usize {
        pass_text_and_end_tags(simd, self.0)
    }
}

/// Goes from one character in the data state to a later one, past nothing but text and end tags.
///
/// Whatever `</` starts ends at the next `>`, unless an `=` comes first. So up to the first `=` or
/// other `<`, the data state holds after each `>`, and from there to the next `<`.
#[inline(always)]
fn pass_text_and_end_tags<S: Simd>(simd: S, bytes: &[u8]) -> usize {
    let (mut at, mut reached) = (0, 0);
    while let Some::<&Window>(window) = bytes[at..].first_chunk() {
        let block = Block::new(simd, window);
        let (opens, closes) = (block.equal(b'<'), block.equal(b'>'));
        let stops = opens & !(block.equal(b'/') >> 1) | block.equal(b'=');
        let before = !stops & stops.wrapping_sub(1);
        let (opens, closes) = (opens & before, closes & before);
        // Of two masks with no bit in common, the greater has the later last bit.
        let in_end_tag = opens > closes;
        if stops != 0 && !in_end_tag {
            return at + stops.trailing_zeros() as usize;
        }
        rarely();
        if closes != 0 {
            reached = at + BLOCK - closes.leading_zeros() as usize;
        }
        if stops != 0 || in_end_tag && closes == 0 {
            break;
        }
        at = if in_end_tag { reached } else { at + BLOCK };
    }
    reached
}
