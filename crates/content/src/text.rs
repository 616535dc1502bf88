//! Plain text, in lines or on one line.

use std::borrow::Cow;

use tagsift::dom::Node;

use crate::Options;
use crate::element::{Gap, only_text};
use crate::style::WhiteSpace;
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

pub(crate) fn push_line(node: Node, options: Options, out: &mut String) {
    let mut line = Line(Writer::after(std::mem::take(out)));
    if !line.read(node, options) {
        line.0.clear();
        line.read(node, options.keep_hidden(true));
    }
    *out = line.0.finish();
}

/// Writes text on one line.
pub(crate) struct Line(pub(crate) Writer);

impl Line {
    /// As [`walk_once`].
    pub(crate) fn read(&mut self, node: Node, options: Options) -> bool {
        // Most links hold just one text, which needs no walk.
        let Some(text) = only_text(node).filter(|&text| !options.drops(text)) else {
            return walk_once(node, options, self);
        };
        self.text(text, &text.text(), WhiteSpace::Collapse);
        true
    }
}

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
        join_words(text.split_ascii_whitespace()).into()
    } else {
        text.into()
    }
}

/// `words` with a space between each two. A list of them would take up to eight times their text.
pub(crate) fn join_words<'a>(mut words: impl Iterator<Item = &'a str>) -> String {
    let mut joined = String::from(words.next().unwrap_or_default());
    words.for_each(|word| joined.extend([" ", word]));
    joined
}
