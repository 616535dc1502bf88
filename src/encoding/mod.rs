//! From bytes to text, by the HTML standard's
//! [rule for choosing an encoding](https://html.spec.whatwg.org/multipage/parsing.html#determining-the-character-encoding).

mod content_type;
mod declaration;
mod hints;
mod sniff;
mod stored;

use std::borrow::Cow;

pub use content_type::ContentType;
use encoding_rs::{Encoding, UTF_8};
pub use hints::{EncodingHints, EncodingSource};
pub(crate) use sniff::{Choice, Sniffer, Verdict};
pub use stored::decode_stored;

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
