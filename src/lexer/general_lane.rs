//! The general lane: any whole tag, a comment that ends as it should, and raw text.
//!
//! If it cannot finish a token it returns `None`, with the machine at a position from which its
//! states give the same answer. No byte is scanned more than a few times that way.

use fearless_simd::Simd;

use super::attributes;
use crate::State;
use crate::attributes::split;
use crate::lexeme::Kind;
use crate::machine::Machine;
use crate::simd::{self, Kernel};
use crate::word;

/// The token at the machine's position, which is between two tokens.
#[inline]
pub(super) fn markup(m: &mut Machine, input: &str) -> Option<Kind> {
    let (rest, level) = (&input.as_bytes()[m.start..], m.lexeme.level);
    match rest {
        [b'<', b'/', initial, ..] if initial.is_ascii_alphabetic() => tag(m, rest, "</".len()),
        [b'<', initial, ..] if initial.is_ascii_alphabetic() => tag(m, rest, "<".len()),
        [b'<', b'!', b'-', b'-', ..] => Comment(m, rest).run_short_at(level),
        [] if m.has_all_input => Some(m.emit_and_pass(Kind::Eof, m.start, false)),
        _ => None,
    }
}

/// Goes on with RCDATA, RAWTEXT or script data. It leaves the end tag to be found as markup, so
/// after empty text it returns `None` in the data state.
#[inline]
pub(super) fn raw_text(m: &mut Machine, input: &str) -> Option<Kind> {
    let level = m.lexeme.level;
    RawText(m, input).run_at(level)
}

fn tag(m: &mut Machine, tag: &[u8], name_start: usize) -> Option<Kind> {
    let (name_end, dirty) = split::tag_name_end(tag, name_start)?;
    (m.lexeme.name, m.lexeme.name_word) = (name_start..name_end, word::pack(&tag[name_start..]));
    let len = match tag[name_end] {
        b'>' => attributes::none(&mut m.lexeme),
        _ => attributes::rest_of_tag(&mut m.lexeme, tag),
    };
    (len > 0).then(|| m.emit_and_pass(Kind::tag(name_start), m.start + len, dirty))
}

/// A comment that ends in `-->`.
struct Comment<'m>(&'m mut Machine, &'m [u8]);

impl Kernel for Comment<'_> {
    type Output = Option<Kind>;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> Option<Kind> {
        let Self(m, comment) = self;
        const START: usize = "<!--".len();
        let (mut end, mut dirty) = (START, false);
        loop {
            let stop = simd::find::<true, b'>', S>(simd, comment, end);
            (end, dirty) = (stop.at + 1, dirty | stop.dirty);
            match comment.get(START..end)? {
                [data @ .., b'-', b'-', _] => {
                    m.lexeme.data = START..START + data.len();
                    return Some(m.emit_and_pass(Kind::Comment, m.start + end, dirty));
                }
                // `<!-->`, `<!--->` and `--!>` also end a comment.
                [_] | [b'-', _] | [.., b'-', b'-', b'!', _] => return None,
                _ => {}
            }
        }
    }
}

struct RawText<'m>(&'m mut Machine, &'m str);

impl Kernel for RawText<'_> {
    type Output = Option<Kind>;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> Option<Kind> {
        let (m, bytes) = (self.0, self.1.as_bytes());
        let name = m.end_tag.as_bytes();
        loop {
            let stop = match name.first() {
                Some(&initial) if m.state != State::Rcdata => {
                    simd::find_raw_markup(simd, bytes, m.pos, initial)
                }
                _ => simd::find::<true, b'<', S>(simd, bytes, m.pos),
            };
            m.dirty |= stop.dirty;
            m.pos = stop.at;
            let rest = &bytes[stop.at..];
            if m.state == State::ScriptData && rest.starts_with(b"<!--") {
                return None;
            }
            if let [_, b'/', written @ .., delimiter] = rest.get(..(name.len() + 3).max(4))?
                && !name.is_empty()
                && written.eq_ignore_ascii_case(name)
                && (matches!(delimiter, b'>' | b'/') || delimiter.is_ascii_whitespace())
            {
                let (dirty, is_empty) = (m.dirty, m.start == stop.at);
                (m.state, m.dirty) = (State::Data, false);
                return (!is_empty).then(|| m.emit(Kind::RawText, stop.at, dirty));
            }
            m.pos += 1;
        }
    }
}
