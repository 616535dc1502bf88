//! The attributes of a tag, decoded only when they are read.

mod iter;
mod packed;
pub(crate) mod repeats;
pub(crate) mod slots;
mod source;
pub(crate) mod split;

use std::borrow::Cow;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Range;

pub use iter::{IntoIter, Iter};
use packed::Packed;
use repeats::NameSet;
use slots::{Recalled, Slots};
pub(crate) use source::Source;
use source::{Rest, SlotCursor};
use split::Split;

use crate::static_strings::{own, own_name};

/// One attribute.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Attribute<'a> {
    /// In ASCII lower case.
    pub name: Cow<'a, str>,
    /// In its own case, with character references decoded; empty when missing.
    pub value: Cow<'a, str>,
}

impl Attribute<'_> {
    /// Copies what the attribute borrows.
    #[inline]
    pub fn into_owned(self) -> Attribute<'static> {
        Attribute { name: own_name(self.name), value: own(self.value) }
    }
}

/// Where an attribute stands in the source.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AttributeSpan {
    /// The name as written.
    pub name: Range<usize>,
    /// The value as written, without its quotes. Empty, at the name's end, if there is no `=`.
    pub value: Range<usize>,
}

/// The attributes of a tag, in source order. Of two with one name, the first wins.
///
/// This is a view of the tag's source: it allocates only for a string that must be decoded or
/// lower-cased, and for the names of a tag with more than 32 attributes. Attributes that were
/// collected or made owned give out a copy of each value that is read.
///
/// ```
/// let tag = tagsift::Tokenizer::new("<a HREF='/?a=1&amp;b=2' href=x hidden>").next_start_tag().unwrap();
/// assert_eq!(tag.attributes.get("href").as_deref(), Some("/?a=1&b=2"));
///
/// let names: Vec<_> = tag.attributes.iter().map(|attribute| attribute.name).collect();
/// assert_eq!(names, ["href", "hidden"]);
/// ```
#[derive(Clone)]
pub struct Attributes<'a>(Repr<'a>);

#[derive(Clone)]
enum Repr<'a> {
    Written(Source<'a>),
    Packed(Packed),
}

impl<'a> Attributes<'a> {
    #[inline(always)]
    pub(crate) fn written(source: Source<'a>) -> Self {
        Self(Repr::Written(source))
    }

    /// The value of the attribute `name`, given in any ASCII case. Decodes no other value.
    #[inline(always)]
    pub fn get(&self, name: &str) -> Option<Cow<'a, str>> {
        match &self.0 {
            Repr::Written(source) => source.find([name]).map(
                #[inline(always)]
                |split| source.value(&split),
            ),
            Repr::Packed(packed) => packed.get(name).map(own),
        }
    }

    /// Whether one of `names`, in any ASCII case, is there.
    #[inline(always)]
    pub(crate) fn has_any<const N: usize>(&self, names: [&str; N]) -> bool {
        match &self.0 {
            Repr::Written(source) => source.find(names).is_some(),
            Repr::Packed(packed) => names.iter().any(|name| packed.get(name).is_some()),
        }
    }

    /// The number of attributes. Walks them, and decodes no value.
    #[inline]
    pub fn len(&self) -> usize {
        match &self.0 {
            Repr::Written(_) => self.splits().count(),
            Repr::Packed(packed) => packed.unpack().count(),
        }
    }

    /// Whether there are none.
    #[inline]
    pub fn is_empty(&self) -> bool {
        match &self.0 {
            Repr::Written(_) => self.splits().next().is_none(),
            Repr::Packed(packed) => packed.unpack().next().is_none(),
        }
    }

    /// Where each attribute of [`iter`](Self::iter) stands, if the tag starts at `tag_start`.
    ///
    /// Attributes that were collected or made owned have no source, and so no spans.
    ///
    /// A repeated name has no span either, so cutting an attribute out of the source can bring a
    /// later one to life. To edit a tag, change its token and write that with a `TokenWriter`.
    ///
    /// ```
    /// let html = "<p><IMG Alt='Q&amp;A'>";
    /// let mut tokenizer = tagsift::Tokenizer::new(html);
    /// tokenizer.next_token();
    /// let img = tokenizer.next_start_tag().unwrap();
    /// let alt = img.attributes.spans(tokenizer.span().start).next().unwrap();
    /// assert_eq!((&html[alt.name], &html[alt.value]), ("Alt", "Q&amp;A"));
    /// ```
    #[inline]
    pub fn spans(&self, tag_start: usize) -> impl Iterator<Item = AttributeSpan> {
        let place = move |offset| tag_start + offset;
        self.splits().map(move |split| AttributeSpan {
            name: place(split.name_start)..place(split.name_end),
            value: place(split.value_start)..place(split.value_end),
        })
    }

    /// Decodes every attribute and copies what it borrows, for most tags with one allocation.
    #[inline(always)]
    pub fn into_owned(self) -> Attributes<'static> {
        match self.0 {
            Repr::Written(source) if source.slots.is_empty() => Attributes::default(),
            Repr::Written(source) => Attributes(Repr::Packed(packed(&source))),
            Repr::Packed(packed) => Attributes(Repr::Packed(packed)),
        }
    }

    /// As [`iter`](Self::iter), but owned attributes are lent and not copied.
    fn lend(&self) -> impl Iterator<Item = Attribute<'_>> {
        let (written, packed): (Option<Iter>, _) = match &self.0 {
            Repr::Written(_) => (Some(self.iter()), None),
            Repr::Packed(packed) => (None, Some(packed.unpack())),
        };
        written.into_iter().flatten().chain(packed.into_iter().flatten())
    }

    /// The places of the attributes that count. Owned ones have none.
    #[inline(always)]
    fn splits(&self) -> impl Iterator<Item = Split> {
        let (mut cursor, mut rest) = (SlotCursor::default(), Rest::default());
        std::iter::from_fn(move || {
            let Repr::Written(source) = &self.0 else { return None };
            match cursor.recall(source) {
                Recalled::Clean(split) | Recalled::Dirty(split) => Some(split),
                Recalled::End => None,
                Recalled::More => rest.next(source),
            }
        })
    }
}

fn packed(source: &Source) -> Packed {
    Packed::new(Attributes::written(*source).iter(), source.recorded_len())
}

/// Lower-cases the names and keeps the first of each, as the tokenizer does.
impl<'a> FromIterator<Attribute<'a>> for Attributes<'a> {
    fn from_iter<I: IntoIterator<Item = Attribute<'a>>>(attributes: I) -> Self {
        let mut names = NameSet::default();
        let kept = attributes.into_iter().filter_map(|mut attribute| {
            if attribute.name.bytes().any(|byte| byte.is_ascii_uppercase()) {
                attribute.name.to_mut().make_ascii_lowercase();
            }
            names.is_first(attribute.name.clone()).then_some(attribute)
        });
        Self(Repr::Packed(Packed::new(kept, 0)))
    }
}

impl Default for Attributes<'_> {
    fn default() -> Self {
        Self::written(Source { input: "", slots: Slots::default() })
    }
}

impl PartialEq for Attributes<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.lend().eq(other.lend())
    }
}

impl Eq for Attributes<'_> {}

impl Hash for Attributes<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let len = self.lend().inspect(|attribute| attribute.hash(state)).count();
        state.write_usize(len);
    }
}

impl fmt::Debug for Attributes<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.lend().map(|it| (it.name, it.value))).finish()
    }
}
