//! A shortcut for the references that make up nearly all on real pages: those that fit in a word
//! with their semicolon, and are decimal or have one of a few names.

use super::numbered;
use crate::word::{self, NameTable, each};

#[rustfmt::skip]
const NAMES: [&str; 91] = [
    "amp;", "lt;", "gt;", "quot;", "apos;", "nbsp;", "iexcl;", "cent;", "pound;", "yen;", "sect;",
    "copy;", "ordf;", "laquo;", "shy;", "reg;", "deg;", "plusmn;", "sup2;", "acute;", "micro;",
    "para;", "middot;", "ordm;", "raquo;", "frac12;", "iquest;", "times;", "Agrave;", "Aacute;",
    "Auml;", "Aring;", "Ccedil;", "Egrave;", "Eacute;", "Iacute;", "Oacute;", "Ouml;", "Oslash;",
    "Uacute;", "Uuml;", "szlig;", "agrave;", "aacute;", "acirc;", "atilde;", "auml;", "aring;",
    "aelig;", "ccedil;", "egrave;", "eacute;", "ecirc;", "euml;", "igrave;", "iacute;", "icirc;",
    "iuml;", "ntilde;", "ograve;", "oacute;", "ocirc;", "otilde;", "ouml;", "oslash;", "ugrave;",
    "uacute;", "ucirc;", "uuml;", "yacute;", "oelig;", "scaron;", "ensp;", "emsp;", "thinsp;",
    "ndash;", "mdash;", "lsquo;", "rsquo;", "sbquo;", "ldquo;", "rdquo;", "bdquo;", "bull;",
    "hellip;", "lsaquo;", "rsaquo;", "euro;", "trade;", "larr;", "rarr;",
];
/// What each of those stands for.
#[rustfmt::skip]
const CHARACTERS: [char; NAMES.len()] = [
    '&', '<', '>', '"', '\'', '\u{A0}', '¡', '¢', '£', '¥', '§', '©', 'ª', '«', '\u{AD}', '®', '°',
    '±', '²', '´', 'µ', '¶', '·', 'º', '»', '½', '¿', '×', 'À', 'Á', 'Ä', 'Å', 'Ç', 'È', 'É', 'Í',
    'Ó', 'Ö', 'Ø', 'Ú', 'Ü', 'ß', 'à', 'á', 'â', 'ã', 'ä', 'å', 'æ', 'ç', 'è', 'é', 'ê', 'ë', 'ì',
    'í', 'î', 'ï', 'ñ', 'ò', 'ó', 'ô', 'õ', 'ö', 'ø', 'ù', 'ú', 'û', 'ü', 'ý', 'œ', 'š', '\u{2002}',
    '\u{2003}', '\u{2009}', '–', '—', '‘', '’', '‚', '“', '”', '„', '•', '…', '‹', '›', '€', '™',
    '←', '→',
];

static TABLE: NameTable<{ NAMES.len() }, 1024> = NameTable::new(NAMES, 0x802C_6C5C_C24C_958D);

/// The length and meaning of a reference, from the bytes after its `&`.
#[inline]
pub(super) fn decode(word: u64) -> Option<(usize, char)> {
    let len = word::position(word, b';');
    if !(2..8).contains(&len) {
        return None;
    }
    let character = if word as u8 == b'#' {
        numbered(decimal(word >> 8, len - 1)?)
    } else {
        // With the semicolon, a name that ends in NUL does not pass for a shorter one.
        CHARACTERS[TABLE.find(word::cut(word, len + 1))?]
    };
    Some(("&;".len() + len, character))
}

/// The number that the first `len` bytes of `word` spell, if they are digits.
#[inline]
fn decimal(word: u64, len: usize) -> Option<u32> {
    // Zeros come in front: `8217` becomes the bytes 0, 0, 0, 0, 8, 2, 1, 7.
    let digits = (word ^ each(b'0')) << (64 - 8 * len);
    if (digits | digits.wrapping_add(each(6))) & each(0xF0) != 0 {
        return None;
    }
    // Neighbours join: to 0, 0, 82, 17, then to 0, 8217, then to one.
    let pairs = (digits * 10 + (digits >> 8)) & 0x00FF_00FF_00FF_00FF;
    let fours = (pairs * 100 + (pairs >> 16)) & 0x0000_FFFF_0000_FFFF;
    Some(fours as u32 * 10_000 + (fours >> 32) as u32)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::reference::decode_any;

    /// Whether the shortcut takes `text`. If it does, it must agree with the general way.
    fn takes(text: &str) -> bool {
        let taken = decode(word::pack(text.as_bytes()) >> 8);
        if let Some((len, character)) = taken {
            assert_eq!(
                decode_any(text.as_bytes(), true),
                Some((len, (character, None))),
                "{text:?}"
            );
        }
        taken.is_some()
    }

    #[test]
    fn every_name_and_number_is_taken_and_means_what_it_does_elsewhere() {
        assert!(NAMES.iter().all(|name| takes(&format!("&{name}"))));
        assert!((0..100_000).all(|number| takes(&format!("&#{number};x"))));
        assert!(takes("&#00039;"));
    }

    #[test]
    fn near_misses_are_declined() {
        for text in
            ["&", "&;", "&#;", "&amp", "&Amp;", "&lt\0;", "&#1:;", "&#/1;", "&#x41;", "&#é;"]
        {
            assert!(!takes(text), "{text:?}");
        }
    }
}
