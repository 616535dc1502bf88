//! The rest of a start tag whose attributes have the forms `name="value"`, `name='value'` and
//! `name`, in lower case.
//!
//! It needs a whole window of input after each attribute, so that it holds no call and few checks.
//! From the first attribute that is not plain, the tag goes to the general [`lanes`].

use std::ops::ControlFlow::{self, Break, Continue};

use fearless_simd::Simd;

use super::lanes::{self, Progress};
use super::{Kind, Lexer, rarely};
use crate::attributes::slots::{LONGEST_GAP, LONGEST_VALUE, PlainRecorder};
use crate::simd::{self, Block, ByteSet, Found, Kernel, Window};

/// Past this, a window would not hold a name and its `="`.
const LAST_SPACE: usize = 31;

/// Goes on from the white space after the name.
pub(super) struct PlainAttributes<'l, 'a>(pub &'l mut Lexer, pub &'l &'a str);

impl Kernel for PlainAttributes<'_, '_> {
    type Output = Kind;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> Kind {
        let Self(lexer, input) = self;
        let (pos, space) = (lexer.machine.pos, lexer.machine.lexeme.name.end);
        let (Some(rest), 0..=LAST_SPACE) = (input.as_bytes().get(pos..), space) else {
            return lexer.advance_slowly(input);
        };
        let mut scan =
            Scan { simd, rest, space, gap: space + 1, recorder: PlainRecorder::new(simd) };
        let stop = loop {
            if let Break(stop) = scan.step() {
                break stop;
            }
        };
        let at = input.len() - scan.rest.len() - pos;
        let recorder = scan.recorder.pause(&mut lexer.machine.lexeme.slots);
        let Stop::Close { self_closing } = stop else {
            let at = at + scan.space;
            lexer.progress = Progress { recorder, base: at + 1 - scan.gap, at };
            return lexer.take_other_attributes(input);
        };
        lexer.machine.lexeme.self_closing = self_closing;
        lexer.take(input, Kind::StartTag, pos, at + 1 + usize::from(self_closing), false)
    }
}

struct Scan<'a, S: Simd> {
    simd: S,
    /// At first the whole tag, so that looking for a value's end does not wait for the tag's name.
    rest: &'a [u8],
    /// The place in `rest` of the white space to go on from.
    space: usize,
    /// From the last value, or from the `<`, to the byte after that.
    gap: usize,
    recorder: PlainRecorder<S>,
}

enum Stop {
    /// At the `>` or `/>`.
    Close {
        self_closing: bool,
    },
    NotPlain,
}

impl<S: Simd> Scan<'_, S> {
    #[inline(always)]
    fn step(&mut self) -> ControlFlow<Stop> {
        let Some::<&Window>(window) = self.rest.first_chunk() else { return Break(Stop::NotPlain) };
        let start = self.space + 1;
        let (name, after) =
            window[start..].split_at(simd::plain_name_len(self.simd, window, start));
        if !name.is_empty() && after.starts_with(b"=\"") {
            return self.quoted::<b'"'>(window, name);
        }
        rarely();
        match after {
            _ if name.is_empty() => self.pass_spaces(window),
            [b'=', b'\'', ..] => self.quoted::<b'\''>(window, name),
            [b'>', ..] | [b' ', b'a'..=b'z' | b'/', ..] => {
                self.record(name, None, start + name.len())
            }
            _ => Break(Stop::NotPlain),
        }
    }

    /// Goes on from the last of several spaces, or stops at the tag's end after one.
    #[inline(always)]
    fn pass_spaces(&mut self, window: &Window) -> ControlFlow<Stop> {
        let len = match window[self.space + 1] {
            b'>' | b'/' => 1,
            _ => {
                let spaces =
                    Block::new(self.simd, window).any_of(&const { ByteSet::of(b" \t\n\r") });
                (!(spaces >> self.space >> 1)).trailing_zeros() as usize
            }
        };
        if len == 0 || self.gap + len > LONGEST_GAP {
            return Break(Stop::NotPlain);
        }
        self.gap += len;
        self.pass(self.space + len)
    }

    #[inline(always)]
    fn quoted<const QUOTE: u8>(&mut self, window: &Window, name: &[u8]) -> ControlFlow<Stop> {
        let start = self.space + " =\"".len() + name.len();
        // Unless the white space is CR, the first of these is the opening quote. Looking for the
        // second does not wait for the name's length.
        let hits = Block::new(self.simd, window).any_of(&const { ByteSet::with_dirt(QUOTE) });
        let end = (hits & hits.wrapping_sub(1)).trailing_zeros() as usize;
        if window[end] == QUOTE && end >= start {
            return self.record(name, Some((end - start, false)), end + 1);
        }
        rarely();
        let Found { at: end, dirty } =
            simd::find::<false, QUOTE, S>(self.simd, self.rest, end.max(start));
        if end > LONGEST_VALUE || end + 1 >= self.rest.len() {
            return Break(Stop::NotPlain);
        }
        self.record(name, Some((end - start, dirty)), end + 1)
    }

    /// Takes an attribute that ends `len` bytes into `rest`.
    #[inline(always)]
    fn record(
        &mut self,
        name: &[u8],
        value: Option<(usize, bool)>,
        len: usize,
    ) -> ControlFlow<Stop> {
        if !self.recorder.record(self.gap, name, value) {
            return Break(Stop::NotPlain);
        }
        self.gap = 1 + usize::from(value.is_some());
        self.pass(len)
    }

    #[inline(always)]
    fn pass(&mut self, len: usize) -> ControlFlow<Stop> {
        let next = self.rest[len];
        (self.rest, self.space) = (&self.rest[len..], 0);
        if next == b'>' {
            return Break(Stop::Close { self_closing: false });
        }
        if next == b' ' {
            return Continue(());
        }
        rarely();
        match self.rest {
            [b'/', b'>', ..] => Break(Stop::Close { self_closing: true }),
            _ if next.is_ascii_whitespace() => Continue(()),
            _ => Break(Stop::NotPlain),
        }
    }
}

impl Lexer {
    #[inline(never)]
    fn take_other_attributes(&mut self, input: &&str) -> Kind {
        let level = self.options.level;
        OtherAttributes(self, input).run_short_at(level)
    }
}

/// The rest of a start tag, from where it stopped being plain.
struct OtherAttributes<'l, 'a>(&'l mut Lexer, &'l &'a str);

impl Kernel for OtherAttributes<'_, '_> {
    type Output = Kind;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> Kind {
        let Self(lexer, input) = self;
        lexer.machine.lexeme.dirty = false;
        match lanes::attributes(simd, &mut lexer.machine, input.as_bytes(), lexer.progress) {
            Some(kind) => lexer.taken(input, kind),
            None => lexer.advance_past_lanes(input),
        }
    }
}
