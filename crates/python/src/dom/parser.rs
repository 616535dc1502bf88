//! `parse`: from HTML to a `Document`.

use std::sync::Arc;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use tagsift::dom::Parser;
use tagsift::{ContentType, Namespace, Options};

use super::node::Node;
use crate::arguments::{self, Html, Text};
use crate::errors::LimitError;
use crate::gil::detached;
use crate::tree::{Parsed, Tree};

/// The tree that a browser builds.
///
/// `html` is `str` or `bytes`. For bytes, `content_type` is the HTTP header, and `encoding`
/// overrides what it and the page declare. With `scripting`, the content of `noscript` is text. With
/// `fragment`, such as "div" or "tr", `html` is read as the content of that element.
#[pyfunction]
#[pyo3(signature = (html, *, content_type=None, encoding=None, scripting=false, fragment=None))]
pub(crate) fn parse<'py>(
    py: Python<'py>,
    html: Html,
    content_type: Option<Text>,
    encoding: Option<&str>,
    scripting: bool,
    fragment: Option<&str>,
) -> PyResult<Bound<'py, Node>> {
    let is_xhtml = content_type
        .as_ref()
        .and_then(|it| ContentType::parse(it.as_str()))
        .is_some_and(|it| it.is_xhtml());
    let hints = arguments::hints(content_type, encoding)?;
    let mut options = Options::new().scripting(scripting);
    if let Some(name) = fragment {
        options = options.fragment(namespace_of(name)?, name);
    }
    let parser = Parser::new(options).xhtml(is_xhtml);
    let tree = detached(py, html.as_bytes().len(), || {
        let mut encoding = None;
        let parsed = Parsed::try_new(html, |html| match html {
            Html::Text(text) => parser.parse(text.as_str()),
            Html::Bytes(bytes) => {
                let decoded = tagsift::decode_stored(bytes, hints);
                encoding = Some(decoded.encoding.name());
                parser.parse(decoded.text)
            }
        });
        parsed.map(|parsed| Arc::new(Tree::new(parsed, encoding)))
    });
    let tree = tree.map_err(|error| LimitError::new_err(error.to_string()))?;
    Node::wrap(py, &tree, tree.root)
}

fn namespace_of(context: &str) -> PyResult<Namespace> {
    let is_name = context.starts_with(|first: char| first.is_ascii_alphabetic())
        && !context.contains([' ', '/', '>']);
    match &*context.to_ascii_lowercase() {
        "svg" => Ok(Namespace::Svg),
        "math" => Ok(Namespace::MathMl),
        _ if is_name => Ok(Namespace::Html),
        _ => Err(PyValueError::new_err(format!(
            "fragment must be the name of an element, such as \"div\" or \"tr\", not {context:?}"
        ))),
    }
}
