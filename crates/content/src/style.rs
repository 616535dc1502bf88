//! The properties of a `style` attribute that change a page's text.

use std::borrow::Cow;

/// CSS's `white-space`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum WhiteSpace {
    #[default]
    Collapse,
    /// Line feeds are kept, and the rest is collapsed.
    KeepLines,
    Keep,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Display {
    None,
    Inline,
    /// A box that stands within a line, such as `inline-block`.
    InlineBox,
    Block,
}

/// What a `style` attribute declares.
#[derive(Default)]
pub(crate) struct Style {
    /// And whether each child becomes a block, as in `flex` and `grid`.
    pub display: Option<(Display, bool)>,
    pub is_visible: Option<bool>,
    pub white_space: Option<WhiteSpace>,
    /// This and `is_absolute` matter only beside `display`, and may be missed without it.
    floats: Option<bool>,
    is_absolute: Option<bool>,
}

impl Style {
    /// Such a box is a block whatever its `display` says:
    /// <https://drafts.csswg.org/css2/#dis-pos-flo>.
    pub(crate) fn is_out_of_flow(&self) -> bool {
        self.floats == Some(true) || self.is_absolute == Some(true)
    }

    /// The last valid declaration of a property wins, and an `!important` one before any other.
    pub(crate) fn parse(source: &str) -> Self {
        let (mut style, mut important) = (Self::default(), Self::default());
        // Half of the attributes that matter are like `display:none;`.
        let only = source.strip_prefix("display:").map(|it| it.trim_end_matches([';', ' ']));
        style.display = only.and_then(|value| display(value.trim_ascii_start()));
        if style.display.is_some() || !may_matter(source) {
            return style;
        }
        for declaration in declarations(&without_comments(source)) {
            let Some(colon) = declaration.bytes().position(|byte| byte == b':') else { continue };
            let (name, value) = (&declaration[..colon], &declaration[colon + 1..]);
            let is = |property: &str| name.trim_ascii().eq_ignore_ascii_case(property);
            if !["display", "visibility", "white-space", "float", "position"].into_iter().any(is) {
                continue;
            }
            let has_capitals = value.bytes().any(|byte| byte.is_ascii_uppercase());
            let value: Cow<str> =
                if has_capitals { value.to_ascii_lowercase().into() } else { value.into() };
            let (value, style) = match value.split_once(['!']) {
                None => (value.trim_ascii(), &mut style),
                Some((value, flag)) if flag.trim_ascii() == "important" => {
                    (value.trim_ascii(), &mut important)
                }
                Some(_) => continue,
            };
            if is("display") {
                style.display = display(value).or(style.display);
            } else if is("visibility") {
                style.is_visible = is_visible(value).or(style.is_visible);
            } else if is("float") {
                style.floats = Some(matches!(value, "left" | "right"));
            } else if is("position") {
                style.is_absolute = Some(matches!(value, "absolute" | "fixed"));
            } else {
                style.white_space = white_space(value).or(style.white_space);
            }
        }
        Self {
            display: important.display.or(style.display),
            is_visible: important.is_visible.or(style.is_visible),
            white_space: important.white_space.or(style.white_space),
            floats: important.floats.or(style.floats),
            is_absolute: important.is_absolute.or(style.is_absolute),
        }
    }
}

/// Looks for three letters of `display`, `visibility` or `white-space`. Most attributes have none.
fn may_matter(source: &str) -> bool {
    let found_in = |bytes: &[u8]| {
        // Without branches, so that the compiler can take many bytes at a time.
        let [first, second, third] = [0, 1, 2].map(|from| bytes.get(from..).unwrap_or_default());
        first.iter().zip(second).zip(third).fold(false, |found, ((a, b), c)| {
            let is = |[x, y, z]: [u8; 3]| (a | 0x20 == x) & (b | 0x20 == y) & (c | 0x20 == z);
            found | is(*b"spl") | is(*b"sib") | is(*b"e-s")
        })
    };
    // Windows of one size leave no bytes to be taken one by one.
    const STEP: usize = 16;
    let Some(last) = source.len().checked_sub(STEP + 2) else { return found_in(source.as_bytes()) };
    let mut starts = (0..last).step_by(STEP).chain([last]);
    starts.any(|start| found_in(&source.as_bytes()[start..start + STEP + 2]))
}

/// <https://drafts.csswg.org/css-display/#the-display-properties>
fn display(value: &str) -> Option<(Display, bool)> {
    Some(match value {
        "none" => (Display::None, false),
        "inline" | "inline flow" | "contents" | "initial" | "unset" => (Display::Inline, false),
        "inline-block" | "inline flow-root" | "inline-table" | "-webkit-inline-box" => {
            (Display::InlineBox, false)
        }
        "inline-flex" | "inline flex" | "inline-grid" | "inline grid" => (Display::InlineBox, true),
        "flex" | "block flex" | "-webkit-flex" | "grid" | "block grid" => (Display::Block, true),
        "block" | "block flow" | "flow-root" | "list-item" | "-webkit-box" | "table"
        | "table-caption" | "table-cell" | "table-row" | "table-row-group"
        | "table-header-group" | "table-footer-group" => (Display::Block, false),
        _ => return None,
    })
}

fn is_visible(value: &str) -> Option<bool> {
    match value {
        "visible" | "initial" => Some(true),
        "hidden" | "collapse" => Some(false),
        _ => None,
    }
}

fn white_space(value: &str) -> Option<WhiteSpace> {
    match value {
        "normal" | "nowrap" | "collapse" | "initial" => Some(WhiteSpace::Collapse),
        "pre-line" | "preserve-breaks" => Some(WhiteSpace::KeepLines),
        "pre" | "pre-wrap" | "break-spaces" | "preserve" => Some(WhiteSpace::Keep),
        _ => None,
    }
}

/// Splits at each `;` outside strings and brackets.
fn declarations(mut rest: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let end = find_unquoted(rest, ";").unwrap_or(rest.len());
        let declaration = (!rest.is_empty()).then(|| &rest[..end]);
        rest = rest.get(end + 1..).unwrap_or_default();
        declaration
    })
}

fn without_comments(mut rest: &str) -> Cow<'_, str> {
    if !rest.bytes().fold(false, |found, byte| found | (byte == b'*')) {
        return rest.into();
    }
    let mut kept = String::new();
    while let Some(start) = find_unquoted(rest, "/*") {
        kept.extend([&rest[..start], " "]);
        rest = rest[start + 2..].split_once("*/").map_or("", |(_, after)| after);
    }
    (kept + rest).into()
}

/// The first `wanted` that is not escaped, in a string or in brackets.
#[inline(always)]
fn find_unquoted(source: &str, wanted: &str) -> Option<usize> {
    let (source, wanted) = (source.as_bytes(), wanted.as_bytes());
    let mut bytes = source.iter().enumerate();
    let (mut quote, mut depth) = (None, 0_usize);
    while let Some((at, &byte)) = bytes.next() {
        match byte {
            b'a'..=b'z' => {}
            b'\\' => _ = bytes.next(),
            _ if quote.is_some() => quote = quote.filter(|&quote| byte != quote && byte != b'\n'),
            b'"' | b'\'' => quote = Some(byte),
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' => depth = depth.saturating_sub(1),
            _ if depth == 0 && source[at..].starts_with(wanted) => return Some(at),
            _ => {}
        }
    }
    None
}
