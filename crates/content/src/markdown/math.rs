//! Formulas, as the TeX that MathML, KaTeX, MathJax and MediaWiki keep beside what they draw.

use std::borrow::Cow;

use tagsift::Namespace;
use tagsift::dom::{Element, Node, NodeKind};

use crate::element::{has_class, only_text};

pub(super) struct Formula {
    /// On one line, and not empty.
    tex: String,
    pub is_display: bool,
}

pub(super) enum Math {
    /// It stands for the element and all inside it.
    Formula(Formula),
    /// What MathJax 2 has drawn for the `script` that follows.
    Rendering,
}

/// How far from the start of its wrapper a formula's source may lie, in nodes.
const NEARBY: usize = 8;

/// A quick test of a `div` or `span`. These programs write the class that marks a formula first.
#[inline(always)]
pub(super) fn may_be_wrapper(node: Node) -> bool {
    let starts = [b"arit", b"kate", b"math", b"Math", b"mwe-"];
    let class = node.attribute("class").unwrap_or_default();
    class.as_bytes().first_chunk().is_some_and(|start| starts.contains(&start))
}

#[inline]
pub(super) fn find(node: Node) -> Option<Math> {
    match node.element() {
        Element::Math => in_math_ml(node).map(Math::Formula),
        Element::Div | Element::Span => by_class(node, &node.attribute("class")?),
        Element::Other if node.name() == Some("mjx-container") => {
            let tex = node.descendants().take(NEARBY).find_map(|it| it.attribute("data-latex"))?;
            Formula::new(&tex, node.attribute("display").is_some_and(|it| it == "true"))
                .map(Math::Formula)
        }
        _ => None,
    }
}

fn by_class(node: Node, class: &str) -> Option<Math> {
    class.split_ascii_whitespace().find_map(|class| match class {
        "katex" | "mwe-math-element" => {
            node.descendants().take(NEARBY).find_map(in_math_ml).map(Math::Formula)
        }
        "arithmatex" | "math" => in_delimiters(node).map(Math::Formula),
        _ if class.starts_with("MathJax") => {
            let mut later = node.next_siblings().take(NEARBY).filter(|it| !it.is_blank());
            let is_mathjax = |node| has_class(node, |class| class.starts_with("MathJax"));
            let script = later.find(|&it| !is_mathjax(it));
            script.and_then(in_script).map(|_| Math::Rendering)
        }
        _ => None,
    })
}

fn in_math_ml(math: Node) -> Option<Formula> {
    if math.element() != Element::Math || math.namespace() != Some(Namespace::MathMl) {
        return None;
    }
    let is_tex = |encoding: Cow<str>| {
        ["application/x-tex", "application/x-latex", "tex", "latex"]
            .iter()
            .any(|it| encoding.eq_ignore_ascii_case(it))
    };
    let annotation = math
        .children()
        .flat_map(|child| std::iter::once(child).chain(child.children()))
        .find(|node| {
            node.name() == Some("annotation") && node.attribute("encoding").is_some_and(is_tex)
        });
    let tex =
        annotation.and_then(only_text).map(Node::text).or_else(|| math.attribute("data-latex"));
    // LaTeXML and MediaWiki put TeX there. Others put words, which TeX seldom has two of in a row.
    let tex = tex.or_else(|| {
        math.attribute("alttext")
            .filter(|alt| !alt.contains(' ') || alt.contains(['\\', '^', '_', '=']))
    })?;
    Formula::new(&tex, math.attribute("display").is_some_and(|it| it == "block"))
}

/// MathJax 2 keeps each formula in a `script`.
pub(super) fn in_script(node: Node) -> Option<Formula> {
    let kind = node.is_html(Element::Script).then(|| node.attribute("type"))??;
    let parameters = kind.strip_prefix("math/tex")?;
    Formula::new(&only_text(node)?.text(), parameters.contains("display"))
}

/// TeX that a script has yet to draw, as Pandoc, Sphinx and MkDocs write it.
fn in_delimiters(node: Node) -> Option<Formula> {
    let mut children = node.children().filter(|it| !it.is_blank()).peekable();
    let number = children.next_if(|&it| has_class(it, |class| class == "eqno"));
    let text = children.next().filter(|it| it.kind() == NodeKind::Text)?;
    let text = children.next().is_none().then(|| text.text())?;
    let text = text.trim_ascii();
    let delimiters =
        [("\\(", "\\)", false), ("\\[", "\\]", true), ("$$", "$$", true), ("$", "$", false)];
    let delimited = delimiters.into_iter().find_map(|(start, end, is_display)| {
        Some((text.strip_prefix(start)?.strip_suffix(end)?, is_display))
    });
    let (tex, is_display) = delimited.or(text.starts_with("\\begin{").then_some((text, true)))?;
    // Sphinx puts an equation's number first, and a link to the equation after the number.
    match number.and_then(Node::first_child).filter(|it| it.kind() == NodeKind::Text) {
        Some(number) => Formula::new(&format!("{tex}\n\\tag*{{{}}}", number.text()), is_display),
        None => Formula::new(tex, is_display),
    }
}

impl Formula {
    fn new(tex: &str, is_display: bool) -> Option<Self> {
        let words = tex.lines().flat_map(|line| without_comment(line).split_whitespace());
        let tex = Vec::from_iter(words).join(" ");
        (!tex.is_empty()).then_some(Self { tex, is_display })
    }

    /// Writes it between dollar signs. A reader that knows no formulas takes the TeX for Markdown,
    /// so what could start HTML, a link or code there is spelled in another way.
    pub(super) fn write(&self, is_in_cell: bool, out: &mut String) {
        let dollars = if self.is_display { "$$" } else { "$" };
        out.push_str(dollars);
        let (mut characters, mut is_escaped) = (self.tex.chars().peekable(), false);
        let mut is_in_inner_formula = false;
        while let Some(c) = characters.next() {
            match (c, characters.peek()) {
                ('`', _) if is_escaped => out.push_str("grave "),
                ('`', _) => out.push('‘'),
                // The first dollar sign of `\text{if $x$}` would end the formula.
                ('$', _) if !is_escaped => {
                    is_in_inner_formula = !is_in_inner_formula;
                    out.push_str(if is_in_inner_formula { "\\(" } else { "\\)" });
                }
                // A bar would end the cell.
                ('|', _) if is_in_cell => {
                    out.push_str(if is_escaped { "Vert{}" } else { "\\vert{}" })
                }
                ('<', Some(next)) if *next != ' ' => out.push_str("< "),
                ('<', None) => out.push_str("<{}"),
                (']', Some('(' | ':')) => out.push_str("] "),
                ('\\', None) if !is_escaped => out.push_str("\\ {}"),
                _ => out.push(c),
            }
            is_escaped = c == '\\' && !is_escaped;
        }
        out.push_str(dollars);
    }
}

/// On one line, a comment would hide the rest of the formula.
fn without_comment(line: &str) -> &str {
    let mut is_escaped = false;
    let start = line.bytes().position(|byte| {
        let starts = byte == b'%' && !is_escaped;
        is_escaped = byte == b'\\' && !is_escaped;
        starts
    });
    &line[..start.unwrap_or(line.len())]
}
