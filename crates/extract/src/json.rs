//! JSON, written by appending. No control character comes out raw.
//!
//! Callers write the punctuation themselves: through serde_json, `tagsift tokens` takes 1.5 times as
//! long. The one escaping crate that we found to be
//! faster, json-escape-simd, reads past the end of a string, which is undefined behaviour.

use std::io::{self, Write};

/// How many times longer escaping can make a string.
pub(crate) const MAX_GROWTH: usize = "\\u0000".len();
const HEX: &[u8; 16] = b"0123456789abcdef";

/// The most bytes that `text` takes inside a string.
pub(crate) fn size(text: &str) -> usize {
    let size = |byte: u8| match byte {
        b'\n' | b'\t' | b'"' | b'\\' => 2,
        ..b' ' | 0x7f | 0xc2 => MAX_GROWTH,
        _ => 1,
    };
    text.bytes().map(size).sum()
}

/// JSON that is being written.
#[derive(Default)]
pub struct Json(Vec<u8>);

impl Json {
    /// Appends to `out` what `write` writes.
    pub(crate) fn append(out: &mut Vec<u8>, write: impl FnOnce(&mut Self)) {
        let mut json = Self(std::mem::take(out));
        write(&mut json);
        *out = json.0;
    }

    /// Moves what has been written so far to `out`.
    pub fn write_to(&mut self, out: &mut impl Write) -> io::Result<()> {
        let written = out.write_all(&self.0);
        self.0.clear();
        written
    }

    /// Punctuation, or other text that needs no escapes.
    #[inline]
    pub fn raw(&mut self, text: &str) {
        self.0.extend_from_slice(text.as_bytes());
    }

    /// A number.
    #[inline]
    pub fn number(&mut self, number: u64) {
        self.raw(itoa::Buffer::new().format(number));
    }

    /// A string with its quotes.
    #[inline]
    pub fn string(&mut self, text: &str) {
        self.raw("\"");
        self.inside_string(text);
        self.raw("\"");
    }

    /// More of a string that is open. DEL and the C1 controls are escaped too: JSON allows them, but
    /// a terminal obeys them.
    #[inline]
    pub fn inside_string(&mut self, text: &str) {
        let mut rest = text.as_bytes();
        loop {
            rest = tagsift::copy_plain_json(&mut self.0, rest);
            match *rest {
                [] => return,
                [b'\n', ..] => self.raw(r"\n"),
                [b'\t', ..] => self.raw(r"\t"),
                [byte @ (b'"' | b'\\'), ..] => self.0.extend_from_slice(&[b'\\', byte]),
                [0xC2, code @ 0xA0..=0xBF, ..] => self.0.extend_from_slice(&[0xC2, code]),
                // After 0xC2, the second byte is the code point.
                [0xC2, code, ..] | [code, ..] => {
                    let [high, low] = [code >> 4, code & 0xF].map(|it| HEX[usize::from(it)]);
                    self.0.extend_from_slice(&[b'\\', b'u', b'0', b'0', high, low]);
                }
            }
            rest = &rest[if rest[0] == 0xC2 { 2 } else { 1 }..];
        }
    }

    /// Ends a list or object, in place of the comma after its last item.
    #[inline]
    pub fn close(&mut self, end: &str) {
        self.0.pop_if(|last| *last == b',');
        self.raw(end);
    }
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
        let long = (0..40).map(|shift| ("x".repeat(shift) + "😀\u{9b}»\"").repeat(3));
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
