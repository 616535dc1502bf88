//! Turns source text into a token's string: references, newlines, NUL and letter case.
//!
//! Whatever needs no change is returned borrowed.

use std::borrow::Cow;

use fearless_simd::{Simd, dispatch};

use crate::SimdLevel;
use crate::reference::{self, Decoded};
use crate::simd::{self, BLOCK, Block};

/// Where a piece of source text stands, which decides what changes in it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Context {
    Data,
    Rcdata,
    Attribute,
    /// Raw text, scripts, comments, identifiers and processing instructions.
    Raw,
    Cdata,
    /// Outside any document: only references change.
    References,
}

impl Context {
    /// The bytes that can start a change, repeated to make four.
    fn triggers(self) -> [u8; 4] {
        match self {
            Self::Data => *b"&\r<<",
            Self::Rcdata | Self::Attribute => *b"&\r\0\0",
            Self::Raw => *b"\r\0\0\0",
            Self::Cdata => *b"\r\r\r\r",
            Self::References => *b"&&&&",
        }
    }
}

/// Decodes the character references in `text` as the tokenizer does between tags, and changes
/// nothing else. Text without a reference is returned borrowed.
///
/// ```
/// assert_eq!(tagsift::decode_character_references("R&amp;D &#x2014; &copy 2027"), "R&D — © 2027");
/// ```
pub fn decode_character_references(text: &str) -> Cow<'_, str> {
    rewrite(SimdLevel::best(), text, Context::References)
}

/// The string for `written`. If it is not `dirty`, it is known to need no change.
#[inline(always)]
pub(crate) fn text(level: SimdLevel, written: &str, context: Context, dirty: bool) -> Cow<'_, str> {
    if dirty { rewrite(level, written, context) } else { Cow::Borrowed(written) }
}

#[inline(never)]
fn rewrite(level: SimdLevel, written: &str, context: Context) -> Cow<'_, str> {
    dispatch!(level.0, simd => rewrite_with(simd, written, context))
}

#[inline(always)]
fn rewrite_with<S: Simd>(simd: S, written: &str, context: Context) -> Cow<'_, str> {
    let bytes = written.as_bytes();
    let triggers = context.triggers();
    let mut out = String::new();
    // `written[..done]` is accounted for in `out`.
    let mut done = 0;
    let mut at = 0;
    while at < bytes.len() {
        let mut hits = Block::load(simd, bytes, at).any_of(triggers) & simd::within(bytes, at);
        while hits != 0 {
            let hit = at + hits.trailing_zeros() as usize;
            hits &= hits - 1;
            let Some((len, decoded)) = change(&bytes[hit..], context) else { continue };
            if out.capacity() == 0 {
                if hit == done && matches!(decoded, Decoded::Text("")) {
                    done += len;
                    continue;
                }
                out = String::with_capacity(written.len());
            }
            out.push_str(&written[done..hit]);
            match decoded {
                Decoded::Char(character) => out.push(character),
                Decoded::Text("") => {}
                Decoded::Text(text) => out.push_str(text),
            }
            done = hit + len;
        }
        at += BLOCK;
    }
    if out.is_empty() {
        return Cow::Borrowed(&written[done..]);
    }
    out.push_str(&written[done..]);
    Cow::Owned(out)
}

/// How many bytes at the start of `rest` change, and into what. They hold no second trigger.
#[inline(always)]
fn change(rest: &[u8], context: Context) -> Option<(usize, Decoded)> {
    match rest {
        [b'&', ..] => reference::decode(rest, context == Context::Attribute),
        [b'\r', b'\n', ..] => Some((1, Decoded::Text(""))),
        [b'\r', ..] => Some((1, Decoded::Char('\n'))),
        [0, ..] => Some((1, Decoded::Char(char::REPLACEMENT_CHARACTER))),
        [b'<', b'/', b'>', ..] => Some((3, Decoded::Text(""))),
        _ => None,
    }
}

/// The name of a tag, attribute or DOCTYPE. If it is not `dirty`, it is known to need no change.
#[inline(always)]
pub(crate) fn name(written: &str, dirty: bool) -> Cow<'_, str> {
    if dirty { lower_case(written) } else { Cow::Borrowed(written) }
}

#[inline(never)]
fn lower_case(written: &str) -> Cow<'_, str> {
    if written.bytes().any(|byte| byte == 0) {
        Cow::Owned(written.to_ascii_lowercase().replace('\0', "\u{FFFD}"))
    } else if written.bytes().any(|byte| byte.is_ascii_uppercase()) {
        Cow::Owned(written.to_ascii_lowercase())
    } else {
        Cow::Borrowed(written)
    }
}
