//! Records as JSON Lines, as URLs or as text. No control character of a page comes out raw.

use std::ops::Range;

use crate::scan::{self, BLOCK, Scanner};
use crate::{Cells, Field, Fields, Record, Value};

/// How a record is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// One line of JSON, with the fields that were asked for.
    Json,
    /// The URL of each link, one a line.
    Links,
    /// The text, and an empty line. Control characters but for tab and line feed become U+FFFD.
    Text,
}

impl Format {
    /// Appends `record` to `out`, in UTF-8.
    pub fn write(self, record: &Record, out: &mut Vec<u8>) {
        let mut writer = Writer { out, scanner: Scanner::new() };
        match self {
            Self::Json => writer.json(record),
            Self::Links => {
                for [url, ..] in &record.links.rows {
                    writer.line(&record.links.strings, url.clone().unwrap_or_default());
                }
            }
            Self::Text => {
                if let Some(text) = record.text.as_deref().filter(|text| !text.is_empty()) {
                    writer.line(text, 0..text.len());
                    writer.out.push(b'\n');
                }
            }
        }
    }

    /// The fields to compute, given those that were asked for.
    pub(crate) fn fields(self, asked: Fields) -> Fields {
        match self {
            Self::Json => asked,
            Self::Links => Fields::LINK_URLS,
            Self::Text => Field::Text.into(),
        }
    }

    pub(crate) fn extension(self) -> &'static str {
        if self == Self::Json { ".jsonl" } else { ".txt" }
    }
}

struct Writer<'a> {
    out: &'a mut Vec<u8>,
    scanner: Scanner,
}

impl Writer<'_> {
    fn json(&mut self, record: &Record) {
        self.raw("{");
        for field in record.fields.iter() {
            self.key(field.name());
            match record.get(field) {
                Value::Bool(None) | Value::Number(None) | Value::Text(None) => self.raw("null"),
                Value::Bool(Some(flag)) => self.raw(if flag { "true" } else { "false" }),
                Value::Number(Some(number)) => self.raw(itoa::Buffer::new().format(number)),
                Value::Text(Some(text)) => self.string(text, 0..text.len()),
                Value::List(list) => {
                    self.raw("[");
                    for text in list {
                        self.string(text, 0..text.len());
                        self.raw(",");
                    }
                    self.close("]");
                }
                Value::Rows(keys, cells) => self.objects(keys, &cells),
            }
            self.raw(",");
        }
        self.close("}\n");
    }

    fn objects(&mut self, keys: &[&str], cells: &Cells<'_>) {
        // `},{"url":` and `,"text":`, padded so that each can be copied as a block.
        let mut openings = Vec::with_capacity(keys.len());
        for key in keys {
            let mut opening = Vec::with_capacity(BLOCK);
            let before = if openings.is_empty() { "},{\"" } else { ",\"" };
            [before, key, "\":"].iter().for_each(|part| opening.extend_from_slice(part.as_bytes()));
            let length = opening.len();
            opening.resize(BLOCK, 0);
            openings.push((opening, length));
        }
        self.raw("[");
        let mut skipped = "},".len();
        for (cell, (opening, length)) in cells.cells.clone().zip(openings.iter().cycle()) {
            self.copy(opening, std::mem::take(&mut skipped)..*length);
            match cell {
                Some(range) => self.string(cells.strings, range.clone()),
                None => self.raw("null"),
            }
        }
        self.raw(if cells.len() > 0 { "}]" } else { "]" });
    }

    /// Appends `bytes[range]`. Copying a whole block and dropping the excess is faster than a copy
    /// of varying length.
    #[inline(always)]
    fn copy(&mut self, bytes: &[u8], range: Range<usize>) {
        match bytes[range.start..].first_chunk::<BLOCK>() {
            Some(block) if range.len() <= BLOCK => {
                let end = self.out.len() + range.len();
                self.out.extend_from_slice(block);
                self.out.truncate(end);
            }
            _ => self.out.extend_from_slice(&bytes[range]),
        }
    }

    #[inline(always)]
    fn raw(&mut self, text: &str) {
        self.out.extend_from_slice(text.as_bytes());
    }

    #[inline(always)]
    fn key(&mut self, name: &str) {
        self.raw("\"");
        self.raw(name);
        self.raw("\":");
    }

    /// Ends a list or object, in place of the comma after its last item.
    #[inline(always)]
    fn close(&mut self, end: &str) {
        self.out.pop_if(|last| *last == b',');
        self.raw(end);
    }

    fn string(&mut self, text: &str, range: Range<usize>) {
        self.raw("\"");
        self.escaped(text, range, |out, code| match code {
            b'\n' => out.extend_from_slice(b"\\n"),
            b'\t' => out.extend_from_slice(b"\\t"),
            b'"' | b'\\' => out.extend_from_slice(&[b'\\', code]),
            _ => {
                let hex = |digit: u8| b"0123456789abcdef"[usize::from(digit)];
                out.extend_from_slice(&[b'\\', b'u', b'0', b'0', hex(code >> 4), hex(code & 0xf)]);
            }
        });
        self.raw("\"");
    }

    fn line(&mut self, text: &str, range: Range<usize>) {
        self.escaped(text, range, |out, code| match code {
            b'\n' | b'\t' | b'"' | b'\\' => out.push(code),
            _ => out.extend_from_slice("\u{fffd}".as_bytes()),
        });
        self.raw("\n");
    }

    /// Appends `text[range]`, leaving each quote, backslash and control character to `escape`,
    /// which gets its code point.
    #[inline(always)]
    fn escaped(&mut self, text: &str, range: Range<usize>, escape: impl Fn(&mut Vec<u8>, u8)) {
        let bytes = text.as_bytes();
        let (mut block, mut done) = (range.start, range.start);
        while block < range.end {
            let mut hits = self.scanner.escapes(&bytes[block..]) & scan::first(range.end - block);
            while hits != 0 {
                let at = block + hits.trailing_zeros() as usize;
                hits &= hits - 1;
                let (code, length) = match bytes[at..] {
                    [0xc2, code @ ..=0x9f, ..] => (code, 2),
                    [0xc2, ..] => continue,
                    _ => (bytes[at], 1),
                };
                self.copy(bytes, done..at);
                escape(self.out, code);
                done = at + length;
            }
            block += BLOCK;
        }
        self.copy(bytes, done..range.end);
    }
}
