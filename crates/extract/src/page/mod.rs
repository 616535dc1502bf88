//! From one page to its record.

mod element;
mod plain_url;
mod resolve;
mod resources;
mod text;
mod walk;

use std::error::Error;
use std::fmt;

use encoding_rs::{Encoding, UTF_8};
use resolve::Resolver;
pub use resolve::check_address;
use tagsift::EncodingHints;
use walk::{Unresolved, Urls, Walk};

use crate::{Field, Fields, Record, Table};

pub(crate) const XHTML: &str = "application/xhtml+xml";

/// What is known of a page besides its content, and what to take from it.
///
/// ```
/// use tagsift_extract::{Fields, Page};
///
/// let page = Page {
///     url: Some("https://example.com/"),
///     content_type: Some("text/html; charset=windows-1252"),
///     fields: Fields::LINK_URLS,
///     ..Page::default()
/// };
/// let record = page.extract_bytes(b"<a href='/men\xFC?q=s\xFC\xDF'>")?;
/// assert!(record.links.keys().eq(["https://example.com/men%C3%BC?q=s%FC%DF"]));
/// # Ok::<(), tagsift_extract::TooManyUrls>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct Page<'a> {
    /// Its address. Without one, or an absolute `base`, relative URLs stay as written.
    pub url: Option<&'a str>,
    /// Its HTTP `Content-Type`, which may name its encoding and says whether it is XHTML.
    pub content_type: Option<&'a str>,
    /// Overrides the encoding that it declares. For a `&str`, the encoding that it was in.
    pub encoding: Option<&'static Encoding>,
    /// The fields to fill. All by default.
    pub fields: Fields,
}

impl Page<'_> {
    /// Extracts from text that is already decoded.
    pub fn extract(&self, html: &str) -> Result<Record, TooManyUrls> {
        let mut record = self.bare_record();
        record.encoding = self.encoding.map(Encoding::name);
        if !self.needs_content() {
            return Ok(record);
        }
        let html = html.strip_prefix('\u{feff}').unwrap_or(html);
        let xhtml =
            self.content_type.is_some_and(|kind| media_type(kind).eq_ignore_ascii_case(XHTML));
        let Urls { base, canonical, links, resources } = Walk::run(html, xhtml, &mut record);
        if canonical.is_none() && links.is_empty() && resources.is_empty() {
            return Ok(record);
        }
        let encoding = self.encoding.unwrap_or(UTF_8);
        let mut resolver = Resolver::new(self.url, base.as_deref(), encoding, html.len());
        if let Some(written) = canonical {
            let mut url = String::new();
            record.canonical = resolver.resolve(&written, &mut url)?.then_some(url);
        }
        resolve_into(&mut record.links, links, &mut resolver)?;
        resolve_into(&mut record.resources, resources, &mut resolver)?;
        Ok(record)
    }

    /// Extracts from bytes in any encoding, which is found as [`tagsift::decode`] finds it.
    pub fn extract_bytes(&self, html: &[u8]) -> Result<Record, TooManyUrls> {
        if !self.needs_content() && !self.fields.contains(Field::Encoding) {
            return Ok(self.bare_record());
        }
        let hints = EncodingHints::new().content_type(self.content_type.unwrap_or_default());
        let decoded =
            tagsift::decode(html, self.encoding.map_or(hints, |forced| hints.force(forced)));
        Self { encoding: Some(decoded.encoding), ..*self }.extract(&decoded.text)
    }

    fn bare_record(&self) -> Record {
        Record { fields: self.fields, url: self.url.map(String::from), ..Record::default() }
    }

    fn needs_content(&self) -> bool {
        use Field::{Canonical, JsonLd, Lang, Links, Meta, Resources, Text, Title};
        [Title, Lang, Canonical, Meta, JsonLd, Text, Links, Resources]
            .into_iter()
            .any(|field| self.fields.contains(field))
    }
}

/// Adds the rows whose URL is valid to `table`.
fn resolve_into(
    table: &mut Table<3>,
    rows: Vec<Unresolved<'_>>,
    resolver: &mut Resolver,
) -> Result<(), TooManyUrls> {
    table.rows.reserve(rows.len());
    table.strings.reserve(rows.iter().map(|row| row.url.len() + 32).sum());
    for Unresolved { url, details: [second, third] } in rows {
        let start = table.strings.len();
        if resolver.resolve(&url, &mut table.strings)? {
            table.rows.push([Some(start..table.strings.len()), second, third]);
        }
    }
    Ok(())
}

/// A `Content-Type` without its parameters.
pub(crate) fn media_type(content_type: &str) -> &str {
    content_type.trim_ascii_start().split([';', ',', ' ', '\t', '\n']).next().unwrap_or_default()
}

pub(crate) fn is_html(content_type: &str) -> bool {
    ["text/html", XHTML].iter().any(|kind| media_type(content_type).eq_ignore_ascii_case(kind))
}

/// The refusal of a page whose URLs, made absolute, would take more than 16 times its size and
/// 4 MiB besides. It takes a very long address or `base`, and many links.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TooManyUrls {
    limit: usize,
}

impl fmt::Display for TooManyUrls {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let limit = self.limit;
        write!(
            f,
            "the page's absolute URLs would take more than {limit} bytes, the limit for its size"
        )
    }
}

impl Error for TooManyUrls {}
