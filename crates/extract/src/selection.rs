//! Values that are scraped from a page with CSS selectors.

use std::fmt;
use std::str::FromStr;

use serde::{Serialize, Serializer};
use tagsift::{Selector, SelectorError};

use crate::InvalidValue;

/// What to take from each match of a selector, and under which name.
///
/// ```
/// use tagsift_extract::{Page, Selection};
///
/// let select: [Selection; 2] = ["name=h1".parse()?, "pictures=img@src".parse()?];
/// let record = Page { select: &select, ..Page::default() }.extract("<h1>Tea<img src=a.png>")?;
/// assert_eq!(record.selected.get("name").unwrap(), ["Tea"]);
/// assert_eq!(record.selected.get("pictures").unwrap(), ["a.png"]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Selection {
    /// Its key in [`Record::selected`](crate::Record::selected).
    pub name: String,
    /// Which elements.
    pub selector: Selector,
    /// What of each.
    pub part: Part,
}

/// What is taken from an element.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Part {
    /// What a reader sees of it, on one line.
    Text,
    /// Its `outerHTML`.
    Html,
    /// The value of this attribute. An element that lacks it gives nothing.
    Attribute(String),
}

impl Selection {
    /// Takes `part` from each match of `selector`.
    pub fn new(name: impl Into<String>, selector: Selector, part: Part) -> Self {
        Self { name: name.into(), selector, part }
    }

    /// From `CSS` for the text, or `CSS@ATTRIBUTE`.
    ///
    /// # Errors
    ///
    /// If the selector is not valid.
    pub fn parse(name: &str, query: &str) -> Result<Self, SelectorError> {
        // A selector may hold `@` too, in a string or behind a backslash.
        let error = match Selector::parse(query) {
            Ok(selector) => return Ok(Self::new(name, selector, Part::Text)),
            Err(error) => error,
        };
        let is_name =
            |name: &str| !name.is_empty() && !name.contains([' ', ',', '>', ']', '"', '\'']);
        match query.trim_end().rsplit_once('@') {
            Some((css, attribute)) if is_name(attribute) => Selector::parse(css)
                .map(|selector| Self::new(name, selector, Part::Attribute(attribute.into()))),
            _ => Err(error),
        }
    }
}

/// From `NAME=CSS` or `NAME=CSS@ATTRIBUTE`.
impl FromStr for Selection {
    type Err = InvalidValue;

    fn from_str(text: &str) -> Result<Self, InvalidValue> {
        // In `a[rel=next]` the name has been forgotten.
        let named =
            text.split_once('=').filter(|(name, _)| !name.trim().is_empty() && !name.contains('['));
        let (name, query) = named.ok_or_else(|| {
            InvalidValue("write NAME=CSS or NAME=CSS@ATTRIBUTE, as in 'next=a.next@href'".into())
        })?;
        Self::parse(name.trim(), query).map_err(|error| InvalidValue(error.to_string()))
    }
}

/// For each [`Selection`], in their order, the values of its matches.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Selected(pub(crate) Vec<(String, Vec<String>)>);

impl Selected {
    /// The values of the selection of this name.
    pub fn get(&self, name: &str) -> Option<&[String]> {
        self.iter().find(|(known, _)| *known == name).map(|(_, values)| values)
    }

    /// Each name, with its values.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&str, &[String])> {
        self.0.iter().map(|(name, values)| (name.as_str(), values.as_slice()))
    }
}

impl fmt::Debug for Selected {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.iter()).finish()
    }
}

impl Serialize for Selected {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter())
    }
}
