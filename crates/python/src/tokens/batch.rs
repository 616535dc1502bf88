//! A run of tokens, gathered without the GIL.
//!
//! Making a Python object costs more than finding its token, and most tokens repeat: `</div>`,
//! `<li>`, a line's indent. The objects are immutable, so equal tokens in a batch share one.

use std::ops::Range;
use std::sync::Arc;

use pyo3::exceptions::PyNotImplementedError;
use pyo3::prelude::*;
use pyo3::types::{PyList, PyString};
use tagsift::Token as Found;
use xxhash_rust::xxh3::xxh3_64;

use super::attributes::Store;
use super::classes::{Cdata, Character, Comment, Doctype, EndTag, ProcessingInstruction, StartTag};

/// Longer strings seldom repeat, and are not looked up.
const LONGEST_SHARED: usize = 128;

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

struct Entry {
    kind: Kind,
    string: Range<usize>,
    /// For a start tag the entry of its name, and for a rare token its place among them.
    link: usize,
}

pub(super) struct Batch {
    /// The sources of start tags, which the tags' objects keep.
    sources: String,
    /// All other strings.
    strings: String,
    rare: Vec<Found<'static>>,
    /// One for each object to make.
    entries: Vec<Entry>,
    /// The entry of each token.
    order: Vec<usize>,
    /// By a string's hash, the entry that last had it. A collision only costs an object.
    seen: Vec<u32>,
}

impl Batch {
    /// A batch for about `size` bytes of HTML.
    pub(super) fn new(size: usize) -> Self {
        let tokens = (size / 32).clamp(16, 4096);
        Self {
            sources: String::with_capacity(tokens * 16),
            strings: String::with_capacity(tokens * 16),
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

    /// Adds `token`, which was written as `source`.
    #[inline(always)]
    pub(super) fn push(&mut self, token: &Found<'_>, source: &str) {
        let entry = match token {
            Found::StartTag(tag) => {
                let kind = if tag.self_closing { Kind::SelfClosingTag } else { Kind::StartTag };
                self.entry(kind, source, |batch| batch.plain(Kind::Name, &tag.name))
            }
            Found::EndTag(tag) => self.plain(Kind::EndTag, &tag.name),
            Found::Character(data) => self.plain(Kind::Character, data),
            Found::Comment(data) => self.plain(Kind::Comment, data),
            Found::Cdata(data) => self.plain(Kind::Cdata, data),
            rare => {
                self.entries.push(Entry { kind: Kind::Rare, string: 0..0, link: self.rare.len() });
                self.rare.push(rare.clone().into_owned());
                self.entries.len() - 1
            }
        };
        self.order.push(entry);
    }

    #[inline(always)]
    fn plain(&mut self, kind: Kind, string: &str) -> usize {
        self.entry(kind, string, |_| 0)
    }

    /// Finds or adds an entry.
    #[inline(always)]
    fn entry(&mut self, kind: Kind, string: &str, link: impl FnOnce(&mut Self) -> usize) -> usize {
        let slot = (string.len() <= LONGEST_SHARED)
            .then(|| (xxh3_64(string.as_bytes()) as usize ^ kind as usize) & (self.seen.len() - 1));
        if let Some(index) = slot.map(|slot| self.seen[slot] as usize)
            && let Some(entry) = self.entries.get(index)
            && entry.kind == kind
        {
            let range = entry.string.clone();
            if self.store(kind).as_bytes()[range] == *string.as_bytes() {
                return index;
            }
        }
        let link = link(self);
        let store = self.store(kind);
        store.push_str(string);
        let string = store.len() - string.len()..store.len();
        let index = self.entries.len();
        self.entries.push(Entry { kind, string, link });
        if let Some(slot) = slot {
            self.seen[slot] = index as u32;
        }
        index
    }

    #[inline(always)]
    fn store(&mut self, kind: Kind) -> &mut String {
        match kind {
            Kind::StartTag | Kind::SelfClosingTag => &mut self.sources,
            _ => &mut self.strings,
        }
    }

    pub(super) fn into_list(self, py: Python<'_>) -> PyResult<Bound<'_, PyList>> {
        let sources = Arc::new(self.sources);
        let mut objects: Vec<Bound<'_, PyAny>> = Vec::with_capacity(self.entries.len());
        for Entry { kind, string, link } in self.entries {
            let text = || PyString::new(py, &self.strings[string.clone()]);
            objects.push(match kind {
                Kind::Name => text().into_any(),
                Kind::StartTag | Kind::SelfClosingTag => {
                    let attributes = Store::written(sources.clone(), string);
                    let tag = StartTag::of(
                        objects[link].clone(),
                        attributes,
                        kind == Kind::SelfClosingTag,
                    );
                    Bound::new(py, tag)?.into_any()
                }
                Kind::EndTag => Bound::new(py, EndTag::new(text()))?.into_any(),
                Kind::Character => Bound::new(py, Character::new(text()))?.into_any(),
                Kind::Comment => Bound::new(py, Comment::new(text()))?.into_any(),
                Kind::Cdata => Bound::new(py, Cdata::new(text()))?.into_any(),
                Kind::Rare => rare_object(py, &self.rare[link])?,
            });
        }
        PyList::new(py, self.order.into_iter().map(|entry| &objects[entry]))
    }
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
