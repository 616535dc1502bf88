//! From URLs as written to absolute ones, by the [URL Standard](https://url.spec.whatwg.org/).

mod plain;

use std::convert::Infallible;
use std::fmt;

use ada_url::{SchemeType, Url};
use encoding_rs::{EncoderResult, Encoding, UTF_8};
use percent_encoding::{CONTROLS, percent_encode};
use tagsift::dom::{Document, Element, Node};

use crate::Resolve;
use plain::Prefixes;

/// What the standard's parser passes over wherever it stands.
const IGNORED: [char; 3] = ['\t', '\n', '\r'];

/// The URL against which a page's links are resolved. The default has none, and leaves relative URLs
/// as they are written.
#[derive(Clone, Debug)]
pub struct Base {
    url: Option<Box<str>>,
    host: Box<str>,
    prefixes: Option<Prefixes>,
    /// The encoding of queries.
    encoding: &'static Encoding,
}

/// Links cannot be resolved against this text, as with `example.com/page` or `mailto:me@example.com`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NotAnAddress(String);

impl fmt::Display for NotAnAddress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let advice = "give a whole address, such as https://example.com/page";
        write!(f, "links cannot be resolved against {:?}; {advice}", self.0)
    }
}

impl std::error::Error for NotAnAddress {}

impl Default for Base {
    fn default() -> Self {
        Self { url: None, host: Box::default(), prefixes: None, encoding: UTF_8 }
    }
}

impl Base {
    /// The base URL of `document`, which was fetched from `address` and was in UTF-8.
    pub fn new(document: &Document, address: &str) -> Result<Self, NotAnAddress> {
        let href = Self::element_in(document).and_then(|base| base.attribute("href"));
        Ok(Self::at(address)?.in_page(href.as_deref(), UTF_8))
    }

    /// The base URL of what is at `address` and has no `base` element.
    pub fn at(address: &str) -> Result<Self, NotAnAddress> {
        let base = Url::parse(address, None).ok().and_then(|url| Self::of(&url, UTF_8));
        base.ok_or_else(|| NotAnAddress(address.into()))
    }

    /// The base URL of the page at this address, whose first `base` element has `href`. Queries are
    /// written in the page's `encoding`.
    #[must_use]
    pub fn in_page(&self, href: Option<&str>, encoding: &'static Encoding) -> Self {
        let encoding = encoding.output_encoding();
        let url = href.and_then(|href| parse(trim(href), self.url.as_deref(), encoding));
        let base = url.and_then(|url| Self::of(&url, encoding));
        base.unwrap_or_else(|| Self { encoding, ..self.clone() })
    }

    /// Whether `node` is a `base` that has an `href`. The first one in a document counts.
    #[inline]
    pub fn is_element(node: Node<'_>) -> bool {
        node.is_html(Element::Base) && node.has_any_attribute(["href"])
    }

    /// The `base` that counts in `document`.
    pub fn element_in<'d>(document: &'d Document<'_>) -> Option<Node<'d>> {
        document.root().descendants().find(|&node| Self::is_element(node))
    }

    fn of(url: &Url, encoding: &'static Encoding) -> Option<Self> {
        can_be_base(url).then(|| Self {
            url: Some(url.href().into()),
            host: url.hostname().into(),
            prefixes: Prefixes::of(url),
            encoding,
        })
    }

    /// The URL, which is empty if there is none.
    pub fn as_str(&self) -> &str {
        self.url.as_deref().unwrap_or_default()
    }

    /// The URL's host in ASCII, which is empty if there is none.
    pub fn host(&self) -> &str {
        &self.host
    }

    /// As [`Resolve::resolve`], for a caller who limits the work. Most URLs are only joined to a part
    /// of the base. Any other is parsed, with all of the base, unless `before_parsing` fails.
    #[inline]
    pub fn try_resolve<E>(
        &self,
        written: &str,
        out: &mut String,
        before_parsing: impl FnOnce() -> Result<(), E>,
    ) -> Result<bool, E> {
        let (written, base) = (trim(written), self.url.as_deref());
        if base.is_none() && !has_scheme(written) {
            out.extend(written.split(IGNORED));
        } else if !plain::resolve(written, base.zip(self.prefixes.as_ref()), out) {
            before_parsing()?;
            let Some(url) = parse(written, base, self.encoding) else { return Ok(false) };
            out.push_str(url.href());
        }
        Ok(true)
    }
}

impl Resolve for Base {
    fn resolve(&self, url: &str, out: &mut String) -> bool {
        let Ok(is_valid) = self.try_resolve(url, out, || Ok::<_, Infallible>(()));
        is_valid
    }
}

/// ada writes every query in UTF-8, so one in another `encoding` is set afterwards.
fn parse(written: &str, base: Option<&str>, encoding: &'static Encoding) -> Option<Url> {
    let mut url = Url::parse(written, base).ok()?;
    if encoding != UTF_8
        && !matches!(url.scheme_type(), SchemeType::NotSpecial | SchemeType::Ws | SchemeType::Wss)
        && let Some((_, query)) = written.split('#').next()?.split_once('?')
        && !query.is_ascii()
    {
        url.set_search(Some(&encode_query(&query.replace(IGNORED, ""), encoding)));
    }
    Some(url)
}

fn has_scheme(written: &str) -> bool {
    let is_in_scheme = |c: char| c.is_ascii_alphanumeric() || "+-.\t\n\r".contains(c);
    written.starts_with(|c: char| c.is_ascii_alphabetic())
        && written.trim_start_matches(is_in_scheme).starts_with(':')
}

#[inline]
fn trim(written: &str) -> &str {
    match written.as_bytes() {
        [b'!'..=0xff, .., b'!'..=0xff] => written,
        _ => written.trim_matches(|c| c <= ' '),
    }
}

fn can_be_base(url: &Url) -> bool {
    let (scheme, href) = (url.protocol(), url.href());
    href[scheme.len()..].starts_with('/') && !matches!(scheme, "data:" | "javascript:")
}

/// `?` and the query. A character that the encoding lacks becomes `&#9731;` with its punctuation
/// percent-encoded: <https://url.spec.whatwg.org/#string-percent-encode-after-encoding>. The parser
/// encodes the printable ASCII that needs it, and leaves `%` alone.
fn encode_query(mut query: &str, encoding: &'static Encoding) -> String {
    let (mut encoder, mut encoded) = (encoding.new_encoder(), String::from("?"));
    // Given a vector, the encoder would touch all its spare pages on each call.
    let mut piece = [0; 256];
    loop {
        let (result, read, written) =
            encoder.encode_from_utf8_without_replacement(query, &mut piece, true);
        encoded.extend(percent_encode(&piece[..written], CONTROLS));
        query = &query[read..];
        match result {
            EncoderResult::InputEmpty => return encoded,
            EncoderResult::OutputFull => {}
            EncoderResult::Unmappable(c) => encoded += &format!("%26%23{}%3B", u32::from(c)),
        }
    }
}
