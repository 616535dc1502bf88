//! Copies a [`Document`](super::Document) into one of html5ever's [`TreeSink`]s.

use std::collections::HashSet;

use html5ever::tendril::StrTendril;
use html5ever::tree_builder::{self, NodeOrText, TreeBuilderOpts, TreeSink, create_element};
use html5ever::{Attribute, LocalName, QualName, local_name, ns};

use super::{Edge, Node, NodeKind, Parser, QuirksMode};
use crate::{Error, Namespace, Options};

/// html5ever keeps long names in a global table of fixed size, where time grows with the square of
/// their number.
const MAX_LONG_NAMES: usize = 250_000;

/// How a `TreeSink` is filled.
#[derive(Clone, Copy)]
pub struct DomOptions {
    /// html5ever's options, in which scripting is on by default. No parse errors are reported.
    pub tree_builder: TreeBuilderOpts,
    /// The deepest nesting allowed, for a sink that recurses. By default there is no limit.
    pub max_depth: usize,
}

impl Default for DomOptions {
    fn default() -> Self {
        Self { tree_builder: TreeBuilderOpts::default(), max_depth: usize::MAX }
    }
}

/// Parses a document into `sink` with the default options (feature `html5ever`).
///
/// Any [`TreeSink`] works, so a program on scraper or dom_query changes one line:
///
/// ```
/// use scraper::{Html, HtmlTreeSink, Selector};
///
/// // Was: Html::parse_document(html)
/// let page = tagsift::dom::parse_document(HtmlTreeSink::new(Html::new_document()), "<p><a>hi")?;
/// assert_eq!(page.select(&Selector::parse("p > a").unwrap()).count(), 1);
/// # Ok::<(), tagsift::Error>(())
/// ```
///
/// # Errors
///
/// Those of [`Document::parse`](super::Document::parse), and [`Error::TooManyNames`].
pub fn parse_document<S: TreeSink>(sink: S, html: &str) -> Result<S::Output, Error> {
    DomOptions::default().parse_document(sink, html)
}

/// Parses the content of a `context` element into `sink` with the default options. As with
/// html5ever, the nodes are the children of an `html` element.
///
/// # Errors
///
/// As [`parse_document`].
pub fn parse_fragment<S: TreeSink>(
    sink: S,
    html: &str,
    context: QualName,
) -> Result<S::Output, Error> {
    DomOptions::default().parse_fragment(sink, html, context)
}

impl DomOptions {
    /// [`parse_document`] with these options.
    pub fn parse_document<S: TreeSink>(self, sink: S, html: &str) -> Result<S::Output, Error> {
        let mut parser = Parser::new(Options::new().scripting(self.tree_builder.scripting_enabled));
        if self.tree_builder.iframe_srcdoc {
            parser = parser.quirks_mode(QuirksMode::NoQuirks);
        }
        let root = sink.get_document();
        self.fill(sink, root, parser, html)
    }

    /// [`parse_fragment`] with these options.
    pub fn parse_fragment<S: TreeSink>(
        self,
        sink: S,
        html: &str,
        context: QualName,
    ) -> Result<S::Output, Error> {
        let namespace = match context.ns {
            ns!(svg) => Namespace::Svg,
            ns!(mathml) => Namespace::MathMl,
            _ => Namespace::Html,
        };
        let options = Options::new().scripting(self.tree_builder.scripting_enabled);
        let parser = Parser::new(options.fragment(namespace, &context.local));
        let parser = parser.quirks_mode(match self.tree_builder.quirks_mode {
            tree_builder::NoQuirks => QuirksMode::NoQuirks,
            tree_builder::LimitedQuirks => QuirksMode::LimitedQuirks,
            tree_builder::Quirks => QuirksMode::Quirks,
        });
        let root =
            create_element(&sink, QualName::new(None, ns!(html), local_name!("html")), vec![]);
        sink.append(&sink.get_document(), NodeOrText::AppendNode(root.clone()));
        self.fill(sink, root, parser, html)
    }

    fn fill<S: TreeSink>(
        self,
        sink: S,
        root: S::Handle,
        parser: Parser,
        html: &str,
    ) -> Result<S::Output, Error> {
        let document = parser.parse(html)?;
        document.check_depth(self.max_depth)?;
        sink.set_quirks_mode(match document.quirks_mode() {
            QuirksMode::NoQuirks => tree_builder::NoQuirks,
            QuirksMode::LimitedQuirks => tree_builder::LimitedQuirks,
            QuirksMode::Quirks => tree_builder::Quirks,
        });
        let (mut open, mut long_names) = (vec![root], HashSet::new());
        for edge in document.root().traverse().with_templates().skip(1) {
            let Some(parent) = open.last() else { break };
            let append = |handle| sink.append(parent, NodeOrText::AppendNode(handle));
            match edge {
                Edge::Open(node) => match node.kind() {
                    NodeKind::Element => {
                        let element = element(&sink, node, &mut long_names)?;
                        append(element.clone());
                        open.push(element);
                    }
                    NodeKind::Text => sink.append(parent, NodeOrText::AppendText(text(node))),
                    NodeKind::Fragment => open.push(sink.get_template_contents(parent)),
                    NodeKind::Comment => append(sink.create_comment(text(node))),
                    NodeKind::ProcessingInstruction => {
                        let target = node.processing_instruction().unwrap_or_default().target;
                        append(sink.create_pi(tendril(&target), text(node)));
                    }
                    _ if self.tree_builder.drop_doctype => {}
                    _ => {
                        let doctype = node.doctype().unwrap_or_default();
                        let [public, system] = [doctype.public_id, doctype.system_id]
                            .map(|id| tendril(&id.unwrap_or_default()));
                        sink.append_doctype_to_document(tendril(&doctype.name), public, system);
                    }
                },
                Edge::Close(node) if node.kind() == NodeKind::Element => {
                    sink.pop(parent);
                    open.pop();
                }
                Edge::Close(node) if node.kind() == NodeKind::Fragment => _ = open.pop(),
                Edge::Close(_) => {}
            }
        }
        Ok(sink.finish())
    }
}

fn element<S: TreeSink>(
    sink: &S,
    node: Node,
    long_names: &mut HashSet<LocalName>,
) -> Result<S::Handle, Error> {
    let mut atom = |name: &str| {
        let atom = LocalName::from(name);
        if atom.is_dynamic() && long_names.insert(atom.clone()) && long_names.len() > MAX_LONG_NAMES
        {
            return Err(Error::TooManyNames { limit: MAX_LONG_NAMES });
        }
        Ok(atom)
    };
    let mut attributes = Vec::new();
    for attribute in node.attributes() {
        let name = match node.attribute_namespace(&attribute.name) {
            None => QualName::new(None, ns!(), atom(&attribute.name)?),
            Some((prefix, local)) => {
                let namespace = match prefix {
                    "xlink" => ns!(xlink),
                    "xml" => ns!(xml),
                    _ => ns!(xmlns),
                };
                let prefix = if prefix == local { "" } else { prefix };
                QualName::new(Some(prefix.into()), namespace, local.into())
            }
        };
        attributes.push(Attribute { name, value: tendril(&attribute.value) });
    }
    let namespace = match node.namespace() {
        Some(Namespace::Svg) => ns!(svg),
        Some(Namespace::MathMl) => ns!(mathml),
        _ => ns!(html),
    };
    let name = QualName::new(None, namespace, atom(node.name().unwrap_or_default())?);
    Ok(create_element(sink, name, attributes))
}

fn text(node: Node) -> StrTendril {
    tendril(&node.text())
}

fn tendril(text: &str) -> StrTendril {
    StrTendril::from_slice(text)
}
