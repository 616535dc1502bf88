//! The attributes of a tag, decoded only when they are read.

mod listed;
pub(crate) mod slots;
mod source;
pub(crate) mod split;

use std::borrow::Cow;
use std::fmt;
use std::iter::FusedIterator;
use std::ops::Range;

use listed::Listed;
use slots::{Recalled, Slots};
use source::Rest;
pub(crate) use source::Source;
use split::Split;

use crate::token::own;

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
    pub fn into_owned(self) -> Attribute<'static> {
        Attribute { name: own(self.name), value: own(self.value) }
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
/// lower-cased, and for the names of a tag with more than 32 attributes.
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
    Listed(Listed),
}

impl<'a> Attributes<'a> {
    #[inline(always)]
    pub(crate) fn written(source: Source<'a>) -> Self {
        Self(Repr::Written(source))
    }

    fn listed(list: impl Iterator<Item = Attribute<'a>>) -> Attributes<'static> {
        Attributes(Repr::Listed(Listed::new(list.map(Attribute::into_owned).collect())))
    }

    /// Each attribute, decoded as it is reached.
    #[inline(always)]
    pub fn iter(&self) -> Iter<'_, 'a> {
        Iter { attributes: self, place: Place::default() }
    }

    /// The value of the attribute `name`, given in any ASCII case. Decodes no other value.
    #[inline(always)]
    pub fn get(&self, name: &str) -> Option<Cow<'a, str>> {
        if let Repr::Written(source) = &self.0 {
            let mut place = Place::default();
            loop {
                match place.recall(source) {
                    Recalled::Attribute(split) if source.is_named(&split, name) => {
                        return Some(source.value(&split));
                    }
                    Recalled::Attribute(_) => {}
                    Recalled::End => return None,
                    Recalled::More => break,
                }
            }
        }
        self.get_slowly(name)
    }

    #[inline(never)]
    fn get_slowly(&self, name: &str) -> Option<Cow<'a, str>> {
        match &self.0 {
            Repr::Written(source) => source
                .splits()
                .find(|split| source.is_named(split, name))
                .map(|split| source.value(&split)),
            Repr::Listed(list) => {
                let found =
                    list.get().iter().find(|attribute| attribute.name.eq_ignore_ascii_case(name));
                found.map(|attribute| attribute.value.clone())
            }
        }
    }

    /// The number of attributes. Walks them, and decodes no value.
    #[inline]
    pub fn len(&self) -> usize {
        match &self.0 {
            Repr::Written(_) => self.splits().count(),
            Repr::Listed(list) => list.get().len(),
        }
    }

    /// Whether there are none.
    #[inline]
    pub fn is_empty(&self) -> bool {
        match &self.0 {
            Repr::Written(_) => self.splits().next().is_none(),
            Repr::Listed(list) => list.get().is_empty(),
        }
    }

    /// The number of attributes as written, repeated names included.
    #[cfg(feature = "html5ever")]
    pub(crate) fn written_len(&self) -> usize {
        match &self.0 {
            Repr::Written(source) => source.splits().count(),
            Repr::Listed(_) => self.len(),
        }
    }

    /// Where each attribute of [`iter`](Self::iter) stands, if the tag starts at `tag_start`.
    ///
    /// Attributes that were collected or made owned have no source, and so no spans.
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

    /// Decodes every attribute and copies what it borrows.
    pub fn into_owned(self) -> Attributes<'static> {
        Self::listed(self.iter())
    }

    #[inline(always)]
    fn splits(&self) -> impl Iterator<Item = Split> {
        let mut place = Place::default();
        std::iter::from_fn(move || {
            let Repr::Written(source) = &self.0 else { return None };
            match place.recall(source) {
                Recalled::Attribute(split) => Some(split),
                Recalled::End => None,
                Recalled::More => place.split_more(source),
            }
        })
    }

    #[inline(always)]
    fn next(&self, place: &mut Place) -> Option<Attribute<'a>> {
        if let Repr::Written(source) = &self.0 {
            match place.recall(source) {
                Recalled::Attribute(split) => return Some(source.attribute(&split)),
                Recalled::End => return None,
                Recalled::More => {}
            }
        }
        // Coming back as another type, the slow result leaves the fast one in registers.
        self.next_slowly(place).map(|[name, value]| Attribute { name, value })
    }

    #[cold]
    #[inline(never)]
    fn next_slowly(&self, place: &mut Place) -> Option<[Cow<'a, str>; 2]> {
        let Attribute { name, value } = match &self.0 {
            Repr::Written(source) => source.attribute(&place.split_more(source)?),
            Repr::Listed(list) => {
                let attribute = list.get().get(place.index)?;
                place.index += 1;
                attribute.clone()
            }
        };
        Some([name, value])
    }
}

#[derive(Clone, Default)]
struct Place {
    /// Of the next slot, or of the next listed attribute.
    index: usize,
    base: u16,
    rest: Option<Rest>,
}

impl Place {
    #[inline(always)]
    fn recall(&mut self, source: &Source) -> Recalled {
        let recalled = source.slots.recall(self.index, self.base);
        if let Recalled::Attribute(split) = &recalled {
            (self.index, self.base) = (self.index + 1, split.value_end as u16);
        }
        recalled
    }

    #[inline(never)]
    fn split_more(&mut self, source: &Source) -> Option<Split> {
        self.rest.get_or_insert_with(|| Rest::new(source)).next(source)
    }
}

/// The iterator of [`Attributes::iter`].
#[derive(Clone)]
pub struct Iter<'s, 'a> {
    attributes: &'s Attributes<'a>,
    place: Place,
}

/// The iterator of a `for` loop that consumes [`Attributes`].
#[derive(Clone)]
pub struct IntoIter<'a> {
    attributes: Attributes<'a>,
    place: Place,
}

impl<'a> Iterator for Iter<'_, 'a> {
    type Item = Attribute<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<Attribute<'a>> {
        self.attributes.next(&mut self.place)
    }
}

impl<'a> Iterator for IntoIter<'a> {
    type Item = Attribute<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<Attribute<'a>> {
        self.attributes.next(&mut self.place)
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
        IntoIter { place: Place::default(), attributes: self }
    }
}

/// Lower-cases the names and keeps the first of each, as the tokenizer does.
impl<'a> FromIterator<Attribute<'a>> for Attributes<'a> {
    fn from_iter<I: IntoIterator<Item = Attribute<'a>>>(attributes: I) -> Self {
        let mut names = std::collections::HashSet::new();
        let kept = attributes.into_iter().filter_map(|mut attribute| {
            if attribute.name.bytes().any(|byte| byte.is_ascii_uppercase()) {
                attribute.name.to_mut().make_ascii_lowercase();
            }
            names.insert(attribute.name.clone()).then_some(attribute)
        });
        Self::listed(kept)
    }
}

impl Default for Attributes<'_> {
    fn default() -> Self {
        Self::written(Source { input: "", slots: Slots::default() })
    }
}

impl PartialEq for Attributes<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}

impl Eq for Attributes<'_> {}

impl fmt::Debug for Attributes<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.iter().map(|found| (found.name, found.value))).finish()
    }
}
