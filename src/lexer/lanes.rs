//! Fast lanes: whole tokens taken by vector scan, where they can be proved plain.
//!
//! A lane that cannot finish a token returns `None`, with the machine at a position from which its
//! states give the same answer. No lane reads a byte of text twice, and none reads markup again
//! that it has declined.

use fearless_simd::Simd;

use super::Kind;
use crate::State;
use crate::attributes::split::{self, Part};
use crate::machine::Machine;
use crate::simd;

/// In the data state.
#[inline(always)]
pub(super) fn data<S: Simd>(simd: S, m: &mut Machine, bytes: &[u8]) -> Option<Kind> {
    let at = m.pos;
    if *bytes.get(at)? != b'<' {
        return text(simd, m, bytes);
    }
    if at != m.start {
        return None;
    }
    let second = *bytes.get(at + 1)?;
    if second.is_ascii_alphabetic() {
        tag(simd, m, bytes, Kind::StartTag, "<".len())
    } else if second == b'/' && bytes.get(at + 2)?.is_ascii_alphabetic() {
        tag(simd, m, bytes, Kind::EndTag, "</".len())
    } else if bytes[at..].starts_with(b"<!--") {
        comment(simd, m, bytes)
    } else {
        None
    }
}

#[inline(always)]
fn text<S: Simd>(simd: S, m: &mut Machine, bytes: &[u8]) -> Option<Kind> {
    let found = simd::find(simd, bytes, m.pos, b'<');
    let dirty = m.dirty | found.dirty;
    m.pos = found.at;
    let ends = match bytes.get(found.at + 1..found.at + 3) {
        // Without branches: whether a start tag or an end tag follows is a coin toss.
        Some(&[second, third]) => {
            let initial = if second == b'/' { third } else { second };
            initial.is_ascii_alphabetic() | (second == b'!')
        }
        _ => m.last && found.at == bytes.len(),
    };
    m.dirty = dirty & !ends;
    ends.then(|| m.emit(Kind::Text, found.at, dirty))
}

#[inline(always)]
fn tag<S: Simd>(simd: S, m: &mut Machine, bytes: &[u8], kind: Kind, opener: usize) -> Option<Kind> {
    let start = m.start;
    let (name_end, dirty) = split::tag_name(simd, bytes, start + opener)?;
    let (mut after, mut remembered, mut partial) = (name_end, 0, false);
    loop {
        match split::next_part(simd, bytes, after)? {
            Part::Attribute(split) => {
                if !partial && m.lexeme.slots.remember(remembered, after, &split) {
                    remembered += 1;
                } else {
                    partial = true;
                }
                after = split.end();
            }
            Part::Close { end, self_closing } => {
                m.lexeme.slots.finish(remembered, partial);
                m.lexeme.name = opener..name_end - start;
                m.lexeme.self_closing = self_closing;
                m.pos = end;
                return Some(m.emit(kind, end, dirty));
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
        let found = simd::find(simd, bytes, at, b'>');
        dirty |= found.dirty;
        at = found.at + 1;
        match bytes.get(data_start..at)? {
            [data @ .., b'-', b'-', _] => {
                m.lexeme.data = "<!--".len().."<!--".len() + data.len();
                m.pos = at;
                return Some(m.emit(Kind::Comment, at, dirty));
            }
            [_] | [b'-', _] | [.., b'-', b'-', b'!', _] => return None,
            _ => {}
        }
    }
}

/// In the RCDATA, RAWTEXT and script data states. Leaves the end tag to the data state's lane.
#[inline(always)]
pub(super) fn raw_text<S: Simd>(simd: S, m: &mut Machine, bytes: &[u8]) -> Option<Kind> {
    let name = m.end_tag.as_bytes();
    loop {
        let found = match name.first() {
            Some(&initial) if m.state != State::Rcdata => {
                simd::find_raw_markup(simd, bytes, m.pos, initial)
            }
            _ => simd::find(simd, bytes, m.pos, b'<'),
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
