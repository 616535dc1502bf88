//! The loop over a tag's attributes, which is inlined into callers.

use std::borrow::Cow;
use std::iter::FusedIterator;

use super::packed::Unpack;
use super::slots::Recalled;
use super::source::{Rest, SlotCursor, Source};
use super::{Attribute, Attributes, Repr};

impl<'a> Attributes<'a> {
    /// Each attribute, decoded as it is reached.
    #[inline(always)]
    pub fn iter(&self) -> Iter<'_, 'a> {
        Iter { attributes: self, walk: Walk::default() }
    }

    /// What a call is lent must live in memory. So the slow paths get copies, which leaves the fast
    /// path's values in registers.
    #[inline(always)]
    fn next(&self, walk: &mut Walk) -> Option<Attribute<'a>> {
        let [name, value] = match &self.0 {
            Repr::Written(source) => {
                let cursor = walk.cursor;
                match walk.cursor.recall(source) {
                    // A tag's `>` follows every value. Testing that once spares slicing four tests.
                    Recalled::Clean(split) if split.value_end < source.input.len() => {
                        return Some(source.attribute(&split));
                    }
                    Recalled::Clean(_) | Recalled::End => return None,
                    Recalled::Dirty(_) => next_dirty(&mut (*source, cursor)),
                    Recalled::More => {
                        let mut lent = (*source, std::mem::take(&mut walk.rest));
                        let next = next_unrecorded(&mut lent);
                        walk.rest = lent.1;
                        next
                    }
                }
            }
            Repr::Packed(packed) => {
                let mut lent = walk.unpacked_len;
                let next = next_packed(packed.unpack(), &mut lent);
                walk.unpacked_len = lent;
                next
            }
        }?;
        Some(Attribute { name, value })
    }
}

/// A name and a value. If the slow paths returned an [`Attribute`], the fast path would build its
/// own in their memory, which costs a loop over tokens 2%.
type Pair<'a> = [Cow<'a, str>; 2];

fn pair(Attribute { name, value }: Attribute) -> Pair {
    [name, value]
}

#[cold]
#[inline(never)]
fn next_dirty<'a>((source, cursor): &mut (Source<'a>, SlotCursor)) -> Option<Pair<'a>> {
    let Recalled::Dirty(split) = cursor.recall(source) else { return None };
    Some(pair(source.attribute(&split)))
}

#[cold]
#[inline(never)]
fn next_unrecorded<'a>((source, rest): &mut (Source<'a>, Rest)) -> Option<Pair<'a>> {
    Some(pair(source.attribute(&rest.next(source)?)))
}

#[inline(never)]
fn next_packed(all: Unpack, offset: &mut usize) -> Option<Pair<'static>> {
    let mut rest = Unpack(&all.0[*offset..]);
    let attribute = rest.next()?;
    *offset = all.0.len() - rest.0.len();
    Some(pair(attribute.into_owned()))
}

/// How far an iterator has got.
#[derive(Clone, Default)]
struct Walk {
    cursor: SlotCursor,
    rest: Rest,
    /// For packed attributes, the bytes that have been read.
    unpacked_len: usize,
}

/// The iterator of [`Attributes::iter`].
#[derive(Clone)]
pub struct Iter<'s, 'a> {
    attributes: &'s Attributes<'a>,
    walk: Walk,
}

/// The iterator of a `for` loop that consumes [`Attributes`].
#[derive(Clone)]
pub struct IntoIter<'a> {
    attributes: Attributes<'a>,
    walk: Walk,
}

impl<'a> Iterator for Iter<'_, 'a> {
    type Item = Attribute<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<Attribute<'a>> {
        self.attributes.next(&mut self.walk)
    }
}

impl<'a> Iterator for IntoIter<'a> {
    type Item = Attribute<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<Attribute<'a>> {
        self.attributes.next(&mut self.walk)
    }
}

impl FusedIterator for Iter<'_, '_> {}
impl FusedIterator for IntoIter<'_> {}

impl<'s, 'a> IntoIterator for &'s Attributes<'a> {
    type Item = Attribute<'a>;
    type IntoIter = Iter<'s, 'a>;

    #[inline(always)]
    fn into_iter(self) -> Iter<'s, 'a> {
        self.iter()
    }
}

impl<'a> IntoIterator for Attributes<'a> {
    type Item = Attribute<'a>;
    type IntoIter = IntoIter<'a>;

    #[inline(always)]
    fn into_iter(self) -> IntoIter<'a> {
        IntoIter { walk: Walk::default(), attributes: self }
    }
}
