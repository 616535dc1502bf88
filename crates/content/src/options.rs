//! What to leave out, and how to write URLs.

use std::fmt;

use tagsift::dom::{Element, Node};

use crate::NodeSet;
use crate::element::Look;
use crate::shadow::Slots;
use crate::style::WhiteSpace;

/// Makes the URLs of links and images absolute.
pub trait Resolve {
    /// Appends the absolute form of `url`, which is an attribute's value, to `out`. If it returns
    /// `false`, no link or image is written.
    fn resolve(&self, url: &str, out: &mut String) -> bool;
}

impl<F: Fn(&str, &mut String) -> bool> Resolve for F {
    fn resolve(&self, url: &str, out: &mut String) -> bool {
        self(url, out)
    }
}

/// What becomes of hidden text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Hidden {
    /// Left out, unless that would take over three quarters of the words.
    OmitUnlessMost,
    Omit,
    Keep,
}

/// Settings for text and Markdown.
///
/// ```
/// use tagsift::dom::Document;
/// use tagsift_content::{NodeSet, Options, text};
///
/// let page = Document::parse("<nav>Home</nav><p>Tea<span hidden>pot</span>")?;
/// let menus = page.root().descendants().filter(|node| node.name() == Some("nav"));
/// let menus: NodeSet = menus.map(|node| node.id()).collect();
/// assert_eq!(text(page.root(), Options::new().without(&menus).keep_hidden(true)), "Tea pot");
/// # Ok::<(), tagsift::Error>(())
/// ```
#[derive(Clone, Copy)]
#[must_use]
pub struct Options<'a> {
    pub(crate) hidden: Hidden,
    pub(crate) dropped: Option<&'a NodeSet>,
    /// Whether every `a` is dropped too.
    pub(crate) drops_links: bool,
    /// Those of the shadow roots in which the node that is read may lie.
    pub(crate) slots: Option<&'a Slots>,
    /// That of the ancestors of the node that is read.
    pub(crate) white_space: WhiteSpace,
    pub(crate) links: bool,
    pub(crate) images: bool,
    pub(crate) resolver: Option<&'a dyn Resolve>,
}

impl<'a> Options<'a> {
    /// Leaves out hidden text, and writes links and images with their URLs as the page has them.
    pub const fn new() -> Self {
        Self {
            hidden: Hidden::OmitUnlessMost,
            dropped: None,
            drops_links: false,
            slots: None,
            white_space: WhiteSpace::Collapse,
            links: true,
            images: true,
            resolver: None,
        }
    }

    /// Keeps hidden text, apart from its neighbours.
    pub fn keep_hidden(self, keep: bool) -> Self {
        Self { hidden: if keep { Hidden::Keep } else { Hidden::OmitUnlessMost }, ..self }
    }

    /// Leaves out these nodes and all inside them, in place of any set that was given before. The
    /// words on either side stay apart.
    pub fn without(self, nodes: &'a NodeSet) -> Self {
        Self { dropped: Some(nodes), ..self }
    }

    /// With `false`, Markdown has only the text of a link.
    pub fn links(self, links: bool) -> Self {
        Self { links, ..self }
    }

    /// With `false`, Markdown has no images.
    pub fn images(self, images: bool) -> Self {
        Self { images, ..self }
    }

    /// Makes the URLs in Markdown absolute.
    pub fn resolver(self, resolver: &'a dyn Resolve) -> Self {
        Self { resolver: Some(resolver), ..self }
    }

    #[inline(always)]
    pub(crate) fn drops(&self, node: Node) -> bool {
        self.dropped.is_some_and(|nodes| nodes.contains(node.id()))
            || self.drops_links && node.element() == Element::A
    }

    /// For reading `node`, which may lie inside a `pre`.
    pub(crate) fn at(self, node: Node) -> Self {
        let white_space = node.ancestors().find_map(|ancestor| Look::of(ancestor).white_space);
        Self { white_space: white_space.unwrap_or_default(), ..self }
    }
}

impl Default for Options<'_> {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Options<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Options")
            .field("hidden", &self.hidden)
            .field("links", &self.links)
            .field("images", &self.images)
            .field("has_resolver", &self.resolver.is_some())
            .finish_non_exhaustive()
    }
}
