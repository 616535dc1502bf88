//! Where a start tag keeps its attributes. A program reads none of most tags' attributes, and often
//! only one of the others', so they stay in the tag's source until Python asks for them all.

use std::ops::Range;
use std::sync::OnceLock;

use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString};
use tagsift::Tokenizer;

use super::items::Items;

/// A look-up reads the source anew. In a longer tag, many look-ups would take quadratic time.
const LONGEST_REREAD: usize = 1024;

/// The sources of a batch's start tags. It is a Python object and not an `Arc`, because Python's
/// reference count needs no atomic instruction.
#[pyclass(module = "tagsift", frozen)]
pub(super) struct Sources(pub(super) String);

pub(super) struct Store {
    /// A string, and the part of it that is the tag. `None` if Python made the tag.
    source: Option<(Py<Sources>, Range<usize>)>,
    /// For a loop over them all.
    items: OnceLock<Py<Items>>,
    /// For other uses of them all, and for look-ups in a long tag.
    dict: OnceLock<Py<PyDict>>,
}

impl Store {
    pub(super) fn written(sources: Py<Sources>, range: Range<usize>) -> Self {
        Self { source: Some((sources, range)), items: OnceLock::new(), dict: OnceLock::new() }
    }

    pub(super) fn given(dict: Py<PyDict>) -> Self {
        Self { source: None, items: OnceLock::new(), dict: dict.into() }
    }

    fn reread(&self) -> tagsift::Attributes<'_> {
        // With the tags that follow it in sight, the tokenizer can take its fastest lane.
        let rest = self.source.as_ref().map_or("", |(all, range)| &all.get().0[range.start..]);
        match Tokenizer::manual(rest).next() {
            Some(tagsift::Token::StartTag(tag)) => tag.attributes,
            _ => tagsift::Attributes::default(),
        }
    }

    fn prefers_source(&self) -> bool {
        self.dict.get().is_none()
            && self.source.as_ref().is_some_and(|(_, range)| range.len() <= LONGEST_REREAD)
    }

    /// All of them. Equal tags of a batch share this dict, so it must never be handed to Python code.
    pub(super) fn dict<'py>(&self, py: Python<'py>) -> PyResult<&Bound<'py, PyDict>> {
        if let Some(dict) = self.dict.get() {
            return Ok(dict.bind(py));
        }
        let dict = PyDict::new(py);
        for attribute in self.reread() {
            dict.set_item(name(py, &attribute.name), attribute.value)?;
        }
        Ok(self.dict.get_or_init(|| dict.unbind()).bind(py))
    }

    /// A long tag gets a dict's view, because `in` searches `Items` from the start each time.
    pub(super) fn items<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        if !self.prefers_source() {
            return self.dict(py)?.call_method0(intern!(py, "items"));
        } else if let Some(items) = self.items.get() {
            return Ok(items.bind(py).clone().into_any());
        }
        // Room for nearly any tag: growing would cost half of what the tuple gains.
        let mut pairs = Vec::with_capacity(8);
        for attribute in self.reread() {
            pairs.push((name(py, &attribute.name), attribute.value).into_pyobject(py)?);
        }
        let items = Items::new(py, pairs)?;
        Ok(self.items.get_or_init(|| items).bind(py).clone().into_any())
    }

    pub(super) fn len(&self, py: Python<'_>) -> PyResult<usize> {
        Ok(if self.prefers_source() { self.reread().len() } else { self.dict(py)?.len() })
    }

    pub(super) fn get<'py>(&self, key: &Bound<'py, PyAny>) -> PyResult<Option<Bound<'py, PyAny>>> {
        // The library would find a name in any case, which a dict does not.
        if self.prefers_source()
            && let Ok(name) = key.extract::<&str>()
            && !name.bytes().any(|byte| byte.is_ascii_uppercase())
        {
            let value = self.reread().get(name);
            return Ok(value.map(|value| PyString::new(key.py(), &value).into_any()));
        }
        self.dict(key.py())?.get_item(key)
    }
}

/// The commonest names are made, and hashed, once.
fn name<'py>(py: Python<'py>, name: &str) -> Bound<'py, PyString> {
    macro_rules! interned {
        ($($common:literal)*) => {
            match name {
                $($common => intern!(py, $common).clone(),)*
                _ => PyString::new(py, name),
            }
        };
    }
    interned!("alt" "class" "content" "height" "href" "id" "name" "rel" "src" "style" "target"
        "title" "type" "value" "width")
}
