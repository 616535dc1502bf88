//! The way to the next start tag: text and end tags are passed a block at a time.

use fearless_simd::Simd;

use super::plain::NextToken;
use super::{Kind, Lexer};
use crate::modes::Watch;
use crate::simd::{self, BLOCK, Block, Kernel, Window};

pub(super) struct NextStartTag<'l, 'a>(pub &'l mut Lexer, pub &'l &'a str);

impl Kernel for NextStartTag<'_, '_> {
    type Output = Kind;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> Kind {
        let Self(lexer, input) = self;
        loop {
            if lexer.fresh && lexer.modes.watch() == Watch::Notable {
                let at = pass_text_and_end_tags(simd, input.as_bytes(), lexer.machine.pos);
                (lexer.machine.start, lexer.machine.pos) = (at, at);
            }
            if let kind @ (Kind::StartTag | Kind::Eof) = NextToken(lexer, input).run(simd) {
                return kind;
            }
        }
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
        let first_stop = stops & stops.wrapping_neg();
        let (opens, closes) = (simd::up_to(opens, stops) & !first_stop, simd::up_to(closes, stops));
        if closes != 0 {
            reached = at + BLOCK - closes.leading_zeros() as usize;
        }
        // Of two masks with no bit in common, the greater has the later last bit.
        let in_end_tag = opens > closes;
        if stops != 0 {
            return if in_end_tag { reached } else { at + stops.trailing_zeros() as usize };
        }
        if in_end_tag && closes == 0 {
            break;
        }
        at = if in_end_tag { reached } else { at + BLOCK };
    }
    reached
}
