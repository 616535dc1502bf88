//! A tree in the format of the [html5lib tests](https://github.com/html5lib/html5lib-tests/tree/9329e64/tree-construction).

use std::fmt::{self, Display, Formatter};

use super::{Document, Edge, Node, NodeKind};
use crate::Namespace;

impl Document<'_> {
    /// The tree with a line for each node and attribute, indented by its depth, as the html5lib
    /// tests write it. Nothing is escaped.
    ///
    /// ```
    /// let page = tagsift::dom::Document::parse("<p id=a>b")?;
    /// assert!(page.dump().to_string().ends_with("|     <p>\n|       id=\"a\"\n|       \"b\"\n"));
    /// # Ok::<(), tagsift::Error>(())
    /// ```
    pub fn dump(&self) -> impl Display {
        Dump(self.root())
    }
}

struct Dump<'d>(Node<'d>);

impl Display for Dump<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let mut margin = String::from("| ");
        for edge in self.0.traverse().with_templates().skip(1) {
            match edge {
                Edge::Open(node) => {
                    f.write_str(&margin)?;
                    line(node, f)?;
                    margin.push_str("  ");
                    attributes(node, &margin, f)?;
                }
                Edge::Close(_) => margin.truncate(margin.len() - 2),
            }
        }
        Ok(())
    }
}

fn line(node: Node, f: &mut Formatter<'_>) -> fmt::Result {
    if let Some(name) = node.name() {
        let prefix = match node.namespace() {
            Some(Namespace::Svg) => "svg ",
            Some(Namespace::MathMl) => "math ",
            _ => "",
        };
        return writeln!(f, "<{prefix}{name}>");
    }
    if let Some(doctype) = node.doctype() {
        let ids = [&doctype.public_id, &doctype.system_id];
        return match ids.map(|id| id.as_deref().unwrap_or_default()) {
            ["", ""] => writeln!(f, "<!DOCTYPE {}>", doctype.name),
            [public, system] => {
                writeln!(f, "<!DOCTYPE {} \"{public}\" \"{system}\">", doctype.name)
            }
        };
    }
    if let Some(instruction) = node.processing_instruction() {
        let space = if instruction.data.is_empty() { "" } else { " " };
        return writeln!(f, "<?{}{space}{}?>", instruction.target, instruction.data);
    }
    match node.kind() {
        NodeKind::Text => writeln!(f, "\"{}\"", node.text()),
        NodeKind::Comment => writeln!(f, "<!-- {} -->", node.text()),
        _ => writeln!(f, "content"),
    }
}

fn attributes(node: Node, margin: &str, f: &mut Formatter<'_>) -> fmt::Result {
    let mut sorted: Vec<_> = node.attributes().collect();
    for attribute in &mut sorted {
        if let Some((prefix, local)) = node.attribute_namespace(&attribute.name) {
            attribute.name = format!("{prefix} {local}").into();
        }
    }
    sorted.sort_by(|a, b| a.name.encode_utf16().cmp(b.name.encode_utf16()));
    sorted.iter().try_for_each(|it| writeln!(f, "{margin}{}=\"{}\"", it.name, it.value))
}
