//! The arguments that say what to take from a page.

use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyMapping, PyString};
use tagsift_extract::{Field, Fields, Options, Selection};

use crate::arguments::{self, Text, invalid};
use crate::selector;

/// The keyword arguments that calls share. Each call has some of them.
#[derive(Default, FromPyObject)]
#[pyo3(from_item_all)]
pub(crate) struct Settings<'py> {
    pub(crate) fields: Option<Bound<'py, PyAny>>,
    pub(crate) select: Option<Bound<'py, PyAny>>,
    pub(crate) encoding: Option<String>,
    pub(crate) keep_hidden: bool,
    pub(crate) drop: Option<Text>,
    pub(crate) no_links: bool,
    pub(crate) no_images: bool,
}

impl Settings<'_> {
    /// Those of a call that gives text.
    pub(crate) fn text(encoding: Option<String>, keep_hidden: bool, drop: Option<Text>) -> Self {
        Self { encoding, keep_hidden, drop, ..Self::default() }
    }

    /// Adds whether Markdown has links and images.
    pub(crate) fn markdown(self, links: bool, images: bool) -> Self {
        Self { no_links: !links, no_images: !images, ..self }
    }

    pub(crate) fn options(&self) -> PyResult<Options> {
        let mut options = Options::default();
        options.fields = self.fields.as_ref().map_or(Ok(Fields::DEFAULT), fields)?;
        options.select = self.select.as_ref().map_or(Ok(Vec::new()), selections)?;
        if options.fields.contains(Field::Selected) && options.select.is_empty() {
            return Err(PyValueError::new_err("the field selected needs select={NAME: CSS}"));
        }
        options.encoding = arguments::encoding(self.encoding.as_deref())?;
        options.drop = self.drop.as_ref().map(selector::parse).transpose()?;
        options.keep_hidden = self.keep_hidden;
        (options.no_links, options.no_images) = (self.no_links, self.no_images);
        Ok(options)
    }
}

/// Field names, as an iterable or as one string with commas.
fn fields(names: &Bound<'_, PyAny>) -> PyResult<Fields> {
    if let Ok(list) = names.cast::<PyString>() {
        return list.to_str()?.parse().map_err(invalid);
    }
    let parse = |name: Bound<'_, PyAny>| name.extract::<&str>()?.parse::<Field>().map_err(invalid);
    let fields: Fields = names.try_iter()?.map(|name| parse(name?)).collect::<PyResult<_>>()?;
    match fields.iter().next() {
        Some(_) => Ok(fields),
        None => Err(PyValueError::new_err(format!("name at least one of {}", Fields::ALL))),
    }
}

/// A mapping from names to `CSS` or `CSS@ATTRIBUTE`.
fn selections(select: &Bound<'_, PyAny>) -> PyResult<Vec<Selection>> {
    let mapping = select.cast::<PyMapping>().map_err(|_| {
        PyTypeError::new_err(
            r#"select must be a mapping, such as {"name": "h1", "image": "img@src"}"#,
        )
    })?;
    let parse = |item: Bound<'_, PyAny>| {
        let (name, query): (Text, Text) = item.extract()?;
        // The name of an Arrow column is a C string.
        if name.as_str().is_empty() || name.as_str().contains('\0') {
            return Err(PyValueError::new_err("a name in select must not be empty or hold NUL"));
        }
        Selection::parse(name.as_str(), query.as_str()).map_err(selector::exception)
    };
    mapping.items()?.into_iter().map(parse).collect()
}
