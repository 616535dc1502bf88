//! Records as JSON Lines, or one field as plain text. No control character of a page comes out raw.

use std::ops::Range;

use crate::escape;
use crate::record::Value;
use crate::scan::{BLOCK, Scanner};
use crate::table::Cells;
use crate::{Field, Fields, Record};

/// How a record is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// One line of JSON, with the fields that were asked for.
    Json,
    /// The URL of each link, one a line.
    Links,
    /// The text, and an empty line. Control characters but for tab and line feed become U+FFFD.
    Text,
    /// As `Text`, with the main text.
    MainText,
    /// As `Text`, with the Markdown.
    Markdown,
    /// As `Text`, with the main content's Markdown.
    MainMarkdown,
    /// Each selected value, and a line feed. Control characters are replaced as in `Text`.
    Selected,
}

impl Format {
    /// Appends `record` to `out`, in UTF-8.
    pub fn write(self, record: &Record, out: &mut Vec<u8>) {
        let mut writer = Writer { out, scanner: Scanner::new() };
        match self {
            Self::Json => writer.json(record),
            Self::Links => {
                for [url, ..] in &record.links.0.rows {
                    writer.line(&record.links.0.strings, url.clone().unwrap_or_default());
                }
            }
            Self::Text => writer.paragraph(record.text.as_deref()),
            Self::MainText => writer.paragraph(record.main_text.as_deref()),
            Self::Markdown => writer.paragraph(record.markdown.as_deref()),
            Self::MainMarkdown => writer.paragraph(record.main_markdown.as_deref()),
            Self::Selected => {
                for value in record.selected.iter().flat_map(|(_, values)| values) {
                    writer.line(value, 0..value.len());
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
            Self::MainText => Field::MainText.into(),
            Self::Markdown => Field::Markdown.into(),
            Self::MainMarkdown => Field::MainMarkdown.into(),
            Self::Selected => Field::Selected.into(),
        }
    }

    pub(crate) fn extension(self) -> &'static str {
        match self {
            Self::Json => ".jsonl",
            Self::Markdown | Self::MainMarkdown => ".md",
            _ => ".txt",
        }
    }
}

/// About how many bytes `record` takes in the longest format.
pub(crate) fn written_size(record: &Record) -> usize {
    const CELL: usize = r#","attribute":"""#.len();
    let cell = |text: Option<&str>| CELL + text.map_or(0, escape::json_size);
    let list = |list: &[String]| list.iter().map(|text| cell(Some(text))).sum::<usize>();
    let size = |field| match record.get(field) {
        Value::Bool(_) | Value::Number(_) => CELL,
        Value::Text(text) => cell(text),
        Value::List(items) => list(items),
        Value::Lists(lists) => {
            lists.iter().map(|(name, items)| cell(Some(name)) + list(items)).sum()
        }
        Value::Rows(_, cells) => cells.map(cell).sum(),
    };
    record.fields.iter().map(size).sum()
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
                Value::List(list) => self.list(list),
                Value::Lists(lists) => {
                    self.raw("{");
                    for (name, list) in lists.iter() {
                        self.string(name, 0..name.len());
                        self.raw(":");
                        self.list(list);
                        self.raw(",");
                    }
                    self.close("}");
                }
                Value::Rows(keys, cells) => self.objects(keys, &cells),
            }
            self.raw(",");
        }
        self.close("}\n");
    }

    fn list(&mut self, list: &[String]) {
        self.raw("[");
        for text in list {
            self.string(text, 0..text.len());
            self.raw(",");
        }
        self.close("]");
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
            escape::copy(self.out, opening, std::mem::take(&mut skipped)..*length);
            match cell {
                Some(range) => self.string(cells.strings, range.clone()),
                None => self.raw("null"),
            }
        }
        self.raw(if cells.len() > 0 { "}]" } else { "]" });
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
        escape::json(self.out, self.scanner, text, range);
        self.raw("\"");
    }

    fn paragraph(&mut self, text: Option<&str>) {
        if let Some(text) = text.map(|text| text.trim_end_matches('\n')).filter(|it| !it.is_empty())
        {
            self.line(text, 0..text.len());
            self.raw("\n");
        }
    }

    fn line(&mut self, text: &str, range: Range<usize>) {
        escape::plain(self.out, self.scanner, text, range);
        self.raw("\n");
    }
}
