//! Turns source text into a token's string: references, newlines, NUL and letter case.
//!
//! Whatever needs no change is returned borrowed.

use std::borrow::Cow;
use std::ops::Range;

use fearless_simd::Simd;

use crate::reference::{self, Characters};
use crate::simd::{self, BLOCK, Block, ByteSet, Kernel};
use crate::{SimdLevel, static_strings, word};

/// Where a piece of source text stands, which decides what changes in it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Context {
    Data,
    /// The data state, and then the rules for the body, which drop NUL.
    Body,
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
            Self::Body => const { &ByteSet::of(b"&\r<\0") },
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
#[inline]
pub fn decode_character_references(text: &str) -> Cow<'_, str> {
    rewrite(text, text.as_bytes(), Context::References, SimdLevel::best())
}

/// The string for `input[range]`. If it is not `dirty`, it is known to need no change.
#[inline(always)]
pub(crate) fn text(
    input: &str,
    range: Range<usize>,
    dirty: bool,
    context: Context,
    level: impl FnOnce() -> SimdLevel,
) -> Cow<'_, str> {
    if dirty {
        rewrite(&input[range.clone()], &input.as_bytes()[range.start..], context, level())
    } else {
        Cow::Borrowed(&input[range])
    }
}

/// A `Cow` under another name. A `Cow` that came straight from a call would have to live in memory,
/// and so would the borrowed one of the usual path. That costs a loop over tokens 2%, and one over
/// links 5%.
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
#[inline(always)]
fn rewrite<'a>(
    written: &'a str,
    and_after: &[u8],
    context: Context,
    level: SimdLevel,
) -> Cow<'a, str> {
    let mut rewrite = Rewrite { text: Rewritten::Borrowed(written), and_after, context };
    rewrite.apply(level);
    rewrite.text.into()
}

/// Works in place, since returning a string that was just written would stall on loading it.
struct Rewrite<'a, 'b> {
    text: Rewritten<'a>,
    and_after: &'b [u8],
    context: Context,
}

impl Rewrite<'_, '_> {
    #[inline(never)]
    fn apply(&mut self, level: SimdLevel) {
        self.run_short_at(level);
    }
}

impl Kernel for &mut Rewrite<'_, '_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        let Rewritten::Borrowed(written) = self.text else { return };
        let mut changes = Changes::new(simd, written.as_bytes(), self.and_after, self.context);
        // `written[..done]` is accounted for.
        let mut done = 0;
        let mut change = loop {
            match changes.next() {
                None => return self.text = Rewritten::Borrowed(&written[done..]),
                Some((part, None)) if part.start == done => done = part.end,
                Some(change) => break change,
            }
        };
        self.text = Rewritten::Owned(String::with_capacity(written.len()));
        let Rewritten::Owned(out) = &mut self.text else { return };
        loop {
            let (part, decoded) = change;
            out.push_str(&written[done..part.start]);
            if let Some((first, second)) = decoded {
                out.push(first);
                if let Some(second) = second {
                    out.push(second);
                }
            }
            done = part.end;
            let Some(next) = changes.next() else { break };
            change = next;
        }
        out.push_str(&written[done..]);
    }
}

/// The parts of `written` that change, in order.
struct Changes<'a, S> {
    simd: S,
    written: &'a [u8],
    and_after: &'a [u8],
    context: Context,
    /// The start of the block in hand.
    block: usize,
    /// Its triggers that are still to be looked at.
    hits: u64,
}

impl<'a, S: Simd> Changes<'a, S> {
    #[inline(always)]
    fn new(simd: S, written: &'a [u8], and_after: &'a [u8], context: Context) -> Self {
        let hits = simd::first_members(simd, and_after, context.triggers());
        Self { simd, written, and_after, context, block: 0, hits }
    }

    /// The next part, and what it becomes. No part holds a second trigger.
    #[inline(always)]
    fn next(&mut self) -> Option<(Range<usize>, Option<Characters>)> {
        loop {
            while self.hits == 0 {
                self.block += BLOCK;
                if self.block >= self.written.len() {
                    return None;
                }
                let (block, early) = Block::load_to_end(self.simd, self.and_after, self.block)?;
                self.hits = block.any_of(self.context.triggers()) >> early;
            }
            let at = self.block + self.hits.trailing_zeros() as usize;
            self.hits &= self.hits - 1;
            if at >= self.written.len() {
                return None;
            }
            let word = word::pack_from(self.written, at);
            let (len, decoded) = match word.to_le_bytes() {
                [b'&', ..] => {
                    let in_attribute = self.context == Context::Attribute;
                    match reference::decode(word, &self.written[at..], in_attribute) {
                        Some((len, decoded)) => (len, Some(decoded)),
                        None => continue,
                    }
                }
                [b'\r', b'\n', ..] => (1, None),
                [b'\r', ..] => (1, Some(('\n', None))),
                [0, ..] if self.context == Context::Body => (1, None),
                [0, ..] => (1, Some((char::REPLACEMENT_CHARACTER, None))),
                [b'<', b'/', b'>', ..] => (3, None),
                _ => continue,
            };
            return Some((at..at + len, decoded));
        }
    }
}

/// The name of a tag, attribute or DOCTYPE. If it is not `dirty`, it is known to need no change.
#[inline(always)]
pub(crate) fn name(written: &str, dirty: bool) -> Cow<'_, str> {
    if dirty { lower_case(written).into() } else { Cow::Borrowed(written) }
}

/// `written` in ASCII lower case, with U+FFFD for NUL.
#[inline(never)]
fn lower_case(written: &str) -> Rewritten<'_> {
    let word = word::pack(written.as_bytes());
    let lower = word::to_ascii_lowercase(word);
    if let Some(common) = static_strings::name(lower, written.len()) {
        // One that is already in lower case stays a slice of the input.
        return Rewritten::Borrowed(if lower == word { written } else { common });
    }
    let (mut upper, mut nul) = (false, false);
    for byte in written.bytes() {
        upper |= byte.is_ascii_uppercase();
        nul |= byte == 0;
    }
    match (upper, nul) {
        (_, true) => Rewritten::Owned(written.to_ascii_lowercase().replace('\0', "\u{FFFD}")),
        (true, _) => Rewritten::Owned(written.to_ascii_lowercase()),
        _ => Rewritten::Borrowed(written),
    }
}
