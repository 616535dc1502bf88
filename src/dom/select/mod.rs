//! CSS selectors.
//!
//! Servo's crates parse a selector (`grammar`), and `compile` turns it into conditions on one
//! element (`condition`). A `Matcher` tests those and remembers what it learns of other nodes, so a
//! search tests each condition against each node a bounded number of times.

mod attribute;
mod compile;
mod condition;
mod error;
mod forms;
mod grammar;
mod language;
mod matcher;
mod memo;
mod page_state;
mod pseudo_class;

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use condition::Compound;
pub use error::SelectorError;
pub use matcher::Matcher;
pub(super) use page_state::PageState;

use super::{Document, Node, NodeKind};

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
    /// For each [`Element`](super::Element), whether a node of that name could match.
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

    /// For testing many nodes of `document`. `:scope` means the root element.
    pub fn matcher<'d>(&self, document: &'d Document<'d>) -> Matcher<'_, 'd> {
        Matcher::new(self, document.root())
    }

    #[inline]
    fn could_match(&self, node: Node) -> bool {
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

impl<'d> Node<'d> {
    /// The elements inside this node that match, in document order, like `querySelectorAll`. The
    /// rest of the selector may match outside it, and `:scope` is this node.
    #[inline]
    pub fn select<'s>(self, selector: &'s Selector) -> impl Iterator<Item = Self> + use<'d, 's> {
        let mut matcher = Matcher::new(selector, self);
        let candidates = self.descendants().filter(|&node| selector.could_match(node));
        candidates.filter(move |&node| matcher.matches_element(node))
    }

    /// The first of [`select`](Self::select). The search ends there.
    pub fn select_one(self, selector: &Selector) -> Option<Self> {
        self.select(selector).next()
    }

    /// Whether this is an element that matches. To test many nodes, use [`Selector::matcher`].
    pub fn matches(self, selector: &Selector) -> bool {
        Matcher::new(selector, self).matches(self)
    }

    /// The nearest of this node and its ancestors that matches.
    pub fn closest(self, selector: &Selector) -> Option<Self> {
        let mut matcher = Matcher::new(selector, self);
        std::iter::once(self).chain(self.ancestors()).find(|&node| matcher.matches(node))
    }
}

impl Document<'_> {
    /// The elements that match, in document order, like `querySelectorAll`.
    #[inline]
    pub fn select<'d, 's>(
        &'d self,
        selector: &'s Selector,
    ) -> impl Iterator<Item = Node<'d>> + use<'d, 's> {
        self.root().select(selector)
    }

    /// The first of [`select`](Self::select). The search ends there.
    pub fn select_one(&self, selector: &Selector) -> Option<Node<'_>> {
        self.root().select_one(selector)
    }

    /// [Removes](Self::remove) every element that matches now, and returns how many matched.
    ///
    /// ```
    /// use tagsift::dom::{Document, Selector};
    ///
    /// let mut page = Document::parse("<nav>Home</nav><p>Tea<script>track()</script>")?;
    /// assert_eq!(page.remove_matches(&Selector::parse("nav, script")?), 2);
    /// assert_eq!(page.root().text(), "Tea");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn remove_matches(&mut self, selector: &Selector) -> usize {
        let matches: Vec<_> = self.select(selector).map(Node::id).collect();
        matches.iter().for_each(|&id| self.remove(id));
        matches.len()
    }
}
