//! The calls on one page, or on a node of one.

#![expect(clippy::too_many_arguments, reason = "they are Python's keyword arguments")]

use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList};
use tagsift_extract::{Field, Fields};

use crate::arguments::Text;
use crate::dom::Node;
use crate::extraction::{self, Input};
use crate::record;
use crate::settings::Settings;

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
    let found =
        extraction::record(html.py(), input(html)?, url, content_type, &settings.options()?)?;
    record::to_dict(html.py(), &found)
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
    let found = extraction::record(html.py(), input(html)?, url, content_type, &options)?;
    PyList::new(html.py(), found.links.keys())
}

/// What a reader sees, with each block on its own line.
///
/// The title, scripts, styles and templates are left out, and so are hidden parts unless
/// `keep_hidden` is set, and the matches of the CSS selector `drop`. The other arguments are those
/// of `extract`.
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
    let settings = Settings::text(encoding, keep_hidden, drop);
    extraction::string(html.py(), input(html)?, url, content_type, &settings, Field::Text)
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
    let settings = Settings::text(encoding, keep_hidden, drop);
    extraction::string(html.py(), input(html)?, url, content_type, &settings, Field::MainText)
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
    let settings = Settings::text(encoding, keep_hidden, drop).markdown(links, images);
    extraction::string(html.py(), input(html)?, url, content_type, &settings, Field::Markdown)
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
    let settings = Settings::text(encoding, keep_hidden, drop).markdown(links, images);
    extraction::string(html.py(), input(html)?, url, content_type, &settings, Field::MainMarkdown)
}

fn input<'a>(html: &'a Bound<'_, PyAny>) -> PyResult<Input<'a>> {
    match html.cast::<Node>() {
        Ok(node) => Ok(node.get().as_input()),
        Err(_) => html.extract().map(Input::Html),
    }
}
