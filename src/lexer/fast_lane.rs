//! The fast lane: text, and tags whose name is a few lower-case letters. They are nearly all of a page.
//!
//! It is inlined into the caller's loop, and takes a tag without attributes with no call at all.
//! Each function gets the `rest` of the input from between two tokens. It emits a token, or returns
//! `false` and leaves the machine's position where it was.

use fearless_simd::Simd;

use super::attributes;
use crate::lexeme::Kind;
use crate::machine::Machine;
use crate::simd::{self, Block, Kernel, Window};
use crate::word;

/// A `</`, eight bytes of a name, and the byte after those.
type Head = [u8; 11];

#[inline(always)]
pub(super) fn text(m: &mut Machine, rest: &[u8]) -> bool {
    let (len, dirty) = Text(rest).run_short_at(m.lexeme.level);
    if len == 0 || len == rest.len() && !m.has_all_input {
        return false;
    }
    m.emit_and_pass(Kind::Text, m.start + len, dirty);
    true
}

#[inline(always)]
pub(super) fn start_tag(m: &mut Machine, rest: &[u8]) -> bool {
    let len = match name(m, rest, "<".len()) {
        Some(b'>') => attributes::none(&mut m.lexeme),
        Some(b' ') => attributes::rest_of_tag(&mut m.lexeme, rest),
        _ => 0,
    };
    if len > 0 {
        m.emit_and_pass(Kind::StartTag, m.start + len, false);
    }
    len > 0
}

#[inline(always)]
pub(super) fn end_tag(m: &mut Machine, rest: &[u8]) -> bool {
    let is_bare = name(m, rest, "</".len()) == Some(b'>');
    if is_bare {
        let len = attributes::none(&mut m.lexeme);
        m.emit_and_pass(Kind::EndTag, m.start + len, false);
    }
    is_bare
}

/// Marks the letters from `start` on as the tag's name, and returns the byte after them.
#[inline(always)]
fn name(m: &mut Machine, rest: &[u8], start: usize) -> Option<u8> {
    let head: &Head = rest.first_chunk()?;
    m.lexeme.name_word = word::pack(&head[start..]);
    m.lexeme.name = start..start + word::letters_len(m.lexeme.name_word);
    head[start].is_ascii_lowercase().then_some(head[m.lexeme.name.end])
}

/// The length of the text that starts these bytes, or 0 if the first `<` is not sure to end it,
/// and whether the text may need decoding.
struct Text<'a>(&'a [u8]);

impl Kernel for Text<'_> {
    type Output = (usize, bool);

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> (usize, bool) {
        if let Some::<&Window>(window) = self.0.first_chunk() {
            let block = Block::new(simd, window);
            let len = block.equal(b'<').trailing_zeros() as usize;
            if opens_markup(&window[len..]) {
                return (len, block.dirt_before(len) != 0);
            }
        }
        LongText(self.0).run_apart(simd)
    }
}

/// The same for any text. Keeping its loop out of the way of short text gains 2%.
struct LongText<'a>(&'a [u8]);

impl Kernel for LongText<'_> {
    type Output = (usize, bool);

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> (usize, bool) {
        let stop = simd::find::<true, b'<', S>(simd, self.0, 0);
        let ends = stop.at == self.0.len() || opens_markup(&self.0[stop.at..]);
        (if ends { stop.at } else { 0 }, stop.dirty)
    }
}

/// Whether `rest` is sure to start with something other than text.
#[inline(always)]
fn opens_markup(rest: &[u8]) -> bool {
    let [b'<', second, third, ..] = *rest else { return false };
    // Start and end tags come in no order that a CPU could guess, so this has no branch.
    second.is_ascii_alphabetic()
        | (second == b'!')
        | (second == b'?')
        | (second == b'/') & (third != b'>')
}
