//! The HTTP `Content-Type` header.

use data_url::mime::Mime;
use encoding_rs::Encoding;

/// The rest of a longer value is not read. The parser's time is quadratic in its parameters.
const MAX_LEN: usize = 1024;

/// What a `Content-Type` header says.
///
/// ```
/// let kind = tagsift::ContentType::parse("Text/HTML; charset=latin1, text/html").unwrap();
/// assert_eq!(kind.essence(), "text/html");
/// assert_eq!(kind.encoding().unwrap().name(), "windows-1252");
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ContentType {
    essence: String,
    encoding: Option<&'static Encoding>,
}

impl ContentType {
    /// [Extracts a MIME type](https://fetch.spec.whatwg.org/#concept-header-extract-mime-type) from
    /// the header's values, which are joined by commas. The last valid one wins, and may take its
    /// charset from an earlier one of the same type.
    pub fn parse(header: impl AsRef<[u8]>) -> Option<Self> {
        let (mut found, mut inherited) = (None::<Self>, None);
        for value in values(header.as_ref()).filter(|value| value.contains(&b'/')) {
            let value = encoding_rs::mem::decode_latin1(&value[..value.len().min(MAX_LEN)]);
            let Some(mime) = value.parse::<Mime>().ok().filter(|mime| !mime.matches("*", "*"))
            else {
                continue;
            };
            let own = mime.get_parameter("charset").map(|it| Encoding::for_label(it.as_bytes()));
            let essence = mime.type_ + "/" + &mime.subtype;
            if found.is_none_or(|earlier| earlier.essence != essence) {
                inherited = own;
            }
            found = Some(Self { essence, encoding: own.or(inherited).flatten() });
        }
        found
    }

    /// The type and subtype, in lower case.
    pub fn essence(&self) -> &str {
        &self.essence
    }

    /// The encoding that its charset names.
    pub fn encoding(&self) -> Option<&'static Encoding> {
        self.encoding
    }

    /// Whether it is `application/xhtml+xml`.
    pub fn is_xhtml(&self) -> bool {
        self.essence == "application/xhtml+xml"
    }
}

/// Splits at the commas outside quoted strings.
fn values(header: &[u8]) -> impl Iterator<Item = &[u8]> {
    let (mut quoted, mut escaped) = (false, false);
    header.split(move |&byte| {
        quoted ^= byte == b'"' && !escaped;
        escaped = quoted && byte == b'\\' && !escaped;
        byte == b',' && !quoted
    })
}
