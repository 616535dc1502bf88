//! The attributes of a tag, decoded only when they are read.

mod source;
pub(crate) mod split;

use std::borrow::Cow;
use std::fmt;
use std::iter::FusedIterator;
use std::ops::Range;

pub(crate) use source::Source;
use source::Walk;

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
    Listed(Box<[Attribute<'a>]>),
}

impl<'a> Attributes<'a> {
    #[inline(always)]
    pub(crate) fn written(source: Source<'a>) -> Self {
        Self(Repr::Written(source))
    }

    /// Each attribute, decoded as it is reached.
    #[inline(always)]
    pub fn iter(&self) -> Iter<'_, 'a> {
        Iter { attributes: self, place: self.start() }
    }

    /// The value of the attribute `name`, given in any ASCII case. Decodes no other value.
    #[inline(always)]
    pub fn get(&self, name: &str) -> Option<Cow<'a, str>> {
        match &self.0 {
            Repr::Written(source) => source.get(name),
            Repr::Listed(list) => {
                let found = list.iter().find(|attribute| attribute.name.eq_ignore_ascii_case(name));
                found.map(|attribute| attribute.value.clone())
            }
        }
    }

    /// The number of attributes. Walks their names.
    #[inline]
    pub fn len(&self) -> usize {
        match &self.0 {
            Repr::Written(_) => self.spans(0).count(),
            Repr::Listed(list) => list.len(),
        }
    }

    /// Whether there are none.
    #[inline]
    pub fn is_empty(&self) -> bool {
        match &self.0 {
            Repr::Written(source) => source.is_empty(),
            Repr::Listed(list) => list.is_empty(),
        }
    }

    /// The number of attributes with repeated names counted.
    #[cfg(feature = "html5ever")]
    pub(crate) fn written_len(&self) -> usize {
        match &self.0 {
            Repr::Written(source) => source.len(),
            Repr::Listed(list) => list.len(),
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
        let mut walk = self.start().walk;
        std::iter::from_fn(move || {
            let Repr::Written(source) = &self.0 else { return None };
            let split = walk.next(source)?;
            Some(AttributeSpan {
                name: tag_start + split.name_start..tag_start + split.name_end,
                value: tag_start + split.value_start..tag_start + split.value_end,
            })
        })
    }

    /// Decodes every attribute and copies what it borrows.
    pub fn into_owned(self) -> Attributes<'static> {
        Attributes(Repr::Listed(self.iter().map(Attribute::into_owned).collect()))
    }

    #[inline(always)]
    fn start(&self) -> Place {
        let after = match &self.0 {
            Repr::Written(source) => source.name_end,
            Repr::Listed(_) => 0,
        };
        Place { walk: Walk::new(after), listed: 0 }
    }

    #[inline(always)]
    fn next(&self, place: &mut Place) -> Option<Attribute<'a>> {
        match &self.0 {
            Repr::Written(source) => Some(source.attribute(&place.walk.next(source)?)),
            Repr::Listed(list) => {
                let attribute = list.get(place.listed)?;
                place.listed += 1;
                Some(attribute.clone())
            }
        }
    }
}

#[derive(Clone)]
struct Place {
    walk: Walk,
    listed: usize,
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
        IntoIter { place: self.start(), attributes: self }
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
        Self(Repr::Listed(kept.collect()))
    }
}

impl Default for Attributes<'_> {
    fn default() -> Self {
        Self(Repr::Listed(Box::default()))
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
