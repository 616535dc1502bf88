//! The records of an archive, shared by its Python object and its Arrow streams.
//!
//! Reading takes the GIL while it holds the lock on the records, so nobody may wait for that lock.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyIterator;
use pyo3::{PyTraverseError, PyVisit};
use tagsift_extract::{Counts, Options, Problem, ProblemKind, Record, Records};

use super::chunks::Chunks;

enum State {
    Open {
        records: Box<Records<Chunks>>,
        failures: Receiver<PyErr>,
    },
    Ended,
    /// By the caller, or by a failure of the file.
    Closed,
}

pub(super) struct Reader {
    state: Mutex<State>,
    counts: Mutex<Counts>,
    started: AtomicBool,
    report: Py<PyAny>,
    /// The iterator in `state`, for the cycle collector, which cannot wait for a lock.
    chunks: Weak<Py<PyIterator>>,
}

impl Reader {
    pub(super) fn open(
        chunks: Bound<'_, PyIterator>,
        source: &str,
        options: Options,
        report: Py<PyAny>,
    ) -> PyResult<Self> {
        let (py, (sender, failures)) = (chunks.py(), mpsc::channel());
        let iterator = Arc::new(chunks.unbind());
        let chunks = Arc::downgrade(&iterator);
        let input = Chunks::new(iterator, sender);
        let records = py.detach(|| Box::new(Records::new(input, source, options)));
        if let Ok(failure) = failures.try_recv() {
            return Err(failure);
        }
        let state = State::Open { records, failures }.into();
        Ok(Self { state, counts: Mutex::default(), started: false.into(), report, chunks })
    }

    /// Shows the cycle collector the handler and the file, either of which may lead back here.
    pub(super) fn traverse(&self, visit: &PyVisit<'_>) -> Result<(), PyTraverseError> {
        visit.call(&self.report)?;
        visit.call(self.chunks.upgrade().as_deref())
    }

    /// Notes that reading has begun, and says whether it had before.
    pub(super) fn start(&self) -> bool {
        self.started.swap(true, Ordering::Relaxed)
    }

    /// The next record, after reporting the problems before it. Call it without the GIL.
    pub(super) fn next(&self) -> PyResult<Option<Record>> {
        self.start();
        loop {
            match self.next_item()? {
                Some(Err(problem)) => self.report(&problem)?,
                item => return Ok(item.and_then(Result::ok)),
            }
        }
    }

    fn next_item(&self) -> PyResult<Option<Result<Record, Problem>>> {
        let mut state = self.state()?;
        let (records, failures) = match &mut *state {
            State::Open { records, failures } => (records, failures),
            State::Ended => return Ok(None),
            State::Closed => return Err(PyValueError::new_err("the archive is closed")),
        };
        let item = records.next();
        if let Ok(failure) = failures.try_recv() {
            *state = State::Closed;
            return Err(failure);
        }
        self.counts.lock().unwrap_or_else(PoisonError::into_inner).clone_from(records.counts());
        if item.is_none() {
            *state = State::Ended;
        }
        Ok(item)
    }

    fn report(&self, problem: &Problem) -> PyResult<()> {
        let kind = if problem.kind() == ProblemKind::Refused { "refused" } else { "damaged" };
        let arguments = (problem.to_string(), kind, problem.offset());
        attached(|py| self.report.bind(py).call1(arguments).map(drop))
    }

    pub(super) fn counts(&self) -> Counts {
        self.counts.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    pub(super) fn close(&self) -> PyResult<()> {
        *self.state()? = State::Closed;
        Ok(())
    }

    fn state(&self) -> PyResult<MutexGuard<'_, State>> {
        self.state.try_lock().map_err(|_| {
            PyRuntimeError::new_err("the archive is being read already; give each thread its own")
        })
    }
}

/// Does `work` with the GIL. Arrow's consumers read on threads that may outlive the interpreter.
fn attached(work: impl FnOnce(Python<'_>) -> PyResult<()>) -> PyResult<()> {
    Python::try_attach(work).unwrap_or_else(|| Err(PyRuntimeError::new_err("Python is exiting")))
}
