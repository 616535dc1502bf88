//! The record of one page, or of a node of one.

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use tagsift::Encoding;
use tagsift::dom::NodeId;
use tagsift_extract::{Field, Options, Page, PageError, Record};

use crate::arguments::{Html, Text};
use crate::errors::LimitError;
use crate::gil::detached;
use crate::settings::Settings;
use crate::tree::Tree;

pub(crate) enum Input<'a> {
    Html(Html),
    Node(&'a Tree, NodeId),
}

/// Just `field`, which is text or Markdown.
pub(crate) fn string(
    py: Python<'_>,
    input: Input,
    url: Option<Text>,
    content_type: Option<Text>,
    settings: &Settings,
    field: Field,
) -> PyResult<String> {
    let mut options = settings.options()?;
    options.fields = field.into();
    let Record { text, main_text, markdown, main_markdown, .. } =
        record(py, input, url, content_type, &options)?;
    Ok(text.or(main_text).or(markdown).or(main_markdown).unwrap_or_default())
}

pub(crate) fn record(
    py: Python<'_>,
    input: Input,
    url: Option<Text>,
    content_type: Option<Text>,
    options: &Options,
) -> PyResult<Record> {
    let page = Page {
        url: url.as_ref().map(Text::as_str),
        content_type: content_type.as_ref().map(Text::as_str),
        ..options.page()
    };
    let record = match input {
        Input::Node(tree, id) => {
            let parsed_in = tree.encoding.and_then(|name| Encoding::for_label(name.as_bytes()));
            let page = Page { encoding: page.encoding.or(parsed_in), ..page };
            tree.walk(py, id, |node| page.extract_node(node))
        }
        Input::Html(html) => detached(py, html.as_bytes().len(), || match &html {
            Html::Text(text) => page.extract(text.as_str()),
            Html::Bytes(bytes) => page.extract_bytes(bytes),
        }),
    };
    record.map_err(|error| match error {
        PageError::Address(error) => PyValueError::new_err(format!("url: {error}")),
        _ => LimitError::new_err(error.to_string()),
    })
}
