//! Letting go of the GIL, and taking it.

use pyo3::exceptions::PyRuntimeError;
use pyo3::marker::Ungil;
use pyo3::prelude::*;

/// Does `work` on `size` bytes without the GIL, unless taking the GIL back could cost far more.
pub(crate) fn detached<T: Ungil>(
    py: Python<'_>,
    size: usize,
    work: impl Ungil + FnOnce() -> T,
) -> T {
    if size < 2048 { work() } else { py.detach(work) }
}

/// Does `work` with the GIL. Arrow's consumers read on threads that may outlive the interpreter.
pub(crate) fn attached(work: impl FnOnce(Python<'_>) -> PyResult<()>) -> PyResult<()> {
    Python::try_attach(work).unwrap_or_else(|| Err(PyRuntimeError::new_err("Python is exiting")))
}
