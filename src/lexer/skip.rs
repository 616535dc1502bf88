//! The way to the next start tag: text and end tags are passed a block at a time.

use std::ops::ControlFlow::{Break, Continue};

use fearless_simd::Simd;

use super::modes::Watch;
use super::{Kind, Lexer, rarely};
use crate::simd::{BLOCK, Block, Kernel, Window};
use crate::{Tag, Token};

impl Lexer {
    #[inline(always)]
    pub(crate) fn next_start_tag<'a>(&mut self, input: &&'a str) -> Option<Tag<'a>> {
        loop {
            if self.fresh && self.modes.watch() == Watch::Notable {
                let at = self.pass_text_and_end_tags(input);
                (self.machine.start, self.machine.pos) = (at, at);
            }
            let step = self.next(
                input,
                true,
                #[inline(always)]
                |token| match token {
                    Token::StartTag(tag) => Break(Some(tag)),
                    _ => Continue(()),
                },
                #[inline(always)]
                |lexer, kind| match kind {
                    Kind::StartTag => Break(Some(lexer.found(input).start_tag())),
                    Kind::Eof => Break(None),
                    _ => Continue(()),
                },
            );
            if let Break(tag) = step {
                return tag;
            }
        }
    }

    #[inline(never)]
    fn pass_text_and_end_tags(&self, input: &&str) -> usize {
        Pass(input, self.machine.pos).run_short_at(self.options.level)
    }
}

struct Pass<'l, 'a>(&'l &'a str, usize);

impl Kernel for Pass<'_, '_> {
    type Output = usize;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> usize {
        pass_text_and_end_tags(simd, self.0.as_bytes(), self.1)
    }
}

/// Goes from one character in the data state to a later one, past nothing but text and end tags.
///
/// Whatever `</` starts ends at the next `>`, unless an `=` comes first. So up to the first `=` or
/// other `<`, the data state holds after each `>`, and from there to the next `<`.
#[inline(always)]
fn pass_text_and_end_tags<S: Simd>(simd: S, bytes: &[u8], start: usize) -> usize {
    let (mut at, mut reached) = (start, start);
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
