//! Strings that pages repeat. They are kept in the program, so lower-casing a name or making a
//! token owned seldom allocates for them.

use std::borrow::Cow;

use crate::element::Name;
use crate::word::{self, NameTable};

/// None is longer than eight bytes.
#[rustfmt::skip]
static ATTRIBUTES: [&str; 63] = [
    "action", "align", "alt", "async", "bgcolor", "border", "charset", "checked", "class", "color",
    "cols", "colspan", "content", "coords", "d", "data-id", "data-src", "decoding", "defer", "dir",
    "disabled", "face", "fill", "for", "height", "href", "hreflang", "hspace", "id", "itemprop",
    "itemtype", "lang", "language", "loading", "media", "method", "name", "nowrap", "onclick",
    "onload", "path", "property", "rel", "role", "rows", "rowspan", "scope", "selected", "shape",
    "size", "sizes", "src", "srcset", "stroke", "tabindex", "target", "type", "valign", "value",
    "viewbox", "vspace", "width", "xmlns",
];

static TABLE: NameTable<{ ATTRIBUTES.len() }, 256> =
    NameTable::new(ATTRIBUTES, 0x205E_6099_CCA9_53CB);

/// The common name of an element or attribute that is `len` bytes long and packs to `word`.
#[inline]
pub(crate) fn name(word: u64, len: usize) -> Option<&'static str> {
    let name = match TABLE.find(word) {
        Some(index) => ATTRIBUTES[index],
        None => Name::short(word).element.name(),
    };
    (name.len() == len).then_some(name)
}

/// `text`, if it is a few line ends and then an indent, as a third of a page's texts are.
#[inline]
fn indent(text: &str) -> Option<&'static str> {
    const LINES: usize = 3;
    const SPACES: &str = "\n\n\n                                                                ";
    const TABS: &str = "\n\n\n\t\t\t\t\t\t\t\t\t\t\t\t\t\t\t\t";
    let pattern = match text.as_bytes().last()? {
        b' ' | b'\n' => SPACES,
        b'\t' => TABS,
        _ => return None,
    };
    let lines = text.bytes().take(LINES).take_while(|&byte| byte == b'\n').count();
    pattern[LINES - lines..].get(..text.len()).filter(|&indent| indent == text)
}

/// Frees a name from the input.
#[inline]
pub(crate) fn own_name(text: Cow<'_, str>) -> Cow<'static, str> {
    match name(word::pack(text.as_bytes()), text.len()) {
        Some(name) => Cow::Borrowed(name),
        None => own(text),
    }
}

/// Frees a run of text from the input.
#[inline]
pub(crate) fn own_text(text: Cow<'_, str>) -> Cow<'static, str> {
    indent(&text).map_or_else(|| own(text), Cow::Borrowed)
}

/// Frees any string from the input.
#[inline]
pub(crate) fn own(text: Cow<'_, str>) -> Cow<'static, str> {
    Cow::Owned(text.into_owned())
}
