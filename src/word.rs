//! Up to eight bytes as one little-endian number, and tables of names that fit one.

/// The first eight of `bytes`, or all of them and then zeros.
#[inline]
pub(crate) const fn pack(bytes: &[u8]) -> u64 {
    let len = bytes.len();
    if let Some(eight) = bytes.first_chunk() {
        return u64::from_le_bytes(*eight);
    }
    // The pieces overlap, which spares a loop.
    if let (Some(first), Some(last)) = (bytes.first_chunk(), bytes.last_chunk()) {
        return u32::from_le_bytes(*first) as u64
            | (u32::from_le_bytes(*last) as u64) << (8 * (len - 4));
    }
    let [first, .., last] = *bytes else { return if len == 0 { 0 } else { bytes[0] as u64 } };
    first as u64 | (bytes[1] as u64) << 8 | (last as u64) << (8 * (len - 1))
}

/// As `pack(&bytes[at..])`, with no branch on how near the end `at` is. It must be short of the end.
#[inline]
pub(crate) fn pack_from(bytes: &[u8], at: usize) -> u64 {
    let from = at.min(bytes.len().saturating_sub(8));
    pack(&bytes[from..]) >> (8 * (at - from))
}

/// The first `len` bytes of `word`, for a `len` from 1 to 8.
#[inline]
pub(crate) fn cut(word: u64, len: usize) -> u64 {
    word & u64::MAX >> (64 - 8 * len)
}

/// `byte` in each place.
pub(crate) const fn each(byte: u8) -> u64 {
    u64::from_le_bytes([byte; 8])
}

/// The place of the first `byte` in `word`, or 8. Only a zero byte borrows when 1 is taken from it.
#[inline]
pub(crate) fn position(word: u64, byte: u8) -> usize {
    let zeroed = word ^ each(byte);
    (zeroed.wrapping_sub(each(1)) & !zeroed & each(0x80)).trailing_zeros() as usize / 8
}

/// How many bytes of `word` have both bits of `0x60`, as a lower-case letter has. Such bytes stand
/// in a name unchanged and cannot end it. This takes half as long as asking a vector.
#[inline]
pub(crate) fn letters_len(word: u64) -> usize {
    (!(word & word << 1) & each(0x40)).trailing_zeros() as usize / 8
}

/// Adding to the low seven bits of a byte carries into the eighth from `A` on, or from past `Z` on.
#[inline]
pub(crate) fn to_ascii_lowercase(word: u64) -> u64 {
    let low = word & each(0x7F);
    let upper = (low + each(0x80 - b'A')) & !(low + each(0x7F - b'Z')) & !word & each(0x80);
    word | upper >> 2
}

/// Finds a packed name among `NAMES` others with one multiplication. `SLOTS` is a power of two.
pub(crate) struct NameTable<const NAMES: usize, const SLOTS: usize> {
    multiplier: u64,
    by_slot: [u8; SLOTS],
    pub keys: [u64; NAMES],
}

impl<const NAMES: usize, const SLOTS: usize> NameTable<NAMES, SLOTS> {
    /// The build fails if `multiplier` gives two names one slot: then try other odd numbers. A name
    /// that is empty, or has more than eight bytes, is never found.
    pub(crate) const fn new(names: [&str; NAMES], multiplier: u64) -> Self {
        assert!(NAMES <= 256 && SLOTS.is_power_of_two());
        let mut table = Self { multiplier, by_slot: [0; SLOTS], keys: [0; NAMES] };
        let mut index = NAMES;
        while index > 0 {
            index -= 1;
            table.keys[index] = pack(names[index].as_bytes());
            if matches!(names[index].len(), 1..=8) {
                let slot = table.slot(table.keys[index]);
                assert!(table.by_slot[slot] == 0, "two names share a slot");
                table.by_slot[slot] = index as u8;
            } else {
                // No UTF-8 holds this byte, so no short name has this key.
                table.keys[index] |= 0xFF;
            }
        }
        table
    }

    #[inline]
    const fn slot(&self, key: u64) -> usize {
        (key.wrapping_mul(self.multiplier) >> (64 - SLOTS.ilog2())) as usize
    }

    /// The index of the name whose packed form is `key`.
    #[inline]
    pub(crate) fn find(&self, key: u64) -> Option<usize> {
        let index = usize::from(self.by_slot[self.slot(key)]);
        (self.keys.get(index) == Some(&key)).then_some(index)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bytes_are_packed_from_any_place_at_any_length() {
        let bytes = b"abcdefghijkl";
        for len in 1..=bytes.len() {
            for at in 0..len {
                let expected =
                    std::array::from_fn(|i| bytes[..len].get(at + i).map_or(0, |&it| it));
                assert_eq!(pack(&bytes[at..len]).to_le_bytes(), expected);
                assert_eq!(pack_from(&bytes[..len], at).to_le_bytes(), expected);
            }
        }
    }

    #[test]
    fn any_two_neighbours_are_read_as_they_are_one_by_one() {
        for pair in 0..=u16::MAX {
            let [first, second] = pair.to_le_bytes();
            let bytes = [b'a', b'b', b'c', first, second, b'd', b'e', b'f'];
            let word = u64::from_le_bytes(bytes);
            let find = |wanted: fn(&u8) -> bool| bytes.iter().position(wanted).unwrap_or(8);
            assert_eq!(position(word, b';'), find(|&byte| byte == b';'));
            assert_eq!(letters_len(word), find(|&byte| byte & 0x60 != 0x60));
            assert_eq!(to_ascii_lowercase(word).to_le_bytes()[..], bytes.to_ascii_lowercase());
        }
    }
}
