//! Walks the attributes of a tag as it was written, leaving out repeated names.

use std::borrow::Cow;
use std::collections::HashSet;

use fearless_simd::Simd;

use super::Attribute;
use super::slots::{NameFilter, Recalled, Slots};
use super::split::{self, Part, Split};
use crate::SimdLevel;
use crate::simd::Kernel;
use crate::unescape::{self, Context};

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
        let mut cursor = Cursor::default();
        std::iter::from_fn(move || cursor.step(self))
    }
}

/// A place among the attributes: the remembered ones, then those that must be split again.
#[derive(Clone, Copy, Default)]
struct Cursor {
    count: usize,
    /// The next slot. It stays at the one that ends the list.
    slot: usize,
    base: u16,
    /// The end of the last attribute.
    after: usize,
}

impl Cursor {
    fn step(&mut self, source: &Source) -> Option<Split> {
        let split = match source.slots.recall(self.slot, self.base) {
            Recalled::Attribute(split) => {
                (self.slot, self.base) = (self.slot + 1, split.value_end as u16);
                split
            }
            Recalled::End => return None,
            Recalled::More => {
                let bytes = source.input.as_bytes();
                // The byte after `<` is a letter or the slash of an end tag, and ends no name.
                let at = if self.count > 0 { self.after } else { split::tag_name_end(bytes, 2)?.0 };
                let part = NextPart(&source.input, at).run_short_at(SimdLevel::best());
                let Part::Attribute(split) = part? else { return None };
                split
            }
        };
        (self.count, self.after) = (self.count + 1, split.end());
        Some(split)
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
#[derive(Clone)]
pub(super) struct Rest {
    cursor: Cursor,
    filter: NameFilter,
    names: Option<HashSet<String>>,
}

impl Rest {
    pub(super) fn new(source: &Source) -> Self {
        let mut rest =
            Self { cursor: Cursor::default(), filter: NameFilter::default(), names: None };
        while let Recalled::Attribute(split) =
            source.slots.recall(rest.cursor.slot, rest.cursor.base)
        {
            rest.cursor.step(source);
            rest.is_surely_new(source, &split);
        }
        rest
    }

    fn is_surely_new(&mut self, source: &Source, split: &Split) -> bool {
        self.filter
            .add(&source.input.as_bytes()[split.name_start..split.name_end], split.name_dirty)
    }

    /// The next attribute whose name has not occurred before.
    pub(super) fn next(&mut self, source: &Source) -> Option<Split> {
        loop {
            let count = self.cursor.count;
            let split = self.cursor.step(source)?;
            let mut earlier = source.splits().take(count);
            let is_new = if count < REREAD_LIMIT {
                self.is_surely_new(source, &split) || {
                    let name = source.name(&split);
                    !earlier.any(|other| source.is_named(&other, &name))
                }
            } else {
                let owned = |split| source.name(&split).into_owned();
                self.names.get_or_insert_with(|| earlier.map(owned).collect()).insert(owned(split))
            };
            if is_new {
                return Some(split);
            }
        }
    }
}
