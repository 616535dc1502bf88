//! The calls on one page, or on a node of one.

#![expect(clippy::too_many_arguments, reason = "they are Python's keyword arguments")]

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList};
use tagsift::Encoding;
use tagsift_extract::{Field, Fields, Options, Page, PageError, Record};

use crate::arguments::{Html, Text, detached};
use crate::dom::Node;
use crate::settings::Settings;
use crate::{LimitError, record};

/// The page's record, as a dict: its title, text, links, resources and metadata.
///
/// `html` is `str`, `bytes` or a node. Links are resolved against `url`. `content_type` is the HTTP
/// header, and `encoding` overrides what it and the page declare. `fields` names the keys to fill;
/// the others cost nothing. `select` maps names to `CSS` or `CSS@ATTRIBUTE`, and fills `selected`.
/// The other arguments are those of `markdown`.
#[pyfunction]
#[pyo3(signature = (
    html, url=None, content_type=None, *, encoding=None, fields=None, select=None,
    keep_hidden=false, drop=None, markdown_links=true, markdown_images=true
))]
pub(crate) fn extract<'py>(
    html: &Bound<'py, PyAny>,
    url: Option<Text>,
    content_type: Option<Text>,
    encoding: Option<String>,
    fields: Option<Bound<'py, PyAny>>,
    select: Option<Bound<'py, PyAny>>,
    keep_hidden: bool,
    drop: Option<Text>,
    markdown_links: bool,
    markdown_images: bool,
) -> PyResult<Bound<'py, PyDict>> {
    let (no_links, no_images) = (!markdown_links, !markdown_images);
    let settings = Settings { fields, select, encoding, keep_hidden, drop, no_links, no_images };
    record::to_dict(html.py(), &read(html, url, content_type, &settings.options()?)?)
}

/// The URL of each `a` and `area` element, in order, resolved against `url` and the page's `base`.
///
/// With neither, relative URLs stay as written. The other arguments are those of `extract`.
#[pyfunction]
#[pyo3(signature = (html, url=None, content_type=None, *, encoding=None))]
pub(crate) fn links<'py>(
    html: &Bound<'py, PyAny>,
    url: Option<Text>,
    content_type: Option<Text>,
    encoding: Option<String>,
) -> PyResult<Bound<'py, PyList>> {
    let mut options = Settings { encoding, ..Settings::default() }.options()?;
    options.fields = Fields::LINK_URLS;
    PyList::new(html.py(), read(html, url, content_type, &options)?.links.keys())
}

/// What a reader sees: a line a block, without title, scripts, styles, templates or hidden parts.
///
/// `keep_hidden` keeps those parts, and the matches of the CSS selector `drop` are left out. The
/// other arguments are those of `extract`.
#[pyfunction]
#[pyo3(signature = (
    html, url=None, *, content_type=None, encoding=None, keep_hidden=false, drop=None
))]
pub(crate) fn text<'py>(
    html: &Bound<'py, PyAny>,
    url: Option<Text>,
    content_type: Option<Text>,
    encoding: Option<String>,
    keep_hidden: bool,
    drop: Option<Text>,
) -> PyResult<String> {
    let settings = Settings { encoding, keep_hidden, drop, ..Settings::default() };
    read_string(html, url, content_type, &settings, Field::Text)
}

/// What `text` gives, without navigation, notices and other boilerplate.
#[pyfunction]
#[pyo3(signature = (
    html, url=None, *, content_type=None, encoding=None, keep_hidden=false, drop=None
))]
pub(crate) fn main_text<'py>(
    html: &Bound<'py, PyAny>,
    url: Option<Text>,
    content_type: Option<Text>,
    encoding: Option<String>,
    keep_hidden: bool,
    drop: Option<Text>,
) -> PyResult<String> {
    let settings = Settings { encoding, keep_hidden, drop, ..Settings::default() };
    read_string(html, url, content_type, &settings, Field::MainText)
}

/// What `text` gives, as CommonMark with GitHub's tables. URLs are resolved against `url`.
///
/// With `links=False` a link is only its text, and with `images=False` images are left out.
#[pyfunction]
#[pyo3(signature = (
    html, url=None, *, content_type=None, encoding=None, keep_hidden=false, drop=None, links=true, images=true
))]
pub(crate) fn markdown<'py>(
    html: &Bound<'py, PyAny>,
    url: Option<Text>,
    content_type: Option<Text>,
    encoding: Option<String>,
    keep_hidden: bool,
    drop: Option<Text>,
    links: bool,
    images: bool,
) -> PyResult<String> {
    let (no_links, no_images) = (!links, !images);
    let settings =
        Settings { encoding, keep_hidden, drop, no_links, no_images, ..Settings::default() };
    read_string(html, url, content_type, &settings, Field::Markdown)
}

/// What `markdown` gives, without navigation, notices and other boilerplate.
#[pyfunction]
#[pyo3(signature = (
    html, url=None, *, content_type=None, encoding=None, keep_hidden=false, drop=None, links=true, images=true
))]
pub(crate) fn main_markdown<'py>(
    html: &Bound<'py, PyAny>,
    url: Option<Text>,
    content_type: Option<Text>,
    encoding: Option<String>,
    keep_hidden: bool,
    drop: Option<Text>,
    links: bool,
    images: bool,
) -> PyResult<String> {
    let (no_links, no_images) = (!links, !images);
    let settings =
        Settings { encoding, keep_hidden, drop, no_links, no_images, ..Settings::default() };
    read_string(html, url, content_type, &settings, Field::MainMarkdown)
}

/// Just `field`, which is text or Markdown.
fn read_string(
    html: &Bound<'_, PyAny>,
    url: Option<Text>,
    content_type: Option<Text>,
    settings: &Settings,
    field: Field,
) -> PyResult<String> {
    let mut options = settings.options()?;
    options.fields = field.into();
    let record = read(html, url, content_type, &options)?;
    Ok(record
        .text
        .or(record.main_text)
        .or(record.markdown)
        .or(record.main_markdown)
        .unwrap_or_default())
}

fn read(
    html: &Bound<'_, PyAny>,
    url: Option<Text>,
    content_type: Option<Text>,
    options: &Options,
) -> PyResult<Record> {
    let page = Page {
        url: url.as_ref().map(Text::as_str),
        content_type: content_type.as_ref().map(Text::as_str),
        ..options.page()
    };
    let record = match html.cast::<Node>().map(Bound::get) {
        Ok(node) => {
            let parsed_in = node.encoding().and_then(|name| Encoding::for_label(name.as_bytes()));
            let page = Page { encoding: page.encoding.or(parsed_in), ..page };
            node.walk(html.py(), |node| page.extract_node(node))
        }
        Err(_) => {
            let source: Html = html.extract()?;
            detached(html.py(), source.as_bytes().len(), || match &source {
                Html::Text(text) => page.extract(text.as_str()),
                Html::Bytes(bytes) => page.extract_bytes(bytes),
            })
        }
    };
    record.map_err(|error| match error {
        PageError::Address(error) => PyValueError::new_err(format!("url: {error}")),
        _ => LimitError::new_err(error.to_string()),
    })
}
