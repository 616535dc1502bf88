//! `Archive`: the records of a WARC archive, as dicts or as Arrow batches.

mod arrow;
mod chunks;
mod columns;
mod many;
mod reader;
mod rows;
mod step;

use std::fs::File;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use pyo3::exceptions::{PyOSError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyCapsule, PyDict, PyIterator, PyList, PyTuple};
use pyo3::{PyTraverseError, PyVisit};
use tagsift_extract::internal::{check_address, is_url, without_credentials};
use tagsift_extract::{Format, Options, ProblemKind, Record, Run};

use crate::settings::Settings;
use crate::{arguments, record};
use reader::{Plan, Reader};
use rows::Source;

/// The records of `read_warc` or `extract_many`. It can be read once.
///
/// It is an iterator of dicts, and an Arrow stream that pyarrow, Polars and DuckDB accept.
#[pyclass(module = "tagsift", frozen)]
pub(crate) struct Archive {
    reader: Reader,
    /// A record with nothing in it, which gives the schema.
    empty: Record,
}

#[pymethods]
impl Archive {
    /// `input` is an iterator of chunks, a list of inputs, the path of one archive, or a tuple of
    /// pages, URLs and content types. `report` is called with the arguments of each `ArchiveError`.
    #[staticmethod]
    #[expect(clippy::too_many_arguments, reason = "they are those of `read_warc`")]
    fn _open(
        input: Bound<'_, PyAny>,
        source: arguments::Text,
        report: Py<PyAny>,
        settings: Settings<'_>,
        status: &str,
        max_page_size: Option<usize>,
        url: Option<String>,
        jobs: Option<usize>,
    ) -> PyResult<Self> {
        let mut options = settings.options()?;
        let empty = options.page().empty_record();
        options.statuses = status.parse().map_err(arguments::invalid)?;
        options.max_page_size = max_page_size.unwrap_or(options.max_page_size);
        url.as_deref().map(check_address).transpose().map_err(arguments::invalid)?;
        options.url = url;
        if jobs.is_some_and(|jobs| !(1..=4096).contains(&jobs)) {
            return Err(PyValueError::new_err("jobs must be from 1 to 4096"));
        }
        let plan = if let Ok(chunks) = input.cast::<PyIterator>() {
            let reader = Reader::open(chunks.clone(), source.as_str(), options, report)?;
            return Ok(Self { reader, empty });
        } else if input.is_instance_of::<PyList>() {
            Plan::Inputs(input.extract()?)
        } else if let Ok(columns) = input.cast::<PyTuple>() {
            let given = columns.iter().enumerate().filter(|(_, column)| !column.is_none());
            let sources = given.map(|(cell, column)| Source::new(&column, cell));
            Plan::Pages(sources.collect::<PyResult<_>>()?)
        } else {
            Plan::Archive(File::open(input.extract::<PathBuf>()?)?, source.as_str().into())
        };
        let jobs = jobs.and_then(NonZeroUsize::new);
        Ok(Self { reader: Reader::planned(plan, options, jobs, report), empty })
    }

    /// If `path` is a URL, its name in records and messages, which has no credentials.
    #[staticmethod]
    fn _url(path: PathBuf) -> Option<String> {
        is_url(&path).then(|| without_credentials(&path.to_string_lossy()))
    }

    #[staticmethod]
    fn _list(py: Python<'_>, list: PathBuf, prefix: &str) -> PyResult<Vec<std::ffi::OsString>> {
        let paths =
            py.detach(|| Run::new(Options::default(), Format::Json).read_list(&list, prefix));
        let paths = paths.map_err(|problem| match problem.kind() {
            ProblemKind::Unreadable => PyOSError::new_err(problem.to_string()),
            _ => PyValueError::new_err(problem.to_string()),
        })?;
        Ok(paths.into_iter().map(PathBuf::into_os_string).collect())
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        self.reader.traverse(&visit)
    }

    fn __iter__(slf: Bound<'_, Self>) -> Bound<'_, Self> {
        slf
    }

    fn __next__<'py>(&self, py: Python<'py>) -> PyResult<Option<Option<Bound<'py, PyDict>>>> {
        let row = py.detach(|| self.reader.next())?;
        row.map(|row| row.map(|record| record::to_dict(py, &record)).transpose()).transpose()
    }

    /// A dict of what has been read, skipped and lost so far.
    #[getter]
    fn counts<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let counts = self.reader.counts();
        let numbers = [
            ("pages", counts.pages),
            ("truncated", counts.truncated),
            ("html_bytes", counts.html_bytes),
            ("input_bytes", counts.input_bytes),
            ("damaged", counts.damaged),
            ("refused", counts.refused),
        ];
        let skipped = counts.skipped().filter(|(_, count)| *count > 0);
        let skipped = skipped.map(|(reason, count)| (reason.name(), count)).into_py_dict(py)?;
        let dict = numbers.into_py_dict(py)?;
        if counts.unreadable > 0 {
            dict.set_item("unreadable", counts.unreadable)?;
        }
        dict.set_item("skipped", skipped)?;
        Ok(dict)
    }

    /// Stops reading, and closes the file if it was given as a path.
    fn close(&self, py: Python<'_>) -> PyResult<()> {
        self.reader.close(py)
    }

    fn __enter__(slf: Bound<'_, Self>) -> Bound<'_, Self> {
        slf
    }

    #[pyo3(signature = (*_exception))]
    fn __exit__(&self, _exception: &Bound<'_, PyAny>) -> PyResult<()> {
        self.close(_exception.py())
    }

    fn __repr__(&self) -> String {
        format!("<tagsift.Archive: {}>", self.reader.counts())
    }

    /// The schema of the records, for the Arrow PyCapsule interface.
    fn __arrow_c_schema__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyCapsule>> {
        arrow::schema_capsule(py, &self.empty)
    }

    /// The records in batches, for the Arrow PyCapsule interface. The schema is always their own.
    #[pyo3(signature = (requested_schema=None))]
    fn __arrow_c_stream__<'py>(
        slf: Py<Self>,
        py: Python<'py>,
        requested_schema: Option<&Bound<'py, PyAny>>,
    ) -> PyResult<Bound<'py, PyCapsule>> {
        let _ = requested_schema;
        // Consumers may take a stream just for its schema, so only the first batch claims the records.
        let (archive, mut claimed) = (slf.clone_ref(py), false);
        arrow::stream_capsule(py, &slf.get().empty, move || {
            let Self { reader, empty } = archive.get();
            if !claimed && reader.start() {
                // A second query would silently miss the rows that the first one took.
                return Err(PyValueError::new_err("an archive is read once; call read_warc again"));
            }
            claimed = true;
            arrow::batch(reader, empty)
        })
    }
}
