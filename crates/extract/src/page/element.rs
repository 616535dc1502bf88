//! What each element means for the text, the links and the metadata.

use super::text::Gap;

/// What an element is looked at for, besides the gap that it makes in the text.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    None,
    Anchor,
    Area,
    Base,
    Html,
    Link,
    Meta,
    Title,
    Script,
    Style,
    /// Other raw text that is not shown.
    Fallback,
    Template,
    /// White space is kept, but for a first line feed.
    Pre,
    /// All white space is kept.
    Verbatim,
    Table,
    /// A row or a cell, which ends a link that was left open in the one before.
    TablePart,
    /// Content that SVG or MathML does not draw.
    Undrawn,
    /// Only its attributes may hold URLs.
    Resource,
}

#[derive(Clone, Copy)]
pub(super) struct Element {
    pub(super) gap: Gap,
    pub(super) role: Role,
}

/// Blocks are those of <https://html.spec.whatwg.org/multipage/rendering.html>. Controls and
/// embedded content are drawn apart from their neighbours, so they part words.
#[rustfmt::skip]
const GROUPS: &[(Gap, Role, &[&str])] = &[
    (Gap::Line, Role::None, &[
        "address", "article", "aside", "br", "center", "dd", "details", "dialog", "dir", "div", "dl",
        "dt", "fieldset", "figcaption", "figure", "footer", "h1", "h2", "h3", "h4", "h5", "h6",
        "header", "hgroup", "hr", "legend", "li", "main", "menu", "nav", "ol", "optgroup", "option",
        "p", "search", "section", "select", "summary", "ul", "caption",
    ]),
    (Gap::Line, Role::Resource, &["blockquote", "form", "frame"]),
    (Gap::Line, Role::Pre, &["pre", "listing", "textarea"]),
    (Gap::Line, Role::Verbatim, &["xmp", "plaintext"]),
    (Gap::Line, Role::Table, &["table"]),
    (Gap::Line, Role::TablePart, &["td", "th", "tr"]),
    (Gap::Space, Role::None, &[
        "canvas", "foreignobject", "marquee", "math", "meter", "mtd", "progress", "rt",
        "svg", "text",
    ]),
    (Gap::Space, Role::Resource, &["audio", "button", "embed", "image", "img", "input", "object", "video"]),
    (Gap::Space, Role::Fallback, &["iframe"]),
    (Gap::None, Role::Fallback, &["noembed", "noframes"]),
    (Gap::None, Role::Resource, &["body", "del", "ins", "q", "source", "track", "use"]),
    (Gap::None, Role::Undrawn, &["annotation", "annotation-xml", "desc", "metadata"]),
    (Gap::None, Role::Anchor, &["a"]),
    (Gap::None, Role::Area, &["area"]),
    (Gap::None, Role::Base, &["base"]),
    (Gap::None, Role::Html, &["html"]),
    (Gap::None, Role::Link, &["link"]),
    (Gap::None, Role::Meta, &["meta"]),
    (Gap::None, Role::Script, &["script"]),
    (Gap::None, Role::Style, &["style"]),
    (Gap::None, Role::Template, &["template"]),
    (Gap::None, Role::Title, &["title"]),
];

const INLINE: Element = Element { gap: Gap::None, role: Role::None };
const SLOT_BITS: u32 = 10;

/// A perfect hash table of the names' first eight bytes, built at compile time.
/// For a longer name it only says that a search is worth while.
struct Names {
    multiplier: u64,
    slots: [(u64, Element); 1 << SLOT_BITS],
}

static NAMES: Names = {
    let mut multiplier = 0x9e37_79b9_7f4a_7c15;
    loop {
        if let Some(names) = Names::with(multiplier) {
            break names;
        }
        multiplier = multiplier.wrapping_mul(0x5851_f42d_4c95_7f2d).wrapping_add(2);
    }
};

impl Names {
    /// `None` if two names would share a slot.
    const fn with(multiplier: u64) -> Option<Self> {
        let mut names = Self { multiplier, slots: [(0, INLINE); _] };
        let mut groups = GROUPS;
        while let [(gap, role, group), later @ ..] = groups {
            let (element, mut group) = (Element { gap: *gap, role: *role }, *group);
            while let [name, rest @ ..] = group {
                let word = pack(name);
                let slot = &mut names.slots[slot(word, multiplier)];
                if slot.0 != 0 && slot.0 != word {
                    return None;
                }
                *slot = (word, if name.len() > 8 { INLINE } else { element });
                group = rest;
            }
            groups = later;
        }
        Some(names)
    }
}

const fn slot(word: u64, multiplier: u64) -> usize {
    (word.wrapping_mul(multiplier) >> (64 - SLOT_BITS)) as usize
}

/// The first eight bytes of a name as a little-endian word.
const fn pack(name: &str) -> u64 {
    let (mut word, mut rest) = (0, name.as_bytes());
    while let [before @ .., last] = rest {
        (word, rest) = (word << 8 | *last as u64, before);
    }
    word
}

impl Element {
    /// `written` is the page from the name's first byte on, or empty if the name differs from it.
    /// Reading a whole word there spares a branch on the length.
    #[inline(always)]
    pub(super) fn named(name: &str, written: &[u8]) -> Self {
        let word = match written.first_chunk() {
            Some(bytes) => {
                u64::from_le_bytes(*bytes) & u64::MAX >> (64 - 8 * name.len().clamp(1, 8))
            }
            None => pack(name),
        };
        let (known, element) = NAMES.slots[slot(word, NAMES.multiplier)];
        if name.len() > 8 && known == word {
            return Self::with_long_name(name);
        }
        std::hint::select_unpredictable(known == word, element, INLINE)
    }

    fn with_long_name(name: &str) -> Self {
        let group = GROUPS.iter().find(|(.., names)| names.contains(&name));
        group.map_or(INLINE, |&(gap, role, _)| Self { gap, role })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_name_is_found_and_no_longer_one() {
        for &(gap, role, names) in GROUPS {
            for name in names {
                for written in [format!("{name} class=x>"), String::new()] {
                    let element = Element::named(name, written.as_bytes());
                    assert!(element.gap == gap && element.role == role, "{name}");
                }
                let longer = Element::named(&format!("{name}z"), b"");
                assert!(longer.gap == Gap::None && longer.role == Role::None, "{name}z");
            }
        }
    }
}
