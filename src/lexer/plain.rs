//! The fastest lane: text, and tags of the form `<name name="value">` in lower case, which make up
//! nearly every page.
//!
//! It takes only a fresh token with a whole window of input after each step, so that it holds no
//! call and few checks. Anything else goes to the general [`lanes`](super::lanes), a tag from the
//! attribute at which it stopped being plain.

use fearless_simd::Simd;

use super::lanes::{self, Progress};
use super::{Kind, Lexer};
use crate::attributes::slots::{Recorder, Slots};
use crate::modes::may_matter;
use crate::simd::{self, BLOCK, Block, ByteSet, Kernel, Window};

pub(super) struct NextToken<'l, 'a>(pub &'l mut Lexer, pub &'l &'a str);

impl Kernel for NextToken<'_, '_> {
    type Output = Kind;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> Kind {
        let Self(lexer, input) = self;
        if !lexer.fresh {
            return lexer.advance_slowly(input);
        }
        let rest = &input.as_bytes()[lexer.machine.pos..];
        let Some::<&Window>(window) = rest.first_chunk() else {
            return lexer.advance_slowly(input);
        };
        match window {
            [b'<', b'/', b'a'..=b'z', ..] => tag::<2, S>(simd, lexer, input, window),
            [b'<', b'a'..=b'z', ..] => tag::<1, S>(simd, lexer, input, window),
            [b'<', ..] => lexer.advance_slowly(input),
            _ => {
                let hits = Block::new(simd, window).any_of(&const { ByteSet::with_dirt(b'<') });
                let len = hits.trailing_zeros() as usize;
                match window[len..].first_chunk::<3>() {
                    Some(next @ [b'<', ..]) if opens_markup(next) => {
                        lexer.take(input, Kind::Text, len, false)
                    }
                    _ => OtherText(lexer, input).run_apart(simd),
                }
            }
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

/// Text that is longer than a block, or needs decoding.
struct OtherText<'l, 'a>(&'l mut Lexer, &'l &'a str);

impl Kernel for OtherText<'_, '_> {
    type Output = Kind;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> Kind {
        let Self(lexer, input) = self;
        let rest = &input.as_bytes()[lexer.machine.pos..];
        let found = simd::find::<false, b'<', S>(simd, rest, 0);
        match rest[found.at..].first_chunk() {
            Some(next) if opens_markup(next) => {
                lexer.take(input, Kind::Text, found.at, found.dirty)
            }
            _ => lexer.advance_slowly(input),
        }
    }
}

/// A tag whose name starts at `NAME`.
#[inline(always)]
fn tag<const NAME: usize, S: Simd>(
    simd: S,
    lexer: &mut Lexer,
    input: &&str,
    window: &Window,
) -> Kind {
    let lexeme = &mut lexer.machine.lexeme;
    let name_end = NAME + simd::plain_name_len::<NAME, S>(simd, window);
    lexeme.name = NAME..name_end;
    if NAME == 1 {
        lexeme.notable = may_matter([window[1], window[2]], name_end - NAME);
    }
    match window[name_end] {
        b'>' => {
            (lexeme.slots, lexeme.self_closing) = (Slots::default(), false);
            lexer.take(input, Kind::tag(NAME), name_end + 1, false)
        }
        b' ' | b'\n' | b'\r' if NAME == 1 => PlainAttributes(lexer, input).run_apart(simd),
        _ => lexer.advance_slowly(input),
    }
}

/// The rest of a start tag, from the space after its name.
struct PlainAttributes<'l, 'a>(&'l mut Lexer, &'l &'a str);

impl Kernel for PlainAttributes<'_, '_> {
    type Output = Kind;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> Kind {
        let Self(lexer, input) = self;
        let tag = &input.as_bytes()[lexer.machine.pos..];
        let lexeme = &mut lexer.machine.lexeme;
        // `rest` starts with white space, and a name after that is `gap` bytes from the last value.
        let mut rest = &tag[lexeme.name.end..];
        let (mut recorder, mut gap) = (Recorder::default(), lexeme.name.end + 1);
        while let Some::<&Window>(window) = rest.first_chunk() {
            let name_end = 1 + simd::plain_name_len::<1, S>(simd, window);
            if name_end == 1 {
                if window[1..].starts_with(b"/>") {
                    return close(lexer, input, recorder, tag.len() - rest.len() + 3, true);
                }
                // Go on from the last of several spaces.
                let spaces = Block::new(simd, window).any_of(&const { ByteSet::of(b" \t\n\r") });
                let more = (!(spaces >> 1)).trailing_zeros() as usize;
                if more == 0 || gap + more > 2 * BLOCK {
                    break;
                }
                (rest, gap) = (&rest[more..], gap + more);
                continue;
            }
            if window[name_end..name_end + 2] != *b"=\"" {
                break;
            }
            // A plain name holds none of these, so the first is the opening quote. Looking for the
            // second does not wait for the name's length.
            let hits = Block::new(simd, window).any_of(&const { ByteSet::with_dirt(b'"') });
            let (mut end, mut dirty) =
                ((hits & hits.wrapping_sub(1)).trailing_zeros() as usize, false);
            if window[end] != b'"' {
                let found = simd::find::<false, b'"', S>(simd, rest, end);
                (end, dirty) = (found.at, found.dirty);
            }
            let Some([_, after @ ..]) = rest.get(end..) else { break };
            let Some(&next) = after.first() else { break };
            if !recorder.record_plain(
                &mut lexeme.slots,
                gap,
                &window[1..name_end],
                end - name_end - 2,
                dirty,
            ) {
                break;
            }
            (rest, gap) = (after, "\" ".len());
            match next {
                b' ' => {}
                b'>' => return close(lexer, input, recorder, tag.len() - rest.len() + 1, false),
                b'/' if rest.starts_with(b"/>") => {
                    return close(lexer, input, recorder, tag.len() - rest.len() + 2, true);
                }
                b'\n' | b'\t' | b'\r' => {}
                _ => break,
            }
        }
        let at = tag.len() - rest.len();
        lexer.progress = Progress { recorder, base: at + 1 - gap, at };
        OtherAttributes(lexer, input).run_apart(simd)
    }
}

#[inline(always)]
fn close(
    lexer: &mut Lexer,
    input: &str,
    recorder: Recorder,
    len: usize,
    self_closing: bool,
) -> Kind {
    recorder.finish(&mut lexer.machine.lexeme.slots);
    lexer.machine.lexeme.self_closing = self_closing;
    lexer.take(input, Kind::StartTag, len, false)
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
            None => lexer.advance_slowly(input),
        }
    }
}
