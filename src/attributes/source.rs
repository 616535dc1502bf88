//! Walks the attributes of a tag as it was written, leaving out repeated names.

use std::borrow::Cow;
use std::collections::HashSet;

use fearless_simd::dispatch;

use super::Attribute;
use super::split::{self, Part, Slots, Split};
use crate::SimdLevel;
use crate::unescape::{self, Context};

/// Past this many attributes, a set of their names takes over from rereading the tag.
const REREAD_LIMIT: usize = 32;

/// A whole tag, from `<` to `>`.
#[derive(Clone, Copy)]
pub(crate) struct Source<'a> {
    pub text: &'a str,
    pub name_end: usize,
    pub slots: Slots,
    pub level: SimdLevel,
}

/// A place among the attributes of a [`Source`].
#[derive(Clone, Copy)]
struct Cursor {
    index: usize,
    after: usize,
}

impl<'a> Source<'a> {
    #[inline(always)]
    fn first(&self) -> Cursor {
        Cursor { index: 0, after: self.name_end }
    }

    #[inline(always)]
    fn step(&self, cursor: &mut Cursor) -> Option<Split> {
        let split = match self.slots.recall(cursor.index, cursor.after) {
            Some(split) => split,
            None if self.slots.partial => split_again(self.level, self.text, cursor.after)?,
            None => return None,
        };
        *cursor = Cursor { index: cursor.index + 1, after: split.end() };
        Some(split)
    }

    #[inline(always)]
    fn name(&self, split: &Split) -> Cow<'a, str> {
        unescape::name(&self.text[split.name_start..split.name_end], split.name_dirty)
    }

    #[inline(always)]
    fn value(&self, split: &Split) -> Cow<'a, str> {
        let written = &self.text[split.value_start..split.value_end];
        unescape::text(self.level, written, Context::Attribute, split.value_dirty)
    }

    #[inline(always)]
    pub(super) fn attribute(&self, split: &Split) -> Attribute<'a> {
        Attribute { name: self.name(split), value: self.value(split) }
    }

    /// Whether the attribute's name is `wanted`, in any ASCII case.
    #[inline(always)]
    fn is_named(&self, split: &Split, wanted: &str) -> bool {
        let written = &self.text.as_bytes()[split.name_start..split.name_end];
        if split.name_dirty {
            self.name(split).eq_ignore_ascii_case(wanted)
        } else {
            written.eq_ignore_ascii_case(wanted.as_bytes())
        }
    }

    #[inline(always)]
    pub(super) fn get(&self, name: &str) -> Option<Cow<'a, str>> {
        let mut cursor = self.first();
        loop {
            let split = self.step(&mut cursor)?;
            if self.is_named(&split, name) {
                return Some(self.value(&split));
            }
        }
    }

    #[cfg(feature = "html5ever")]
    pub(super) fn len(&self) -> usize {
        let mut cursor = self.first();
        while self.step(&mut cursor).is_some() {}
        cursor.index
    }

    #[inline(always)]
    pub(super) fn is_empty(&self) -> bool {
        self.step(&mut self.first()).is_none()
    }
}

#[inline(never)]
fn split_again(level: SimdLevel, tag: &str, after: usize) -> Option<Split> {
    match dispatch!(level.0, simd => split::next_part(simd, tag.as_bytes(), after))? {
        Part::Attribute(split) => Some(split),
        Part::Close { .. } => None,
    }
}

/// The state of one pass over a [`Source`].
#[derive(Clone)]
pub(super) struct Walk {
    cursor: Cursor,
    /// A bit for each name so far. A name whose bit is still clear is new.
    filter: u64,
    names: Names,
}

impl Walk {
    #[inline(always)]
    pub(super) fn new(after: usize) -> Self {
        Self { cursor: Cursor { index: 0, after }, filter: 0, names: None }
    }

    /// The next attribute whose name has not occurred before.
    #[inline(always)]
    pub(super) fn next(&mut self, source: &Source<'_>) -> Option<Split> {
        loop {
            let earlier = self.cursor.index;
            let split = source.step(&mut self.cursor)?;
            let name = &source.text.as_bytes()[split.name_start..split.name_end];
            let bit = if split.name_dirty { dirty_bit(name) } else { filter_bit(name) };
            let suspect = self.filter & bit != 0;
            self.filter |= bit;
            if !suspect && earlier < REREAD_LIMIT {
                return Some(split);
            }
            let (repeats, names) = repeats(*source, split, earlier, self.names.take());
            self.names = names;
            if !repeats {
                return Some(split);
            }
        }
    }
}

/// One bit that is the same for names that differ only in ASCII case.
#[inline(always)]
fn filter_bit(name: &[u8]) -> u64 {
    let letter = |byte: Option<&u8>| usize::from(byte.map_or(0, |byte| byte & 0x1F));
    1 << ((letter(name.first()) * 5 + letter(name.last()) * 9 + name.len()) % 64)
}

/// NUL and U+FFFD make equal names of different lengths, so names with either share one bit.
fn dirty_bit(name: &[u8]) -> u64 {
    if name.iter().all(|&byte| byte != 0 && byte.is_ascii()) { filter_bit(name) } else { 1 }
}

/// Boxed, to keep a walk small.
type Names = Option<Box<HashSet<String>>>;

/// Whether one of the `earlier` attributes has the name of `split`.
#[cold]
#[inline(never)]
fn repeats(source: Source<'_>, split: Split, earlier: usize, names: Names) -> (bool, Names) {
    let name = source.name(&split);
    let mut cursor = source.first();
    let mut before = (0..earlier).map_while(|_| source.step(&mut cursor));
    if earlier < REREAD_LIMIT {
        return (before.any(|other| source.is_named(&other, &name)), None);
    }
    let mut names = names.unwrap_or_else(|| {
        Box::new(before.map(|other| source.name(&other).into_owned()).collect())
    });
    (!names.insert(name.into_owned()), Some(names))
}
