//! The calls on one page: `extract`, `links` and `text`.

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList};
use tagsift_extract::{Field, Fields, Page, Record};

use crate::arguments::{self, Html, Text, detached};
use crate::{LimitError, record};

/// The page's record, as a dict: its title, text, links, resources and metadata.
///
/// `html` is `str` or `bytes`. Links are resolved against `url`. `content_type` is the HTTP header,
/// and `encoding` overrides what it and the page declare. `fields` names the keys to fill; the
/// others cost nothing.
#[pyfunction]
#[pyo3(signature = (html, url=None, content_type=None, *, encoding=None, fields=None))]
pub(crate) fn extract<'py>(
    py: Python<'py>,
    html: Html,
    url: Option<Text>,
    content_type: Option<Text>,
    encoding: Option<&str>,
    fields: Option<&Bound<'py, PyAny>>,
) -> PyResult<Bound<'py, PyDict>> {
    record::to_dict(py, &read(py, html, url, content_type, encoding, arguments::fields(fields)?)?)
}

/// The URL of each `a` and `area` element, in order, resolved against `url` and the page's `base`.
///
/// With neither, relative URLs stay as written. The other arguments are those of `extract`.
#[pyfunction]
#[pyo3(signature = (html, url=None, content_type=None, *, encoding=None))]
pub(crate) fn links<'py>(
    py: Python<'py>,
    html: Html,
    url: Option<Text>,
    content_type: Option<Text>,
    encoding: Option<&str>,
) -> PyResult<Bound<'py, PyList>> {
    PyList::new(py, read(py, html, url, content_type, encoding, Fields::LINK_URLS)?.links.keys())
}

/// What a reader sees: a line a block, without title, scripts, styles or templates.
///
/// The arguments are those of `extract`.
#[pyfunction]
#[pyo3(signature = (html, *, content_type=None, encoding=None))]
pub(crate) fn text(
    py: Python<'_>,
    html: Html,
    content_type: Option<Text>,
    encoding: Option<&str>,
) -> PyResult<String> {
    Ok(read(py, html, None, content_type, encoding, Field::Text.into())?.text.unwrap_or_default())
}

fn read(
    py: Python<'_>,
    html: Html,
    url: Option<Text>,
    content_type: Option<Text>,
    encoding: Option<&str>,
    fields: Fields,
) -> PyResult<Record> {
    let page = Page {
        url: url.as_ref().map(Text::as_str),
        content_type: content_type.as_ref().map(Text::as_str),
        encoding: arguments::encoding(encoding)?,
        fields,
    };
    detached(py, html.as_bytes().len(), || {
        page.url.map(check_address).transpose()?;
        let record = match &html {
            Html::Text(text) => page.extract(text.as_str()),
            Html::Bytes(bytes) => page.extract_bytes(bytes),
        };
        record.map_err(|error| LimitError::new_err(error.to_string()))
    })
}

fn check_address(url: &str) -> PyResult<()> {
    tagsift_extract::internal::check_address(url)
        .map_err(|error| PyValueError::new_err(format!("url {url:?}: {error}")))
}
