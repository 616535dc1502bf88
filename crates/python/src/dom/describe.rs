//! A node in words, for its `kind` and its `repr`.

use tagsift::dom::{self, NodeKind};

pub(super) fn kind(node: dom::Node) -> &'static str {
    match node.kind() {
        NodeKind::Element => "element",
        NodeKind::Text => "text",
        NodeKind::Comment => "comment",
        NodeKind::Doctype => "doctype",
        NodeKind::ProcessingInstruction => "processing-instruction",
        NodeKind::Document => "document",
        _ => "fragment",
    }
}

/// One short line, such as `<Node a href="/tea": "Green tea">`. A document shows its title.
pub(super) fn describe(node: dom::Node) -> String {
    const ATTRIBUTES: usize = 3;
    let short = |text: &str| match text.char_indices().nth(40) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    };
    let name = |name: &str| short(name).escape_debug().to_string();
    let is_root = node == node.document().root();
    let mut line = match node.name() {
        _ if is_root => format!("<Document of {} nodes", node.descendants().count()),
        Some(element) => format!("<Node {}", name(element)),
        None => format!("<Node #{}", kind(node)),
    };
    for (index, attribute) in node.attributes().take(ATTRIBUTES + 1).enumerate() {
        line += &match index {
            ATTRIBUTES => " …".into(),
            _ => format!(" {}={:?}", name(&attribute.name), short(&attribute.value)),
        };
    }
    let title = || node.descendants().find(|it| it.is_html(dom::Element::Title));
    let text = if is_root { title().unwrap_or(node) } else { node }.text();
    let words: Vec<_> = text.split_ascii_whitespace().take(40).collect();
    match node.kind() {
        NodeKind::Text => format!("{line}: {:?}>", short(&text)),
        _ if words.is_empty() => line + ">",
        _ => format!("{line}: {:?}>", short(&words.join(" "))),
    }
}
