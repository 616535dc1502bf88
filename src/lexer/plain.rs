//! The fastest lane: text, and tags with a lower-case name, which make up nearly every page.
//!
//! Its first step is inlined into callers. That takes a tag without attributes whole, and builds
//! each token from what it has just seen, so the compiler can drop most checks of slicing.

use std::borrow::Cow;
use std::ops::Range;

use fearless_simd::Simd;

use super::plain_attributes::PlainAttributes;
use super::{Kind, Lexeme, Lexer};
use crate::attributes::Source;
use crate::attributes::slots::Slots;
use crate::simd::{self, Block, ByteSet, Kernel, Window};
use crate::{Attributes, Tag, Token, word};

/// A `</`, eight bytes of a name, and the byte after those.
type Head = [u8; 11];

impl Lexer {
    /// Finds the next token. `built` gets it if this lane has taken it, and `found` gets the kind
    /// of any other. With one result for both, the compiler would branch on it again. Without
    /// `may_build`, every token goes to `found`.
    ///
    /// The input is behind a reference so that a kernel is two words.
    #[inline(always)]
    pub(crate) fn next<'a, R>(
        &mut self,
        input: &&'a str,
        may_build: bool,
        built: impl FnOnce(Token<'a>) -> R,
        found: impl FnOnce(&mut Self, Kind) -> R,
    ) -> R {
        let (whole, pos) = (*input, self.machine.pos);
        let kind = 'other: {
            if !may_build {
                break 'other self.advance_apart(input);
            }
            if !self.fresh || pos > whole.len() {
                break 'other self.advance_slowly(input);
            }
            let Some::<&Head>(head) = whole.as_bytes()[pos..].first_chunk() else {
                break 'other self.advance_slowly(input);
            };
            if head[0] != b'<' {
                let (len, dirt) = self.find_text(&whole.as_bytes()[pos..]);
                if dirt == Dirt::Other {
                    break 'other self.take_other_text(input, len);
                }
                let text = &whole[pos + dirt as usize..pos + len];
                self.take(input, Kind::Text, pos, len, dirt != Dirt::None);
                return built(Token::Character(Cow::Borrowed(text)));
            }
            let rest = &whole[pos..];
            let tag = |name, slots, self_closing| {
                let attributes = Attributes::written(Source { input: rest, slots });
                Tag { name: Cow::Borrowed(name), attributes, self_closing }
            };
            if let [_, b'/', name @ .., _] = head {
                let end = 2 + self.begin_name(name);
                if !head[2].is_ascii_lowercase() || head[end] != b'>' {
                    break 'other self.take_other_tag(input);
                }
                let name = &rest[2..end];
                self.take_bare_tag(input, pos, 2..end, false);
                return built(Token::EndTag(tag(name, Slots::default(), false)));
            }
            let [_, name @ .., _, _] = head;
            let end = 1 + self.begin_name(name);
            if !head[1].is_ascii_lowercase() || !matches!(head[end], b' ' | b'>') {
                break 'other self.take_other_tag(input);
            }
            let name = &rest[1..end];
            if head[end] == b'>' {
                self.take_bare_tag(input, pos, 1..end, false);
            } else if let kind = self.take_tag_with_attributes(input, end)
                && kind != Kind::StartTag
            {
                break 'other kind;
            }
            let Lexeme { slots, self_closing, .. } = self.machine.lexeme;
            return built(Token::StartTag(tag(name, slots, self_closing)));
        };
        found(self, kind)
    }

    /// Notes the first bytes of a tag's name, and gives the length of their leading letters.
    #[inline(always)]
    fn begin_name(&mut self, name: &[u8; 8]) -> usize {
        let packed = word::pack(name);
        self.machine.lexeme.name_word = packed;
        word::letters_len(packed)
    }

    /// A tag at `start` that has nothing but a `name`.
    #[inline(always)]
    fn take_bare_tag(
        &mut self,
        input: &str,
        start: usize,
        name: Range<usize>,
        dirty: bool,
    ) -> Kind {
        let (kind, len) = (Kind::tag(name.start), name.end + ">".len());
        let lexeme = &mut self.machine.lexeme;
        (lexeme.name, lexeme.slots, lexeme.self_closing) = (name, Slots::default(), false);
        self.take(input, kind, start, len, dirty)
    }

    /// A start tag with white space after its name. Inlined, the choice of a level costs no jump.
    #[inline(always)]
    fn take_tag_with_attributes(&mut self, input: &&str, name_end: usize) -> Kind {
        self.machine.lexeme.name = "<".len()..name_end;
        let level = self.options.level;
        PlainAttributes(self, input).run_short_at(level)
    }

    #[inline(never)]
    fn find_text(&self, rest: &[u8]) -> (usize, Dirt) {
        Text(rest).run_short_at(self.options.level)
    }

    #[inline(never)]
    fn take_other_text(&mut self, input: &&str, len: usize) -> Kind {
        match len {
            0 => self.advance_slowly(input),
            _ => self.take(input, Kind::Text, self.machine.pos, len, true),
        }
    }

    #[inline(never)]
    fn take_other_tag(&mut self, input: &&str) -> Kind {
        let level = self.options.level;
        OtherTag(self, input).run_short_at(level)
    }
}

/// What may need decoding in a run of text.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Dirt {
    None = 0,
    /// Nothing but a CR before its first LF, so the text is its source less one byte.
    FirstCr = 1,
    Other,
}

/// The length of the text that starts these bytes, or 0 if its end is not plain to see.
struct Text<'a>(&'a [u8]);

impl Kernel for Text<'_> {
    type Output = (usize, Dirt);

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> (usize, Dirt) {
        let first_cr = self.0.starts_with(b"\r\n");
        let clean = if first_cr { Dirt::FirstCr } else { Dirt::None };
        let mut at = usize::from(first_cr);
        if let Some::<&Window>(window) = self.0.first_chunk() {
            let hits = Block::new(simd, window).any_of(&const { ByteSet::with_dirt(b'<') });
            at = (hits & !u64::from(first_cr)).trailing_zeros() as usize;
            if let Some(next @ [b'<', ..]) = window[at..].first_chunk::<3>()
                && opens_markup(next)
            {
                return (at, clean);
            }
        }
        let found = simd::find::<false, b'<', S>(simd, self.0, at);
        match self.0.get(found.at..).and_then(<[u8]>::first_chunk) {
            Some(next) if opens_markup(next) => {
                (found.at, if found.dirty { Dirt::Other } else { clean })
            }
            _ => (0, Dirt::Other),
        }
    }
}

/// Whether a `<` and the two bytes after it end a run of text.
#[inline(always)]
pub(super) fn opens_markup(&[_, second, third]: &[u8; 3]) -> bool {
    /// A third byte that keeps the text going: any at all, none, or the `>` of `</>`.
    const KEEPS: [(u8, u8); 256] = {
        let (mut table, mut byte) = ([(0, 0); 256], 0);
        while byte < table.len() {
            table[byte] = match byte as u8 {
                b'a'..=b'z' | b'A'..=b'Z' | b'!' | b'?' => (0, 1),
                b'/' => (0xFF, b'>'),
                _ => (0, 0),
            };
            byte += 1;
        }
        table
    };
    let (mask, keeps) = KEEPS[usize::from(second)];
    third & mask != keeps
}

/// Markup other than a tag whose name is a few letters. The lexeme has its `name_word`.
struct OtherTag<'l, 'a>(&'l mut Lexer, &'l &'a str);

impl Kernel for OtherTag<'_, '_> {
    type Output = Kind;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> Kind {
        let Self(lexer, input) = self;
        let pos = lexer.machine.pos;
        let Some::<&Window>(window) = input.as_bytes()[pos..].first_chunk() else {
            return lexer.advance_slowly(input);
        };
        let start = if window[1] == b'/' { "</".len() } else { "<".len() };
        let (len, has_upper_case) = simd::name_len(simd, window, start);
        let end = start + len;
        match window[end] {
            _ if !window[start].is_ascii_alphabetic() => lexer.advance_slowly(input),
            b'>' => lexer.take_bare_tag(input, pos, start..end, has_upper_case),
            next if next.is_ascii_whitespace() && start == "<".len() && !has_upper_case => {
                lexer.take_tag_with_attributes(input, end)
            }
            _ => lexer.advance_slowly(input),
        }
    }
}
