//! The names of a record's fields, and sets of them.

use std::error::Error;
use std::fmt;
use std::str::FromStr;

/// A field of a [`Record`](crate::Record), which documents each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each is documented on `Record`")]
pub enum Field {
    Id,
    Url,
    Date,
    Status,
    Truncated,
    Source,
    Offset,
    Length,
    Encoding,
    Title,
    Lang,
    Canonical,
    Meta,
    JsonLd,
    Text,
    Links,
    Resources,
    Html,
    Headers,
    WarcHeaders,
    Robots,
    Redirect,
    Selected,
    Markdown,
    MainText,
    MainMarkdown,
    Description,
    Author,
    Published,
}

const NAMES: [(Field, &str); 29] = [
    (Field::Id, "id"),
    (Field::Url, "url"),
    (Field::Date, "date"),
    (Field::Status, "status"),
    (Field::Truncated, "truncated"),
    (Field::Source, "source"),
    (Field::Offset, "offset"),
    (Field::Length, "length"),
    (Field::Encoding, "encoding"),
    (Field::Title, "title"),
    (Field::Lang, "lang"),
    (Field::Canonical, "canonical"),
    (Field::Meta, "meta"),
    (Field::JsonLd, "json_ld"),
    (Field::Text, "text"),
    (Field::Links, "links"),
    (Field::Resources, "resources"),
    (Field::Html, "html"),
    (Field::Headers, "headers"),
    (Field::WarcHeaders, "warc_headers"),
    (Field::Robots, "robots"),
    (Field::Redirect, "redirect"),
    (Field::Selected, "selected"),
    (Field::Markdown, "markdown"),
    (Field::MainText, "main_text"),
    (Field::MainMarkdown, "main_markdown"),
    (Field::Description, "description"),
    (Field::Author, "author"),
    (Field::Published, "published"),
];

impl Field {
    /// Its key in JSON.
    pub fn name(self) -> &'static str {
        NAMES[self as usize].1
    }
}

impl FromStr for Field {
    type Err = InvalidValue;

    fn from_str(name: &str) -> Result<Self, InvalidValue> {
        let found = NAMES.iter().find(|(_, known)| name.trim().eq_ignore_ascii_case(known));
        found.map(|(field, _)| *field).ok_or_else(|| {
            InvalidValue(format!("there is no field {name:?}; the fields are {}", Fields::ALL))
        })
    }
}

/// A set of fields. Those left out are not computed.
///
/// ```
/// use tagsift_extract::{Field, Fields};
///
/// let fields: Fields = "title,url".parse()?;
/// assert_eq!(fields, Fields::from_iter([Field::Url, Field::Title]));
/// # Ok::<(), tagsift_extract::InvalidValue>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Fields {
    bits: u32,
    /// Whether links come with their `text` and `rel`.
    pub(crate) link_details: bool,
}

impl Fields {
    /// The fields from `id` to `resources`. The others come only when they are asked for.
    pub const DEFAULT: Self = Self { bits: (1 << Field::Html as u32) - 1, link_details: true };

    /// Every field.
    pub const ALL: Self = Self { bits: (1 << NAMES.len()) - 1, link_details: true };

    /// Only `links`, and of each only the `url`. No text is read for it, so it is the fastest.
    pub const LINK_URLS: Self = Self { bits: 1 << Field::Links as u32, link_details: false };

    /// Those that are read from single elements.
    pub(crate) const OF_ELEMENTS: Self = {
        use Field::*;
        Self::of(&[Title, Lang, Canonical, Meta, JsonLd, Links, Resources, Robots, Redirect])
    };

    /// Those that hold URLs of the page.
    pub(crate) const WITH_URLS: Self = {
        use Field::*;
        Self::of(&[Canonical, Links, Resources, Redirect, Markdown, MainMarkdown])
    };

    pub(crate) const DECLARED: Self =
        Self::of(&[Field::Description, Field::Author, Field::Published]);

    /// Those that are read from `meta` elements, and not by the content crate.
    pub(crate) const OF_METAS: Self = Self::of(&[Field::Meta, Field::Robots, Field::Redirect]);

    /// Those that take the page's tree.
    pub(crate) const OF_TREE: Self = {
        let bits = Self::OF_ELEMENTS.bits | Self::WITH_URLS.bits | Self::DECLARED.bits;
        Self { bits, link_details: true }
            .with(Field::Text)
            .with(Field::MainText)
            .with(Field::Selected)
    };

    const fn of(fields: &[Field]) -> Self {
        match fields {
            [] => Self { bits: 0, link_details: true },
            [first, rest @ ..] => Self::of(rest).with(*first),
        }
    }

    /// The set with `field` in it.
    #[must_use]
    pub const fn with(self, field: Field) -> Self {
        Self { bits: self.bits | 1 << field as u32, ..self }
    }

    pub(crate) fn intersects(self, other: Self) -> bool {
        self.bits & other.bits != 0
    }

    /// Whether `field` is in the set.
    pub fn contains(self, field: Field) -> bool {
        self.bits & 1 << field as u32 != 0
    }

    /// The fields, in the order in which a record is written.
    pub fn iter(self) -> impl Iterator<Item = Field> {
        NAMES.into_iter().map(|(field, _)| field).filter(move |&field| self.contains(field))
    }
}

impl Default for Fields {
    fn default() -> Self {
        Self::DEFAULT
    }
}

impl From<Field> for Fields {
    fn from(field: Field) -> Self {
        Self::from_iter([field])
    }
}

impl FromIterator<Field> for Fields {
    fn from_iter<I: IntoIterator<Item = Field>>(fields: I) -> Self {
        fields.into_iter().fold(Self::of(&[]), Self::with)
    }
}

impl FromStr for Fields {
    type Err = InvalidValue;

    fn from_str(list: &str) -> Result<Self, InvalidValue> {
        list.split(',').map(Field::from_str).collect()
    }
}

impl fmt::Display for Fields {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.iter().map(Field::name).collect::<Vec<_>>().join(","))
    }
}

impl fmt::Debug for Fields {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Fields({self})")
    }
}

/// A string that does not parse as [`Fields`], a list of statuses, a [`Selection`](crate::Selection)
/// or an address.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InvalidValue(pub(crate) String);

impl fmt::Display for InvalidValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl Error for InvalidValue {}
