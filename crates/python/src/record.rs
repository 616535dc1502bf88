//! A record as a `dict`.

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{IntoPyDict, PyDict, PyList, PyString};
use tagsift_extract::internal::{Cells, Value};
use tagsift_extract::{Field, Fields, Record};

/// The Python strings that name a field and the columns of its rows.
struct Keys {
    field: Field,
    name: Py<PyString>,
    columns: Vec<Py<PyString>>,
}

fn keys(py: Python<'_>) -> &'static [Keys] {
    static KEYS: PyOnceLock<Vec<Keys>> = PyOnceLock::new();
    KEYS.get_or_init(py, || {
        let intern = |name: &&str| PyString::intern(py, name).unbind();
        let of = |field: Field| {
            let columns = match Record::default().get(field) {
                Value::Rows(columns, _) => columns.iter().map(intern).collect(),
                _ => Vec::new(),
            };
            Keys { field, name: intern(&field.name()), columns }
        };
        Fields::ALL.iter().map(of).collect()
    })
}

pub(crate) fn to_dict<'py>(py: Python<'py>, record: &Record) -> PyResult<Bound<'py, PyDict>> {
    let dict = PyDict::new(py);
    for keys in keys(py).iter().filter(|keys| record.fields.contains(keys.field)) {
        let value = match record.get(keys.field) {
            Value::Bool(flag) => flag.into_bound_py_any(py)?,
            Value::Number(number) => number.into_bound_py_any(py)?,
            Value::Text(text) => text.into_bound_py_any(py)?,
            Value::List(items) => PyList::new(py, items)?.into_any(),
            Value::Lists(lists) => lists.iter().into_py_dict(py)?.into_any(),
            Value::Rows(_, cells) => rows(py, &keys.columns, cells)?.into_any(),
        };
        dict.set_item(&keys.name, value)?;
    }
    Ok(dict)
}

/// Each row starts as a copy of the one before. That is cheaper than filling an empty dict, and
/// what repeats, such as `rel` or `tag`, need not be converted again.
fn rows<'py>(
    py: Python<'py>,
    columns: &[Py<PyString>],
    mut cells: Cells<'_>,
) -> PyResult<Bound<'py, PyList>> {
    let count = cells.len() / columns.len();
    let mut rows: Vec<Bound<'py, PyDict>> = Vec::with_capacity(count);
    let mut above = vec![None; columns.len().min(cells.len())];
    for _ in 0..count {
        let row = rows.last().map_or_else(|| Ok(PyDict::new(py)), Bound::copy)?;
        for ((column, above), cell) in columns.iter().zip(&mut above).zip(&mut cells) {
            if above.replace(cell) != Some(cell) {
                row.set_item(column, cell)?;
            }
        }
        rows.push(row);
    }
    PyList::new(py, rows)
}
