//! The pages of `extract_many`, with their URLs and content types, from Arrow or from Python.

use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::ffi_stream::RecordBatchStreamReader;
use arrow_array::{Array, ArrayRef, RecordBatchReader, make_array};
use arrow_data::ArrayData;
use arrow_pyarrow::FromPyArrow;
use arrow_schema::DataType;
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyFloat, PyIterator};

use crate::arguments::Html;

/// The columns of a table, in the order of a [`Row`].
const NAMES: [&str; 3] = ["html", "url", "content_type"];

pub(super) type Row = [Cell; 3];

#[derive(Default)]
pub(super) enum Cell {
    #[default]
    Null,
    Python(Html),
    /// The value at an index, which is not null.
    Arrow(ArrayRef, usize),
}

pub(super) enum Content<'a> {
    Text(&'a str),
    Bytes(&'a [u8]),
}

impl Cell {
    fn of(array: &ArrayRef, index: usize) -> PyResult<Self> {
        if array.is_null(index) || array.data_type().is_null() {
            return Ok(Self::Null);
        }
        let cell = Self::Arrow(array.clone(), index);
        if cell.content().is_none() {
            let found = array.data_type();
            return Err(PyTypeError::new_err(format!(
                "cast the column of {found} to string or binary"
            )));
        }
        Ok(cell)
    }

    pub(super) fn content(&self) -> Option<Content<'_>> {
        use Content::{Bytes, Text};
        Some(match *self {
            Self::Null => return None,
            Self::Python(Html::Text(ref text)) => Text(text.as_str()),
            Self::Python(Html::Bytes(ref bytes)) => Bytes(bytes),
            Self::Arrow(ref array, at) => match array.data_type() {
                DataType::Utf8 => Text(array.as_string::<i32>().value(at)),
                DataType::LargeUtf8 => Text(array.as_string::<i64>().value(at)),
                DataType::Utf8View => Text(array.as_string_view().value(at)),
                DataType::Binary => Bytes(array.as_binary::<i32>().value(at)),
                DataType::LargeBinary => Bytes(array.as_binary::<i64>().value(at)),
                DataType::BinaryView => Bytes(array.as_binary_view().value(at)),
                _ => return None,
            },
        })
    }

    pub(super) fn bytes(&self) -> Option<&[u8]> {
        Some(match self.content()? {
            Content::Text(text) => text.as_bytes(),
            Content::Bytes(bytes) => bytes,
        })
    }
}

/// One argument, which fills one cell of each row, or for a table up to three.
pub(super) enum Source {
    Items {
        items: Arc<Py<PyIterator>>,
        cell: usize,
    },
    Arrow {
        batches: Option<Box<dyn RecordBatchReader + Send>>,
        /// For each cell that it fills, the index of its column.
        cells: Vec<(usize, usize)>,
        columns: Vec<ArrayRef>,
        next: usize,
    },
}

impl Source {
    pub(super) fn new(given: &Bound<'_, PyAny>, cell: usize) -> PyResult<Self> {
        if given.hasattr("__arrow_c_stream__")? {
            let batches = RecordBatchStreamReader::from_pyarrow_bound(given)?;
            let schema = batches.schema();
            let named = |cell: usize| Some((cell, schema.index_of(NAMES[cell]).ok()?));
            let cells = match named(cell) {
                _ if schema.fields().len() == 1 => vec![(cell, 0)],
                Some(_) if cell == 0 => (0..NAMES.len()).filter_map(named).collect(),
                Some(column) => vec![column],
                None => {
                    let message = format!("the table has no column named {}", NAMES[cell]);
                    return Err(PyValueError::new_err(message));
                }
            };
            Ok(Self::Arrow {
                batches: Some(Box::new(batches)),
                cells,
                columns: Vec::new(),
                next: 0,
            })
        } else if given.hasattr("__arrow_c_array__")? {
            let columns = vec![make_array(ArrayData::from_pyarrow_bound(given)?)];
            Ok(Self::Arrow { batches: None, cells: vec![(cell, 0)], columns, next: 0 })
        } else {
            Ok(Self::Items { items: given.try_iter()?.unbind().into(), cell })
        }
    }

    /// Fills its cells of `row`. False at its end.
    pub(super) fn fill(&mut self, py: Python<'_>, row: &mut Row) -> PyResult<bool> {
        match self {
            Self::Items { items, cell } => {
                let Some(item) = items.bind(py).clone().next().transpose()? else {
                    return Ok(false);
                };
                // pandas has NaN for a missing value.
                let is_nan = item.cast::<PyFloat>().is_ok_and(|number| number.value().is_nan());
                let is_null = item.is_none() || is_nan;
                row[*cell] = if is_null { Cell::Null } else { Cell::Python(item.extract()?) };
            }
            Self::Arrow { batches, cells, columns, next } => {
                while columns.first().is_none_or(|column| *next == column.len()) {
                    // The producer may need the GIL on another thread.
                    let Some(batch) = py.detach(|| batches.as_mut()?.next()) else {
                        return Ok(false);
                    };
                    let batch = batch.map_err(|error| PyValueError::new_err(error.to_string()))?;
                    (*columns, *next) = (batch.columns().to_vec(), 0);
                }
                for &(cell, column) in &*cells {
                    row[cell] = Cell::of(&columns[column], *next)?;
                }
                *next += 1;
            }
        }
        Ok(true)
    }
}
