//! Finds the parts of a tag without decoding them.
//!
//! Between two attributes the standard's tag states all act alike, but for their parse errors, so
//! [`next_part`] needs no state: only a position just past the tag's name or past an attribute.

use fearless_simd::Simd;

use crate::simd::{self, Block, ByteSet};

/// Where one attribute stands. A missing value is empty, at the name's end.
#[derive(Clone, Copy)]
pub(crate) struct Split {
    pub name_start: usize,
    pub name_end: usize,
    pub value_start: usize,
    pub value_end: usize,
    pub quoted: bool,
    pub name_dirty: bool,
    pub value_dirty: bool,
}

impl Split {
    #[inline(always)]
    pub(crate) fn end(&self) -> usize {
        self.value_end + usize::from(self.quoted)
    }
}

pub(crate) enum Part {
    Attribute(Split),
    /// The tag's end, just past its `>`.
    Close {
        end: usize,
        self_closing: bool,
    },
}

/// The part of a tag that follows `at`, or `None` if the input ends first.
#[inline(always)]
pub(crate) fn next_part<S: Simd>(simd: S, bytes: &[u8], after: usize) -> Option<Part> {
    let at = run_end(bytes, after, NOT_SEPARATOR)?;
    if bytes[at] == b'>' {
        return Some(Part::Close {
            end: at + 1,
            self_closing: at > after && bytes[at - 1] == b'/',
        });
    }
    attribute(simd, bytes, at).map(Part::Attribute)
}

#[inline(always)]
fn attribute<S: Simd>(simd: S, bytes: &[u8], start: usize) -> Option<Split> {
    let (len, has_upper_case) = match bytes[start..].first_chunk() {
        Some(window) => simd::name_len(simd, window, 0),
        None => (0, false),
    };
    let plain_end = run_end(bytes, start + len, ENDS_ATTRIBUTE_NAME | CHANGES_IN_NAME)?;
    // The first byte belongs to the name even if it is `=`.
    let name_end = run_end(bytes, plain_end.max(start + 1), ENDS_ATTRIBUTE_NAME)?;
    let mut split = Split {
        name_start: start,
        name_end,
        value_start: name_end,
        value_end: name_end,
        quoted: false,
        name_dirty: has_upper_case || name_end != plain_end,
        value_dirty: false,
    };
    let equals = run_end(bytes, name_end, NOT_SPACE)?;
    if bytes[equals] != b'=' {
        return Some(split);
    }
    split.value_start = run_end(bytes, equals + 1, NOT_SPACE)?;
    if let quote @ (b'"' | b'\'') = bytes[split.value_start] {
        split.value_start += 1;
        let stop = match quote {
            b'"' => simd::find::<true, b'"', S>(simd, bytes, split.value_start),
            _ => simd::find::<true, b'\'', S>(simd, bytes, split.value_start),
        };
        if stop.at == bytes.len() {
            return None;
        }
        (split.value_end, split.value_dirty, split.quoted) = (stop.at, stop.dirty, true);
    } else {
        let plain_len = match Block::load(simd, bytes, split.value_start) {
            Some(block) => {
                (block.any_of(&const { ByteSet::of(b"\t\n\x0C\r >&") }) | block.equal(0))
                    .trailing_zeros() as usize
            }
            None => 0,
        };
        let clean_end = run_end(bytes, split.value_start + plain_len, ENDS_UNQUOTED | DIRT)?;
        split.value_end = run_end(bytes, clean_end, ENDS_UNQUOTED)?;
        split.value_dirty = split.value_end != clean_end;
    }
    Some(split)
}

/// The end of the tag name that goes on from `at`, and whether that part may need lower-casing.
#[inline(always)]
pub(crate) fn tag_name_end(bytes: &[u8], at: usize) -> Option<(usize, bool)> {
    let clean_end = run_end(bytes, at, ENDS_TAG_NAME | CHANGES_IN_NAME)?;
    let end = run_end(bytes, clean_end, ENDS_TAG_NAME)?;
    Some((end, end != clean_end))
}

const NOT_SPACE: u8 = 1;
const ENDS_UNQUOTED: u8 = 2;
const ENDS_TAG_NAME: u8 = 4;
const ENDS_ATTRIBUTE_NAME: u8 = 8;
const DIRT: u8 = 16;
const NOT_SEPARATOR: u8 = 32;
const CHANGES_IN_NAME: u8 = 64;

static CLASSES: [u8; 256] = {
    let mut classes = [0; 256];
    let mut byte = 0;
    while byte < classes.len() {
        let other = NOT_SPACE | NOT_SEPARATOR;
        let ends_all = ENDS_UNQUOTED | ENDS_TAG_NAME | ENDS_ATTRIBUTE_NAME;
        classes[byte] = match byte as u8 {
            b'\t' | b'\n' | b'\x0C' | b'\r' | b' ' => ends_all,
            b'>' => other | ends_all,
            b'/' => NOT_SPACE | ENDS_TAG_NAME | ENDS_ATTRIBUTE_NAME,
            b'=' => other | ENDS_ATTRIBUTE_NAME,
            b'&' => other | DIRT,
            0 => other | DIRT | CHANGES_IN_NAME,
            // More than ASCII may be U+FFFD, which equals NUL in a name.
            b'A'..=b'Z' | 0x80.. => other | CHANGES_IN_NAME,
            _ => other,
        };
        byte += 1;
    }
    classes
};

/// The first byte from `at` on that is in one of `classes`.
#[inline(always)]
fn run_end(bytes: &[u8], mut at: usize, classes: u8) -> Option<usize> {
    while CLASSES[usize::from(*bytes.get(at)?)] & classes == 0 {
        at += 1;
    }
    Some(at)
}
