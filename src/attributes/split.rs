//! Finds the parts of a tag without decoding them, and packs what it found for later.
//!
//! Between two attributes the standard's tag states all act alike, but for their parse errors, so
//! [`next_part`] needs no state: only a position just past the tag's name or past an attribute.

use fearless_simd::Simd;

use crate::simd::{self, BLOCK, Block};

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
pub(crate) fn next_part<S: Simd>(simd: S, bytes: &[u8], mut at: usize) -> Option<Part> {
    let mut byte = *bytes.get(at)?;
    let mut self_closing = false;
    if byte == b' ' {
        at += 1;
        byte = *bytes.get(at)?;
    }
    while byte <= b'>' {
        if byte == b'>' {
            return Some(Part::Close { end: at + 1, self_closing });
        }
        self_closing = byte == b'/';
        if !self_closing && !byte.is_ascii_whitespace() {
            break;
        }
        at += 1;
        byte = *bytes.get(at)?;
    }

    let block = Block::load(simd, bytes, at);
    let name_end = at + block.plain_name_len();
    if name_end == at || bytes.get(name_end..name_end + 2) != Some(b"=\"") {
        return any_attribute(simd, bytes, at, name_end).map(Part::Attribute);
    }
    // A plain name holds no quote, so the block's second quote closes the value. Finding it that
    // way does not wait for the name's length.
    let quotes = block.equal(b'"');
    let closing = quotes & (quotes - 1);
    let mut value_dirty = simd::before(block.dirt(), closing) != 0;
    let mut value_end = at + closing.trailing_zeros() as usize;
    if closing == 0 {
        let found = simd::find(simd, bytes, at + BLOCK, b'"');
        value_dirty |= found.dirty;
        value_end = found.at;
    }
    Some(Part::Attribute(Split {
        name_start: at,
        name_end,
        value_start: name_end + 2,
        value_end,
        quoted: true,
        name_dirty: false,
        value_dirty,
    }))
}

/// An attribute of any form, whose name is plain up to `plain_end`.
#[inline(always)]
fn any_attribute<S: Simd>(simd: S, bytes: &[u8], start: usize, plain_end: usize) -> Option<Split> {
    // The first byte belongs to the name even if it is `=`.
    let name_end = run_end(bytes, plain_end.max(start + 1), ENDS_ATTRIBUTE_NAME)?;
    let mut split = Split {
        name_start: start,
        name_end,
        value_start: name_end,
        value_end: name_end,
        quoted: false,
        name_dirty: name_end != plain_end,
        value_dirty: false,
    };
    let equals = run_end(bytes, name_end, NOT_SPACE)?;
    if bytes[equals] != b'=' {
        return Some(split);
    }
    split.value_start = run_end(bytes, equals + 1, NOT_SPACE)?;
    if let quote @ (b'"' | b'\'') = bytes[split.value_start] {
        split.value_start += 1;
        let found = simd::find(simd, bytes, split.value_start, quote);
        (split.value_end, split.value_dirty, split.quoted) = (found.at, found.dirty, true);
    } else {
        let clean_end = run_end(bytes, split.value_start, ENDS_UNQUOTED | DIRT)?;
        split.value_end = run_end(bytes, clean_end, ENDS_UNQUOTED)?;
        split.value_dirty = split.value_end != clean_end;
    }
    Some(split)
}

/// The end of the tag name that starts at `start`, and whether it may need lower-casing.
#[inline(always)]
pub(crate) fn tag_name<S: Simd>(simd: S, bytes: &[u8], start: usize) -> Option<(usize, bool)> {
    let plain_end = start + Block::load(simd, bytes, start).plain_name_len();
    if CLASSES[usize::from(*bytes.get(plain_end)?)] & ENDS_TAG_NAME != 0 {
        return Some((plain_end, false));
    }
    Some((run_end(bytes, plain_end, ENDS_TAG_NAME)?, true))
}

const NOT_SPACE: u8 = 1;
const ENDS_UNQUOTED: u8 = 2;
const ENDS_TAG_NAME: u8 = 4;
const ENDS_ATTRIBUTE_NAME: u8 = 8;
const DIRT: u8 = 16;

static CLASSES: [u8; 256] = {
    let mut classes = [0; 256];
    let mut byte = 0;
    while byte < classes.len() {
        let ends_all = ENDS_UNQUOTED | ENDS_TAG_NAME | ENDS_ATTRIBUTE_NAME;
        classes[byte] = match byte as u8 {
            b'\t' | b'\n' | b'\x0C' | b'\r' | b' ' => ends_all,
            b'>' => NOT_SPACE | ends_all,
            b'/' => NOT_SPACE | ENDS_TAG_NAME | ENDS_ATTRIBUTE_NAME,
            b'=' => NOT_SPACE | ENDS_ATTRIBUTE_NAME,
            b'&' | 0 => NOT_SPACE | DIRT,
            _ => NOT_SPACE,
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

/// How many attributes of a tag are remembered; later ones are split again when they are read.
pub(crate) const SLOTS: usize = 8;

/// What the scan for a tag's end learned about its first attributes, so that reading them needs no
/// second scan.
#[derive(Clone, Copy, Default)]
pub(crate) struct Slots {
    slots: [Slot; SLOTS],
    len: u8,
    /// Whether attributes may follow the remembered ones.
    pub partial: bool,
}

/// A [`Split`] as lengths, counted from the end of the part before it.
///
/// | bits | 0..8 | 8..14 | 14..16 | 16 | 17 | 18..32 |
/// |---|---|---|---|---|---|---|
/// | | gap | name | `=` or `="` | name dirty | value dirty | value |
#[derive(Clone, Copy, Default)]
struct Slot(u32);

impl Slots {
    /// Nothing is known: every attribute is split when it is read.
    pub(crate) const UNKNOWN: Self = Self { slots: [Slot(0); SLOTS], len: 0, partial: true };

    /// Remembers `split`, which follows `after`, as attribute number `index`, if it fits.
    #[inline(always)]
    pub(crate) fn remember(&mut self, index: usize, after: usize, split: &Split) -> bool {
        let gap = split.name_start - after;
        let name = split.name_end - split.name_start;
        let equals = split.value_start - split.name_end;
        let value = split.value_end - split.value_start;
        let fits = (gap >> 8 | name >> 6 | value >> 14) == 0
            && if split.quoted { equals == 2 } else { equals < 2 };
        let Some(slot) = self.slots.get_mut(index).filter(|_| fits) else { return false };
        let dirt = usize::from(split.name_dirty) | usize::from(split.value_dirty) << 1;
        *slot = Slot((gap | name << 8 | equals << 14 | dirt << 16 | value << 18) as u32);
        true
    }

    #[inline(always)]
    pub(crate) fn finish(&mut self, remembered: usize, partial: bool) {
        (self.len, self.partial) = (remembered as u8, partial);
    }

    /// Attribute number `index`, given the end of the part before it.
    #[inline(always)]
    pub(crate) fn recall(&self, index: usize, after: usize) -> Option<Split> {
        if index >= usize::from(self.len) {
            return None;
        }
        let bits = self.slots[index % SLOTS].0 as usize;
        let name_start = after + (bits & 0xFF);
        let name_end = name_start + (bits >> 8 & 0x3F);
        let value_start = name_end + (bits >> 14 & 3);
        Some(Split {
            name_start,
            name_end,
            value_start,
            value_end: value_start + (bits >> 18),
            quoted: bits & 1 << 15 != 0,
            name_dirty: bits & 1 << 16 != 0,
            value_dirty: bits & 1 << 17 != 0,
        })
    }
}
