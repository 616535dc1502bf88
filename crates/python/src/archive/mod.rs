//! `Archive`: the records of a WARC archive, as dicts or as Arrow batches.

mod arrow;
mod chunks;
mod columns;
mod reader;

use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyCapsule, PyDict, PyIterator};
use pyo3::{PyTraverseError, PyVisit};
use tagsift_extract::Record;

use crate::settings::Settings;
use crate::{arguments, record};
use reader::Reader;

/// The pages of a WARC archive, from `read_warc`. It can be read once.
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
    /// `report` is called with the message, kind and offset of each problem.
    #[staticmethod]
    fn _open(
        chunks: Bound<'_, PyIterator>,
        source: arguments::Text,
        report: Py<PyAny>,
        settings: Settings<'_>,
        status: &str,
        max_page_size: Option<usize>,
    ) -> PyResult<Self> {
        let mut options = settings.options()?;
        let empty = options.page().empty_record();
        options.statuses = status.parse().map_err(arguments::invalid)?;
        options.max_page_size = max_page_size.unwrap_or(options.max_page_size);
        Ok(Self { reader: Reader::open(chunks, source.as_str(), options, report)?, empty })
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        self.reader.traverse(&visit)
    }

    fn __iter__(slf: Bound<'_, Self>) -> Bound<'_, Self> {
        slf
    }

    fn __next__<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyDict>>> {
        let record = py.detach(|| self.reader.next())?;
        record.map(|record| record::to_dict(py, &record)).transpose()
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
        dict.set_item("skipped", skipped)?;
        Ok(dict)
    }

    /// Stops reading, and closes the file if it was given as a path.
    fn close(&self) -> PyResult<()> {
        self.reader.close()
    }

    fn __enter__(slf: Bound<'_, Self>) -> Bound<'_, Self> {
        slf
    }

    #[pyo3(signature = (*_exception))]
    fn __exit__(&self, _exception: &Bound<'_, PyAny>) -> PyResult<()> {
        self.close()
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
        arrow::stream_capsule(py, slf)
    }
}
