//! The [Arrow PyCapsule interface](https://arrow.apache.org/docs/format/CDataInterface/PyCapsuleInterface.html).

use std::io;

use arrow_array::ffi::FFI_ArrowSchema;
use arrow_array::ffi_stream::FFI_ArrowArrayStream;
use arrow_array::{RecordBatch, RecordBatchIterator, make_array};
use arrow_buffer::NullBuffer;
use arrow_schema::ArrowError;
use pyo3::exceptions::{PyKeyboardInterrupt, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyCapsule;
use tagsift_extract::Record;

use super::columns::{self, Columns};
use super::reader::Reader;

/// A batch ends with the record that takes it to this many rows, or bytes of strings.
const ROWS: usize = 8192;
const BYTES: usize = 8 << 20;

pub(super) fn schema_capsule<'py>(
    py: Python<'py>,
    empty: &Record,
) -> PyResult<Bound<'py, PyCapsule>> {
    let schema = FFI_ArrowSchema::try_from(&*columns::schema(empty)).map_err(value_error)?;
    PyCapsule::new_with_value(py, schema, c"arrow_schema")
}

/// A stream of the batches that `next` gives, which is called without the GIL.
pub(super) fn stream_capsule<'py>(
    py: Python<'py>,
    empty: &Record,
    mut next: impl FnMut() -> PyResult<Option<RecordBatch>> + Send + 'static,
) -> PyResult<Bound<'py, PyCapsule>> {
    let batches = std::iter::from_fn(move || {
        // Some consumers hold the GIL when they ask, and some do not.
        let outcome = Python::try_attach(|py| py.detach(&mut next).map_err(|e| describe(py, &e)));
        let outcome = outcome.unwrap_or_else(|| Err("Python is exiting".into()));
        outcome.map_err(|text| ArrowError::IoError(text, io::ErrorKind::Other.into())).transpose()
    });
    let stream = RecordBatchIterator::new(batches, columns::schema(empty));
    PyCapsule::new_with_value(
        py,
        FFI_ArrowArrayStream::new(Box::new(stream)),
        c"arrow_array_stream",
    )
}

pub(super) fn batch(reader: &Reader, empty: &Record) -> PyResult<Option<RecordBatch>> {
    let (mut columns, mut present) = (Columns::new(empty), Vec::new());
    while present.len() < ROWS
        && columns.bytes() < BYTES
        && let Some(record) = reader.next()?
    {
        columns.push(record.as_ref().unwrap_or(empty))?;
        present.push(record.is_some());
    }
    let batch = (!present.is_empty()).then(|| with_nulls(columns.finish()?, present.into()));
    batch.transpose().map_err(value_error)
}

/// `batch`, with null in every column of the rows that are not `present`.
fn with_nulls(batch: RecordBatch, present: NullBuffer) -> Result<RecordBatch, ArrowError> {
    if present.null_count() == 0 {
        return Ok(batch);
    }
    let columns = batch.columns().iter().map(|column| {
        let nulls = NullBuffer::union(column.nulls(), Some(&present));
        column.to_data().into_builder().nulls(nulls).build().map(make_array)
    });
    RecordBatch::try_new(batch.schema(), columns.collect::<Result<_, _>>()?)
}

/// Only a C string crosses the interface, and the consumer raises an exception of its own for it.
fn describe(py: Python<'_>, error: &PyErr) -> String {
    if error.is_instance_of::<PyKeyboardInterrupt>(py) {
        let text = error.to_string();
        // Ctrl-C is signalled again, or an `except Exception` around the consumer would swallow it.
        let again = py.import("_thread").and_then(|thread| thread.call_method0("interrupt_main"));
        return again.map_or_else(|error| error.to_string(), |_| text);
    }
    error.to_string().replace('\0', "\\0")
}

fn value_error(error: ArrowError) -> PyErr {
    PyValueError::new_err(error.to_string())
}
