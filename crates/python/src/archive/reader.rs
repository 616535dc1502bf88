//! The records of an archive, shared by its Python object and its Arrow streams.
//!
//! Reading takes the GIL while it holds the lock on the records, so nobody may wait for that lock.

use std::fs::File;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::Duration;
use std::{mem, thread};

use pyo3::exceptions::{PyOSError, PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyIterator;
use pyo3::{PyTraverseError, PyVisit};
use tagsift_extract::{Counts, Format, Options, Record, Records, Run, RunRecords};

use super::chunks::Chunks;
use super::many::Many;
use super::rows::Source;
use super::step::{Loss, Step};
use crate::gil::attached;

/// While waiting for a record, how often to check for Ctrl-C.
const SIGNAL_INTERVAL: Duration = Duration::from_millis(100);

/// What is read on all cores.
pub(super) enum Plan {
    Inputs(Vec<PathBuf>),
    /// An open file and its name.
    Archive(File, String),
    Pages(Vec<Source>),
}

enum State {
    /// A Python file, which is read on the caller's thread.
    Open {
        records: Box<Records<Chunks>>,
        failures: Receiver<PyErr>,
    },
    /// Threads start with the first record, so that a process may fork until then.
    Planned(Box<(Plan, Options, Option<NonZeroUsize>)>),
    Running(Box<RunRecords>),
    Many(Box<Many>),
    Ended,
    /// The caller has closed it, or the file has raised an exception.
    Closed,
}

pub(super) struct Reader {
    state: Mutex<State>,
    counts: Mutex<Counts>,
    started: AtomicBool,
    report: Py<PyAny>,
    /// The iterators in `state`, for the cycle collector, which cannot wait for a lock.
    iterators: Vec<Weak<Py<PyIterator>>>,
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
        let iterators = vec![Arc::downgrade(&iterator)];
        let input = Chunks::new(iterator, sender);
        let records = py.detach(|| Box::new(Records::new(input, source, options)));
        if let Ok(failure) = failures.try_recv() {
            return Err(failure);
        }
        Ok(Self::new(State::Open { records, failures }, report, iterators))
    }

    pub(super) fn planned(
        plan: Plan,
        options: Options,
        jobs: Option<NonZeroUsize>,
        report: Py<PyAny>,
    ) -> Self {
        let sources = if let Plan::Pages(sources) = &plan { &sources[..] } else { &[] };
        let iterators = sources.iter().filter_map(|source| match source {
            Source::Items { items, .. } => Some(Arc::downgrade(items)),
            Source::Arrow { .. } => None,
        });
        let iterators = iterators.collect();
        Self::new(State::Planned((plan, options, jobs).into()), report, iterators)
    }

    fn new(state: State, report: Py<PyAny>, iterators: Vec<Weak<Py<PyIterator>>>) -> Self {
        Self {
            state: state.into(),
            counts: Mutex::default(),
            started: false.into(),
            report,
            iterators,
        }
    }

    /// Shows the cycle collector the handler and the input, either of which may lead back here.
    pub(super) fn traverse(&self, visit: &PyVisit<'_>) -> Result<(), PyTraverseError> {
        visit.call(&self.report)?;
        self.iterators.iter().try_for_each(|iterator| visit.call(iterator.upgrade().as_deref()))
    }

    /// Notes that reading has begun, and says whether it had before.
    pub(super) fn start(&self) -> bool {
        self.started.swap(true, Ordering::Relaxed)
    }

    /// The next row, after reporting the problems before it. Call it without the GIL.
    pub(super) fn next(&self) -> PyResult<Option<Option<Record>>> {
        self.start();
        loop {
            match self.step()? {
                None => return Ok(None),
                Some(Step::Row(row)) => return Ok(Some(row)),
                Some(Step::Loss(Loss { message, kind, source, offset })) => {
                    let arguments = (message, kind, source, offset);
                    attached(|py| self.report.bind(py).call1(arguments).map(drop))?;
                }
            }
        }
    }

    fn step(&self) -> PyResult<Option<Step>> {
        let mut state = self.state()?;
        if matches!(*state, State::Planned(_))
            && let State::Planned(planned) = mem::replace(&mut *state, State::Closed)
        {
            *state = launch(*planned)?;
        }
        let (step, counts) = match &mut *state {
            State::Open { records, failures } => {
                let outcome = records.next();
                if let Ok(failure) = failures.try_recv() {
                    *state = State::Closed;
                    return Err(failure);
                }
                (outcome.map(Step::from), records.counts())
            }
            State::Running(records) => {
                while !records.wait(SIGNAL_INTERVAL) {
                    attached(|py| py.check_signals())?;
                }
                (records.next().map(Step::from), records.counts())
            }
            State::Many(many) => (many.next()?, &many.counts),
            State::Ended => return Ok(None),
            _ => return Err(PyValueError::new_err("the archive is closed")),
        };
        self.counts.lock().unwrap_or_else(PoisonError::into_inner).clone_from(counts);
        if step.is_none() {
            *state = State::Ended;
        }
        Ok(step)
    }

    pub(super) fn counts(&self) -> Counts {
        self.counts.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    pub(super) fn close(&self, py: Python<'_>) -> PyResult<()> {
        let state = mem::replace(&mut *self.state()?, State::Closed);
        // A run waits for its threads.
        if let State::Running(records) = state {
            py.detach(|| drop(records));
        }
        Ok(())
    }

    fn state(&self) -> PyResult<MutexGuard<'_, State>> {
        self.state.try_lock().map_err(|_| {
            PyRuntimeError::new_err("the archive is being read already; give each thread its own")
        })
    }
}

fn launch((plan, options, jobs): (Plan, Options, Option<NonZeroUsize>)) -> PyResult<State> {
    let jobs = jobs.or_else(|| thread::available_parallelism().ok()).unwrap_or(NonZeroUsize::MIN);
    let run = |options| Run::new(options, Format::Json).jobs(jobs);
    let records = match plan {
        Plan::Inputs(inputs) => run(options).records(inputs),
        Plan::Archive(file, source) => run(options).archive_records(file, &source),
        Plan::Pages(sources) => return Ok(State::Many(Many::new(sources, options, jobs)?.into())),
    };
    Ok(State::Running(records.map_err(|error| PyOSError::new_err(error.to_string()))?.into()))
}
