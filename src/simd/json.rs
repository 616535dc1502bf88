//! Finds where text may need an escape in a JSON string, and copies what comes before.

use fearless_simd::{prelude::*, u8x16};

use super::{Kernel, SimdLevel};

const WIDTH: usize = 16;

/// Besides the bytes below a space: `"`, `\`, DEL, and the first byte of every C1 control.
const STOPS: [u8; 4] = [b'"', b'\\', 0x7F, 0xC2];

const IS_STOP: [bool; 256] = {
    let (mut table, mut index) = ([false; 256], 0);
    while index < 0x20 + STOPS.len() {
        table[if index < 0x20 { index } else { STOPS[index - 0x20] as usize }] = true;
        index += 1;
    }
    table
};

/// Appends `utf8` to `out` up to the first quote, backslash, control character or other character
/// from U+0080 to U+00BF, and returns the rest. This is for the crate `tagsift-extract`, and may
/// change in any release.
#[inline]
pub fn copy_plain_json<'a>(out: &mut Vec<u8>, utf8: &'a [u8]) -> &'a [u8] {
    &utf8[copy_at(SimdLevel::best, out, utf8)..]
}

/// Returns how many bytes it has copied.
#[inline]
fn copy_at(level: impl Fn() -> SimdLevel, out: &mut Vec<u8>, utf8: &[u8]) -> usize {
    if utf8.len() >= WIDTH {
        return CopyPlain { out, utf8 }.run_short_at(level());
    }
    for (at, &byte) in utf8.iter().enumerate() {
        if IS_STOP[usize::from(byte)] {
            return at;
        }
        out.push(byte);
    }
    utf8.len()
}

/// `utf8` fills at least one vector.
struct CopyPlain<'a> {
    out: &'a mut Vec<u8>,
    utf8: &'a [u8],
}

impl Kernel for CopyPlain<'_> {
    type Output = usize;

    /// Copies whole vectors and drops the excess. The last vector overlaps the one before it.
    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> usize {
        let Self { out, utf8 } = self;
        let (start, last, mut at) = (out.len(), utf8.len() - WIDTH, 0);
        loop {
            let bytes = &utf8[at..at + WIDTH];
            out.truncate(start + at);
            out.extend_from_slice(bytes);
            let vector = u8x16::from_slice(simd, bytes);
            let mut stops = vector.simd_le(0x1F);
            for stop in STOPS {
                stops |= vector.simd_eq(stop);
            }
            let stops = stops.to_bitmask();
            if stops != 0 {
                let len = at + stops.trailing_zeros() as usize;
                out.truncate(start + len);
                return len;
            } else if at == last {
                return utf8.len();
            }
            at = last.min(at + WIDTH);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_character_is_judged_at_each_place_on_each_level() {
        for level in SimdLevel::available() {
            for character in '\0'..='\u{100}' {
                let is_stop = matches!(character, ..' ' | '"' | '\\' | '\x7F'..='\u{BF}');
                for (before, after) in (0..40).flat_map(|before| [(before, 0), (before, 17)]) {
                    let text = format!("{}{character}{}", "x".repeat(before), "y".repeat(after));
                    let (mut out, len) = (vec![b'!'], if is_stop { before } else { text.len() });
                    assert_eq!(copy_at(|| level, &mut out, text.as_bytes()), len, "{text:?}");
                    assert_eq!(out, format!("!{}", &text[..len]).as_bytes());
                }
            }
        }
    }
}
