//! Finds the first of some bytes in a short string, sixteen at a time.

use fearless_simd::{prelude::*, u8x16};

use super::level::at_best_level;

/// A search for some ASCII bytes, and either for all bytes above ASCII or for none. The bytes that
/// it finds are its members.
pub(crate) struct Search {
    members: [bool; 256],
    /// Under each low half, a bit for each high half with which it makes a member: `&` (0x26) is
    /// bit 2 in place 6.
    by_low_half: [u8; 16],
}

impl Search {
    /// The bytes below a space, and `more`.
    pub(crate) const fn controls_and(more: &[u8]) -> Self {
        let mut set = Self { members: [false; 256], by_low_half: [0; 16] };
        let mut index = 0;
        while index < 0x20 + more.len() {
            let byte = if index < 0x20 { index } else { more[index - 0x20] as usize };
            set.members[byte] = true;
            set.by_low_half[byte % 16] |= 1 << (byte / 16);
            index += 1;
        }
        set
    }

    #[cfg(any(test, feature = "url"))]
    pub(crate) const fn with_non_ascii(mut self) -> Self {
        let mut byte = 0x80;
        while byte < self.members.len() {
            self.members[byte] = true;
            byte += 1;
        }
        self
    }

    /// The index of the first member in `text`.
    #[inline]
    pub(crate) fn find(&self, text: &str) -> Option<usize> {
        let bytes = text.as_bytes();
        if bytes.len() < 16 {
            return bytes.iter().position(|&byte| self.members[usize::from(byte)]);
        }
        at_best_level!(simd => self.find_in_vectors(simd, bytes))
    }

    #[inline(always)]
    fn find_in_vectors<S: Simd>(&self, simd: S, bytes: &[u8]) -> Option<usize> {
        const BITS: [u8; 16] = [1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0, 0];
        let rows = u8x16::from_slice(simd, &self.by_low_half);
        let bits = u8x16::from_slice(simd, &BITS);
        let non_ascii = u8x16::splat(simd, if self.members[0x80] { 0x80 } else { 0 });
        // The last vector overlaps the one before it.
        let (mut at, last) = (0, bytes.len() - 16);
        loop {
            let vector = u8x16::from_slice(simd, &bytes[at..at + 16]);
            let row = rows.swizzle_dyn_within_blocks(vector & 0x0F);
            let found = row & bits.swizzle_dyn_within_blocks(vector >> 4) | vector & non_ascii;
            let others = found.simd_eq(0).to_bitmask().trailing_ones() as usize;
            if others < 16 {
                return Some(at + others);
            } else if at == last {
                return None;
            }
            at = last.min(at + 16);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_character_is_judged_at_each_place_and_level() {
        let ascii = Search::controls_and(b"&~\x7F");
        let wide = Search::controls_and(b"&~\x7F").with_non_ascii();
        for character in '\0'..='\u{100}' {
            let is_member = character < ' ' || "&~\x7F".contains(character);
            for (before, after) in (0..40).flat_map(|before| [(before, 0), (before, 17)]) {
                let text = format!("{}{character}{}", "x".repeat(before), "y".repeat(after));
                let is_wide_member = is_member || !character.is_ascii();
                for (search, is_member) in [(&ascii, is_member), (&wide, is_wide_member)] {
                    let expected = is_member.then_some(before);
                    assert_eq!(search.find(&text), expected, "{text:?}");
                    if text.len() >= 16 {
                        crate::simd::level::at_each_level!(simd => {
                            assert_eq!(search.find_in_vectors(simd, text.as_bytes()), expected);
                        });
                    }
                }
            }
        }
    }
}
