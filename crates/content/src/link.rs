//! The text of a link.

use std::fmt;

use tagsift::dom::{Element, Node, NodeKind};

use crate::Options;
use crate::element::{Gap, Look};
use crate::options::Hidden;
use crate::shadow::Slots;
use crate::style::WhiteSpace;
use crate::text::Line;
use crate::walk::{Visitor, walk_once};
use crate::writer::Writer;

/// Two parts of a link are separate words if more tags than this stand between them.
const MAX_BETWEEN: usize = 16;

/// Reads the texts of `a` and `area` elements, each on one line.
///
/// A link that has no text takes the `alt` of its first image that has one, and an `area` its own.
/// The link may lie in a hidden part of the page. What is hidden inside it is read only if it shows
/// no text and has no `alt`. Links inside it are left out, so the texts of all links together are no
/// longer than the page.
///
/// ```
/// let page = tagsift::dom::Document::parse("<a href=/><img alt='Tea house'></a>")?;
/// let (texts, mut text) = (tagsift_content::LinkTexts::default(), String::new());
/// for link in page.root().descendants().filter(|node| node.name() == Some("a")) {
///     texts.push(&[link], &mut text);
/// }
/// assert_eq!(text, "Tea house");
/// # Ok::<(), tagsift::Error>(())
/// ```
#[derive(Default)]
pub struct LinkTexts {
    keeps_hidden: bool,
    slots: Option<Slots>,
}

impl LinkTexts {
    /// Keeps hidden text, apart from its neighbours.
    #[must_use]
    pub fn keep_hidden(self, keeps_hidden: bool) -> Self {
        Self { keeps_hidden, ..self }
    }

    /// Fills each `slot` in the links of the shadow roots inside `node`, all of which this searches.
    #[must_use]
    pub fn with_slots_inside(self, node: Node<'_>) -> Self {
        Self { slots: Some(Slots::inside(node)), ..self }
    }

    /// Appends the text of a link to `out`. Its `parts` are the element and, if that was left open,
    /// its [copies](Node::is_copy) in document order.
    pub fn push(&self, parts: &[Node<'_>], out: &mut String) {
        let hidden = if self.keeps_hidden { Hidden::Keep } else { Hidden::Omit };
        let options =
            Options { drops_links: true, hidden, slots: self.slots.as_ref(), ..Options::new() };
        let mut line = Line(Writer::after(std::mem::take(out)));
        read(parts, options, &mut line);
        if line.0.as_str().is_empty() {
            for &part in parts {
                walk_once(part, options.keep_hidden(true), &mut Alt(part, &mut line.0));
            }
        }
        if line.0.as_str().is_empty() {
            read(parts, options.keep_hidden(true), &mut line);
        }
        *out = line.0.finish();
    }
}

impl fmt::Debug for LinkTexts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("LinkTexts")
            .field("keeps_hidden", &self.keeps_hidden)
            .finish_non_exhaustive()
    }
}

#[inline]
fn read(parts: &[Node<'_>], options: Options, line: &mut Line) {
    let mut last = None;
    for &part in parts {
        if let Some(before) = last.replace(part) {
            line.gap(gap_between(before, part));
        }
        line.read(part, options);
    }
}

/// The widest gap that the tags and the text between two parts of a link make.
fn gap_between(before: Node, after: Node) -> Gap {
    let ended = before.ancestors().take_while(|ancestor| !ancestor.encloses(after));
    let mut gap = Gap::None;
    for node in ended.chain(before.following()).take(MAX_BETWEEN) {
        match node.kind() {
            _ if node == after => return gap,
            NodeKind::Text if !node.parent().is_some_and(Look::is_unread) => break,
            _ if node.encloses(before) => gap = gap.max(Look::of(node).gap.at_end()),
            _ => gap = gap.max(Look::of(node).gap),
        }
    }
    Gap::Space
}

/// Writes the first `alt` in this link that is not blank.
struct Alt<'d, 'w>(Node<'d>, &'w mut Writer);

impl<'d> Visitor<'d> for Alt<'d, '_> {
    fn gap(&mut self, _: Gap) {}

    fn text(&mut self, _: Node, _: &str, _: WhiteSpace) {}

    fn open(&mut self, node: Node<'d>, _: Gap) -> bool {
        if node.element() == Element::Img || node.element() == Element::Area && node == self.0 {
            self.1.push(&node.attribute("alt").unwrap_or_default(), WhiteSpace::Collapse);
        }
        true
    }

    fn is_done(&self) -> bool {
        !self.1.as_str().is_empty()
    }
}
