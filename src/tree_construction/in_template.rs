//! The [in template](https://html.spec.whatwg.org/multipage/parsing.html#parsing-main-intemplate)
//! insertion mode. As in `DOMParser`, no template becomes a shadow root.

use super::before_body::belongs_in_head;
use super::{Entry, Mode, Open, Place, Sink, Tag, Tracker};
use crate::Namespace;
use crate::element::Element::*;

impl<S: Sink> Tracker<S> {
    pub(super) fn open_template(&mut self, place: Place, tag: Tag) {
        let template = self.sink.element(place, Namespace::Html, Template, Some(*tag.token));
        self.stack.push(Open::html(Template.into(), self.sink.content(template)));
        self.formatting.push(Entry::MARKER);
        self.template_modes.push(Mode::InTemplate);
        (self.mode, self.frameset_ok) = (Mode::InTemplate, false);
    }

    pub(super) fn close_template(&mut self) {
        if self.stack.has(Template) {
            self.stack.pop_to(|open| open.element == Template);
            self.stack.pop();
            self.clear_formatting_to_marker();
            self.template_modes.pop();
            self.reset_mode();
        }
    }

    pub(super) fn is_parsing_template_contents(&self) -> bool {
        self.stack.has(Template) || self.context.is_some_and(|context| context.element == Template)
    }

    /// A template's first tag says what kind of content it has.
    pub(super) fn template_start_tag(&mut self, tag: Tag) {
        self.mode = match tag.name.element {
            element if belongs_in_head(element) => return self.head_start_tag(tag),
            Caption | Colgroup | Tbody | Tfoot | Thead => Mode::InTable,
            Col => Mode::InColumnGroup,
            Tr => Mode::InTableBody,
            Td | Th => Mode::InRow,
            _ => Mode::InBody,
        };
        self.template_modes.pop();
        self.template_modes.push(self.mode);
        self.html_start_tag(tag);
    }
}
