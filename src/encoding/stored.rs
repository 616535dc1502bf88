//! Pages that were stored, and may have kept a label that no longer fits their bytes.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8};

use super::{Decoded, EncodingHints, EncodingSource, decode};

/// As [`decode`], with one rule that browsers lack. A document with bytes above 127 is UTF-8 if more
/// of its sequences are valid than not, and otherwise every UTF-8 label is passed over. A byte order
/// mark and [`EncodingHints::force`] still win.
///
/// ```
/// use tagsift::{EncodingHints, decode_stored};
///
/// let stale = "<meta charset=latin1>café".as_bytes();
/// assert!(decode_stored(stale, EncodingHints::new()).text.ends_with("café"));
/// ```
pub fn decode_stored(bytes: &[u8], hints: EncodingHints) -> Decoded<'_> {
    if hints.forced.is_some() || Encoding::for_bom(bytes).is_some() || bytes.is_ascii() {
        return decode(bytes, hints);
    }
    let text = match simdutf8::compat::from_utf8(bytes) {
        Ok(text) => Cow::Borrowed(text),
        Err(_) => match count_sequences(bytes, hints.truncated) {
            (0, 0) => return decode(bytes, hints),
            (valid, invalid) if valid > invalid => UTF_8.decode_without_bom_handling(bytes).0,
            _ => return decode(bytes, EncodingHints { denies_utf8: true, ..hints }),
        },
    };
    Decoded { text, encoding: UTF_8, source: EncodingSource::Detected }
}

/// How many sequences of bytes above 127 are valid UTF-8, and how many are not. Sites shorten text by
/// bytes, so a character that lacks only its end counts as valid if any other is whole. If none is,
/// it counts as neither, since `é»` in Latin-1 looks the same. A lone first byte at the end of a
/// `truncated` document counts as neither too.
///
/// The count ends once the valid ones cannot catch up, which gains a tenth on a legacy archive.
fn count_sequences(mut rest: &[u8], truncated: bool) -> (usize, usize) {
    let (mut whole, mut shortened, mut invalid) = (0, 0, 0);
    let most_valid = first_bytes_with_a_second(rest);
    while !rest.is_empty() && invalid <= most_valid {
        rest = &rest[Encoding::ascii_valid_up_to(rest)..];
        let (run, after) = rest.split_at(rest.iter().position(u8::is_ascii).unwrap_or(rest.len()));
        let mut last: &[u8] = &[];
        for chunk in run.utf8_chunks() {
            last = chunk.invalid();
            whole += chunk.valid().bytes().filter(|&byte| byte >= 0xC0).count();
            shortened += usize::from(last.len() > 1);
            invalid += usize::from(last.len() == 1);
        }
        invalid -= usize::from(truncated && after.is_empty() && matches!(last, [0xC2..=0xF4]));
        rest = after;
    }
    (if whole == 0 { 0 } else { whole + shortened }, invalid)
}

/// Every valid sequence starts so. Sums that fit a byte let the compiler take many bytes at a time.
fn first_bytes_with_a_second(bytes: &[u8]) -> usize {
    let starts =
        |(&first, &second): (&u8, &u8)| u8::from((first >= 0xC2) & (second & 0xC0 == 0x80));
    let chunks = bytes.chunks(128).zip(bytes.get(1..).unwrap_or_default().chunks(128));
    let sums = chunks.map(|(firsts, seconds)| firsts.iter().zip(seconds).map(starts).sum::<u8>());
    sums.map(usize::from).sum()
}
