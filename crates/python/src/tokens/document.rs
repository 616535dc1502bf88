//! `tokenize`: the tokens of a whole document.

use std::borrow::Cow;

use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::PyList;
use self_cell::self_cell;
use tagsift::{Options, Tokenizer};

use super::batch::Batch;
use crate::arguments::{self, Html, Text, detached};

/// The tokens in a batch. It bounds the memory used, and the work wasted on a loop that ends early.
const BATCH: usize = 4096;

type Decoded<'a> = Cow<'a, str>;

self_cell! {
    struct Document {
        owner: Html,
        #[covariant]
        dependent: Decoded,
    }
}

self_cell! {
    struct Reading {
        owner: Document,
        #[covariant]
        dependent: Tokenizer,
    }
}

/// An iterator over the document's tokens: those that a browser's parser sees.
///
/// `html` is `str` or `bytes`. For bytes, `content_type` is the HTTP header, and `encoding`
/// overrides what it and the page declare. With `scripting`, the content of `noscript` is text.
#[pyfunction]
#[pyo3(signature = (html, *, content_type=None, encoding=None, scripting=false))]
pub(crate) fn tokenize<'py>(
    py: Python<'py>,
    html: Html,
    content_type: Option<Text>,
    encoding: Option<&str>,
    scripting: bool,
) -> PyResult<Bound<'py, PyAny>> {
    let hints = arguments::hints(content_type, encoding)?;
    let options = Options::new().scripting(scripting);
    let reading = detached(py, html.as_bytes().len(), || {
        let document = Document::new(html, |html| html.decode(hints));
        Reading::new(document, |text| Tokenizer::with_options(text.borrow_dependent(), options))
    });
    // Python steps through a list several times faster than it calls into this module.
    static FLATTEN: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    let flatten = FLATTEN.get_or_try_init(py, || {
        py.import("itertools")?.getattr("chain")?.getattr("from_iterable").map(Bound::unbind)
    })?;
    flatten.bind(py).call1((Batches(reading),))
}

/// An iterator over lists of tokens.
#[pyclass(module = "tagsift")]
struct Batches(Reading);

#[pymethods]
impl Batches {
    fn __iter__(slf: Bound<'_, Self>) -> Bound<'_, Self> {
        slf
    }

    fn __next__<'py>(&mut self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyList>>> {
        py.check_signals()?;
        self.0.with_dependent_mut(|document, tokenizer| {
            let left = document.borrow_dependent().len().saturating_sub(tokenizer.span().end);
            if left == 0 {
                return Ok(None);
            }
            let batch = detached(py, left, || {
                let mut batch = Batch::new(left);
                while batch.len() < BATCH {
                    let Some(token) = tokenizer.next() else { break };
                    batch.push(token, tokenizer.source(), |string| string);
                }
                batch
            });
            (batch.len() > 0).then(|| batch.into_list(py)).transpose()
        })
    }
}
