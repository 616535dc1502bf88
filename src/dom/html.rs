//! A node [as HTML](https://html.spec.whatwg.org/multipage/parsing.html#serialising-html-fragments).

use super::{Edge, Node, NodeKind};
use crate::serialize::{self, Form};
use crate::{Namespace, RawTextMode};

impl Node<'_> {
    /// The DOM's `outerHTML`. For the root, that is the whole document or fragment.
    pub fn html(self) -> String {
        self.serialize(true)
    }

    /// The DOM's `innerHTML`: the node's children, or a template's content.
    pub fn inner_html(self) -> String {
        self.serialize(false)
    }

    fn serialize(self, with_self: bool) -> String {
        let mut html = String::new();
        for edge in self.traverse().with_templates() {
            match edge {
                Edge::Open(node) | Edge::Close(node) if node == self && !with_self => {}
                Edge::Open(node) => node.write_start(&mut html),
                Edge::Close(node) if node.is_void() => {}
                Edge::Close(node) => {
                    if let Some(name) = node.name() {
                        serialize::tag(&mut html, ["</", ">"], name, [], Form::Standard);
                    }
                }
            }
        }
        html
    }

    fn write_start(self, html: &mut String) {
        if let Some(name) = self.name() {
            serialize::tag(html, ["<", ">"], name, self.attributes(), Form::Standard);
        } else if self.kind() == NodeKind::Text {
            match self.parent() {
                Some(parent) if parent.holds_unescaped_text() => html.push_str(&self.text()),
                _ => serialize::text(html, &self.text(), Form::Standard),
            }
        } else if self.kind() == NodeKind::Comment {
            serialize::comment(html, &self.text());
        } else if let Some(instruction) = self.processing_instruction() {
            serialize::processing_instruction(html, &instruction.target, &instruction.data);
        } else if let Some(doctype) = self.doctype() {
            serialize::doctype(html, &doctype, Form::Standard);
        }
    }

    fn is_void(self) -> bool {
        self.namespace() == Some(Namespace::Html) && self.element().is_void()
    }

    fn holds_unescaped_text(self) -> bool {
        let mode = self.element().raw_text_mode(self.document.scripting);
        self.namespace() == Some(Namespace::Html)
            && mode.is_some_and(|it| it != RawTextMode::Rcdata)
    }
}
