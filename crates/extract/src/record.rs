//! What is kept of a page.

use std::fmt;
use std::ops::Range;

use crate::{Field, Fields};

/// What was extracted from one page.
///
/// A field that is unknown is `None`. One that was not asked for may be `None` or empty.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Record {
    /// The fields that were asked for.
    pub fields: Fields,
    /// The `WARC-Record-ID` as written, such as `<urn:uuid:…>`.
    pub id: Option<String>,
    /// The page's address.
    pub url: Option<String>,
    /// The `WARC-Date`.
    pub date: Option<String>,
    /// The HTTP status.
    pub status: Option<u16>,
    /// Whether the end of the page is missing.
    pub truncated: Option<bool>,
    /// The name of the input.
    pub source: Option<String>,
    /// Where the WARC record starts in the input. `None` if it shares a gzip member or zstd frame.
    pub offset: Option<u64>,
    /// How many bytes of the input it takes from there.
    pub length: Option<u64>,
    /// The Encoding Standard's name of the encoding that was used.
    pub encoding: Option<&'static str>,
    /// The first HTML `title`, with white space collapsed.
    pub title: Option<String>,
    /// The `lang` of the `html` element.
    pub lang: Option<String>,
    /// The URL of the first `<link rel=canonical>`.
    pub canonical: Option<String>,
    /// The `meta` elements: `[name, content]`. The name comes from `name`, `property`,
    /// `http-equiv` or `itemprop`.
    pub meta: Table<2>,
    /// The source of each `<script type="application/ld+json">`.
    pub json_ld: Vec<String>,
    /// What a reader sees: a line a block, with white space collapsed outside `pre`.
    pub text: Option<String>,
    /// The `a` and `area` elements, in order: `[url, text, rel]`.
    pub links: Table<3>,
    /// Every other URL, in order: `[url, tag, attribute]`.
    pub resources: Table<3>,
}

/// The value of any field, for code that converts whole records to another format.
#[derive(Clone, Debug)]
pub enum Value<'a> {
    /// A flag.
    Bool(Option<bool>),
    /// A whole number.
    Number(Option<u64>),
    /// A string.
    Text(Option<&'a str>),
    /// A list of strings.
    List(&'a [String]),
    /// A list of objects that have these keys, and their values one row after another.
    Rows(&'static [&'static str], Cells<'a>),
}

impl Record {
    /// The value of `field`. Its variant depends only on the field, so an empty record gives the
    /// schema.
    #[doc(hidden)]
    pub fn get(&self, field: Field) -> Value<'_> {
        match field {
            Field::Id => Value::Text(self.id.as_deref()),
            Field::Url => Value::Text(self.url.as_deref()),
            Field::Date => Value::Text(self.date.as_deref()),
            Field::Status => Value::Number(self.status.map(u64::from)),
            Field::Truncated => Value::Bool(self.truncated),
            Field::Source => Value::Text(self.source.as_deref()),
            Field::Offset => Value::Number(self.offset),
            Field::Length => Value::Number(self.length),
            Field::Encoding => Value::Text(self.encoding),
            Field::Title => Value::Text(self.title.as_deref()),
            Field::Lang => Value::Text(self.lang.as_deref()),
            Field::Canonical => Value::Text(self.canonical.as_deref()),
            Field::Meta => Value::Rows(&["name", "content"], self.meta.cells()),
            Field::JsonLd => Value::List(&self.json_ld),
            Field::Text => Value::Text(self.text.as_deref()),
            Field::Links => Value::Rows(&["url", "text", "rel"], self.links.cells()),
            Field::Resources => Value::Rows(&["url", "tag", "attribute"], self.resources.cells()),
        }
    }
}

/// Rows of `N` strings that share one allocation. Only a link's `rel` is ever `None`.
#[derive(Clone, Default)]
pub struct Table<const N: usize> {
    pub(crate) strings: String,
    pub(crate) rows: Vec<[Option<Range<usize>>; N]>,
}

impl<const N: usize> Table<N> {
    /// What a row takes besides its strings, in bytes.
    pub(crate) const ROW_SIZE: usize = size_of::<[Option<Range<usize>>; N]>();

    /// The number of rows.
    pub fn len(&self) -> usize {
        self.rows.len()
    }

    /// Whether there are no rows.
    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    /// The rows, in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = [Option<&str>; N]> {
        self.rows.iter().map(|row| row.clone().map(|cell| Some(&self.strings[cell?])))
    }

    /// The first string of each row: the URLs of links and resources, the names of `meta`.
    pub fn keys(&self) -> impl ExactSizeIterator<Item = &str> {
        self.rows.iter().map(|row| &self.strings[row[0].clone().unwrap_or_default()])
    }

    fn cells(&self) -> Cells<'_> {
        Cells { strings: &self.strings, cells: self.rows.as_flattened().iter() }
    }

    /// Stores a string for use in a row.
    pub(crate) fn store(&mut self, string: &str) -> Option<Range<usize>> {
        self.strings.push_str(string);
        Some(self.strings.len() - string.len()..self.strings.len())
    }
}

impl<const N: usize> PartialEq for Table<N> {
    fn eq(&self, other: &Self) -> bool {
        self.cells().eq(other.cells())
    }
}

impl<const N: usize> fmt::Debug for Table<N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}

/// The strings of a [`Table`], one row after another.
#[derive(Clone, Debug)]
pub struct Cells<'a> {
    pub(crate) strings: &'a str,
    pub(crate) cells: std::slice::Iter<'a, Option<Range<usize>>>,
}

impl<'a> Iterator for Cells<'a> {
    type Item = Option<&'a str>;

    fn next(&mut self) -> Option<Self::Item> {
        Some(self.cells.next()?.clone().map(|cell| &self.strings[cell]))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.cells.size_hint()
    }
}

impl ExactSizeIterator for Cells<'_> {}
