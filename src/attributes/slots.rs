//! What the scan for a tag's end learned about its first attributes, so that reading them needs
//! no second scan. Their names are known to differ.

use fearless_simd::Simd;

use super::split::Split;
use crate::simd::Row;

/// An attribute as lengths, counted from the value before it or from the tag's `<`.
///
/// | bits | 0..7 | 7 | 8..16 | 16..18 | 18 | 19 | 20..32 |
/// |---|---|---|---|---|---|---|---|
/// | | gap - 1 | value dirty | name | nothing, `=` or `="` | name dirty | neither | value |
///
/// A slot without a name ends the list.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Slot(u32);

const VALUE_DIRTY: usize = 1 << 7;
const NAME_DIRTY: usize = 1 << 18;
const CLEAN: usize = 1 << 19;

pub(crate) const LONGEST_GAP: usize = 1 << 7;
const LONGEST_NAME: usize = (1 << 8) - 1;
pub(crate) const LONGEST_VALUE: usize = (1 << 12) - 1;

impl Slot {
    #[inline(always)]
    fn new(gap: usize, name: usize, equals: usize, value: usize, dirty: [bool; 2]) -> Self {
        let dirt = match dirty {
            [false, false] => CLEAN,
            [name, value] => usize::from(name) * NAME_DIRTY + usize::from(value) * VALUE_DIRTY,
        };
        Self((gap - 1 + (name << 8) + (equals << 16) + dirt + (value << 20)) as u32)
    }

    /// `flags` are the slot's own, and a constant where that is known.
    #[inline(always)]
    fn split(self, base: u32, flags: usize) -> Split {
        let bits = self.0 as usize;
        // Sums that are plainly not 0 and cannot wrap spare slicing two of its checks.
        let name_start = base as usize + (bits & 0xFF & !(flags & VALUE_DIRTY)) + 1;
        let name_end = name_start + (bits >> 8 & 0xFF);
        let value_start = name_end + (bits >> 16 & 3);
        Split {
            name_start,
            name_end,
            value_start,
            value_end: value_start + (bits >> 20),
            quoted: bits & 1 << 17 != 0,
            name_dirty: flags & NAME_DIRTY != 0,
            value_dirty: flags & VALUE_DIRTY != 0,
        }
    }
}

/// The tag has no more attributes.
const END: Slot = Slot(0);
/// The tag may have more, which are split when they are read.
const MORE: Slot = Slot(1);

#[derive(Clone, Copy, Default)]
#[repr(align(8))]
pub(crate) struct Slots([Slot; 8]);

pub(super) enum Recalled {
    /// Neither its name nor its value needs decoding.
    Clean(Split),
    Dirty(Split),
    End,
    More,
}

impl Slots {
    pub(crate) const UNKNOWN: Self = Self([MORE; 8]);

    /// Whether the tag is known to have no attributes.
    #[inline(always)]
    pub(crate) fn is_empty(&self) -> bool {
        self.0[0] == END
    }

    /// Attribute number `index`, which counts from `base`.
    #[inline(always)]
    pub(super) fn recall(&self, index: usize, base: u32) -> Recalled {
        let Some(&slot) = self.0.get(index) else { return Recalled::More };
        if slot.0 as usize & CLEAN != 0 {
            Recalled::Clean(slot.split(base, CLEAN))
        } else if slot == END {
            Recalled::End
        } else if slot == MORE {
            Recalled::More
        } else {
            Recalled::Dirty(slot.split(base, slot.0 as usize))
        }
    }
}

/// Gathers the slots of attributes with plain names, for as long as those are sure to differ.
pub(crate) struct PlainRecorder<S: Simd> {
    row: Row<S>,
    /// Has a bit for each slot that is filled.
    filter: NameFilter,
}

impl<S: Simd> PlainRecorder<S> {
    #[inline(always)]
    pub(crate) fn new(simd: S) -> Self {
        Self { row: Row::zeros(simd), filter: NameFilter::default() }
    }

    /// Records `name`, which is `gap` bytes from the value before it, if that can be done at once.
    /// A quoted `value` is its length and whether it is dirty.
    #[inline(always)]
    pub(crate) fn record(&mut self, gap: usize, name: &[u8], value: Option<(usize, bool)>) -> bool {
        let index = self.filter.len();
        if index >= 8 || !self.filter.add(name, false) {
            return false;
        }
        let (equals, (len, dirty)) = value.map_or((0, (0, false)), |value| ("=\"".len(), value));
        self.row.set(index, Slot::new(gap, name.len(), equals, len, [false, dirty]).0);
        true
    }

    /// Writes the slots as those of a whole tag. If it has more attributes, the result goes on.
    #[inline(always)]
    pub(crate) fn pause(self, slots: &mut Slots) -> Recorder {
        slots.0 = self.row.to_array().map(Slot);
        Recorder { index: self.filter.len(), filter: self.filter }
    }
}

/// Fills [`Slots`] until an attribute does not fit or may repeat a name.
#[derive(Clone, Copy, Default)]
pub(crate) struct Recorder {
    index: usize,
    filter: NameFilter,
}

impl Recorder {
    /// Records any attribute, counting from `base`.
    #[inline(always)]
    pub(crate) fn record(&mut self, slots: &mut Slots, base: usize, split: &Split, name: &[u8]) {
        let Some((earlier, [slot, ..])) = slots.0.split_at_mut_checked(self.index) else { return };
        let gap = split.name_start - base;
        let equals = split.value_start - split.name_end;
        let value = split.value_end - split.value_start;
        let fits = gap <= LONGEST_GAP
            && name.len() <= LONGEST_NAME
            && value <= LONGEST_VALUE
            && if split.quoted { equals == 2 } else { equals < 2 };
        // Names of different lengths differ, unless NUL and U+FFFD make them equal.
        let other_length = |other: &Slot| other.0 as usize >> 8 & 0xFF != name.len();
        if fits
            && (self.filter.add(name, split.name_dirty)
                || !is_odd(name) && earlier.iter().all(other_length))
        {
            *slot =
                Slot::new(gap, name.len(), equals, value, [split.name_dirty, split.value_dirty]);
            self.index += 1;
        } else {
            (*slot, self.index) = (MORE, usize::MAX);
        }
    }

    #[inline(always)]
    pub(crate) fn finish(self, slots: &mut Slots) {
        if let Some(slot) = slots.0.get_mut(self.index) {
            *slot = END;
        }
    }
}

/// Whether `name` holds NUL or more than ASCII.
#[inline(always)]
pub(super) fn is_odd(name: &[u8]) -> bool {
    name.iter().any(|&byte| byte as i8 <= 0)
}

/// A bit for each name so far, the same for names that are equal once decoded.
#[derive(Clone, Copy, Default)]
struct NameFilter(u64);

impl NameFilter {
    #[inline(always)]
    fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    /// Adds `name` as written. Returns `true` if it is sure to be new.
    #[inline(always)]
    fn add(&mut self, name: &[u8], dirty: bool) -> bool {
        // Doubled, the bit that tells the cases apart falls out of the index.
        let letter = |byte: Option<&u8>| usize::from(byte.copied().unwrap_or(0)) * 2;
        let mut index = (letter(name.first()) * 3 + letter(name.last()) * 2 + name.len()) % 64;
        // NUL and U+FFFD make equal names of different lengths.
        if dirty && is_odd(name) {
            index = 0;
        }
        let is_new = self.0 >> index & 1 == 0;
        self.0 |= 1 << index;
        is_new
    }
}
