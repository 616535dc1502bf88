//! A run of tokens, gathered without the GIL.
//!
//! Making a Python object costs more than finding its token, and most tokens repeat: `</div>`,
//! `<li>`, a line's indent. The objects are immutable, so equal tokens in a batch share one.

use std::borrow::Cow;
use std::ops::Range;

use pyo3::exceptions::PyNotImplementedError;
use pyo3::prelude::*;
use pyo3::types::{PyList, PyString};
use pyo3::{IntoPyObjectExt, PyClass};
use tagsift::Token;

use super::attributes::{Sources, Store};
use super::classes::{Cdata, Character, Comment, Doctype, EndTag, ProcessingInstruction, StartTag};

/// The most places in a batch's table of strings. A power of two.
const PLACES: usize = 4096;

/// Objects are made one kind at a time, in this order. Making them in document order would take a
/// branch on the kind, which a CPU cannot predict.
#[derive(Clone, Copy)]
enum Kind {
    /// The `str` of a start tag's name.
    Name,
    EndTag,
    Character,
    Comment,
    Cdata,
    StartTag,
    Rare,
}

/// A start tag. Its attributes are read from its source on demand.
struct Tag {
    source: Range<usize>,
    name: u32,
    self_closing: bool,
}

pub(super) struct Batch<'a> {
    /// For each kind that is made from a string alone.
    strings: [Vec<Cow<'a, str>>; Kind::StartTag as usize],
    tags: Vec<Tag>,
    sources: String,
    rare: Vec<Token<'static>>,
    /// Each token's kind, and the place of its object among those of that kind.
    order: Vec<(Kind, u32)>,
    /// Under each hash, the place of the last string or tag that had it. A collision only means that
    /// an equal token gets an object of its own.
    seen: Vec<u32>,
}

impl<'a> Batch<'a> {
    /// A batch for about `size` bytes of HTML.
    pub(super) fn new(size: usize) -> Self {
        let tokens = (size / 32).clamp(16, PLACES);
        Self {
            strings: [32, 32, tokens / 4, 0, 0].map(Vec::with_capacity),
            tags: Vec::with_capacity(tokens / 4),
            sources: String::with_capacity(tokens * 16),
            rare: Vec::new(),
            order: Vec::with_capacity(tokens),
            seen: vec![u32::MAX; tokens.next_power_of_two()],
        }
    }

    /// The number of tokens.
    pub(super) fn len(&self) -> usize {
        self.order.len()
    }

    /// Adds `token`, which was written as `source`. `keep` makes a string last as long as the batch.
    #[inline(always)]
    pub(super) fn push<'t>(
        &mut self,
        token: Token<'t>,
        source: &'t str,
        keep: impl Fn(Cow<'t, str>) -> Cow<'a, str> + Copy,
    ) {
        let entry = match token {
            Token::StartTag(tag) => {
                let slot = self.slot(Kind::StartTag, source);
                let written = |tag: &Tag| &self.sources.as_bytes()[tag.source.clone()];
                if self.tags.get(self.seen[slot] as usize).map(written) == Some(source.as_bytes()) {
                    (Kind::StartTag, self.seen[slot])
                } else {
                    let (_, name) = self.string(Kind::Name, tag.name, keep);
                    let start = self.sources.len();
                    self.sources.push_str(source);
                    self.seen[slot] = self.tags.len() as u32;
                    let source = start..self.sources.len();
                    self.tags.push(Tag { source, name, self_closing: tag.self_closing });
                    (Kind::StartTag, self.seen[slot])
                }
            }
            Token::EndTag(tag) => self.string(Kind::EndTag, tag.name, keep),
            Token::Character(data) => self.string(Kind::Character, data, keep),
            Token::Comment(data) => self.string(Kind::Comment, data, keep),
            Token::Cdata(data) => self.string(Kind::Cdata, data, keep),
            rare => {
                self.rare.push(rare.into_owned());
                (Kind::Rare, self.rare.len() as u32 - 1)
            }
        };
        self.order.push(entry);
    }

    #[inline(always)]
    fn string<'t>(
        &mut self,
        kind: Kind,
        string: Cow<'t, str>,
        keep: impl Fn(Cow<'t, str>) -> Cow<'a, str>,
    ) -> (Kind, u32) {
        let slot = self.slot(kind, &string);
        let (strings, place) = (&mut self.strings[kind as usize], &mut self.seen[slot]);
        if strings.get(*place as usize) != Some(&string) {
            *place = strings.len() as u32;
            strings.push(keep(string));
        }
        (kind, *place)
    }

    #[inline(always)]
    fn slot(&self, kind: Kind, string: &str) -> usize {
        (hash(string.as_bytes()) ^ kind as usize) & (self.seen.len() - 1)
    }

    pub(super) fn into_list(mut self, py: Python<'_>) -> PyResult<Bound<'_, PyList>> {
        let [names, end_tags, characters, comments, sections] = &self.strings;
        let names: Vec<_> = names.iter().map(|name| PyString::new(py, name).into_any()).collect();
        // Any tag that the caller keeps holds on to this whole string.
        self.sources.shrink_to_fit();
        let sources = Bound::new(py, Sources(self.sources))?;
        let start_tag = |Tag { source, name, self_closing }| {
            let attributes = Store::written(sources.clone().unbind(), source);
            let tag = StartTag::of(names[name as usize].clone(), attributes, self_closing);
            Ok(Bound::new(py, tag)?.into_any())
        };
        let objects = [
            Vec::new(),
            from_strings(py, end_tags, EndTag::new)?,
            from_strings(py, characters, Character::new)?,
            from_strings(py, comments, Comment::new)?,
            from_strings(py, sections, Cdata::new)?,
            each(self.tags.into_iter(), start_tag)?,
            each(self.rare.iter(), |token| rare_object(py, token))?,
        ];
        let object = |(kind, place)| &objects[kind as usize][place as usize];
        PyList::new(py, self.order.into_iter().map(object))
    }
}

/// As `map` and `collect`, which would not reserve the room.
fn each<'py, T>(
    items: impl ExactSizeIterator<Item = T>,
    make: impl Fn(T) -> PyResult<Bound<'py, PyAny>>,
) -> PyResult<Vec<Bound<'py, PyAny>>> {
    let mut objects = Vec::with_capacity(items.len());
    for item in items {
        objects.push(make(item)?);
    }
    Ok(objects)
}

fn from_strings<'py, T: PyClass>(
    py: Python<'py>,
    strings: &[Cow<'_, str>],
    new: impl Fn(Bound<'py, PyString>) -> PyClassInitializer<T>,
) -> PyResult<Vec<Bound<'py, PyAny>>> {
    each(strings.iter(), |string| {
        Bound::new(py, new(PyString::new(py, string)))?.into_bound_py_any(py)
    })
}

/// Hashes the length and a few of the bytes, so that there is no loop whose length varies.
#[inline(always)]
fn hash(bytes: &[u8]) -> usize {
    let len = bytes.len();
    let Some(last) = len.checked_sub(1) else { return 0 };
    let places = [
        0,
        1.min(last),
        len / 2,
        len * 3 / 4,
        last.saturating_sub(3),
        last.saturating_sub(2),
        last,
    ];
    let sample = places.iter().fold(len as u64, |sample, &at| sample << 8 | u64::from(bytes[at]));
    (sample.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - PLACES.ilog2())) as usize
}

fn rare_object<'py>(py: Python<'py>, token: &Token<'_>) -> PyResult<Bound<'py, PyAny>> {
    match token {
        Token::Doctype(tagsift::Doctype { name, public_id, system_id, force_quirks }) => {
            py.get_type::<Doctype>().call1((name, public_id, system_id, force_quirks))
        }
        Token::ProcessingInstruction(instruction) => {
            py.get_type::<ProcessingInstruction>().call1((&instruction.target, &instruction.data))
        }
        unknown => Err(PyNotImplementedError::new_err(format!("{unknown:?}"))),
    }
}
