//! From bytes to text, by the HTML standard's
//! [rule for choosing an encoding](https://html.spec.whatwg.org/multipage/parsing.html#determining-the-character-encoding).

mod declaration;
mod sniff;

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8};
pub(crate) use sniff::{Choice, Sniffer, Verdict};

/// What is known of a document's encoding from outside it. A byte order mark wins over all of it.
#[derive(Clone, Copy, Debug, Default)]
pub struct EncodingHints {
    forced: Option<&'static Encoding>,
    http: Option<&'static Encoding>,
    xhtml: bool,
}

impl EncodingHints {
    /// Nothing is known.
    pub fn new() -> Self {
        Self::default()
    }

    /// The value of the HTTP `Content-Type` header. A charset that it does not give, or that is no
    /// encoding's label, is left to the document.
    #[must_use]
    pub fn content_type(self, header: impl AsRef<[u8]>) -> Self {
        const XHTML: &[u8] = b"application/xhtml+xml";
        let header = header.as_ref().trim_ascii_start();
        let xhtml = header.get(..XHTML.len()).is_some_and(|kind| kind.eq_ignore_ascii_case(XHTML));
        Self { http: declaration::charset_parameter(header), xhtml, ..self }
    }

    /// Use `encoding`, whatever the header and the document declare.
    #[must_use]
    pub fn force(self, encoding: &'static Encoding) -> Self {
        Self { forced: Some(encoding), ..self }
    }
}

/// Why an encoding was chosen. Earlier variants win over later ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum EncodingSource {
    /// The document starts with a byte order mark.
    ByteOrderMark,
    /// [`EncodingHints::force`].
    Forced,
    /// The charset of the HTTP header.
    Http,
    /// A `meta` element in the first 1,024 bytes or in the head.
    Meta,
    /// An XML declaration. In a document served as XHTML it wins over `meta`.
    XmlDeclaration,
    /// A guess from the bytes.
    Detected,
    /// Nothing is declared and all of the document is ASCII, which makes it windows-1252.
    Default,
}

/// A document as text.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Decoded<'a> {
    /// Without a byte order mark, and with U+FFFD for bad bytes. Valid UTF-8 is borrowed.
    pub text: Cow<'a, str>,
    /// The encoding used.
    pub encoding: &'static Encoding,
    /// Why that one.
    pub source: EncodingSource,
}

/// Decodes a whole document. A [`Stream`](crate::Stream) gives the same text from any chunks.
///
/// ```
/// use tagsift::{EncodingHints, EncodingSource};
///
/// let page = tagsift::decode(b"<meta charset=latin1><p>caf\xE9", EncodingHints::new());
/// assert_eq!((page.encoding.name(), page.source), ("windows-1252", EncodingSource::Meta));
/// assert!(page.text.ends_with("café"));
/// ```
pub fn decode(bytes: &[u8], hints: EncodingHints) -> Decoded<'_> {
    let choice = Sniffer::new(hints).finish(bytes);
    let body = &bytes[choice.bom_len..];
    let utf8 = if choice.encoding == UTF_8 { simdutf8::basic::from_utf8(body).ok() } else { None };
    let text =
        utf8.map_or_else(|| choice.encoding.decode_without_bom_handling(body).0, Cow::Borrowed);
    Decoded { text, encoding: choice.encoding, source: choice.source }
}
