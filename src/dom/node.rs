//! What a node is and holds.

use std::borrow::Cow;
use std::fmt;

use super::arena::{Class, Data, Marks};
use super::{Element, Node, foreign_names};
use crate::attributes::split::tag_name_end;
use crate::simd::white_space;
use crate::{Attribute, Attributes, Doctype, Namespace, ProcessingInstruction, Token};

/// The types of node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum NodeKind {
    /// The root of a document.
    Document,
    /// The root of a fragment, or a template's content.
    Fragment,
    /// `<!DOCTYPE html>`
    Doctype,
    /// An element of HTML, SVG or MathML.
    Element,
    /// Text, CDATA sections included.
    Text,
    /// `<!--a comment-->`
    Comment,
    /// `<?target data?>`
    ProcessingInstruction,
}

impl<'d> Node<'d> {
    /// The type of node.
    #[inline]
    pub fn kind(self) -> NodeKind {
        match self.record.class {
            Class::Element(_) => NodeKind::Element,
            Class::Text => NodeKind::Text,
            Class::Document => NodeKind::Document,
            Class::Fragment => NodeKind::Fragment,
            Class::Doctype => NodeKind::Doctype,
            Class::Comment => NodeKind::Comment,
            Class::Instruction => NodeKind::ProcessingInstruction,
        }
    }

    /// An element's name: in lower case, but for SVG's `linearGradient` and the like.
    #[inline]
    pub fn name(self) -> Option<&'d str> {
        match (self.record.class, self.record.element) {
            (Class::Element(_), Element::Other) => Some(self.other_name()),
            (_, element) => Some(element.name()).filter(|name| !name.is_empty()),
        }
    }

    fn other_name(self) -> &'d str {
        if self.record.form == Data::Stored {
            return &self.document.arena.strings[self.record.data as usize];
        }
        let tag = self.source();
        tag_name_end(tag.as_bytes(), 1).map_or("", |(end, _)| &tag[1..end])
    }

    /// An element's name as a number, in any namespace. It is [`Element::Other`] for a name that
    /// has no number, for `foreignObject`, and for a node that is no element.
    #[inline]
    pub fn element(self) -> Element {
        self.record.element
    }

    /// An element's namespace.
    #[inline]
    pub fn namespace(self) -> Option<Namespace> {
        match self.record.class {
            Class::Element(namespace) => Some(namespace),
            _ => None,
        }
    }

    /// Whether this is that element of HTML.
    #[inline]
    pub fn is_html(self, element: Element) -> bool {
        self.record.element == element && self.namespace() == Some(Namespace::Html)
    }

    /// The value of an element's attribute, named in any ASCII case and with its prefix, as in
    /// `xlink:href`. No other value is decoded.
    // Inlined, the search compares with a name that is a constant.
    #[inline(always)]
    pub fn attribute(self, name: &str) -> Option<Cow<'d, str>> {
        match (self.record.class, self.record.form) {
            (Class::Element(_), Data::Plain) if self.record.data == 0 => None,
            (Class::Element(_), Data::Plain) => self.written_attributes().get(name),
            _ => self.document.at(self.index).unusual_attribute(name),
        }
    }

    #[inline(never)]
    fn unusual_attribute(self, name: &str) -> Option<Cow<'d, str>> {
        match self.record.form {
            Data::Merged => self.document.arena.merged[self.record.data as usize].get(name),
            _ => self.written_attributes().get(name),
        }
    }

    /// Whether this is an element with any attribute.
    #[inline(always)]
    pub fn has_attributes(self) -> bool {
        match (self.record.class, self.record.form) {
            (Class::Element(_), Data::Plain) => self.record.data != 0,
            _ => !self.written_attributes().is_empty(),
        }
    }

    /// Whether an element has an attribute of one of these names, in one pass that decodes nothing.
    #[inline(always)]
    pub fn has_any_attribute<const N: usize>(self, names: [&str; N]) -> bool {
        match self.record.form {
            Data::Plain if self.record.data == 0 => false,
            Data::Merged => self.document.arena.merged[self.record.data as usize].has_any(names),
            _ => self.written_attributes().has_any(names),
        }
    }

    /// An element's attributes in source order. Names are in lower case, but for SVG's `viewBox`
    /// and the like.
    #[inline]
    pub fn attributes(self) -> impl Iterator<Item = Attribute<'d>> + use<'d> {
        let foreign = self.namespace().filter(|&namespace| namespace != Namespace::Html);
        self.written_attributes().into_iter().map(move |mut attribute| {
            if let Some(name) = foreign.and_then(|it| foreign_names::attribute(it, &attribute.name))
            {
                attribute.name = Cow::Borrowed(name);
            }
            attribute
        })
    }

    /// If an attribute of this name has a namespace on this element, as `xlink:href` has in SVG: the
    /// namespace's prefix, which is `xlink`, `xml` or `xmlns`, and the local name.
    pub(crate) fn attribute_namespace(self, name: &str) -> Option<(&str, &str)> {
        self.namespace().filter(|&namespace| namespace != Namespace::Html)?;
        foreign_names::namespaced(name)
    }

    #[inline(always)]
    fn written_attributes(self) -> Attributes<'d> {
        self.document.arena.attributes(self.record, &self.document.html)
    }

    /// The DOM's `textContent`: the data of text, a comment or a processing instruction, and for
    /// any other node, all the text inside it. That includes scripts and style sheets.
    #[inline(always)]
    pub fn text(self) -> Cow<'d, str> {
        match self.record.class {
            Class::Text => self.document.arena.text(self.record, &self.document.html),
            _ => self.other_text(),
        }
    }

    /// Whether this is text that is all white space, as between most tags.
    #[inline(always)]
    pub fn is_blank(self) -> bool {
        if self.record.class != Class::Text {
            return false;
        }
        if self.record.form != Data::Stored {
            let written = &self.document.html.as_bytes()[self.offset()..];
            if written.first().is_some_and(|&byte| byte > b'&') {
                return false;
            }
            let blank = white_space::blank_len(written, self.document.arena.level);
            if blank >= self.record.data as usize {
                return true;
            }
            if !matches!(written[blank], b'&' | 0) {
                return false;
            }
        }
        self.document.arena.text(self.record, &self.document.html).trim_ascii_start().is_empty()
    }

    fn other_text(self) -> Cow<'d, str> {
        match self.token() {
            Some(Token::Comment(data)) => return data,
            Some(Token::ProcessingInstruction(instruction)) => return instruction.data,
            _ => {}
        }
        let mut texts = self.descendants().filter(|node| node.kind() == NodeKind::Text);
        let mut text = texts.next().map(Self::text).unwrap_or_default();
        for more in texts {
            let more = more.text();
            if let Cow::Borrowed(first) = text {
                // Room for a few more pieces spares most texts a second allocation.
                text = Cow::Owned(String::with_capacity(first.len() + more.len() + 96) + first);
            }
            text.to_mut().push_str(&more);
        }
        text
    }

    /// The name and identifiers of a DOCTYPE.
    pub fn doctype(self) -> Option<Doctype<'d>> {
        match self.token()? {
            Token::Doctype(doctype) => Some(doctype),
            _ => None,
        }
    }

    /// The target and data of a processing instruction.
    pub fn processing_instruction(self) -> Option<ProcessingInstruction<'d>> {
        match self.token()? {
            Token::ProcessingInstruction(instruction) => Some(instruction),
            _ => None,
        }
    }

    /// The token of a DOCTYPE, comment or processing instruction.
    #[inline]
    fn token(self) -> Option<Token<'d>> {
        matches!(self.record.class, Class::Doctype | Class::Comment | Class::Instruction).then(
            || self.document.arena.tokenizer_at(self.record, &self.document.html).next_token(),
        )
    }

    /// The byte offset in the input at which the node's tag, text or other markup starts. For an
    /// element that has no start tag, such as an implied `tbody`, it is that of the token that
    /// caused it. [`Locator`](crate::Locator) turns it into a line and a column.
    #[inline]
    pub fn offset(self) -> usize {
        self.record.start as usize
    }

    /// Whether the parser made this node as a copy of an earlier one, whose offset it has: a
    /// formatting element that was left open across blocks, or the content of `selectedcontent`.
    #[inline]
    pub fn is_copy(self) -> bool {
        self.record.marks.has(Marks::COPY)
    }

    fn source(self) -> &'d str {
        &self.document.html[self.offset()..]
    }
}

impl fmt::Debug for Node<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.name() {
            Some(name) => write!(f, "<{}> at byte {}", name.escape_debug(), self.offset()),
            None => write!(f, "{:?} at byte {}", self.kind(), self.offset()),
        }
    }
}
