//! From one page to its record.

mod element;
mod plain_url;
mod resolve;
mod resources;
mod text;
mod walk;

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8};
use resolve::Resolver;
pub use resolve::check_address;
use tagsift::EncodingHints;
use walk::{Urls, Walk};

use crate::budget::{Budget, Lease, OverBudget};
use crate::{Field, Fields, Record, Table, escape, format};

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
/// # Ok::<(), tagsift_extract::OverBudget>(())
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
    pub fn extract(&self, html: &str) -> Result<Record, OverBudget> {
        self.build(html, &mut Budget::new(html.len(), &mut Lease::default()))
    }

    /// Extracts from bytes in any encoding, which is found as [`tagsift::decode`] finds it.
    pub fn extract_bytes(&self, html: &[u8]) -> Result<Record, OverBudget> {
        self.extract_leased(html, &mut Lease::default())
    }

    pub(crate) fn extract_leased(
        &self,
        html: &[u8],
        lease: &mut Lease,
    ) -> Result<Record, OverBudget> {
        if !self.needs_content() && !self.fields.contains(Field::Encoding) {
            return Ok(self.bare_record());
        }
        let mut budget = Budget::new(html.len(), lease);
        budget.charge(0)?;
        let decoded = tagsift::decode(html, self.hints());
        if let Cow::Owned(text) = &decoded.text {
            budget.charge(text.len())?;
        }
        Self { encoding: Some(decoded.encoding), ..*self }.build(&decoded.text, &mut budget)
    }

    pub(crate) fn hints(&self) -> EncodingHints {
        let hints = EncodingHints::new().content_type(self.content_type.unwrap_or_default());
        self.encoding.map_or(hints, |forced| hints.force(forced))
    }

    fn build(&self, html: &str, budget: &mut Budget<'_>) -> Result<Record, OverBudget> {
        let mut record = self.bare_record();
        record.encoding = self.encoding.map(Encoding::name);
        if !self.needs_content() {
            return Ok(record);
        }
        let html = html.strip_prefix('\u{feff}').unwrap_or(html);
        let xhtml =
            self.content_type.is_some_and(|kind| media_type(kind).eq_ignore_ascii_case(XHTML));
        let Urls { base, canonical, links, resources } =
            Walk::run(html, xhtml, &mut record, budget)?;
        if canonical.is_some() || !links.is_empty() || !resources.is_empty() {
            let encoding = self.encoding.unwrap_or(UTF_8);
            let resolver = Resolver::new(self.url, base.as_deref(), encoding, budget)?;
            if let Some(written) = canonical {
                let mut url = String::new();
                record.canonical = resolver.resolve(&written, &mut url, budget)?.then_some(url);
            }
            resolve_into(&mut record.links, links, &resolver, budget)?;
            resolve_into(&mut record.resources, resources, &resolver, budget)?;
        }
        // The record will be written out. Few are large enough for the exact size to matter.
        let at_most = budget.used().saturating_mul(escape::MAX_GROWTH);
        budget.charge(if at_most <= budget.left() {
            at_most
        } else {
            format::written_size(&record)
        })?;
        Ok(record)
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

/// Gives each row of `table` its URL, and drops those whose URL is not valid.
fn resolve_into(
    table: &mut Table<3>,
    urls: Vec<Cow<'_, str>>,
    resolver: &Resolver,
    budget: &mut Budget<'_>,
) -> Result<(), OverBudget> {
    table.strings.reserve(urls.iter().map(|url| url.len() + 32).sum());
    for ([cell, ..], url) in table.rows.iter_mut().zip(urls) {
        let start = table.strings.len();
        let valid = resolver.resolve(&url, &mut table.strings, budget)?;
        *cell = valid.then_some(start..table.strings.len());
    }
    table.rows.retain(|[url, ..]| url.is_some());
    Ok(())
}

/// A `Content-Type` without its parameters.
pub(crate) fn media_type(content_type: &str) -> &str {
    content_type.trim_ascii_start().split([';', ',', ' ', '\t', '\n']).next().unwrap_or_default()
}

pub(crate) fn is_html(content_type: &str) -> bool {
    ["text/html", XHTML].iter().any(|kind| media_type(content_type).eq_ignore_ascii_case(kind))
}
