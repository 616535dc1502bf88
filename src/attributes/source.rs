//! Walks the attributes of a tag as it was written, leaving out repeated names.

use std::borrow::Cow;

use fearless_simd::Simd;

use super::Attribute;
use super::repeats::{NameFilter, NameSet};
use super::slots::{Recalled, Slots};
use super::split::{self, Part, Split};
use crate::simd::Kernel;
use crate::unescape::{self, Context};

/// The whole tag with which `input` starts.
#[derive(Clone, Copy)]
pub(crate) struct Source<'a> {
    pub input: &'a str,
    pub slots: Slots,
}

impl<'a> Source<'a> {
    #[inline(always)]
    fn written_name(&self, split: &Split) -> &'a [u8] {
        &self.input.as_bytes()[split.name_start..split.name_end]
    }

    #[inline(always)]
    fn name(&self, split: &Split) -> Cow<'a, str> {
        unescape::name(&self.input[split.name_start..split.name_end], split.name_dirty)
    }

    #[inline(always)]
    pub(super) fn value(&self, split: &Split) -> Cow<'a, str> {
        let range = split.value_start..split.value_end;
        let level = || self.slots.level();
        unescape::text(self.input, range, split.value_dirty, Context::Attribute, level)
    }

    #[inline(always)]
    pub(super) fn attribute(&self, split: &Split) -> Attribute<'a> {
        Attribute { name: self.name(split), value: self.value(split) }
    }

    /// Whether the attribute's name is `wanted`, in any ASCII case.
    #[inline(always)]
    fn is_named(&self, split: &Split, wanted: &str) -> bool {
        let written = self.written_name(split);
        written.eq_ignore_ascii_case(wanted.as_bytes())
            || split.name_dirty
                && written.contains(&0)
                && self.name(split).eq_ignore_ascii_case(wanted)
    }

    /// The first attribute that has one of `names`, in any ASCII case.
    #[inline(always)]
    pub(super) fn find<const N: usize>(&self, names: [&str; N]) -> Option<Split> {
        let mut cursor = SlotCursor::default();
        loop {
            match cursor.recall(self) {
                Recalled::Clean(split) | Recalled::Dirty(split) => {
                    for name in &names {
                        if self.is_named(&split, name) {
                            return Some(split);
                        }
                    }
                }
                Recalled::End => return None,
                Recalled::More => return self.find_anywhere(&names),
            }
        }
    }

    #[inline(never)]
    fn find_anywhere(&self, names: &[&str]) -> Option<Split> {
        self.all_written().find(|split| names.iter().any(|name| self.is_named(split, name)))
    }

    /// Every attribute as written, repeated names included.
    fn all_written(&self) -> impl Iterator<Item = Split> {
        let (mut cursor, mut after) = (SlotCursor::default(), None);
        std::iter::from_fn(move || match cursor.recall(self) {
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
        let part = NextPart(self.input, at).run_short_at(self.slots.level());
        let Part::Attribute(split) = part? else { return None };
        *after = Some(split.end());
        Some(split)
    }

    /// The length of the tag up to the end of the last attribute that the slots hold.
    #[inline]
    pub(super) fn recorded_len(&self) -> usize {
        let mut cursor = SlotCursor::default();
        while let Recalled::Clean(_) | Recalled::Dirty(_) = cursor.recall(self) {}
        cursor.base as usize
    }
}

/// A place among the attributes that the slots hold. It stays at the slot that ends the list.
#[derive(Clone, Copy, Default)]
pub(super) struct SlotCursor {
    index: usize,
    base: u32,
}

impl SlotCursor {
    #[inline(always)]
    pub(super) fn recall(&mut self, source: &Source) -> Recalled {
        let recalled = source.slots.recall(self.index, self.base);
        if let Recalled::Clean(split) | Recalled::Dirty(split) = &recalled {
            (self.index, self.base) = (self.index + 1, split.value_end as u32);
        }
        recalled
    }
}

struct NextPart<'a>(&'a str, usize);

impl Kernel for NextPart<'_> {
    type Output = Option<Part>;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> Option<Part> {
        split::next_part(simd, self.0.as_bytes(), self.1)
    }
}

/// Past this many attributes, a set of their names takes over from rereading the tag.
const REREAD_LIMIT: usize = 32;

/// One pass over the attributes that the slots do not hold.
#[derive(Clone, Default)]
pub(super) struct Rest {
    /// The attributes so far, repeated names included.
    count: usize,
    /// The end of the last of them.
    after: Option<usize>,
    filter: NameFilter,
    /// It is boxed because every loop over attributes carries it, and nearly none uses it.
    names: Option<Box<NameSet>>,
}

impl Rest {
    /// The next attribute whose name has not occurred before.
    pub(super) fn next(&mut self, source: &Source) -> Option<Split> {
        if self.count == 0 {
            let mut cursor = SlotCursor::default();
            while let Recalled::Clean(split) | Recalled::Dirty(split) = cursor.recall(source) {
                self.filter.add(source.written_name(&split), split.name_dirty);
                (self.count, self.after) = (self.count + 1, Some(split.end()));
            }
        }
        loop {
            let split = source.split_again(&mut self.after)?;
            let is_first = self.is_first(source, &split);
            self.count += 1;
            if is_first {
                return Some(split);
            }
        }
    }

    fn is_first(&mut self, source: &Source, split: &Split) -> bool {
        let mut earlier = source.all_written().take(self.count);
        if self.count < REREAD_LIMIT {
            return self.filter.add(source.written_name(split), split.name_dirty) || {
                let name = source.name(split);
                !earlier.any(|other| source.is_named(&other, &name))
            };
        }
        let names = self.names.get_or_insert_with(|| {
            let mut names = Box::<NameSet>::default();
            earlier.for_each(|other| _ = names.is_first(source.name(&other)));
            names
        });
        names.is_first(source.name(split))
    }
}
