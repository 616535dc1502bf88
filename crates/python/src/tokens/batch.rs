//! A run of tokens, gathered without the GIL.
//!
//! Making a Python object costs more than finding its token, and most tokens repeat: `</div>`,
//! `<li>`, a line's indent. The objects are immutable, so equal tokens in a batch share one.

use std::borrow::Cow;
use std::sync::Arc;

use pyo3::exceptions::PyNotImplementedError;
use pyo3::prelude::*;
use pyo3::types::{PyList, PyString};
use tagsift::Token as Found;

use super::attributes::Store;
use super::classes::{Cdata, Character, Comment, Doctype, EndTag, ProcessingInstruction, StartTag};

/// The most places in a batch's table of strings. A power of two.
const PLACES: usize = 4096;

/// What an object is made from, besides its string.
#[derive(Clone, Copy, PartialEq)]
enum Kind {
    /// The `str` of a tag's name.
    Name,
    /// The string is the tag's source, from which its attributes are read on demand.
    StartTag,
    SelfClosingTag,
    EndTag,
    Character,
    Comment,
    Cdata,
    /// It is whole in `Batch::rare`.
    Rare,
}

struct Entry<'a> {
    kind: Kind,
    string: Cow<'a, str>,
    /// For a start tag the entry of its name, and for a rare token its place among them.
    link: u32,
}

pub(super) struct Batch<'a> {
    rare: Vec<Found<'static>>,
    /// One for each object to make.
    entries: Vec<Entry<'a>>,
    /// The entry of each token.
    order: Vec<u32>,
    /// By a string's hash, the entry that last had it. A collision only costs an object.
    seen: Vec<u32>,
}

impl<'a> Batch<'a> {
    /// A batch for about `size` bytes of HTML.
    pub(super) fn new(size: usize) -> Self {
        let tokens = (size / 32).clamp(16, PLACES);
        Self {
            rare: Vec::new(),
            entries: Vec::with_capacity(tokens / 2),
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
        token: Found<'t>,
        source: &'t str,
        keep: impl Fn(Cow<'t, str>) -> Cow<'a, str> + Copy,
    ) {
        let entry = match token {
            Found::StartTag(tag) => {
                let kind = if tag.self_closing { Kind::SelfClosingTag } else { Kind::StartTag };
                match self.find(kind, source) {
                    Ok(entry) => entry,
                    Err(slot) => {
                        let link = self.plain(Kind::Name, tag.name, keep);
                        self.add(slot, Entry { kind, string: keep(source.into()), link })
                    }
                }
            }
            Found::EndTag(tag) => self.plain(Kind::EndTag, tag.name, keep),
            Found::Character(data) => self.plain(Kind::Character, data, keep),
            Found::Comment(data) => self.plain(Kind::Comment, data, keep),
            Found::Cdata(data) => self.plain(Kind::Cdata, data, keep),
            rare => {
                self.rare.push(rare.into_owned());
                let link = self.rare.len() as u32 - 1;
                self.add(0, Entry { kind: Kind::Rare, string: "".into(), link })
            }
        };
        self.order.push(entry);
    }

    #[inline(always)]
    fn plain<'t>(
        &mut self,
        kind: Kind,
        string: Cow<'t, str>,
        keep: impl Fn(Cow<'t, str>) -> Cow<'a, str>,
    ) -> u32 {
        match self.find(kind, &string) {
            Ok(entry) => entry,
            Err(slot) => self.add(slot, Entry { kind, string: keep(string), link: 0 }),
        }
    }

    /// The entry that is equal, or else the slot for a new one.
    #[inline(always)]
    fn find(&self, kind: Kind, string: &str) -> Result<u32, usize> {
        let slot = (hash(string.as_bytes()) ^ kind as usize) & (self.seen.len() - 1);
        let index = self.seen[slot];
        match self.entries.get(index as usize) {
            Some(entry) if entry.kind == kind && entry.string == string => Ok(index),
            _ => Err(slot),
        }
    }

    #[inline(always)]
    fn add(&mut self, slot: usize, entry: Entry<'a>) -> u32 {
        self.seen[slot] = self.entries.len() as u32;
        self.entries.push(entry);
        self.seen[slot]
    }

    pub(super) fn into_list(self, py: Python<'_>) -> PyResult<Bound<'_, PyList>> {
        let is_tag = |entry: &&Entry| matches!(entry.kind, Kind::StartTag | Kind::SelfClosingTag);
        let mut sources = String::with_capacity(
            self.entries.iter().filter(is_tag).map(|entry| entry.string.len()).sum(),
        );
        self.entries.iter().filter(is_tag).for_each(|entry| sources.push_str(&entry.string));
        let (sources, mut end) = (Arc::new(sources), 0);
        let mut objects: Vec<Bound<'_, PyAny>> = Vec::with_capacity(self.entries.len());
        for Entry { kind, string, link } in self.entries {
            let text = || PyString::new(py, &string);
            objects.push(match kind {
                Kind::Name => text().into_any(),
                Kind::StartTag | Kind::SelfClosingTag => {
                    end += string.len();
                    let attributes = Store::written(sources.clone(), end - string.len()..end);
                    let tag = StartTag::of(
                        objects[link as usize].clone(),
                        attributes,
                        kind == Kind::SelfClosingTag,
                    );
                    Bound::new(py, tag)?.into_any()
                }
                Kind::EndTag => Bound::new(py, EndTag::new(text()))?.into_any(),
                Kind::Character => Bound::new(py, Character::new(text()))?.into_any(),
                Kind::Comment => Bound::new(py, Comment::new(text()))?.into_any(),
                Kind::Cdata => Bound::new(py, Cdata::new(text()))?.into_any(),
                Kind::Rare => rare_object(py, &self.rare[link as usize])?,
            });
        }
        PyList::new(py, self.order.into_iter().map(|entry| &objects[entry as usize]))
    }
}

/// Of the length and a few of the bytes, so that it has no branch on the length.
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

fn rare_object<'py>(py: Python<'py>, token: &Found<'_>) -> PyResult<Bound<'py, PyAny>> {
    match token {
        Found::Doctype(tagsift::Doctype { name, public_id, system_id, force_quirks }) => {
            py.get_type::<Doctype>().call1((name, public_id, system_id, force_quirks))
        }
        Found::ProcessingInstruction(instruction) => {
            py.get_type::<ProcessingInstruction>().call1((&instruction.target, &instruction.data))
        }
        unknown => Err(PyNotImplementedError::new_err(format!("{unknown:?}"))),
    }
}
