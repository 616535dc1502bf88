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
}

const NAMES: [(Field, &str); 17] = [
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
    /// Every field.
    pub const ALL: Self = Self { bits: (1 << NAMES.len()) - 1, link_details: true };

    /// Only `links`, and of each only the `url`. No text is read for it, so it is the fastest.
    pub const LINK_URLS: Self = Self { bits: 1 << Field::Links as u32, link_details: false };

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
        Self::ALL
    }
}

impl From<Field> for Fields {
    fn from(field: Field) -> Self {
        Self::from_iter([field])
    }
}

impl FromIterator<Field> for Fields {
    fn from_iter<I: IntoIterator<Item = Field>>(fields: I) -> Self {
        let bits = fields.into_iter().fold(0, |bits, field| bits | 1 << field as u32);
        Self { bits, link_details: true }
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

/// A string that does not parse as [`Fields`], [`Statuses`](crate::Statuses) or an address.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InvalidValue(pub(crate) String);

impl fmt::Display for InvalidValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl Error for InvalidValue {}
