//! A `str` argument as a selector, which is parsed only the first time.

use std::collections::HashMap;
use std::sync::{LazyLock, Mutex, PoisonError};

use pyo3::prelude::*;
use tagsift::Selector;

use crate::arguments::Text;
use crate::errors::SelectorError;

/// A program that makes up more selectors than this empties the cache now and then.
const CACHED: usize = 1024;

static CACHE: LazyLock<Mutex<HashMap<Box<str>, Selector>>> = LazyLock::new(Mutex::default);

pub(crate) fn parse(css: &Text) -> PyResult<Selector> {
    let (css, mut cache) = (css.as_str(), CACHE.lock().unwrap_or_else(PoisonError::into_inner));
    if let Some(selector) = cache.get(css) {
        return Ok(selector.clone());
    }
    let selector = Selector::parse(css).map_err(exception)?;
    if cache.len() == CACHED {
        cache.clear();
    }
    cache.insert(css.into(), selector.clone());
    Ok(selector)
}

pub(crate) fn exception(error: tagsift::SelectorError) -> PyErr {
    let offset = error.selector()[..error.offset()].chars().count();
    SelectorError::new_err((error.to_string(), error.selector().to_owned(), offset))
}
