//! The [dispatcher](https://html.spec.whatwg.org/multipage/parsing.html#tree-construction-dispatcher)
//! and the rules for [SVG and MathML](https://html.spec.whatwg.org/multipage/parsing.html#parsing-main-inforeign).

use super::open_elements::Point;
use super::{Mode, Open, Sink, Tag, Tracker};
use crate::Namespace;
use crate::element::Element::{self, Iframe, Script, Style, Svg};
use crate::element::{BREAKOUT, Name};

fn holds_html(node: &Open) -> bool {
    node.namespace == Namespace::Html || matches!(node.point, Point::Html | Point::Text)
}

impl<S: Sink> Tracker<S> {
    pub(super) fn takes_html_text(&self) -> bool {
        holds_html(self.adjusted())
    }

    /// Returns the tag's namespace.
    #[inline]
    pub(super) fn start_tag(&mut self, tag: Tag) -> Namespace {
        let namespace = self.namespace();
        if namespace != Namespace::Html && self.foreign_start_tag(tag) {
            return namespace;
        }
        // Outside the frame of a table, these do the same whatever is open.
        if !matches!(tag.name.element, Script | Style | Iframe | Svg)
            || S::BUILDS && self.may_be_in_table_frame()
        {
            self.open_deferred(tag.token.input);
        }
        self.html_start_tag(tag);
        match tag.name.element {
            Svg | Element::Math if self.mode.has_frameset() || self.mode == Mode::InColumnGroup => {
                Namespace::Html
            }
            Svg => Namespace::Svg,
            Element::Math => Namespace::MathMl,
            _ => Namespace::Html,
        }
    }

    /// Returns the tag's namespace.
    #[inline]
    pub(super) fn end_tag(&mut self, name: Name, input: &str) -> Namespace {
        if self.namespace() != Namespace::Html
            && let Some(namespace) = self.foreign_end_tag(name)
        {
            return namespace;
        }
        self.open_deferred(input);
        self.html_end_tag(name);
        Namespace::Html
    }

    /// Takes the tag, unless it is HTML.
    fn foreign_start_tag(&mut self, tag: Tag) -> bool {
        let element = tag.name.element;
        let Open { namespace, point, .. } = *self.adjusted();
        match (point, element) {
            (Point::Text, Element::Mglyph | Element::Malignmark) => {}
            (Point::Html | Point::Text, _) | (Point::Annotation, Svg) => return false,
            _ => {}
        }
        let styles = |name| tag.token.attributes().get(name).is_some();
        if element.is(BREAKOUT)
            || element == Element::Font && ["color", "face", "size"].into_iter().any(styles)
        {
            self.stack.pop_to(holds_html);
            return false;
        }
        self.open_foreign(namespace, tag);
        true
    }

    /// Takes the tag if it closes a foreign element, or has nothing to close.
    fn foreign_end_tag(&mut self, name: Name) -> Option<Namespace> {
        if matches!(name.element, Element::Br | Element::P) {
            self.stack.pop_to(holds_html);
            return None;
        }
        if self.stack.len() == 1 {
            return Some(self.namespace());
        }
        let is_html = |node: &Open| node.namespace == Namespace::Html;
        let index = self.stack.search(|node| !is_html(node) && node.key == name.key, is_html)?;
        let namespace = self.stack.nodes()[index].namespace;
        self.stack.pop_from(index);
        Some(namespace)
    }

    pub(super) fn open_foreign_root(&mut self, namespace: Namespace, tag: Tag) {
        self.reopen_formatting();
        self.open_foreign(namespace, tag);
    }

    fn open_foreign(&mut self, namespace: Namespace, tag: Tag) {
        let inserted =
            self.sink.element(self.place(), namespace, tag.name.element, Some(*tag.token));
        if tag.token.lexeme.self_closing {
            return;
        }
        let mut node = Open::foreign(namespace, tag.name, inserted);
        if node.point == Point::Annotation
            && let Some(encoding) = tag.token.attributes().get("encoding")
            && ["text/html", "application/xhtml+xml"]
                .iter()
                .any(|html| encoding.eq_ignore_ascii_case(html))
        {
            node.point = Point::Html;
        }
        self.stack.push(node);
    }
}
