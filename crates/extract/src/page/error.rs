//! Why a page gives no record.

use std::error::Error;
use std::fmt;

use tagsift_content::TooLong;

use crate::{InvalidValue, OverBudget};

/// The refusal of a page. Malformed HTML is never one.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PageError {
    /// [`Page::url`](crate::Page::url) is not an absolute address.
    Address(InvalidValue),
    /// Its tree and its record would take too much memory.
    OverBudget(OverBudget),
    /// It is past a limit of the DOM.
    Dom(tagsift::Error),
    /// Its Markdown would dwarf it.
    Markdown(TooLong),
    /// The matches of a selector nest so deeply that reading them all would take quadratic time.
    NestedMatches {
        /// How deeply they may nest in a page of this size.
        limit: usize,
    },
}

/// URLs are what usually takes a page over its budget.
pub type TooManyUrls = PageError;

impl From<OverBudget> for PageError {
    fn from(error: OverBudget) -> Self {
        Self::OverBudget(error)
    }
}

impl fmt::Display for PageError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Address(error) => error.fmt(f),
            Self::OverBudget(error) => error.fmt(f),
            Self::Dom(error) => error.fmt(f),
            Self::Markdown(error) => error.fmt(f),
            Self::NestedMatches { limit } => write!(
                f,
                "a selector's matches lie inside each other more than {limit} deep, the limit for \
                 the page's size; use a narrower selector"
            ),
        }
    }
}

impl Error for PageError {}
