//! Python arguments as Rust values that can be used without the GIL.

use std::borrow::Cow;

use pyo3::exceptions::{PyLookupError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::pybacked::{PyBackedBytes, PyBackedStr};
use pyo3::types::{PyBytes, PyMemoryView, PyString};
use tagsift::{Encoding, EncodingHints};
use tagsift_extract::InvalidValue;

/// A `str`, in which each lone surrogate has become U+FFFD.
pub(crate) enum Text {
    Shared(PyBackedStr),
    Mended(String),
}

impl Text {
    pub(crate) fn as_str(&self) -> &str {
        match self {
            Self::Shared(text) => text,
            Self::Mended(text) => text,
        }
    }
}

impl FromPyObject<'_, '_> for Text {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        let text = object.cast::<PyString>()?;
        if let Ok(text) = text.to_owned().try_into() {
            return Ok(Self::Shared(text));
        }
        let bytes = text.call_method1("encode", ("utf-16-le", "surrogatepass"))?;
        let (pairs, _) = bytes.cast::<PyBytes>()?.as_bytes().as_chunks();
        let units: Vec<u16> = pairs.iter().map(|&pair| u16::from_le_bytes(pair)).collect();
        Ok(Self::Mended(String::from_utf16_lossy(&units)))
    }
}

/// A document or a part of one. Buffers other than `bytes` could change, so they are copied.
pub(crate) enum Html {
    Text(Text),
    Bytes(PyBackedBytes),
}

impl Html {
    pub(crate) fn as_bytes(&self) -> &[u8] {
        match self {
            Self::Text(text) => text.as_str().as_bytes(),
            Self::Bytes(bytes) => bytes,
        }
    }

    /// The document as text, without a byte order mark.
    pub(crate) fn decode(&self, hints: EncodingHints) -> Cow<'_, str> {
        match self {
            Self::Text(text) => {
                let text = text.as_str();
                text.strip_prefix('\u{feff}').unwrap_or(text).into()
            }
            Self::Bytes(bytes) => tagsift::decode(bytes, hints).text,
        }
    }
}

impl FromPyObject<'_, '_> for Html {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        if let Ok(bytes) = object.cast::<PyBytes>() {
            return Ok(Self::Bytes(bytes.to_owned().into()));
        }
        if object.is_instance_of::<PyString>() {
            return object.extract().map(Self::Text);
        }
        let Ok(view) = PyMemoryView::from(&object) else {
            let found = object.get_type().name()?;
            return Err(PyTypeError::new_err(format!("HTML must be str or bytes, not {found}")));
        };
        Ok(Self::Bytes(view.call_method0("tobytes")?.cast_into::<PyBytes>()?.into()))
    }
}

pub(crate) fn encoding(label: Option<&str>) -> PyResult<Option<&'static Encoding>> {
    let find = |label: &str| {
        Encoding::for_label_no_replacement(label.as_bytes()).ok_or_else(|| {
            PyLookupError::new_err(format!(
                "{label:?} is no label of the Encoding Standard, such as \"utf-8\", \"latin1\" or \
                 \"shift_jis\""
            ))
        })
    };
    label.map(find).transpose()
}

pub(crate) fn hints(content_type: Option<Text>, label: Option<&str>) -> PyResult<EncodingHints> {
    let hints = EncodingHints::new().content_type(content_type.as_ref().map_or("", Text::as_str));
    Ok(encoding(label)?.map_or(hints, |forced| hints.force(forced)))
}

pub(crate) fn invalid(error: InvalidValue) -> PyErr {
    PyValueError::new_err(error.to_string())
}
