//! A Python iterator of `bytes` as an `io::Read`, which takes the GIL only for each new chunk.

use std::io::{self, Cursor, Read};
use std::sync::Arc;
use std::sync::mpsc::Sender;

use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::PyIterator;

pub(super) struct Chunks {
    iterator: Arc<Py<PyIterator>>,
    current: Option<Cursor<PyBackedBytes>>,
    /// Takes what the iterator raises, so that it reaches the caller as it is, and at once.
    failures: Sender<PyErr>,
}

impl Chunks {
    pub(super) fn new(iterator: Arc<Py<PyIterator>>, failures: Sender<PyErr>) -> Self {
        Self { iterator, current: None, failures }
    }

    /// Moves to the next chunk. False at the end.
    fn advance(&mut self, py: Python<'_>) -> PyResult<bool> {
        self.current = None;
        let Some(chunk) = self.iterator.bind(py).clone().next() else { return Ok(false) };
        self.current = Some(Cursor::new(chunk?.extract()?));
        Ok(true)
    }
}

impl Read for Chunks {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let read = self.current.as_mut().map_or(Ok(0), |chunk| chunk.read(buffer))?;
            if read > 0 || buffer.is_empty() {
                return Ok(read);
            }
            match Python::try_attach(|py| self.advance(py)) {
                Some(Ok(true)) => {}
                Some(Ok(false)) => return Ok(0),
                Some(Err(failure)) => {
                    self.failures.send(failure).map_err(|_| io::ErrorKind::BrokenPipe)?;
                    return Err(io::Error::other("the file raised an exception"));
                }
                None => return Err(io::Error::other("Python is exiting")),
            }
        }
    }
}
