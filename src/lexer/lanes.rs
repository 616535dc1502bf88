//! Fast lanes: whole tokens taken by vector scan, where they can be proved plain.
//!
//! A lane that cannot finish a token returns `None`, with the machine at a position from which its
//! states give the same answer. No byte is scanned more than a few times that way.

use fearless_simd::Simd;

use super::Kind;
use super::plain::opens_markup;
use crate::attributes::slots::Recorder;
use crate::attributes::split::{self, Part};
use crate::machine::Machine;
use crate::simd::{self, Kernel};
use crate::{State, word};

/// In the data state.
pub(super) struct DataLane<'m, 'a>(pub &'m mut Machine, pub &'m &'a str);

impl Kernel for DataLane<'_, '_> {
    type Output = Option<Kind>;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> Option<Kind> {
        let (m, bytes) = (self.0, self.1.as_bytes());
        match bytes[m.pos..] {
            [b'<', ..] if m.pos != m.start => None,
            [b'<', b'/', initial, ..] if initial.is_ascii_alphabetic() => {
                tag(simd, m, bytes, "</".len())
            }
            [b'<', initial, ..] if initial.is_ascii_alphabetic() => tag(simd, m, bytes, "<".len()),
            [b'<', b'!', b'-', b'-', ..] => comment(simd, m, bytes),
            [] | [b'<', ..] => None,
            _ => text(simd, m, bytes),
        }
    }
}

#[inline(always)]
fn text<S: Simd>(simd: S, m: &mut Machine, bytes: &[u8]) -> Option<Kind> {
    let found = simd::find::<true, b'<', S>(simd, bytes, m.pos);
    let rest = &bytes[found.at..];
    let ends = rest.first_chunk().map_or(m.last && rest.is_empty(), opens_markup);
    let dirty = found.dirty || m.dirty;
    (m.pos, m.dirty) = (found.at, dirty && !ends);
    ends.then(|| m.take(Kind::Text, found.at, dirty))
}

/// A tag whose name starts `name` bytes into it.
#[inline(always)]
fn tag<S: Simd>(simd: S, m: &mut Machine, bytes: &[u8], name: usize) -> Option<Kind> {
    let tag = &bytes[m.pos..];
    let (name_end, dirty) = split::tag_name_end(tag, name)?;
    (m.lexeme.name, m.lexeme.dirty) = (name..name_end, dirty);
    m.lexeme.name_word = word::pack(&tag[name..]);
    attributes(simd, m, bytes, Progress { recorder: Recorder::default(), base: 0, at: name_end })
}

/// How far a tag has been read, counted from its `<`.
#[derive(Clone, Copy, Default)]
pub(super) struct Progress {
    pub recorder: Recorder,
    /// The end of the last value, or 0.
    pub base: usize,
    pub at: usize,
}

/// The rest of a tag, with attributes in any form.
#[inline(always)]
pub(super) fn attributes<S: Simd>(
    simd: S,
    m: &mut Machine,
    bytes: &[u8],
    progress: Progress,
) -> Option<Kind> {
    let Progress { mut recorder, mut base, mut at } = progress;
    let tag = &bytes[m.pos..];
    loop {
        match split::next_part(simd, tag, at)? {
            Part::Attribute(split) => {
                recorder.record(
                    &mut m.lexeme.slots,
                    base,
                    &split,
                    &tag[split.name_start..split.name_end],
                );
                (base, at) = (split.value_end, split.end());
            }
            Part::Close { end, self_closing } => {
                recorder.finish(&mut m.lexeme.slots);
                m.lexeme.self_closing = self_closing;
                return Some(m.take(Kind::tag(m.lexeme.name.start), m.pos + end, m.lexeme.dirty));
            }
        }
    }
}

/// A comment that ends in `-->`.
#[inline(always)]
fn comment<S: Simd>(simd: S, m: &mut Machine, bytes: &[u8]) -> Option<Kind> {
    let data_start = m.start + "<!--".len();
    let (mut at, mut dirty) = (data_start, false);
    loop {
        let found = simd::find::<true, b'>', S>(simd, bytes, at);
        dirty |= found.dirty;
        at = found.at + 1;
        match bytes.get(data_start..at)? {
            [data @ .., b'-', b'-', _] => {
                m.lexeme.data = "<!--".len().."<!--".len() + data.len();
                return Some(m.take(Kind::Comment, at, dirty));
            }
            [_] | [b'-', _] | [.., b'-', b'-', b'!', _] => return None,
            _ => {}
        }
    }
}

/// In the RCDATA, RAWTEXT and script data states. Leaves the end tag to the data state's lane.
pub(super) struct RawTextLane<'m, 'a>(pub &'m mut Machine, pub &'m &'a str);

impl Kernel for RawTextLane<'_, '_> {
    type Output = Option<Kind>;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> Option<Kind> {
        let (m, bytes) = (self.0, self.1.as_bytes());
        let name = m.end_tag.as_bytes();
        loop {
            let found = match name.first() {
                Some(&initial) if m.state != State::Rcdata => {
                    simd::find_raw_markup(simd, bytes, m.pos, initial)
                }
                _ => simd::find::<true, b'<', S>(simd, bytes, m.pos),
            };
            m.dirty |= found.dirty;
            m.pos = found.at;
            let rest = &bytes[found.at..];
            if m.state == State::ScriptData && rest.starts_with(b"<!--") {
                return None;
            }
            if let [_, b'/', written @ .., delimiter] = rest.get(..(name.len() + 3).max(4))?
                && !name.is_empty()
                && written.eq_ignore_ascii_case(name)
                && (matches!(delimiter, b'>' | b'/') || delimiter.is_ascii_whitespace())
            {
                let (dirty, empty) = (m.dirty, m.start == found.at);
                (m.state, m.dirty) = (State::Data, false);
                return (!empty).then(|| m.emit(Kind::RawText, found.at, dirty));
            }
            m.pos += 1;
        }
    }
}
