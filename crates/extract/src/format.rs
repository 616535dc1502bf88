//! Records as JSON Lines, or one field as plain text. No control character of a page comes out raw.

use crate::escape;
use crate::json::{self, Json};
use crate::record::Value;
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
        match self {
            Self::Json => Json::append(out, |json| write_record(json, record)),
            Self::Links => record.links.keys().for_each(|url| write_line(out, url)),
            Self::Text => write_paragraph(out, record.text.as_deref()),
            Self::MainText => write_paragraph(out, record.main_text.as_deref()),
            Self::Markdown => write_paragraph(out, record.markdown.as_deref()),
            Self::MainMarkdown => write_paragraph(out, record.main_markdown.as_deref()),
            Self::Selected => {
                for value in record.selected.iter().flat_map(|(_, values)| values) {
                    write_line(out, value);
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
    let cell = |text: Option<&str>| CELL + text.map_or(0, json::size);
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

fn write_record(json: &mut Json, record: &Record) {
    json.raw("{");
    for field in record.fields.iter() {
        write_key(json, field.name());
        match record.get(field) {
            Value::Bool(None) | Value::Number(None) | Value::Text(None) => json.raw("null"),
            Value::Bool(Some(flag)) => json.raw(if flag { "true" } else { "false" }),
            Value::Number(Some(number)) => json.number(number),
            Value::Text(Some(text)) => json.string(text),
            Value::List(list) => write_list(json, list),
            Value::Lists(lists) => {
                json.raw("{");
                for (name, list) in lists.iter() {
                    json.string(name);
                    json.raw(":");
                    write_list(json, list);
                    json.raw(",");
                }
                json.close("}");
            }
            Value::Rows(keys, cells) => write_rows(json, keys, cells),
        }
        json.raw(",");
    }
    json.close("}\n");
}

fn write_list(json: &mut Json, list: &[String]) {
    json.raw("[");
    for text in list {
        json.string(text);
        json.raw(",");
    }
    json.close("]");
}

fn write_rows(json: &mut Json, keys: &[&str], mut cells: Cells<'_>) {
    json.raw("[");
    while cells.len() > 0 {
        json.raw("{");
        for (key, cell) in keys.iter().zip(&mut cells) {
            write_key(json, key);
            match cell {
                Some(text) => json.string(text),
                None => json.raw("null"),
            }
            json.raw(",");
        }
        json.close("},");
    }
    json.close("]");
}

fn write_key(json: &mut Json, name: &str) {
    json.raw("\"");
    json.raw(name);
    json.raw("\":");
}

fn write_paragraph(out: &mut Vec<u8>, text: Option<&str>) {
    if let Some(text) = text.map(|text| text.trim_end_matches('\n')).filter(|it| !it.is_empty()) {
        write_line(out, text);
        out.push(b'\n');
    }
}

fn write_line(out: &mut Vec<u8>, text: &str) {
    escape::plain(out, text);
    out.push(b'\n');
}
