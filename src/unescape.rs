//! Turns source text into a token's string: references, newlines, NUL and letter case.
//!
//! Whatever needs no change is returned borrowed.

use std::borrow::Cow;
use std::ops::Range;

use fearless_simd::Simd;

use crate::SimdLevel;
use crate::lower_case::lower_case;
use crate::reference::{self, Decoded};
use crate::simd::{self, BLOCK, ByteSet, Kernel};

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
    /// The bytes that can start a change.
    fn triggers(self) -> &'static ByteSet {
        match self {
            Self::Data => const { &ByteSet::of(b"&\r<") },
            Self::Rcdata | Self::Attribute => const { &ByteSet::of(b"&\r\0") },
            Self::Raw => const { &ByteSet::of(b"\r\0") },
            Self::Cdata => const { &ByteSet::of(b"\r") },
            Self::References => const { &ByteSet::of(b"&") },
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
    self::text(text, 0..text.len(), Context::References, true)
}

/// The string for `input[range]`. If that is not `dirty`, it is known to need no change.
#[inline(always)]
pub(crate) fn text(
    input: &str,
    range: Range<usize>,
    context: Context,
    dirty: bool,
) -> Cow<'_, str> {
    let written = &input[range.clone()];
    if dirty {
        rewrite(written, &input.as_bytes()[range.start..], context).into()
    } else {
        Cow::Borrowed(written)
    }
}

/// A `Cow` under another name. A `Cow` that came straight from a call would have to live in memory,
/// and so would the borrowed one of the usual path, at the cost of a stalled load for each string.
pub(crate) enum Rewritten<'a> {
    Owned(String),
    Borrowed(&'a str),
}

impl<'a> From<Rewritten<'a>> for Cow<'a, str> {
    #[inline(always)]
    fn from(rewritten: Rewritten<'a>) -> Self {
        match rewritten {
            Rewritten::Owned(text) => Cow::Owned(text),
            Rewritten::Borrowed(text) => Cow::Borrowed(text),
        }
    }
}

/// `and_after` starts with `written`. Loading from it lets a short string take one block.
#[inline(never)]
fn rewrite<'a>(written: &'a str, and_after: &[u8], context: Context) -> Rewritten<'a> {
    Rewrite { written, and_after, context }.run_short_at(SimdLevel::best())
}

struct Rewrite<'a, 'b> {
    written: &'a str,
    and_after: &'b [u8],
    context: Context,
}

impl<'a> Kernel for Rewrite<'a, '_> {
    type Output = Rewritten<'a>;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> Rewritten<'a> {
        let Self { written, and_after, context } = self;
        let bytes = written.as_bytes();
        let triggers = context.triggers();
        let mut out = String::new();
        // `written[..done]` is accounted for in `out`.
        let mut done = 0;
        let mut at = 0;
        while at < bytes.len() {
            let mut hits = simd::members(simd, and_after, at, triggers) & simd::within(bytes, at);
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
            return Rewritten::Borrowed(&written[done..]);
        }
        out.push_str(&written[done..]);
        Rewritten::Owned(out)
    }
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
    if dirty { lower_case(written).into() } else { Cow::Borrowed(written) }
}
