//! `Stream`: the tokens of a document that comes in chunks.

use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyList;
use tagsift::{Encoding, EncodingHints, Options};

use super::batch::Batch;
use crate::arguments::{self, Html, Text};
use crate::errors::LimitError;
use crate::gil::detached;

/// A tokenizer that is fed chunks, all `bytes` or all `str`, cut anywhere.
///
/// It gives the tokens of `tokenize`, whose arguments it shares, except that text may come in
/// several pieces. A tag or comment longer than `max_token_size` bytes raises `LimitError`.
#[pyclass(module = "tagsift")]
pub(crate) struct Stream {
    stream: tagsift::Stream,
    options: Options,
    max_token_size: usize,
    /// Whether the chunks are `str`. The first one decides.
    takes_text: Option<bool>,
    finished: bool,
}

#[pymethods]
impl Stream {
    #[new]
    #[pyo3(signature = (*, content_type=None, encoding=None, scripting=false, max_token_size=None))]
    fn new(
        content_type: Option<Text>,
        encoding: Option<&str>,
        scripting: bool,
        max_token_size: Option<usize>,
    ) -> PyResult<Self> {
        let options = Options::new().scripting(scripting);
        let max_token_size = max_token_size.unwrap_or(tagsift::Stream::DEFAULT_MAX_TOKEN_LEN);
        let hints = arguments::hints(content_type, encoding)?;
        let stream = tagsift::Stream::with_options(options, hints).max_token_len(max_token_size);
        Ok(Self { stream, options, max_token_size, takes_text: None, finished: false })
    }

    /// Adds the next chunk, and returns the list of tokens that it completes.
    fn feed<'py>(&mut self, py: Python<'py>, chunk: Html) -> PyResult<Bound<'py, PyList>> {
        if self.finished {
            return Err(PyValueError::new_err(
                "the stream is finished; make a new one for each document",
            ));
        }
        let is_text = matches!(chunk, Html::Text(_));
        if is_text && self.takes_text.is_none() {
            let utf8 = Encoding::for_label(b"utf-8").expect("a label of the standard");
            self.stream =
                tagsift::Stream::with_options(self.options, EncodingHints::new().force(utf8))
                    .max_token_len(self.max_token_size);
        }
        if *self.takes_text.get_or_insert(is_text) != is_text {
            return Err(PyTypeError::new_err("a stream's chunks must be all bytes or all str"));
        }
        let bytes = chunk.as_bytes();
        self.tokens_after(py, bytes.len(), |stream| stream.feed(bytes))
    }

    /// Ends the document, and returns the list of its last tokens.
    fn finish<'py>(&mut self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        self.finished = true;
        self.tokens_after(py, 0, tagsift::Stream::finish)
    }

    /// The name of the encoding in use. None until it has been chosen, and for chunks of `str`.
    #[getter]
    fn encoding(&self) -> Option<&'static str> {
        let (encoding, _) = self.stream.encoding().filter(|_| self.takes_text != Some(true))?;
        Some(encoding.name())
    }
}

impl Stream {
    fn tokens_after<'py>(
        &mut self,
        py: Python<'py>,
        size: usize,
        step: impl FnOnce(&mut tagsift::Stream) + Send,
    ) -> PyResult<Bound<'py, PyList>> {
        let batch = detached(py, size, || {
            step(&mut self.stream);
            let mut batch = Batch::new(size);
            loop {
                match self.stream.next_spanned() {
                    Ok(Some(found)) => {
                        batch.push(found.token, found.source, |string| string.into_owned().into())
                    }
                    Err(error) if self.finished || batch.len() == 0 => {
                        return Err(LimitError::new_err(error.to_string()));
                    }
                    // The stream repeats its error, so these tokens are returned and the next call raises it.
                    Ok(None) | Err(_) => return Ok(batch),
                }
            }
        });
        batch?.into_list(py)
    }
}
