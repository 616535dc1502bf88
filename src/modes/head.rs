//! The insertion modes before the body, and [templates](https://html.spec.whatwg.org/multipage/parsing.html#parsing-main-intemplate).

use super::element::Element::{self, *};
use super::element::Name;
use super::formatting::Entry;
use super::stack::Node;
use super::tracker::{Mode, Tag, Tracker};

/// Whether the rules of "in head" take this start tag in every mode that opens elements.
fn belongs_in_head(element: Element) -> bool {
    matches!(
        element,
        Base | Basefont | Bgsound | Link | Meta | Noframes | Script | Style | Template | Title
    )
}

impl Tracker {
    pub(super) fn head_start_tag(&mut self, tag: Tag) {
        self.leave_initial();
        let element = tag.name.element;
        if self.mode == Mode::InHeadNoscript {
            match element {
                Html | Head | Noscript | Basefont | Bgsound | Link | Meta => return,
                Noframes | Style => {}
                _ => self.mode = Mode::InHead,
            }
        }
        match element {
            Html | Head => {}
            Noscript if self.mode == Mode::InHead && self.scripting => self.in_raw_text = true,
            Noscript if self.mode == Mode::InHead => self.mode = Mode::InHeadNoscript,
            Frameset => self.mode = Mode::InFrameset,
            _ if belongs_in_head(element) => {
                self.root_mode =
                    if self.mode == Mode::AfterHead { Mode::AfterHead } else { Mode::InHead };
                self.body_start_tag(tag);
            }
            _ => {
                self.enter_body();
                self.body_start_tag(tag);
            }
        }
    }

    pub(super) fn head_end_tag(&mut self, name: Name) {
        self.leave_initial();
        match (self.mode, name.element) {
            (Mode::InHeadNoscript, Noscript) => self.mode = Mode::InHead,
            (Mode::InHead, Head) => self.mode = Mode::AfterHead,
            (Mode::InHead | Mode::AfterHead, Body | Html) | (_, Br) => {
                self.enter_body();
                self.body_end_tag(name);
            }
            _ => {}
        }
    }

    fn leave_initial(&mut self) {
        if self.mode == Mode::Initial {
            (self.quirks, self.mode) = (true, Mode::InHead);
        }
    }

    pub(super) fn enter_body(&mut self) {
        self.leave_initial();
        (self.mode, self.root_mode) = (Mode::InBody, Mode::InBody);
    }

    pub(super) fn open_template(&mut self) {
        self.stack.push(Node::html(Template.into()));
        self.formatting.push(Entry::MARKER);
        self.template_modes.push(Mode::InTemplate);
        (self.mode, self.frameset_ok) = (Mode::InTemplate, false);
    }

    pub(super) fn close_template(&mut self) {
        if self.stack.has(Template) {
            self.stack.pop_to(|node| node.element == Template);
            self.stack.pop();
            self.clear_formatting_to_marker();
            self.template_modes.pop();
            self.reset_mode();
        }
    }

    /// A template's first tag says what kind of content it has.
    pub(super) fn template_start_tag(&mut self, tag: Tag) {
        self.mode = match tag.name.element {
            element if belongs_in_head(element) => return self.body_start_tag(tag),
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
