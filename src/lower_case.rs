//! Names in lower case. The common ones come from a table, so an upper-case page allocates little.

use crate::unescape::Rewritten;
use crate::word::{self, NameTable};

/// None is longer than eight bytes.
#[rustfmt::skip]
static COMMON: [&str; 98] = [
    "a", "action", "align", "alt", "area", "b", "bgcolor", "big", "body", "border", "br", "button",
    "center", "charset", "class", "code", "color", "cols", "colspan", "content", "coords", "d", "dd",
    "div", "dl", "dt", "em", "face", "fill", "font", "for", "form", "h1", "h2", "h3", "h4", "h5", "h6",
    "head", "height", "hr", "href", "hspace", "html", "i", "id", "iframe", "img", "input", "label",
    "lang", "language", "li", "link", "media", "meta", "method", "name", "noscript", "nowrap", "ol",
    "onclick", "option", "p", "path", "pre", "rel", "role", "rows", "rowspan", "script", "select",
    "shape", "size", "small", "span", "src", "strong", "style", "sub", "sup", "svg", "table", "target",
    "tbody", "td", "th", "title", "tr", "tt", "type", "u", "ul", "valign", "value", "viewbox",
    "vspace", "width",
];

static TABLE: NameTable<{ COMMON.len() }, 512> = NameTable::new(COMMON, 0xD107_61D6_727C_0419);

/// The name of a tag, attribute or DOCTYPE: in ASCII lower case, with U+FFFD for NUL.
#[inline(never)]
pub(crate) fn lower_case(written: &str) -> Rewritten<'_> {
    let key = word::pack(written.as_bytes());
    let lower = word::to_ascii_lowercase(key);
    if let Some(common) = TABLE.find(lower).map(|index| COMMON[index])
        && common.len() == written.len()
    {
        // One that is already in lower case stays a slice of the input.
        return Rewritten::Borrowed(if lower == key { written } else { common });
    }
    let (mut upper, mut nul) = (false, false);
    for byte in written.bytes() {
        upper |= byte.is_ascii_uppercase();
        nul |= byte == 0;
    }
    match (upper, nul) {
        (_, true) => Rewritten::Owned(written.to_ascii_lowercase().replace('\0', "\u{FFFD}")),
        (true, _) => Rewritten::Owned(written.to_ascii_lowercase()),
        _ => Rewritten::Borrowed(written),
    }
}
