//! Plain text, in lines or on one line.

use std::borrow::Cow;

use tagsift::dom::{Edge, Element, Node, NodeKind};

use crate::Options;
use crate::element::{Gap, WhiteSpace};
use crate::options::Hidden;
use crate::walk::{Visitor, walk, walk_once};
use crate::writer::Writer;

/// What a reader sees of `node`, with a line for each block, table cell and `br`.
///
/// `node` itself is read even if it is hidden. Hidden parts inside it are left out, unless they hold
/// over three quarters of its words: such a page shows itself once its scripts have run.
pub fn text(node: Node<'_>, options: Options<'_>) -> String {
    walk(node, options.at(node), || Writer::with_capacity(usual_len(node))).0.finish()
}

/// Room for the text of most pages.
pub(crate) fn usual_len(node: Node) -> usize {
    if node == node.document().root() { node.document().source().len() / 8 } else { 0 }
}

impl Visitor<'_> for Writer {
    #[inline(always)]
    fn gap(&mut self, gap: Gap) {
        self.part(gap);
    }

    #[inline(always)]
    fn text(&mut self, _: Node, text: &str, white_space: WhiteSpace) {
        self.push(text, white_space);
    }
}

/// The words of [`text`], with one space between each two.
pub fn line(node: Node<'_>, options: Options<'_>) -> String {
    let mut line = String::new();
    push_line(node, options, &mut line);
    line
}

/// Appends the text of an `a` or an `area` to `out`, on one line.
///
/// A link that has no text takes the `alt` of its first image that has one, and an `area` its own.
/// The link may lie in a hidden part of the page. What is hidden inside it is read only if it shows
/// no text and has no `alt`. Links inside it are left out, so the texts of all links together are no
/// longer than the page.
///
/// ```
/// let page = tagsift::dom::Document::parse("<a href=/><img alt='Tea house'></a>")?;
/// let mut text = String::new();
/// for link in page.root().descendants().filter(|node| node.name() == Some("a")) {
///     tagsift_content::push_link_text(link, &mut text);
/// }
/// assert_eq!(text, "Tea house");
/// # Ok::<(), tagsift::Error>(())
/// ```
pub fn push_link_text(link: Node<'_>, out: &mut String) {
    let start = out.len();
    let shown = Options { drops_links: true, hidden: Hidden::Omit, ..Options::new() };
    push_line(link, shown, out);
    if out.len() == start {
        push_alt(link, out);
    }
    if out.len() == start {
        push_line(link, shown.keep_hidden(true), out);
    }
}

fn push_alt(link: Node, out: &mut String) {
    let start = out.len();
    let mut edges = link.traverse();
    while out.len() == start
        && let Some(edge) = edges.next()
    {
        let Edge::Open(node) = edge else { continue };
        match node.element() {
            Element::A if node != link => edges.skip_node(),
            Element::Area if node != link => {}
            Element::Area | Element::Img => {
                let mut writer = Writer::after(std::mem::take(out));
                writer.push(&node.attribute("alt").unwrap_or_default(), WhiteSpace::Collapse);
                *out = writer.finish();
            }
            _ => {}
        }
    }
}

pub(crate) fn push_line(node: Node, options: Options, out: &mut String) {
    let mut line = Line(Writer::after(std::mem::take(out)));
    // Most links hold just one text, which needs no walk.
    let only =
        node.first_child().filter(|it| it.kind() == NodeKind::Text && it.next_sibling().is_none());
    if let Some(text) = only.filter(|&text| !options.drops(text)) {
        line.text(text, &text.text(), WhiteSpace::Collapse);
    } else if !walk_once(node, options, &mut line) {
        line.0.clear();
        walk_once(node, options.keep_hidden(true), &mut line);
    }
    *out = line.0.finish();
}

struct Line(Writer);

impl Visitor<'_> for Line {
    #[inline(always)]
    fn gap(&mut self, gap: Gap) {
        self.0.part(gap.min(Gap::Space));
    }

    #[inline(always)]
    fn text(&mut self, _: Node, text: &str, _: WhiteSpace) {
        self.0.push(text, WhiteSpace::Collapse);
    }
}

/// `text` with each run of HTML's white space made one space, and none at either end.
pub fn collapse(text: &str) -> Cow<'_, str> {
    let text = text.trim_ascii();
    if text.contains(['\t', '\n', '\x0C', '\r']) || text.contains("  ") {
        Vec::from_iter(text.split_ascii_whitespace()).join(" ").into()
    } else {
        text.into()
    }
}
