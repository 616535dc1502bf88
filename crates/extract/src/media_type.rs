//! What a `Content-Type` says.

use tagsift::ContentType;

pub(crate) const XHTML: &str = "application/xhtml+xml";

/// A media type without its parameters, however badly they are written.
pub(crate) fn media_type(content_type: &str) -> &str {
    content_type.trim_ascii_start().split([';', ',', ' ', '\t', '\n']).next().unwrap_or_default()
}

/// Whether a `Content-Type` is that of HTML or XHTML. `None` if it does not say what the type is:
/// <https://mimesniff.spec.whatwg.org/#determining-the-computed-mime-type-of-a-resource>.
pub(crate) fn says_html(content_type: &str) -> Option<bool> {
    let is_html = |kind: &str| ["text/html", XHTML].iter().any(|it| kind.eq_ignore_ascii_case(it));
    match ContentType::parse(content_type).as_ref().map(ContentType::essence) {
        Some("unknown/unknown" | "application/unknown") => None,
        Some(essence) => Some(is_html(essence)),
        None => is_html(media_type(content_type)).then_some(true),
    }
}

pub(crate) fn is_html(content_type: &str) -> bool {
    says_html(content_type) == Some(true)
}
