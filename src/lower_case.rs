//! Names in lower case. The common ones come from a table, so an upper-case page allocates little.

use crate::unescape::Rewritten;

/// None is longer than eight bytes.
#[rustfmt::skip]
const COMMON: &[&str] = &[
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

/// Up to eight bytes in lower case, as a little-endian number.
#[inline(always)]
pub(crate) const fn pack(name: &[u8]) -> u64 {
    let (mut key, mut index) = (0, name.len());
    while index > 0 {
        index -= 1;
        key = key << 8 | name[index].to_ascii_lowercase() as u64;
    }
    key
}

const fn slot(key: u64) -> usize {
    (key.wrapping_mul(MULTIPLIER) >> 55) as usize
}

/// Gives each common name a slot of its own. The build fails if a new name collides: then try
/// other odd numbers.
const MULTIPLIER: u64 = 0xD107_61D6_727C_0419;

/// Indexes into [`COMMON`], each with its packed name.
static TABLE: [(u64, u8); 512] = {
    let (mut table, mut index) = ([(0, 0); 512], 0);
    while index < COMMON.len() {
        let key = pack(COMMON[index].as_bytes());
        assert!(table[slot(key)].0 == 0, "two names share a slot");
        table[slot(key)] = (key, index as u8);
        index += 1;
    }
    table
};

/// The name of a tag, attribute or DOCTYPE: in ASCII lower case, with U+FFFD for NUL.
#[inline(never)]
pub(crate) fn lower_case(written: &str) -> Rewritten<'_> {
    if written.len() <= 8 {
        let key = pack(written.as_bytes());
        let (known, index) = TABLE[slot(key)];
        let common = COMMON[usize::from(index)];
        if known == key && key != 0 && common.len() == written.len() {
            // One that is already in lower case stays a slice of the input.
            let same = common.bytes().zip(written.bytes()).all(|(lower, byte)| lower == byte);
            return Rewritten::Borrowed(if same { written } else { common });
        }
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
