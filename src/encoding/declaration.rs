//! The ways in which a document names its encoding.

use encoding_rs::{Encoding, REPLACEMENT, WINDOWS_1252, X_USER_DEFINED};

use crate::Tag;

/// [Extracts a character encoding](https://html.spec.whatwg.org/multipage/urls-and-fetching.html#algorithm-for-extracting-a-character-encoding-from-a-meta-element)
/// from a value such as `text/html; charset=utf-8`.
fn charset_parameter(mut rest: &[u8]) -> Option<&'static Encoding> {
    const CHARSET: &[u8] = b"charset";
    let value = loop {
        let at = rest.windows(CHARSET.len()).position(|word| word.eq_ignore_ascii_case(CHARSET))?;
        rest = rest[at + CHARSET.len()..].trim_ascii_start();
        if let Some(value) = rest.strip_prefix(b"=") {
            break value.trim_ascii_start();
        }
    };
    let unquoted = || value.split(|&byte| byte == b';' || byte.is_ascii_whitespace()).next();
    Encoding::for_label(quoted(value).or_else(unquoted)?)
}

fn quoted(value: &[u8]) -> Option<&[u8]> {
    let [quote @ (b'"' | b'\''), rest @ ..] = value else { return None };
    Some(&rest[..memchr::memchr(*quote, rest)?])
}

/// What a start tag declares, if it is a `meta`.
pub(super) fn meta(tag: &Tag) -> Option<&'static Encoding> {
    if tag.name != "meta" {
        return None;
    }
    let charset =
        tag.attributes.get("charset").and_then(|label| Encoding::for_label(label.as_bytes()));
    let pragma = || {
        tag.attributes
            .get("http-equiv")
            .filter(|name| name.eq_ignore_ascii_case("content-type"))?;
        charset_parameter(tag.attributes.get("content")?.as_bytes())
    };
    in_document(charset.or_else(pragma)?)
}

/// [What an XML declaration](https://html.spec.whatwg.org/multipage/parsing.html#concept-get-xml-encoding-when-sniffing)
/// at the very start declares.
pub(super) fn xml(start: &[u8]) -> Option<&'static Encoding> {
    let declaration =
        &start.strip_prefix(b"<?xml")?[..memchr::memchr(b'>', start)? - "<?xml".len()];
    let after = &declaration[memchr::memmem::find(declaration, b"encoding")? + "encoding".len()..];
    let value = after.trim_ascii_start().strip_prefix(b"=")?.trim_ascii_start();
    in_document(Encoding::for_label(quoted(value)?)?)
}

/// The encoding to use when a document declares `declared`. UTF-16 becomes UTF-8, since the
/// declaration itself was read as ASCII. The replacement encoding is ignored: it would discard the
/// text before the declaration, which a stream has already passed on.
fn in_document(declared: &'static Encoding) -> Option<&'static Encoding> {
    match declared {
        _ if declared == REPLACEMENT => None,
        _ if declared == X_USER_DEFINED => Some(WINDOWS_1252),
        _ => Some(declared.output_encoding()),
    }
}
