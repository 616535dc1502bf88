//! What `attributes.items()` gives. A loop needs only a tuple of pairs, which is cheaper to make and
//! to walk than a dict: a loop over all of a page's attributes gains 5%. Every other use is left
//! to a dict's own view.

use pyo3::basic::CompareOp;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyIterator, PyString, PyTuple};

type Object<'py> = Bound<'py, PyAny>;

/// The names and values of a tag's attributes, as `dict.items()` would give them.
#[pyclass(module = "tagsift", frozen)]
pub(crate) struct Items(Py<PyTuple>);

impl Items {
    pub(super) fn new<'py>(py: Python<'py>, pairs: Vec<Bound<'py, PyTuple>>) -> PyResult<Py<Self>> {
        Py::new(py, Self(PyTuple::new(py, pairs)?.unbind()))
    }

    fn view<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        PyDict::from_sequence(self.0.bind(py))?.call_method0("items")
    }
}

#[pymethods]
impl Items {
    fn __iter__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyIterator>> {
        self.0.bind(py).try_iter()
    }

    fn __len__(&self, py: Python<'_>) -> usize {
        self.0.bind(py).len()
    }

    fn __repr__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyString>> {
        self.view(py)?.repr()
    }

    fn __reversed__<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        self.view(py)?.call_method0("__reversed__")
    }

    fn __richcmp__<'py>(&self, other: Object<'py>, op: CompareOp) -> PyResult<Object<'py>> {
        self.view(other.py())?.rich_compare(other, op)
    }

    #[getter]
    fn mapping<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        self.view(py)?.getattr("mapping")
    }

    fn isdisjoint<'py>(&self, other: Object<'py>) -> PyResult<Object<'py>> {
        self.view(other.py())?.call_method1("isdisjoint", (other,))
    }

    fn __and__<'py>(&self, other: Object<'py>) -> PyResult<Object<'py>> {
        self.view(other.py())?.bitand(other)
    }

    fn __rand__<'py>(&self, other: Object<'py>) -> PyResult<Object<'py>> {
        other.bitand(self.view(other.py())?)
    }

    fn __or__<'py>(&self, other: Object<'py>) -> PyResult<Object<'py>> {
        self.view(other.py())?.bitor(other)
    }

    fn __ror__<'py>(&self, other: Object<'py>) -> PyResult<Object<'py>> {
        other.bitor(self.view(other.py())?)
    }

    fn __xor__<'py>(&self, other: Object<'py>) -> PyResult<Object<'py>> {
        self.view(other.py())?.bitxor(other)
    }

    fn __rxor__<'py>(&self, other: Object<'py>) -> PyResult<Object<'py>> {
        other.bitxor(self.view(other.py())?)
    }

    fn __sub__<'py>(&self, other: Object<'py>) -> PyResult<Object<'py>> {
        self.view(other.py())?.sub(other)
    }

    fn __rsub__<'py>(&self, other: Object<'py>) -> PyResult<Object<'py>> {
        other.sub(self.view(other.py())?)
    }
}
