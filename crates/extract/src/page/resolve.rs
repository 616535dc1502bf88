//! From URLs as written to absolute ones, by the [URL Standard](https://url.spec.whatwg.org/).

use std::borrow::Cow;

use encoding_rs::{EncoderResult, Encoding, UTF_8};
use url::{ParseError, Url};

use super::plain_url::{self, Prefixes};
use crate::InvalidValue;
use crate::budget::{Budget, OverBudget};

pub(super) struct Resolver {
    base: Option<Url>,
    prefixes: Option<Prefixes>,
    /// The encoding of queries.
    encoding: &'static Encoding,
}

impl Resolver {
    /// For a page at `address`, whose first `base` element has `base` as its `href`.
    pub(super) fn new(
        address: Option<&str>,
        base: Option<&str>,
        encoding: &'static Encoding,
        budget: &mut Budget<'_>,
    ) -> Result<Self, OverBudget> {
        budget.borrow(base.map_or(0, parsing_cost))?;
        let mut resolver = Self {
            base: address.and_then(|address| Url::parse(address).ok()).filter(can_be_base),
            prefixes: None,
            encoding: encoding.output_encoding(),
        };
        let base = base.and_then(|base| resolver.parse(base).ok()).filter(can_be_base);
        resolver.base = base.or(resolver.base);
        resolver.prefixes = resolver.base.as_ref().and_then(Prefixes::of);
        Ok(resolver)
    }

    /// Appends the URL that `written` stands for to `out`. False if it stands for none.
    pub(super) fn resolve(
        &self,
        written: &str,
        out: &mut String,
        budget: &mut Budget<'_>,
    ) -> Result<bool, OverBudget> {
        let start = out.len();
        let written = trim(written);
        let mut valid = true;
        if !plain_url::resolve(written, self.base.as_ref().zip(self.prefixes.as_ref()), out) {
            budget.borrow(parsing_cost(written))?;
            match self.parse(written) {
                Ok(url) => out.push_str(url.as_str()),
                Err(ParseError::RelativeUrlWithoutBase) => {
                    out.extend(written.split(['\t', '\n', '\r']))
                }
                Err(_) => valid = false,
            }
            // The parser copies the base even where `..` then drops it.
            let base = self.base.as_ref().map_or(0, |base| base.as_str().len());
            budget.charge(base.saturating_sub(out.len() - start))?;
        }
        budget.charge(out.len() - start)?;
        Ok(valid)
    }

    fn parse(&self, written: &str) -> Result<Url, ParseError> {
        let options = Url::options().base_url(self.base.as_ref());
        if self.encoding == UTF_8 || written.is_ascii() {
            return options.parse(written);
        }
        let encoding = self.encoding;
        options.encoding_override(Some(&|query| encode_query(query, encoding))).parse(written)
    }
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

/// Checks a page's address that a user gave. Against half an address, links would stay relative.
///
/// # Errors
///
/// If links cannot be resolved against it, as with `example.com/page` or `mailto:me@example.com`.
pub fn check_address(address: &str) -> Result<(), InvalidValue> {
    let advice = "give a whole address, such as https://example.com/page";
    match Url::parse(address) {
        Ok(url) if can_be_base(&url) => Ok(()),
        Ok(_) => Err(InvalidValue(advice.into())),
        Err(error) => Err(InvalidValue(format!("{error}; {advice}"))),
    }
}

fn can_be_base(url: &Url) -> bool {
    !url.cannot_be_a_base() && !matches!(url.scheme(), "data" | "javascript")
}

/// A character that the encoding lacks becomes `&#9731;` with its punctuation percent-encoded:
/// <https://url.spec.whatwg.org/#string-percent-encode-after-encoding>. The `url` crate encodes
/// the other bytes, and leaves `%` alone.
fn encode_query<'a>(mut query: &str, encoding: &'static Encoding) -> Cow<'a, [u8]> {
    let (mut encoder, mut bytes) = (encoding.new_encoder(), Vec::new());
    // Given the vector, the encoder would touch all its spare pages on each call.
    let mut piece = [0; 256];
    loop {
        let (result, read, written) =
            encoder.encode_from_utf8_without_replacement(query, &mut piece, true);
        bytes.extend_from_slice(&piece[..written]);
        query = &query[read..];
        match result {
            EncoderResult::InputEmpty => return bytes.into(),
            EncoderResult::OutputFull => {}
            EncoderResult::Unmappable(c) => {
                bytes.extend(format!("%26%23{}%3B", u32::from(c)).bytes())
            }
        }
    }
}
