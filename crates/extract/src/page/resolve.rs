//! From URLs as written to absolute ones, by the [URL Standard](https://url.spec.whatwg.org/).

use ada_url::{SchemeType, Url};
use encoding_rs::{EncoderResult, Encoding, UTF_8};
use percent_encoding::{CONTROLS, percent_encode};

use super::plain_url::{self, Prefixes};
use crate::InvalidValue;
use crate::budget::{Budget, OverBudget};
use crate::table::{Cell, Table};

/// What the standard's parser passes over wherever it stands.
const IGNORED: [char; 3] = ['\t', '\n', '\r'];

/// A URL against which links can be resolved.
pub(super) struct Address(Url);

impl Address {
    pub(super) fn parse(address: &str) -> Result<Self, InvalidValue> {
        Url::parse(address, None).ok().filter(can_be_base).map(Self).ok_or_else(|| {
            let advice = "give a whole address, such as https://example.com/page";
            InvalidValue(format!("links cannot be resolved against {address:?}; {advice}"))
        })
    }

    /// The address in a WARC target URI, where crawlers put a prefix such as `onreadydom:` before it.
    pub(super) fn within(target: &str) -> Option<Self> {
        Self::parse(target).ok().or_else(|| {
            let start = target[..target.find("://")?].rfind(':')? + 1;
            Self::parse(&target[start..]).ok()
        })
    }

    pub(super) fn host(&self) -> &str {
        self.0.hostname()
    }
}

/// Checks a page's address that a user gave. Against half an address, links would stay relative.
///
/// # Errors
///
/// If links cannot be resolved against it, as with `example.com/page` or `mailto:me@example.com`.
pub fn check_address(address: &str) -> Result<(), InvalidValue> {
    Address::parse(address).map(drop)
}

pub(super) struct Resolver {
    base: Option<String>,
    prefixes: Option<Prefixes>,
    /// The encoding of queries.
    encoding: &'static Encoding,
}

impl Resolver {
    /// For a page at `address`, whose first `base` element has `base` as its `href`.
    pub(super) fn new(
        address: Option<&Address>,
        base: Option<&str>,
        encoding: &'static Encoding,
        budget: &mut Budget<'_>,
    ) -> Result<Self, OverBudget> {
        budget.borrow(base.map_or(0, parsing_cost))?;
        let (address, encoding) = (address.map(|it| &it.0), encoding.output_encoding());
        let base = base.and_then(|base| parse(trim(base), address.map(Url::href), encoding));
        let base = base.as_ref().filter(|base| can_be_base(base)).or(address);
        let prefixes = base.and_then(Prefixes::of);
        Ok(Self { base: base.map(|base| base.href().into()), prefixes, encoding })
    }

    /// Appends the URL that `written` stands for to `out`. False if it stands for none.
    pub(super) fn resolve(
        &self,
        written: &str,
        out: &mut String,
        budget: &mut Budget<'_>,
    ) -> Result<bool, OverBudget> {
        // Markdown goes on asking after a refusal.
        budget.charge(0)?;
        let (start, written, base) = (out.len(), trim(written), self.base.as_deref());
        let mut valid = true;
        if base.is_none() && !has_scheme(written) {
            out.extend(written.split(IGNORED));
        } else if !plain_url::resolve(written, base.zip(self.prefixes.as_ref()), out) {
            budget.borrow(parsing_cost(written))?;
            match parse(written, base, self.encoding) {
                Some(url) => out.push_str(url.href()),
                None => valid = false,
            }
            // The parser reads all of the base, even where the result has none of it.
            budget.charge(base.map_or(0, str::len).saturating_sub(out.len() - start))?;
        }
        budget.charge(out.len() - start)?;
        Ok(valid)
    }

    pub(super) fn url(
        &self,
        written: &str,
        budget: &mut Budget<'_>,
    ) -> Result<Option<String>, OverBudget> {
        let mut url = String::new();
        Ok(self.resolve(written, &mut url, budget)?.then_some(url))
    }

    /// Stores the URL for use in a row.
    pub(super) fn store<const N: usize>(
        &self,
        written: &str,
        table: &mut Table<N>,
        budget: &mut Budget<'_>,
    ) -> Result<Cell, OverBudget> {
        let start = table.strings.len();
        let valid = self.resolve(written, &mut table.strings, budget)?;
        Ok(table.since(start).filter(|_| valid))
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

/// What parsing takes at most: percent-encoding makes three bytes of one, and the result is copied.
fn parsing_cost(written: &str) -> usize {
    2 * (written.len() + 2 * written.bytes().filter(|byte| !byte.is_ascii_alphanumeric()).count())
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
