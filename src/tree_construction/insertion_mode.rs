//! The [insertion mode](https://html.spec.whatwg.org/multipage/parsing.html#the-insertion-mode),
//! and which rules take a tag in each.

use super::{Sink, Tag, Tracker};
use crate::element::{Element, Name};

/// The standard's modes but for "text" and "in table text", which last for one token here.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd)]
pub(super) enum Mode {
    Initial,
    BeforeHtml,
    BeforeHead,
    InHead,
    InHeadNoscript,
    AfterHead,
    InBody,
    InCell,
    InCaption,
    InTable,
    InTableBody,
    InRow,
    InColumnGroup,
    InTemplate,
    AfterBody,
    AfterAfterBody,
    InFrameset,
    AfterFrameset,
    AfterAfterFrameset,
}

impl Mode {
    /// The mode that holds inside `element`, if that element decides it.
    pub(super) fn inside(element: Element) -> Option<Self> {
        Some(match element {
            Element::Td | Element::Th => Self::InCell,
            Element::Tr => Self::InRow,
            Element::Tbody | Element::Thead | Element::Tfoot => Self::InTableBody,
            Element::Caption => Self::InCaption,
            Element::Colgroup => Self::InColumnGroup,
            Element::Table => Self::InTable,
            Element::Template => Self::InTemplate,
            Element::Head => Self::InHead,
            Element::Body => Self::InBody,
            Element::Frameset => Self::InFrameset,
            _ => return None,
        })
    }

    #[inline]
    pub(super) fn is_before_body(self) -> bool {
        self < Self::InBody
    }

    /// Nothing leads from these three modes to any other.
    #[inline]
    pub(super) fn has_frameset(self) -> bool {
        self >= Self::InFrameset
    }
}

impl<S: Sink> Tracker<S> {
    /// A start tag by the rules of the insertion mode.
    #[inline]
    pub(super) fn html_start_tag(&mut self, tag: Tag) {
        match self.mode {
            Mode::InBody => self.body_start_tag(tag),
            mode if mode.is_before_body() => self.start_tag_before_body(tag),
            Mode::InTemplate => self.template_start_tag(tag),
            Mode::AfterBody | Mode::AfterAfterBody => self.start_tag_after_body(tag),
            mode if mode.has_frameset() => self.frameset_start_tag(tag),
            _ => self.table_start_tag(tag),
        }
    }

    /// An end tag by the rules of the insertion mode.
    #[inline]
    pub(super) fn html_end_tag(&mut self, name: Name) {
        match self.mode {
            Mode::InBody => self.body_end_tag(name),
            mode if mode.is_before_body() => self.end_tag_before_body(name),
            Mode::InTemplate if name.element == Element::Template => self.close_template(),
            Mode::InTemplate => {}
            Mode::AfterBody | Mode::AfterAfterBody => self.end_tag_after_body(name),
            mode if mode.has_frameset() => self.frameset_end_tag(name),
            _ => self.table_end_tag(name),
        }
    }

    /// [Resets the insertion mode appropriately](https://html.spec.whatwg.org/multipage/parsing.html#reset-the-insertion-mode-appropriately).
    pub(super) fn reset_mode(&mut self) {
        let decider = self.stack.search(|open| Mode::inside(open.element).is_some(), |_| false);
        let mode = decider.and_then(|index| Mode::inside(self.stack.nodes()[index].element));
        self.mode = match mode.unwrap_or(self.root_mode) {
            Mode::InTemplate => self.template_modes.last().copied().unwrap_or(Mode::InBody),
            mode => mode,
        };
    }

    /// Whatever is open, a document ends with a body or a frameset.
    pub(super) fn end_of_file(&mut self) {
        self.deferred.clear();
        while self.stack.has(Element::Template) {
            self.close_template();
        }
        self.imply_body();
    }
}
