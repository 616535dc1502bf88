//! JSON, written by appending. No control character comes out raw.
//!
//! Callers write the punctuation themselves: through serde_json, `tagsift tokens` takes 1.6 times as
//! long, and so does a record that is mostly one string.

use std::io::{self, Write};

/// How many times longer escaping can make a string.
pub(crate) const MAX_GROWTH: usize = "\\u0000".len();
/// The escaper reserves room for the worst case, so it gets a long string in pieces.
const PIECE: usize = 16 << 10;

/// The most bytes that `text` takes inside a string.
pub(crate) fn size(text: &str) -> usize {
    let size = |byte: u8| match byte {
        b'\n' | b'\t' | b'"' | b'\\' => 2,
        ..b' ' | 0x7f | 0xc2 => MAX_GROWTH,
        _ => 1,
    };
    text.bytes().map(size).sum()
}

/// JSON that is being written. Its bytes can be had only with DEL and the C1 controls escaped.
#[derive(Default)]
pub struct Json {
    bytes: Vec<u8>,
    /// Where in `bytes` it starts.
    start: usize,
}

impl Json {
    /// Appends to `out` what `write` writes.
    pub(crate) fn append(out: &mut Vec<u8>, write: impl FnOnce(&mut Self)) {
        let mut json = Self { start: out.len(), bytes: std::mem::take(out) };
        write(&mut json);
        json.escape_controls();
        *out = json.bytes;
    }

    /// Moves what has been written so far to `out`.
    pub fn write_to(&mut self, out: &mut impl Write) -> io::Result<()> {
        self.escape_controls();
        let written = out.write_all(&self.bytes);
        self.bytes.clear();
        written
    }

    /// Punctuation, or other text that needs no escapes.
    #[inline]
    pub fn raw(&mut self, text: &str) {
        self.bytes.extend_from_slice(text.as_bytes());
    }

    /// A number.
    #[inline]
    pub fn number(&mut self, number: u64) {
        self.raw(itoa::Buffer::new().format(number));
    }

    /// A string with its quotes.
    #[inline]
    pub fn string(&mut self, text: &str) {
        if text.len() <= PIECE {
            return json_escape_simd::escape_into(text, &mut self.bytes);
        }
        self.raw("\"");
        self.inside_string(text);
        self.raw("\"");
    }

    /// More of a string that is open.
    #[inline]
    pub fn inside_string(&mut self, mut text: &str) {
        while !text.is_empty() {
            let end = (0..=PIECE.min(text.len())).rfind(|&end| text.is_char_boundary(end));
            let piece;
            (piece, text) = text.split_at(end.unwrap_or(text.len()));
            // The escaper always writes quotes. The last byte lends its place to the opening one,
            // so that nothing has to be moved.
            let (last, at) = (self.bytes.pop(), self.bytes.len());
            json_escape_simd::escape_into(piece, &mut self.bytes);
            self.bytes.pop();
            match last {
                Some(last) => self.bytes[at] = last,
                None => _ = self.bytes.remove(at),
            }
        }
    }

    /// Ends a list or object, in place of the comma after its last item.
    #[inline]
    pub fn close(&mut self, end: &str) {
        self.bytes.pop_if(|last| *last == b',');
        self.raw(end);
    }

    /// JSON lets DEL and the C1 controls stand, so the escaper leaves them, but a terminal obeys
    /// them. The bytes are moved from the end backwards, which needs no second buffer.
    fn escape_controls(&mut self) {
        let added: usize =
            controls(&self.bytes[self.start..]).map(|(_, len)| MAX_GROWTH - len).sum();
        let (mut from, mut to) = (self.bytes.len(), self.bytes.len() + added);
        self.bytes.resize(to, 0);
        let json = &mut self.bytes[..];
        while from < to {
            let Some((at, len)) = controls(&json[..from]).next_back() else { break };
            let hex = |digit: u8| b"0123456789abcdef"[usize::from(digit)];
            let code = json[at + len - 1];
            to -= from - (at + len);
            json.copy_within(at + len..from, to);
            to -= MAX_GROWTH;
            json[to..][..MAX_GROWTH].copy_from_slice(&[
                b'\\',
                b'u',
                b'0',
                b'0',
                hex(code >> 4),
                hex(code & 0xf),
            ]);
            from = at;
        }
    }
}

/// The offset and length of each DEL and C1 control in `utf8`. Its last byte is its code point.
fn controls(utf8: &[u8]) -> impl DoubleEndedIterator<Item = (usize, usize)> {
    memchr::memchr2_iter(0x7f, 0xc2, utf8).filter_map(|at| match utf8[at..] {
        [0x7f, ..] => Some((at, 1)),
        [_, ..=0x9f, ..] => Some((at, 2)),
        _ => None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_string_may_stay_open_while_output_is_written() {
        let (mut json, mut out) = (Json::default(), Vec::new());
        for pieces in [["a\n", ""], ["\u{9b}", "\""]] {
            pieces.iter().for_each(|piece| json.inside_string(piece));
            json.write_to(&mut out).unwrap();
        }
        assert_eq!(out, br#"a\n\u009b\""#);
    }

    #[test]
    fn every_string_reads_back_and_shows_no_control() {
        let characters: String = ('\0'..='\u{c3}').chain(['€', '😀']).collect();
        let long = (0..8).map(|shift| "x".repeat(PIECE - shift) + &"😀\u{9b}\"".repeat(5000));
        for text in characters.chars().map(String::from).chain([characters.clone()]).chain(long) {
            let mut out = b"\x7f".to_vec();
            Json::append(&mut out, |json| json.string(&text));
            let written = str::from_utf8(&out).unwrap().strip_prefix('\x7f').unwrap();
            assert_eq!(serde_json::from_str::<String>(written).unwrap(), text);
            assert!(!written.contains(char::is_control), "{written:?}");
            assert!(written.len() <= size(&text) + 2);
        }
    }
}
