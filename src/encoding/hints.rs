//! What can decide a document's encoding: the caller's hints, and the sources that they rank among.

use encoding_rs::{Encoding, UTF_8};

use super::content_type::ContentType;

/// What is known of a document's encoding from outside it. A byte order mark wins over all of it.
#[derive(Clone, Copy, Debug, Default)]
pub struct EncodingHints {
    pub(super) forced: Option<&'static Encoding>,
    pub(super) http: Option<&'static Encoding>,
    pub(super) identified: Option<&'static Encoding>,
    pub(super) xhtml: bool,
    /// In lower case, and padded with zeros. Every domain that the detector knows fits.
    pub(super) top_level_domain: [u8; 24],
    pub(super) truncated: bool,
    /// The bytes are known not to be UTF-8, whatever a label says.
    pub(super) denies_utf8: bool,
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
        let kind = ContentType::parse(header);
        let xhtml = kind.as_ref().is_some_and(ContentType::is_xhtml);
        Self { http: kind.and_then(|kind| kind.encoding()), xhtml, ..self }
    }

    /// The encoding that whoever fetched the document found it to have. It wins over what
    /// the document declares, but not over the header, which a browser obeys.
    #[must_use]
    pub fn identified(self, encoding: &'static Encoding) -> Self {
        Self { identified: Some(encoding), ..self }
    }

    /// The host that the document came from, in ASCII as a URL parser gives it. Its top-level
    /// domain informs a guess.
    #[must_use]
    pub fn host(self, host: &str) -> Self {
        let label = host.trim_end_matches('.').rsplit('.').next().unwrap_or_default();
        let mut top_level_domain = [0; _];
        if let Some(room) = top_level_domain.get_mut(..label.len()).filter(|_| label.is_ascii()) {
            room.copy_from_slice(label.as_bytes());
            room.make_ascii_lowercase();
        }
        Self { top_level_domain, ..self }
    }

    /// Whether the document's end is missing, so that a guess must allow for half a character there.
    #[must_use]
    pub fn truncated(self, truncated: bool) -> Self {
        Self { truncated, ..self }
    }

    pub(super) fn allows(&self, encoding: &'static Encoding) -> bool {
        !self.denies_utf8 || encoding != UTF_8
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
    /// The charset of the HTTP header, or [`EncodingHints::identified`].
    Http,
    /// A `meta` element in the first 1,024 bytes or in the head.
    Meta,
    /// An XML declaration. In a document served as XHTML, `meta` does not count.
    XmlDeclaration,
    /// A guess from the bytes.
    Detected,
    /// Nothing is declared. That makes XHTML UTF-8, and HTML that is all ASCII windows-1252.
    Default,
}
