//! What is kept of a page.

use serde::ser::{Serialize, SerializeMap, Serializer};

use crate::table::Cells;
use crate::{Field, Fields, Headers, Links, Metas, Resources, Selected};

/// What was extracted from one page.
///
/// A field that is unknown is `None`. One that was not asked for may be `None` or empty. It
/// serializes as a map of the fields that were asked for, as [`Format::Json`](crate::Format) writes it.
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
    /// The names and contents of the `meta` elements.
    pub meta: Metas,
    /// The source of each `<script type="application/ld+json">`.
    pub json_ld: Vec<String>,
    /// What a reader sees: a line a block, with white space collapsed outside `pre`.
    pub text: Option<String>,
    /// The `a` and `area` elements, in the order of the tree.
    pub links: Links,
    /// Every other URL, in the order of the tree.
    pub resources: Resources,
    /// The page, decoded.
    pub html: Option<String>,
    /// The fields of the HTTP response's header, in order.
    pub headers: Headers,
    /// The fields of the WARC record's header, in order.
    pub warc_headers: Headers,
    /// The directives for all robots, in lower case: those of `X-Robots-Tag`, then those of `meta`.
    pub robots: Vec<String>,
    /// The URL that `Location`, `Refresh` or a meta refresh leads to.
    pub redirect: Option<String>,
    /// The values of each [`Selection`](crate::Selection).
    pub selected: Selected,
    /// What `text` holds, with its structure.
    pub markdown: Option<String>,
    /// `text` without navigation, notices and other boilerplate.
    pub main_text: Option<String>,
    /// What `main_text` holds, with its structure.
    pub main_markdown: Option<String>,
    /// The description that the page declares.
    pub description: Option<String>,
    /// The author that the page declares.
    pub author: Option<String>,
    /// The date of publication that the page declares, in ISO 8601.
    pub published: Option<String>,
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
    /// An object of lists of strings.
    Lists(&'a Selected),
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
            Field::Meta => Value::Rows(Metas::KEYS, self.meta.0.cells()),
            Field::JsonLd => Value::List(&self.json_ld),
            Field::Text => Value::Text(self.text.as_deref()),
            Field::Links => Value::Rows(Links::KEYS, self.links.0.cells()),
            Field::Resources => Value::Rows(Resources::KEYS, self.resources.0.cells()),
            Field::Headers => Value::Rows(Headers::KEYS, self.headers.0.cells()),
            Field::WarcHeaders => Value::Rows(Headers::KEYS, self.warc_headers.0.cells()),
            Field::Robots => Value::List(&self.robots),
            Field::Selected => Value::Lists(&self.selected),
            Field::Html => Value::Text(self.html.as_deref()),
            Field::Redirect => Value::Text(self.redirect.as_deref()),
            Field::Markdown => Value::Text(self.markdown.as_deref()),
            Field::MainText => Value::Text(self.main_text.as_deref()),
            Field::MainMarkdown => Value::Text(self.main_markdown.as_deref()),
            Field::Description => Value::Text(self.description.as_deref()),
            Field::Author => Value::Text(self.author.as_deref()),
            Field::Published => Value::Text(self.published.as_deref()),
        }
    }
}

impl Serialize for Record {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(Some(self.fields.iter().count()))?;
        for field in self.fields.iter() {
            let key = field.name();
            match (self.get(field), field) {
                (Value::Bool(flag), _) => map.serialize_entry(key, &flag),
                (Value::Number(number), _) => map.serialize_entry(key, &number),
                (Value::Text(text), _) => map.serialize_entry(key, &text),
                (Value::List(list), _) => map.serialize_entry(key, list),
                (Value::Lists(lists), _) => map.serialize_entry(key, lists),
                (Value::Rows(..), Field::Meta) => map.serialize_entry(key, &self.meta),
                (Value::Rows(..), Field::Links) => map.serialize_entry(key, &self.links),
                (Value::Rows(..), Field::Resources) => map.serialize_entry(key, &self.resources),
                (Value::Rows(..), Field::Headers) => map.serialize_entry(key, &self.headers),
                (Value::Rows(..), _) => map.serialize_entry(key, &self.warc_headers),
            }?;
        }
        map.end()
    }
}
