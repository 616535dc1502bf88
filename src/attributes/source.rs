//! Walks the attributes of a tag as it was written, leaving out repeated names.

use std::borrow::Cow;
use std::collections::HashSet;

use fearless_simd::Simd;

use super::Attribute;
use super::slots::{self, Recalled, Slots};
use super::split::{self, Part, Split};
use crate::simd::Kernel;
use crate::unescape::{self, Context};
use crate::{SimdLevel, word};

/// Past this many attributes, a set of their names takes over from rereading the tag.
const REREAD_LIMIT: usize = 32;

/// The whole tag with which `input` starts.
#[derive(Clone, Copy)]
pub(crate) struct Source<'a> {
    pub input: &'a str,
    pub slots: Slots,
}

impl<'a> Source<'a> {
    #[inline(always)]
    fn name(&self, split: &Split) -> Cow<'a, str> {
        unescape::name(&self.input[split.name_start..split.name_end], split.name_dirty)
    }

    #[inline(always)]
    pub(super) fn value(&self, split: &Split) -> Cow<'a, str> {
        unescape::text(
            self.input,
            split.value_start..split.value_end,
            Context::Attribute,
            split.value_dirty,
        )
    }

    #[inline(always)]
    pub(super) fn attribute(&self, split: &Split) -> Attribute<'a> {
        Attribute { name: self.name(split), value: self.value(split) }
    }

    /// Whether the attribute's name is `wanted`, in any ASCII case.
    #[inline(always)]
    pub(super) fn is_named(&self, split: &Split, wanted: &str) -> bool {
        let written = &self.input.as_bytes()[split.name_start..split.name_end];
        written.eq_ignore_ascii_case(wanted.as_bytes())
            || split.name_dirty
                && written.contains(&0)
                && self.name(split).eq_ignore_ascii_case(wanted)
    }

    /// Every attribute as written, repeated names included.
    pub(super) fn splits(&self) -> impl Iterator<Item = Split> {
        let (mut place, mut after) = (Place::default(), None);
        std::iter::from_fn(move || match place.recall(self) {
            Recalled::Clean(split) | Recalled::Dirty(split) => {
                after = Some(split.end());
                Some(split)
            }
            Recalled::End => None,
            Recalled::More => self.split_again(&mut after),
        })
    }

    /// The attribute that follows the one that ends at `after`, or the first. Moves `after` past it.
    fn split_again(&self, after: &mut Option<usize>) -> Option<Split> {
        // The byte after `<` is a letter or the slash of an end tag, and ends no name.
        let at = after.or_else(|| Some(split::tag_name_end(self.input.as_bytes(), 2)?.0))?;
        let part = NextPart(&self.input, at).run_short_at(SimdLevel::best());
        let Part::Attribute(split) = part? else { return None };
        *after = Some(split.end());
        Some(split)
    }

    /// The same for names that are equal once decoded, and never 0.
    #[inline(always)]
    fn hash(&self, split: &Split) -> u16 {
        let bytes = self.input.as_bytes();
        let name = &bytes[split.name_start..split.name_end];
        if split.name_dirty && slots::is_odd(name) {
            return 1;
        }
        let part = |at| word::cut(word::pack_from(bytes, at) | word::each(0x20), name.len().min(8));
        let last = split.name_start + name.len().saturating_sub(8);
        let ends =
            (part(split.name_start) ^ part(last).rotate_left(29)).wrapping_add(name.len() as u64);
        (ends.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 48) as u16 | 1
    }
}

/// A place among the attributes that the slots hold. It stays at the slot that ends the list.
#[derive(Clone, Copy, Default)]
pub(super) struct Place {
    pub index: usize,
    base: u32,
}

impl Place {
    #[inline(always)]
    pub(super) fn recall(&mut self, source: &Source) -> Recalled {
        let recalled = source.slots.recall(self.index, self.base);
        if let Recalled::Clean(split) | Recalled::Dirty(split) = &recalled {
            (self.index, self.base) = (self.index + 1, split.value_end as u32);
        }
        recalled
    }
}

struct NextPart<'s, 'a>(&'s &'a str, usize);

impl Kernel for NextPart<'_, '_> {
    type Output = Option<Part>;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> Option<Part> {
        split::next_part(simd, self.0.as_bytes(), self.1)
    }
}

/// One pass over the attributes that the slots do not hold.
#[derive(Clone, Default)]
pub(super) struct Rest {
    seen: Option<Seen>,
    #[expect(clippy::box_collection, reason = "a loop over attributes carries this unused")]
    names: Option<Box<HashSet<String>>>,
}

/// The attributes so far, repeated names included.
#[derive(Clone, Copy, Default)]
struct Seen {
    count: usize,
    /// Of the first names, then zeros.
    hashes: [u16; REREAD_LIMIT],
    /// The end of the last one.
    after: Option<usize>,
}

impl Seen {
    fn in_slots(source: &Source) -> Self {
        let (mut seen, mut place) = (Self::default(), Place::default());
        while let Recalled::Clean(split) | Recalled::Dirty(split) = place.recall(source) {
            seen.hashes[seen.count] = source.hash(&split);
            (seen.count, seen.after) = (seen.count + 1, Some(split.end()));
        }
        seen
    }
}

impl Rest {
    /// The next attribute whose name has not occurred before.
    pub(super) fn next(&mut self, source: &Source) -> Option<Split> {
        let seen = self.seen.get_or_insert_with(|| Seen::in_slots(source));
        loop {
            let (split, count) = (source.split_again(&mut seen.after)?, seen.count);
            seen.count += 1;
            let mut earlier = source.splits().take(count);
            let is_new = if count < REREAD_LIMIT {
                let hash = source.hash(&split);
                // With no early exit, this is a few vector instructions.
                let is_seen =
                    seen.hashes.iter().fold(false, |found, &other| found | (other == hash));
                seen.hashes[count] = hash;
                !is_seen || {
                    let name = source.name(&split);
                    !earlier.any(|other| source.is_named(&other, &name))
                }
            } else {
                let owned = |split| source.name(&split).into_owned();
                let names =
                    self.names.get_or_insert_with(|| Box::new(earlier.map(owned).collect()));
                names.insert(owned(split))
            };
            if is_new {
                return Some(split);
            }
        }
    }
}
