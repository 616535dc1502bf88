//! [Character references](https://html.spec.whatwg.org/multipage/parsing.html#character-reference-state):
//! what `&name;` and `&#number;` stand for.

mod common;
#[rustfmt::skip]
mod names;

use crate::ErrorCode;
use names::NAMES;

/// The length of the longest name, `CounterClockwiseContourIntegral`.
const LONGEST_NAME: usize = 31;
/// The length of the longest names that need no semicolon, such as `frac12`.
const LONGEST_LEGACY_NAME: usize = 6;

/// One character or two.
pub(crate) type Characters = (char, Option<char>);

/// The length and meaning of the reference that starts `rest` with its `&`, if it is one. `word`
/// is the start of `rest`, packed.
#[inline]
pub(crate) fn decode(word: u64, rest: &[u8], in_attribute: bool) -> Option<(usize, Characters)> {
    if let Some((len, character)) = common::decode(word >> 8) {
        return Some((len, (character, None)));
    }
    decode_any(rest, in_attribute)
}

#[inline(never)]
fn decode_any(rest: &[u8], in_attribute: bool) -> Option<(usize, Characters)> {
    if rest.starts_with(b"&#") {
        let (len, value) = number(rest)?;
        return Some((len + usize::from(rest.get(len) == Some(&b';')), (numbered(value), None)));
    }
    let name = rest.get(1..)?;
    let (len, text) = if in_attribute {
        // Only a whole word can get past the attribute rule, so no prefix is looked up.
        let word = word_len(name);
        let len = word + usize::from(name.get(word) == Some(&b';'));
        if stays_in_attribute(name, len) {
            return None;
        }
        (len, *NAMES.get(&name[..len])?)
    } else {
        longest_name(name)?
    };
    let mut characters = text.chars();
    Some((1 + len, (characters.next()?, characters.next())))
}

fn word_len(name: &[u8]) -> usize {
    name.iter().take(LONGEST_NAME).take_while(|byte| byte.is_ascii_alphanumeric()).count()
}

/// Whether more input could make `name`, which follows an `&`, another name.
pub(crate) fn may_go_on(name: &[u8]) -> bool {
    word_len(name) == name.len()
}

/// The length and text of the longest name that starts `name`.
pub(crate) fn longest_name(name: &[u8]) -> Option<(usize, &'static str)> {
    let word = word_len(name);
    let lookup = |len: usize| Some((len, *NAMES.get(&name[..len])?));
    let whole = if name.get(word) == Some(&b';') { lookup(word + 1) } else { None };
    whole.or_else(|| (2..=word.min(LONGEST_LEGACY_NAME)).rev().find_map(lookup))
}

/// Whether a name of `len` bytes is left as written in an attribute, as in `?a=1&copy=2`.
pub(crate) fn stays_in_attribute(name: &[u8], len: usize) -> bool {
    !name[..len].ends_with(b";")
        && name.get(len).is_some_and(|&next| next == b'=' || next.is_ascii_alphanumeric())
}

/// Where the digits end in `rest`, which starts with `&#`, and their value, capped past Unicode.
#[inline]
pub(crate) fn number(rest: &[u8]) -> Option<(usize, u32)> {
    #[inline]
    fn digits<const RADIX: u32>(rest: &[u8], first: usize) -> Option<(usize, u32)> {
        let (mut end, mut value) = (first, 0);
        while let Some(digit) = rest.get(end).and_then(|&byte| char::from(byte).to_digit(RADIX)) {
            value = (value * RADIX + digit).min(char::MAX as u32 + 1);
            end += 1;
        }
        (end > first).then_some((end, value))
    }
    match rest.get(2)? {
        b'x' | b'X' => digits::<16>(rest, 3),
        _ => digits::<10>(rest, 2),
    }
}

/// The character that a numeric reference stands for.
#[inline]
fn numbered(value: u32) -> char {
    /// Numbers 0x80 to 0x9F mean what those bytes mean in windows-1252.
    const WINDOWS_1252: [char; 32] = [
        '€', '\u{81}', '‚', 'ƒ', '„', '…', '†', '‡', 'ˆ', '‰', 'Š', '‹', 'Œ', '\u{8D}', 'Ž',
        '\u{8F}', '\u{90}', '‘', '’', '“', '”', '•', '–', '—', '˜', '™', 'š', '›', 'œ', '\u{9D}',
        'ž', 'Ÿ',
    ];
    match value {
        0 => char::REPLACEMENT_CHARACTER,
        0x80..=0x9F => WINDOWS_1252[value as usize - 0x80],
        _ => char::from_u32(value).unwrap_or(char::REPLACEMENT_CHARACTER),
    }
}

/// What is wrong with a numeric reference to `value`.
pub(crate) fn number_error(value: u32) -> Option<ErrorCode> {
    Some(match value {
        0 => ErrorCode::NullCharacterReference,
        0x11_0000.. => ErrorCode::CharacterReferenceOutsideUnicodeRange,
        0xD800..=0xDFFF => ErrorCode::SurrogateCharacterReference,
        _ if is_noncharacter(value) => ErrorCode::NoncharacterCharacterReference,
        _ if value == 0x0D || is_stray_control(value) => ErrorCode::ControlCharacterReference,
        _ => return None,
    })
}

pub(crate) fn is_noncharacter(value: u32) -> bool {
    matches!(value, 0xFDD0..=0xFDEF) || value & 0xFFFE == 0xFFFE
}

/// A control character other than white space and NUL.
pub(crate) fn is_stray_control(value: u32) -> bool {
    matches!(value, 0x01..=0x08 | 0x0B | 0x0E..=0x1F | 0x7F..=0x9F)
}

/// Where a reference starts that more input could still lengthen, if `text` ends in one.
#[cfg(feature = "encoding")]
pub(crate) fn open_ended(text: &[u8]) -> Option<usize> {
    let start = memchr::memrchr(b'&', text)?;
    let open = match &text[start + 1..] {
        [b'#'] | [b'#', b'x' | b'X'] => true,
        [b'#', ..] => number(&text[start..]).is_some_and(|(end, _)| start + end == text.len()),
        name => may_go_on(name),
    };
    open.then_some(start)
}
