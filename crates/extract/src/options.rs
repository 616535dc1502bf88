//! Which pages to read, and what to take from them.

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use encoding_rs::Encoding;
use tagsift::Selector;

use crate::{Fields, InvalidValue, Page, Part, Selection};

/// Settings for reading archives and files.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// The fields to fill. [`Fields::DEFAULT`] by default.
    pub fields: Fields,
    /// The HTTP statuses of the pages to read. 2xx by default.
    pub statuses: Statuses,
    /// A page that decompresses to more bytes than this is refused. 64 MiB by default.
    pub max_page_size: usize,
    /// Overrides the encoding that pages declare.
    pub encoding: Option<&'static Encoding>,
    /// The address of a page that is not in an archive.
    pub url: Option<String>,
    /// The HTTP `Content-Type` of a page that is not in an archive.
    pub content_type: Option<String>,
    /// See [`Page::keep_hidden`].
    pub keep_hidden: bool,
    /// See [`Page::drop`].
    pub drop: Option<Selector>,
    /// See [`Page::select`].
    pub select: Vec<Selection>,
    /// See [`Page::no_links`].
    pub no_links: bool,
    /// See [`Page::no_images`].
    pub no_images: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            fields: Fields::DEFAULT,
            statuses: Statuses::default(),
            max_page_size: 64 << 20,
            encoding: None,
            url: None,
            content_type: None,
            keep_hidden: false,
            drop: None,
            select: Vec::new(),
            no_links: false,
            no_images: false,
        }
    }
}

impl Options {
    /// The same settings, for one page.
    pub fn page(&self) -> Page<'_> {
        let Self { fields, encoding, keep_hidden, no_links, no_images, .. } = *self;
        let (url, content_type) = (self.url.as_deref(), self.content_type.as_deref());
        let (drop, select) = (self.drop.as_ref(), self.select.as_slice());
        Page { url, content_type, encoding, fields, keep_hidden, drop, select, no_links, no_images }
    }

    /// One line that differs wherever the output could. An output folder stores it, so an option
    /// that is added must leave it as it was unless that option is used.
    pub(crate) fn describe(&self) -> String {
        let Self { fields, statuses, max_page_size, encoding, url, content_type, .. } = self;
        let mut line = format!("fields {fields}; status {statuses}; max page size {max_page_size}");
        for (name, value) in [
            ("encoding", encoding.map(Encoding::name)),
            ("url", url.as_deref()),
            ("content type", content_type.as_deref()),
            ("drop", self.drop.as_ref().map(Selector::as_str)),
        ] {
            line.extend(value.map(|value| format!("; {name} {value:?}")));
        }
        for (name, is_on) in [
            ("keep hidden", self.keep_hidden),
            ("no links", self.no_links),
            ("no images", self.no_images),
        ] {
            line.extend(is_on.then(|| format!("; {name}")));
        }
        for Selection { name, selector, part } in &self.select {
            let part = match part {
                Part::Text => "the text".into(),
                Part::Html => "the HTML".into(),
                Part::Attribute(attribute) => format!("{attribute:?}"),
            };
            line += &format!("; select {name:?} as {part} of {:?}", selector.as_str());
        }
        line
    }
}

/// A set of HTTP statuses, parsed from a list such as `2xx,404,500-503`, or `all`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Statuses(Vec<RangeInclusive<u16>>);

impl Statuses {
    /// Whether `status` is in the set.
    pub fn contains(&self, status: u16) -> bool {
        self.0.iter().any(|range| range.contains(&status))
    }

    /// The same set as sorted ranges that do not touch, so that equal sets compare equal.
    fn normalized(self) -> Self {
        let mut ranges: Vec<RangeInclusive<u16>> = Vec::new();
        for status in (0..=999).filter(|&status| self.contains(status)) {
            match ranges.last_mut() {
                Some(last) if *last.end() + 1 == status => *last = *last.start()..=status,
                _ => ranges.push(status..=status),
            }
        }
        Self(ranges)
    }
}

impl Default for Statuses {
    fn default() -> Self {
        Self(vec![200..=299])
    }
}

impl fmt::Display for Statuses {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ranges = self.0.iter().map(|range| match range.start() {
            0 => "all".into(),
            start => format!("{start}-{}", range.end()),
        });
        f.write_str(&ranges.collect::<Vec<String>>().join(","))
    }
}

impl FromStr for Statuses {
    type Err = InvalidValue;

    fn from_str(list: &str) -> Result<Self, InvalidValue> {
        let code = |text: &str| text.parse().ok().filter(|code| (100..=999).contains(code));
        let range = |item: &str| match item.split_once('-') {
            _ if item == "all" => Some(0..=999),
            Some((first, last)) => Some(code(first)?..=code(last)?).filter(|r| !r.is_empty()),
            None => Some(code(&item.replace("xx", "00"))?..=code(&item.replace("xx", "99"))?),
        };
        let ranges = list.split(',').map(|item| {
            range(&item.trim().to_ascii_lowercase()).ok_or_else(|| {
                InvalidValue(format!("{item:?} is not a status such as 404, 3xx, 500-503 or all"))
            })
        });
        Ok(Self(ranges.collect::<Result<_, _>>()?).normalized())
    }
}
