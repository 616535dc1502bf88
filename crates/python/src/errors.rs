//! The package's own exceptions, which are defined in Python.

pyo3::import_exception!(tagsift._errors, LimitError);
pyo3::import_exception!(tagsift._errors, SelectorError);
