//! Code blocks, and what highlighters do to them.

use std::collections::HashMap;

use tagsift::dom::{Element, Node, NodeId, NodeKind};

use super::blocks::Blocks;
use super::{escape, listing};
use crate::element::{Gap, Look, has_class, only_text};
use crate::style::WhiteSpace;
use crate::writer::Writer;

/// Whether a `code` with this gap is drawn as a `pre` is.
pub(super) fn is_styled_as_block(code: Node, gap: Gap) -> bool {
    gap == Gap::Line && Look::of(code).white_space == Some(WhiteSpace::Keep)
}

pub(super) struct CodeBlock<'d> {
    pub writer: Writer,
    language: Option<String>,
    /// For a table, what holds each line, and the index of the one that is open or comes next.
    lines: Vec<Node<'d>>,
    current: usize,
    pub is_in_line: bool,
}

impl<'d> CodeBlock<'d> {
    /// `wrappers` remembers the language of each ancestor, whose tag may be long.
    pub(super) fn new(node: Node, wrappers: &mut HashMap<NodeId, Option<String>>) -> Self {
        let code = node.children().take(4).find(|child| child.is_html(Element::Code));
        let language = code.and_then(language).or_else(|| language(node));
        // Pygments' table of line numbers puts this many elements between.
        let language = language.or_else(|| {
            node.ancestors().take(8).find_map(|it| {
                wrappers.entry(it.id()).or_insert_with(|| wrapper_language(it)).clone()
            })
        });
        let writer = Writer::with_capacity(0);
        Self { writer, language, lines: Vec::new(), current: 0, is_in_line: false }
    }

    /// For a table with these [`listing::lines`].
    pub(super) fn in_rows(self, lines: Vec<Node<'d>>) -> Self {
        Self { lines, ..self }
    }

    /// Returns whether to read what `node` holds.
    pub(super) fn open(&mut self, node: Node<'d>) -> bool {
        if self.lines.is_empty() {
            self.open_wrapper(node);
        } else if !self.is_in_line {
            self.current +=
                self.lines[self.current..].iter().take_while(|it| it.id() < node.id()).count();
            let Some(&line) = self.lines.get(self.current) else { return false };
            self.is_in_line = node == line;
            if self.is_in_line && listing::is_empty(line) {
                self.writer.push("\n", WhiteSpace::Keep);
            }
            return node.encloses(line);
        }
        true
    }

    pub(super) fn close(&mut self, node: Node<'d>) {
        self.is_in_line &= self.lines.get(self.current) != Some(&node);
    }

    /// Some highlighters wrap each line, and leave it to a style sheet to break them.
    fn open_wrapper(&mut self, node: Node) {
        let is_line =
            |class: &str| matches!(class, "line" | "code-line" | "token-line" | "cm-line");
        if has_class(node, is_line) {
            self.writer.part(Gap::Line);
            let is_empty = node.first_child().is_none();
            if is_empty && node.next_sibling().is_some_and(|next| has_class(next, is_line)) {
                self.writer.push("\n", WhiteSpace::Keep);
            }
        }
    }

    pub(super) fn write(&self, blocks: &mut Blocks) {
        let code = self.writer.as_str();
        if code.trim_ascii().is_empty() {
            return;
        }
        let fence = "`".repeat(escape::most_backticks(code).max(2) + 1);
        blocks.start();
        blocks.push(&fence);
        blocks.push(self.language.as_deref().unwrap_or_default());
        // To Markdown a carriage return ends a line too, and the next needs its prefix.
        for line in code.lines().flat_map(|line| line.split('\r')) {
            if line.is_empty() {
                blocks.empty_line();
            } else {
                blocks.next_line();
                blocks.push(line);
            }
        }
        blocks.next_line();
        blocks.push(&fence);
    }
}

/// The language that a `pre` or `code` names.
fn language(node: Node) -> Option<String> {
    let class = node.attribute("class").unwrap_or_default();
    let after_word = |word| class.split_once(word)?.1.trim_ascii_start().split([' ', ';']).next();
    let in_class = after_prefix(&class, &["language-", "lang-"])
        .or_else(|| after_word("brush:"))
        .or_else(|| after_word("sourceCode "));
    in_class.and_then(checked).or_else(|| {
        ["data-lang", "data-language"].iter().find_map(|name| checked(&node.attribute(name)?))
    })
}

/// The language that the wrapper of GitHub's, Sphinx's or Jekyll's highlighter names.
fn wrapper_language(node: Node) -> Option<String> {
    let class = node.attribute("class").filter(|class| class.contains("highlight"))?;
    let prefixes: &[_] = if class.contains("notranslate") {
        &["highlight-source-", "highlight-"]
    } else {
        &["highlight-source-", "language-"]
    };
    checked(after_prefix(&class, prefixes)?)
}

fn after_prefix<'a>(class: &'a str, prefixes: &[&str]) -> Option<&'a str> {
    class
        .split_ascii_whitespace()
        .find_map(|word| prefixes.iter().find_map(|it| word.strip_prefix(it)))
}

fn checked(name: &str) -> Option<String> {
    let is_name = (1..=32).contains(&name.len())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+#-._".contains(&byte));
    (is_name && !matches!(name, "default" | "none" | "undefined")).then(|| name.to_owned())
}

/// Finds the elements in which a highlighter numbers lines.
#[derive(Default)]
pub(super) struct Gutters<'d> {
    /// The text that last ruled an element out. It rules out nested ones without a new search.
    not_a_number: Option<Node<'d>>,
}

impl<'d> Gutters<'d> {
    pub(super) fn contains(&mut self, node: Node<'d>) -> bool {
        if is_unselectable_number(node) {
            return true;
        }
        if !has_class(node, names_line_numbers)
            || self.not_a_number.is_some_and(|it| node.encloses(it))
        {
            return false;
        }
        let is_number = |text: &str| {
            text.chars().all(|c| c.is_ascii_digit() || c.is_whitespace() || ".:".contains(c))
        };
        let other =
            node.descendants().find(|it| it.kind() == NodeKind::Text && !is_number(&it.text()));
        self.not_a_number = other.or(self.not_a_number);
        other.is_none()
    }
}

/// A highlighter that writes styles in place of classes, as Hugo's does, keeps its numbers from
/// being copied.
fn is_unselectable_number(node: Node) -> bool {
    let is_unselectable = |style: &str| {
        style.split("user-select:").skip(1).any(|it| it.trim_ascii_start().starts_with("none"))
    };
    node.attribute("style").is_some_and(|style| is_unselectable(&style))
        && only_text(node).is_some_and(|text| text.text().trim_ascii().parse::<u32>().is_ok())
}

fn names_line_numbers(class: &str) -> bool {
    let endings = ["gutter", "line-number", "line-numbers", "linenumber", "lineNumber", "-nums"];
    matches!(class, "gl" | "hljs-ln-numbers" | "lineno" | "linenos" | "ln" | "lnt")
        || endings.iter().any(|ending| class.ends_with(ending))
}
