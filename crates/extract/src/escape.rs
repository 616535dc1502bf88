//! Appends page text to output so that it stays text: no control character comes out raw.

use std::borrow::Cow;
use std::ops::Range;

use crate::scan::{self, BLOCK, Scanner};

/// How many times longer escaping can make a string.
pub(crate) const MAX_GROWTH: usize = "\\u0000".len();

/// Appends `text` to `out` as the inside of a JSON string. DEL and the C1 controls are escaped too.
#[inline]
pub fn escape_json(out: &mut Vec<u8>, text: &str) {
    if text.len() < BLOCK && !scan::may_need_escapes(text.as_bytes()) {
        return out.extend_from_slice(text.as_bytes());
    }
    json(out, Scanner::new(), text, 0..text.len());
}

/// The most bytes that `text` takes inside a JSON string.
pub(crate) fn json_size(text: &str) -> usize {
    let size = |byte: u8| match byte {
        b'\n' | b'\t' | b'"' | b'\\' => 2,
        ..b' ' | 0x7f | 0xc2 => MAX_GROWTH,
        _ => 1,
    };
    text.bytes().map(size).sum()
}

pub(crate) fn json(out: &mut Vec<u8>, scanner: Scanner, text: &str, range: Range<usize>) {
    escaped(out, scanner, text, range, |out, code| match code {
        b'\n' | b'\t' | b'"' | b'\\' => {
            let letter = if code == b'\n' {
                b'n'
            } else if code == b'\t' {
                b't'
            } else {
                code
            };
            out.extend_from_slice(&[b'\\', letter]);
        }
        _ => {
            let hex = |digit: u8| b"0123456789abcdef"[usize::from(digit)];
            out.extend_from_slice(&[b'\\', b'u', b'0', b'0', hex(code >> 4), hex(code & 0xf)]);
        }
    });
}

/// Control characters but for tab and line feed become U+FFFD.
pub(crate) fn plain(out: &mut Vec<u8>, scanner: Scanner, text: &str, range: Range<usize>) {
    escaped(out, scanner, text, range, |out, code| match code {
        b'\n' | b'\t' | b'"' | b'\\' => out.push(code),
        _ => out.extend_from_slice("\u{fffd}".as_bytes()),
    });
}

/// Appends `text[range]`, leaving each quote, backslash and control character to `escape`, which
/// gets its code point.
#[inline(always)]
fn escaped(
    out: &mut Vec<u8>,
    scanner: Scanner,
    text: &str,
    range: Range<usize>,
    escape: impl Fn(&mut Vec<u8>, u8),
) {
    let bytes = text.as_bytes();
    let (mut block, mut done) = (range.start, range.start);
    while block < range.end {
        let mut hits = scanner.escapes(&bytes[block..]) & scan::first(range.end - block);
        while hits != 0 {
            let at = block + hits.trailing_zeros() as usize;
            hits &= hits - 1;
            let (code, length) = match bytes[at..] {
                [0xc2, code @ ..=0x9f, ..] => (code, 2),
                [0xc2, ..] => continue,
                _ => (bytes[at], 1),
            };
            if done < at {
                copy(out, bytes, done..at);
            }
            escape(out, code);
            done = at + length;
        }
        block += BLOCK;
    }
    copy(out, bytes, done..range.end);
}

/// Appends `bytes[range]`. Copying a whole block and dropping the excess is faster than a copy of
/// varying length.
#[inline(always)]
pub(crate) fn copy(out: &mut Vec<u8>, bytes: &[u8], range: Range<usize>) {
    match bytes[range.start..].first_chunk::<BLOCK>() {
        Some(block) if range.len() <= BLOCK => {
            let end = out.len() + range.len();
            out.extend_from_slice(block);
            out.truncate(end);
        }
        _ => out.extend_from_slice(&bytes[range]),
    }
}

/// `text` with each control character that is not `allowed` as an escape such as `\u{1b}`, so that
/// it is safe on a terminal. The characters that reorder the text after them count as controls.
pub fn printable<'a>(text: &'a str, allowed: &[char]) -> Cow<'a, str> {
    let hidden = |character: char| {
        let reorders = matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        (character.is_control() || reorders) && !allowed.contains(&character)
    };
    if !text.contains(hidden) {
        return Cow::Borrowed(text);
    }
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        if hidden(character) {
            shown.extend(character.escape_default())
        } else {
            shown.push(character)
        }
    }
    Cow::Owned(shown)
}
