//! A tag from its name to its `>`, for both lanes. It notes where the attributes lie.
//!
//! Most attributes are a space and `name="value"` in lower case, which one look at a window
//! of input takes. Any other part of a tag is split by [`split::next_part`].

use fearless_simd::Simd;

use crate::attributes::slots::{LONGEST_VALUE, Recorder, Slots};
use crate::attributes::split::{self, Part};
use crate::lexeme::Lexeme;
use crate::simd::{self, BLOCK, Block, Kernel, Stop, Window, rarely};

/// Notes that a `>` follows the lexeme's name. Returns the tag's length.
#[inline(always)]
pub(super) fn none(lexeme: &mut Lexeme) -> usize {
    (lexeme.slots, lexeme.self_closing) = (Slots::default(), false);
    lexeme.name.end + ">".len()
}

/// Reads `tag` on from the end of the lexeme's name. Returns its length, or 0 if it is cut off.
#[inline(always)]
pub(super) fn rest_of_tag(lexeme: &mut Lexeme, tag: &[u8]) -> usize {
    let level = lexeme.level;
    RestOfTag(lexeme, tag).run_short_at(level)
}

struct RestOfTag<'l>(&'l mut Lexeme, &'l [u8]);

impl Kernel for RestOfTag<'_> {
    type Output = usize;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> usize {
        let Self(lexeme, tag) = self;
        let at = lexeme.name.end;
        let mut scan = Scan { simd, rest: tag, at, gap: at, slots: Recorder::new(simd) };
        if at >= LONGEST_LEAD {
            scan.pass(at);
        }
        let Some(self_closing) = scan.run_to_end() else { return 0 };
        (lexeme.slots, lexeme.self_closing) = (scan.slots.finish(lexeme.level), self_closing);
        tag.len() - scan.rest.len()
    }
}

/// A plain attribute starts within this many bytes, so that a name of 32 and its `="` fit the window.
const LONGEST_LEAD: usize = 32;

struct Scan<'a, S: Simd> {
    simd: S,
    /// At first the whole tag, so that looking for a value's end does not wait for the tag's name.
    rest: &'a [u8],
    /// The place in `rest` to go on from: the end of the tag's name, and after that 0.
    at: usize,
    /// The distance to there from the end of the last value, or from the `<`.
    gap: usize,
    slots: Recorder<S>,
}

impl<S: Simd> Scan<'_, S> {
    /// Goes past the `>`, and says whether a slash closed the tag.
    #[inline(always)]
    fn run_to_end(&mut self) -> Option<bool> {
        loop {
            if self.plain_attribute() {
                if self.rest[0] == b'>' {
                    self.pass(1);
                    return Some(false);
                }
                continue;
            }
            rarely();
            match split::next_part(self.simd, self.rest, self.at)? {
                Part::Attribute(split) => {
                    let name = &self.rest[split.name_start..split.name_end];
                    self.slots.record(self.gap + split.name_start - self.at, &split, name);
                    self.gap = usize::from(split.quoted);
                    self.pass(split.end());
                }
                Part::Close { end, self_closing } => {
                    self.pass(end);
                    return Some(self_closing);
                }
            }
        }
    }

    /// Takes a space, a name in lower case and a quoted value, if they come next and a byte follows.
    #[inline(always)]
    fn plain_attribute(&mut self) -> bool {
        let Some::<&Window>(window) = self.rest.first_chunk() else { return false };
        // `at` is below the limit already. The remainder only spares a check of bounds.
        let start = self.at % LONGEST_LEAD + 1;
        let (name, after) =
            window[start..].split_at(simd::plain_name_len(self.simd, window, start));
        if window[start - 1] != b' ' || name.is_empty() || self.gap >= LONGEST_LEAD {
            false
        } else if after.starts_with(b"=\"") {
            self.quoted::<b'"'>(window, name)
        } else {
            rarely();
            after.starts_with(b"='") && self.quoted::<b'\''>(window, name)
        }
    }

    #[inline(always)]
    fn quoted<const QUOTE: u8>(&mut self, window: &Window, name: &[u8]) -> bool {
        let start = self.at + " =\"".len() + name.len();
        // The first quote opens the value, unless the tag's name holds one. Looking for the second
        // does not wait for the length of the attribute's name.
        let block = Block::new(self.simd, window);
        let quotes = block.equal(QUOTE);
        let at = (quotes & quotes.wrapping_sub(1)).trailing_zeros() as usize;
        let mut end = Stop { at, dirty: block.dirt_before(at) != 0 };
        if !(start..BLOCK).contains(&at) {
            rarely();
            let more = simd::find::<false, QUOTE, S>(self.simd, self.rest, at.max(start));
            end = Stop { at: more.at, dirty: end.dirty | more.dirty };
            if end.at > LONGEST_VALUE || end.at + 1 >= self.rest.len() {
                return false;
            }
        }
        self.slots.record_plain(self.gap + 1, name, end.at - start, end.dirty);
        self.gap = 1;
        self.pass(end.at + 1);
        true
    }

    #[inline(always)]
    fn pass(&mut self, len: usize) {
        (self.rest, self.at) = (&self.rest[len..], 0);
    }
}
