//! `tokenize`: the tokens of a whole document.

use std::borrow::Cow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use self_cell::self_cell;
use tagsift::{Options, Tokenizer};

use super::batch::Batch;
use crate::arguments::{self, Html, Text};
use crate::gil::detached;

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
    let refill = Refill { reading: reading.into(), batch: None.into(), ended: false.into() };
    flatten.bind(py).call1((Turns(Py::new(py, refill)?),))
}

/// What `itertools.chain` flattens: a [`Refill`], then the batch that it made, and so on.
///
/// `chain` drops this iterator when it raises, and overwrites a batch if a second thread enters
/// meanwhile. So this one never raises and never lets go of the GIL. The work is done in a
/// `Refill`, which `chain` keeps after an exception.
#[pyclass(module = "tagsift", frozen)]
struct Turns(Py<Refill>);

#[pymethods]
impl Turns {
    fn __iter__(slf: Bound<'_, Self>) -> Bound<'_, Self> {
        slf
    }

    fn __next__(&self, py: Python<'_>) -> Option<Py<PyAny>> {
        let refill = self.0.get();
        let more = || !refill.ended.load(Ordering::Relaxed);
        refill.batch().take().or_else(|| more().then(|| self.0.clone_ref(py).into_any()))
    }
}

/// An empty iterator that makes the next batch when it is asked for an item.
#[pyclass(module = "tagsift", frozen)]
struct Refill {
    reading: Mutex<Reading>,
    /// An iterator over a list of tokens.
    batch: Mutex<Option<Py<PyAny>>>,
    ended: AtomicBool,
}

impl Refill {
    fn batch(&self) -> MutexGuard<'_, Option<Py<PyAny>>> {
        self.batch.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[pymethods]
impl Refill {
    fn __iter__(slf: Bound<'_, Self>) -> Bound<'_, Self> {
        slf
    }

    fn __next__(&self, py: Python<'_>) -> PyResult<Option<Py<PyAny>>> {
        let mut reading = self.reading.try_lock().map_err(|_| {
            PyRuntimeError::new_err("the tokens are being read already; give each thread its own")
        })?;
        py.check_signals()?;
        let (tokens, ended) = reading.with_dependent_mut(|document, tokenizer| {
            let left = document.borrow_dependent().len().saturating_sub(tokenizer.span().end);
            let batch = detached(py, left, || {
                let mut batch = Batch::new(left);
                while batch.len() < BATCH {
                    let Some(token) = tokenizer.next() else { break };
                    batch.push(token, tokenizer.source(), |string| string);
                }
                batch
            });
            let ended = batch.len() < BATCH;
            (batch.into_list(py), ended)
        });
        let tokens = tokens?.try_iter()?.into_any().unbind();
        *self.batch() = Some(tokens);
        self.ended.store(ended, Ordering::Relaxed);
        Ok(None)
    }
}
