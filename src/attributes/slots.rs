//! What the scan for a tag's end learned about its first attributes, so that reading them needs
//! no second scan. Their names are known to differ.

use fearless_simd::Simd;

use super::repeats::{NameFilter, may_hold_replacement};
use super::split::Split;
use crate::SimdLevel;
use crate::simd::{Row, rarely};

/// An attribute as lengths, counted from the value before it or from the tag's `<`.
///
/// | bits | 0..7 | 7 | 8..16 | 16..18 | 18 | 19 | 20..32 |
/// |---|---|---|---|---|---|---|---|
/// | | gap - 1 | value dirty | name | nothing, `=` or `="` | name dirty | clean | value |
///
/// A slot without a name ends the list.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Slot(u32);

const VALUE_DIRTY: usize = 1 << 7;
const NAME_DIRTY: usize = 1 << 18;
const CLEAN: usize = 1 << 19;

const LONGEST_GAP: usize = 1 << 7;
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

    #[inline(always)]
    fn name_len(self) -> usize {
        self.0 as usize >> 8 & 0xFF
    }

    /// The attribute's place, counted from `base`. `flags` holds the slot's dirty bits: for a clean
    /// slot the caller passes a constant, so that no code is made to test them.
    #[inline(always)]
    fn split(self, base: u32, flags: usize) -> Split {
        let bits = self.0 as usize;
        let name_start = base as usize + (bits & 0xFF & !(flags & VALUE_DIRTY)) + 1;
        let name_end = name_start + self.name_len();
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

/// In the slot that ends the list: the tag may have more attributes, which are split when read.
const MORE: u32 = 1;

/// The number of attributes that can be recorded.
const CAPACITY: usize = 7;

/// The last slot never has a name. In the place of a value, it has the number of the [`SimdLevel`]
/// that reads the tag. A field of its own would make tokens larger, and a loop over them 4 to 7% slower.
#[derive(Clone, Copy, Default)]
#[repr(align(8))]
pub(crate) struct Slots([Slot; CAPACITY + 1]);

#[inline(always)]
fn last_slot(level: SimdLevel) -> u32 {
    u32::from(level.number()) << 20
}

pub(super) enum Recalled {
    /// Neither its name nor its value needs decoding.
    Clean(Split),
    Dirty(Split),
    End,
    More,
}

impl Slots {
    /// For a tag whose attributes have not been looked at.
    #[inline]
    pub(crate) fn unknown(level: SimdLevel) -> Self {
        Self([Slot(last_slot(level) | MORE); CAPACITY + 1])
    }

    #[inline]
    pub(crate) fn level(&self) -> SimdLevel {
        SimdLevel::from_number((self.0[CAPACITY].0 >> 20) as u8)
    }

    /// Whether the tag is known to have no attributes.
    #[inline(always)]
    pub(crate) fn is_empty(&self) -> bool {
        self.0[0].0 == 0
    }

    /// Attribute number `index`, which counts from `base`.
    #[inline(always)]
    pub(super) fn recall(&self, index: usize, base: u32) -> Recalled {
        // No index gets past the last slot. The remainder only spares a check of bounds.
        let slot = self.0[index % self.0.len()];
        if slot.0 as usize & CLEAN != 0 {
            Recalled::Clean(slot.split(base, CLEAN))
        } else if slot.0 as u16 == 0 {
            Recalled::End
        } else if slot.name_len() == 0 {
            Recalled::More
        } else {
            Recalled::Dirty(slot.split(base, slot.0 as usize))
        }
    }
}

/// Fills [`Slots`] until an attribute does not fit one or may repeat a name.
pub(crate) struct Recorder<S: Simd> {
    row: Row<S>,
    /// The slots that are filled, or all of them once one says [`MORE`].
    len: usize,
    names: NameFilter,
}

impl<S: Simd> Recorder<S> {
    #[inline(always)]
    pub(crate) fn new(simd: S) -> Self {
        Self { row: Row::zeros(simd), len: 0, names: NameFilter::default() }
    }

    /// Records a short name in lower case and a quoted value, which the caller has seen to fit a slot.
    #[inline(always)]
    pub(crate) fn record_plain(&mut self, gap: usize, name: &[u8], value: usize, dirty: bool) {
        self.push(Slot::new(gap, name.len(), "=\"".len(), value, [false, dirty]), name, false);
    }

    /// Records any attribute, which starts `gap` bytes after the value before it, or after the `<`.
    #[inline(always)]
    pub(crate) fn record(&mut self, gap: usize, split: &Split, name: &[u8]) {
        let equals = split.value_start - split.name_end;
        let value = split.value_end - split.value_start;
        let fits = gap <= LONGEST_GAP
            && name.len() <= LONGEST_NAME
            && value <= LONGEST_VALUE
            && if split.quoted { equals == 2 } else { equals < 2 };
        if fits {
            let dirty = [split.name_dirty, split.value_dirty];
            self.push(Slot::new(gap, name.len(), equals, value, dirty), name, split.name_dirty);
        } else {
            self.stop();
        }
    }

    #[inline(always)]
    fn push(&mut self, slot: Slot, name: &[u8], name_dirty: bool) {
        if self.len < CAPACITY && (self.names.add(name, name_dirty) || self.has_new_length(name)) {
            self.row.set(self.len, slot.0);
            self.len += 1;
        } else {
            rarely();
            self.stop();
        }
    }

    /// Whether its length proves `name` new, where the filter could not. That is seldom asked.
    #[inline(always)]
    fn has_new_length(&self, name: &[u8]) -> bool {
        rarely();
        let differs = |&other: &u32| Slot(other).name_len() != name.len();
        !may_hold_replacement(name) && self.row.to_array().iter().all(differs)
    }

    /// Leaves the other attributes to be split when they are read.
    #[inline(always)]
    fn stop(&mut self) {
        self.row.set(self.len, MORE);
        self.len = CAPACITY;
    }

    #[inline(always)]
    pub(crate) fn finish(mut self, level: SimdLevel) -> Slots {
        self.row.set(CAPACITY, last_slot(level));
        Slots(self.row.to_array().map(Slot))
    }
}
