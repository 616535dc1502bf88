//! Page text for output that is not JSON: no control character comes out raw.

use std::borrow::Cow;

/// Appends `text`. Control characters but for tab and line feed become U+FFFD.
pub(crate) fn plain(out: &mut Vec<u8>, text: &str) {
    let is_hidden = |character: char| character.is_control() && !matches!(character, '\t' | '\n');
    // Most text has none, which a loop over bytes with no early exit finds many times sooner.
    let bytes = text.as_bytes();
    let has_ascii =
        bytes.iter().fold(false, |any, &byte| any | (byte.is_ascii() & is_hidden(byte.into())));
    let pairs = bytes.iter().zip(bytes.iter().skip(1));
    if has_ascii || pairs.fold(false, |any, (&lead, &next)| any | ((lead == 0xc2) & (next <= 0x9f)))
    {
        for (index, part) in text.split(is_hidden).enumerate() {
            out.extend_from_slice(if index == 0 { b"" } else { "\u{fffd}".as_bytes() });
            out.extend_from_slice(part.as_bytes());
        }
    } else {
        out.extend_from_slice(bytes);
    }
}

/// `text` with each control character that is not `allowed` as an escape such as `\u{1b}`, so that
/// it is safe on a terminal. The characters that reorder the text after them count as controls.
pub fn printable<'a>(text: &'a str, allowed: &[char]) -> Cow<'a, str> {
    let hidden = |character: char| {
        let reorders = matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        (character.is_control() || reorders) && !allowed.contains(&character)
    };
    if !text.contains(hidden) {
        return Cow::Borrowed(text);
    }
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        if hidden(character) {
            shown.extend(character.escape_default())
        } else {
            shown.push(character)
        }
    }
    Cow::Owned(shown)
}
