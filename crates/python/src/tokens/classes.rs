//! The token classes. `__match_args__` names each one's fields, and so also drives comparing,
//! printing and pickling.

use pyo3::exceptions::PyKeyError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyFrozenSet, PyIterator, PyMapping, PyString, PyTuple, PyType};
use pyo3::{IntoPyObjectExt, intern};

use super::attributes::Store;

/// The base of all tokens. They are immutable, compare by value and suit `match`.
#[pyclass(module = "tagsift", frozen, subclass)]
pub(crate) struct Token {
    /// The name of a tag or doctype, in lower case. None for other tokens.
    #[pyo3(get)]
    name: Py<PyAny>,
    /// The content of text, a comment, CDATA or a processing instruction. None for other tokens.
    #[pyo3(get)]
    data: Py<PyAny>,
}

impl Token {
    fn named(name: Bound<'_, PyAny>) -> PyClassInitializer<Self> {
        Self { data: name.py().None(), name: name.unbind() }.into()
    }

    fn holding(data: Bound<'_, PyString>) -> PyClassInitializer<Self> {
        Self { name: data.py().None(), data: data.into_any().unbind() }.into()
    }

    /// The arguments that would construct `token`.
    fn arguments<'py>(token: &Bound<'py, Self>) -> PyResult<Bound<'py, PyTuple>> {
        let py = token.py();
        let value =
            |name: PyResult<Bound<'py, PyAny>>| token.getattr(name?.cast_into::<PyString>()?);
        let names = token.getattr(intern!(py, "__match_args__"))?;
        PyTuple::new(py, names.try_iter()?.map(value).collect::<PyResult<Vec<_>>>()?)
    }
}

#[pymethods]
impl Token {
    fn __eq__(slf: &Bound<'_, Self>, other: &Bound<'_, Self>) -> PyResult<bool> {
        Ok(slf.get_type().is(other.get_type())
            && Self::arguments(slf)?.eq(Self::arguments(other)?)?)
    }

    fn __hash__(slf: &Bound<'_, Self>) -> PyResult<isize> {
        let Self { name, data } = slf.get();
        let attributes = slf
            .cast::<StartTag>()
            .ok()
            .map(|tag| PyFrozenSet::new(slf.py(), tag.get().attributes.dict(slf.py())?.items()));
        (name, data, attributes.transpose()?).into_bound_py_any(slf.py())?.hash()
    }

    fn __repr__(slf: &Bound<'_, Self>) -> PyResult<String> {
        let shown = Self::arguments(slf)?.into_iter().map(|value| Ok(value.repr()?.to_string()));
        let shown = shown.collect::<PyResult<Vec<_>>>()?;
        Ok(format!("{}({})", slf.get_type().name()?, shown.join(", ")))
    }

    fn __reduce__<'py>(
        slf: &Bound<'py, Self>,
    ) -> PyResult<(Bound<'py, PyType>, Bound<'py, PyTuple>)> {
        Ok((slf.get_type(), Self::arguments(slf)?))
    }
}

/// `<a href="/">`
#[pyclass(module = "tagsift", frozen, extends = Token)]
pub(crate) struct StartTag {
    attributes: Store,
    /// Whether the tag ends in `/>`. That closes the element only in SVG and MathML.
    #[pyo3(get)]
    self_closing: bool,
}

impl StartTag {
    pub(super) fn of(
        name: Bound<'_, PyAny>,
        attributes: Store,
        self_closing: bool,
    ) -> PyClassInitializer<Self> {
        Token::named(name).add_subclass(Self { attributes, self_closing })
    }
}

#[pymethods]
impl StartTag {
    #[classattr]
    #[pyo3(name = "__match_args__")]
    const FIELDS: (&str, &str, &str) = ("name", "attributes", "self_closing");

    #[new]
    #[pyo3(signature = (name, attributes=None, self_closing=false))]
    fn new(
        name: Bound<'_, PyString>,
        attributes: Option<&Bound<'_, PyMapping>>,
        self_closing: bool,
    ) -> PyResult<PyClassInitializer<Self>> {
        let copy = PyDict::new(name.py());
        attributes.map(|attributes| copy.update(attributes)).transpose()?;
        Ok(Self::of(name.into_any(), Store::given(copy.unbind()), self_closing))
    }

    /// A read-only mapping from lower-case names to decoded values, in source order.
    #[getter]
    fn attributes(slf: Py<Self>) -> Attributes {
        Attributes(slf)
    }
}

/// A read-only mapping from a tag's lower-case attribute names to their values, in source order.
#[pyclass(module = "tagsift", frozen, mapping)]
pub(crate) struct Attributes(Py<StartTag>);

impl Attributes {
    fn store(&self) -> &Store {
        &self.0.get().attributes
    }
}

#[pymethods]
impl Attributes {
    fn __len__(&self, py: Python<'_>) -> PyResult<usize> {
        self.store().len(py)
    }

    fn __getitem__<'py>(&self, key: Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        self.store().get(&key)?.ok_or_else(|| PyKeyError::new_err((key.unbind(),)))
    }

    fn __contains__(&self, key: &Bound<'_, PyAny>) -> PyResult<bool> {
        Ok(self.store().get(key)?.is_some())
    }

    #[pyo3(signature = (key, default=None, /))]
    fn get<'py>(
        &self,
        key: &Bound<'py, PyAny>,
        default: Option<Bound<'py, PyAny>>,
    ) -> PyResult<Option<Bound<'py, PyAny>>> {
        Ok(self.store().get(key)?.or(default))
    }

    fn __iter__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyIterator>> {
        self.store().dict(py)?.try_iter()
    }

    fn keys<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        self.store().dict(py)?.call_method0(intern!(py, "keys"))
    }

    fn values<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        self.store().dict(py)?.call_method0(intern!(py, "values"))
    }

    fn items<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        self.store().items(py)
    }

    /// A new dict with the same items.
    fn copy<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        self.store().dict(py)?.copy()
    }

    fn __eq__(&self, other: &Bound<'_, PyAny>) -> PyResult<bool> {
        self.copy(other.py())?.eq(other)
    }

    fn __repr__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyString>> {
        self.store().dict(py)?.repr()
    }

    fn __reduce__<'py>(
        &self,
        py: Python<'py>,
    ) -> PyResult<(Bound<'py, PyType>, (Bound<'py, PyDict>,))> {
        Ok((py.get_type::<PyDict>(), (self.copy(py)?,)))
    }
}

/// Defines a token class that has one field.
macro_rules! simple_token {
    ($(#[$doc:meta])* $class:ident($field:ident) = $base:expr) => {
        $(#[$doc])*
        #[pyclass(module = "tagsift", frozen, extends = Token)]
        pub(crate) struct $class;

        #[pymethods]
        impl $class {
            #[classattr]
            #[pyo3(name = "__match_args__")]
            const FIELDS: (&str,) = (stringify!($field),);

            #[new]
            pub(super) fn new($field: Bound<'_, PyString>) -> PyClassInitializer<Self> {
                $base.add_subclass(Self)
            }
        }
    };
}

simple_token! {
    /// `</a>`
    EndTag(name) = Token::named(name.into_any())
}
simple_token! {
    /// A run of text, with character references decoded and newlines normalised.
    Character(data) = Token::holding(data)
}
simple_token! {
    /// `<!--a comment-->`, or markup that the standard reads as one.
    Comment(data) = Token::holding(data)
}
simple_token! {
    /// `<![CDATA[a section]]>`, which exists only in SVG and MathML.
    Cdata(data) = Token::holding(data)
}

/// `<!DOCTYPE html>`. Its name is empty when missing.
#[pyclass(module = "tagsift", frozen, get_all, extends = Token)]
pub(crate) struct Doctype {
    /// The quoted string after `PUBLIC`, or None.
    public_id: Option<Py<PyString>>,
    /// The quoted string after `SYSTEM` or after the public identifier, or None.
    system_id: Option<Py<PyString>>,
    /// Whether the declaration is so malformed that the document is in quirks mode.
    force_quirks: bool,
}

#[pymethods]
impl Doctype {
    #[classattr]
    #[pyo3(name = "__match_args__")]
    const FIELDS: (&str, &str, &str, &str) = ("name", "public_id", "system_id", "force_quirks");

    #[new]
    #[pyo3(signature = (name, public_id=None, system_id=None, force_quirks=false))]
    fn new(
        name: Bound<'_, PyString>,
        public_id: Option<Py<PyString>>,
        system_id: Option<Py<PyString>>,
        force_quirks: bool,
    ) -> PyClassInitializer<Self> {
        Token::named(name.into_any()).add_subclass(Self { public_id, system_id, force_quirks })
    }
}

/// `<?target data?>`
#[pyclass(module = "tagsift", frozen, get_all, extends = Token)]
pub(crate) struct ProcessingInstruction {
    /// The name after `<?`, in its own case.
    target: Py<PyString>,
}

#[pymethods]
impl ProcessingInstruction {
    #[classattr]
    #[pyo3(name = "__match_args__")]
    const FIELDS: (&str, &str) = ("target", "data");

    #[new]
    fn new(target: Py<PyString>, data: Bound<'_, PyString>) -> PyClassInitializer<Self> {
        Token::holding(data).add_subclass(Self { target })
    }
}
