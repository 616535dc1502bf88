//! A parsed and compiled list of selectors.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use super::compile;
use super::condition::Compound;
use super::error::SelectorError;
use crate::dom::{Node, NodeKind};

/// A list of CSS selectors, as `querySelectorAll` takes it. Parse it once and use it on every page:
/// it is `Send` and `Sync`, and cheap to clone.
///
/// ```
/// use tagsift::dom::{Document, Selector};
///
/// let page = Document::parse("<ul><li><a href=/green>Green</a><li><a href=/black>Black</a></ul>")?;
/// let links = Selector::parse("li:not(:first-child) > a[href]")?;
/// let texts: Vec<_> = page.select(&links).map(|link| link.text()).collect();
/// assert_eq!(texts, ["Black"]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Selector(Arc<Compiled>);

struct Compiled {
    source: Box<str>,
    list: Vec<Compound>,
    /// For each [`Element`](crate::dom::Element), whether a node of that name could match.
    names: [bool; 256],
}

impl Selector {
    /// Parses selectors that are separated by commas.
    ///
    /// # Errors
    ///
    /// The selector is invalid, or past the limits of 32 nested brackets and 256 combinators in a row.
    pub fn parse(css: &str) -> Result<Self, SelectorError> {
        let list = compile::compile(css)?;
        let mut names = [false; 256];
        list.iter().for_each(|compound| compound.mark_names(&mut names));
        Ok(Self(Arc::new(Compiled { source: css.into(), list, names })))
    }

    /// The selector as it was written.
    pub fn as_str(&self) -> &str {
        &self.0.source
    }

    #[inline]
    pub(super) fn compounds(&self) -> &[Compound] {
        &self.0.list
    }

    /// Whether `node` is an element with a name that a match could have.
    #[inline]
    pub(super) fn could_match(&self, node: Node) -> bool {
        self.0.names[node.element() as usize] && node.kind() == NodeKind::Element
    }
}

impl FromStr for Selector {
    type Err = SelectorError;

    fn from_str(css: &str) -> Result<Self, SelectorError> {
        Self::parse(css)
    }
}

/// Two are equal if they were written alike.
impl PartialEq for Selector {
    fn eq(&self, other: &Self) -> bool {
        self.as_str() == other.as_str()
    }
}

impl Eq for Selector {}

impl fmt::Display for Selector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl fmt::Debug for Selector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Selector").field(&self.as_str()).finish()
    }
}
