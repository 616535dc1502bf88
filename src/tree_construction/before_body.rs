//! The insertion modes from [initial](https://html.spec.whatwg.org/multipage/parsing.html#the-initial-insertion-mode)
//! to [after head](https://html.spec.whatwg.org/multipage/parsing.html#the-after-head-insertion-mode).
//!
//! What one of them does not take implies a tag, and goes to the next.

use super::Mode::*;
use super::{DOCUMENT, Place, QuirksMode, Sink, Tag, Tracker};
use crate::Namespace;
use crate::element::Element::{self, *};
use crate::element::Name;
use crate::lexeme::TokenView;

/// Whether the rules of "in head" take this start tag in every mode that opens elements.
pub(super) fn belongs_in_head(element: Element) -> bool {
    matches!(
        element,
        Base | Basefont | Bgsound | Link | Meta | Noframes | Script | Style | Template | Title
    )
}

impl<S: Sink> Tracker<S> {
    pub(super) fn doctype(&mut self, token: TokenView) {
        self.sink.markup(Place::In(DOCUMENT), token);
        self.quirks.get_or_insert_with(|| QuirksMode::of(&token.doctype()));
        self.mode = BeforeHtml;
    }

    pub(super) fn start_tag_before_body(&mut self, tag: Tag) {
        let element = tag.name.element;
        while self.mode.is_before_body() {
            match (self.mode, element) {
                (BeforeHtml, Html) | (BeforeHead, Head) => return self.next_mode(Some(tag)),
                (Initial | BeforeHtml, _) => {}
                (_, Html) => break,
                (BeforeHead, _) => {}
                (_, Head) | (InHeadNoscript, Noscript) => return,
                (InHead, Noscript) if self.scripting => return self.insert(tag),
                (InHead, Noscript) => {
                    self.open(tag);
                    self.mode = InHeadNoscript;
                    return;
                }
                (InHead, _) if belongs_in_head(element) => return self.head_start_tag(tag),
                (InHeadNoscript, Basefont | Bgsound | Link | Meta | Noframes | Style) => {
                    return self.insert(tag);
                }
                (AfterHead, Body) => {
                    self.frameset_ok = false;
                    return self.next_mode(Some(tag));
                }
                (AfterHead, Frameset) => return self.open_frameset(tag),
                (AfterHead, _) if belongs_in_head(element) => {
                    return self.head_start_tag_at(Place::BackIn(self.head), tag);
                }
                _ => {}
            }
            self.next_mode(None);
        }
        self.body_start_tag(tag);
    }

    pub(super) fn end_tag_before_body(&mut self, name: Name) {
        while self.mode.is_before_body() {
            match (self.mode, name.element) {
                (InHeadNoscript, Noscript) | (InHead, Head) => return self.next_mode(None),
                (Initial, _) | (_, Br) => {}
                (BeforeHtml | BeforeHead, Head) => {}
                (BeforeHtml | BeforeHead | InHead | AfterHead, Body | Html) => {}
                _ => return,
            }
            self.next_mode(None);
        }
        self.body_end_tag(name);
    }

    /// A start tag that [belongs in the head](belongs_in_head), wherever it stands.
    pub(super) fn head_start_tag(&mut self, tag: Tag) {
        let place = match tag.name.element {
            // A table may hold these.
            Script | Style | Template => Place::In(self.current_node()),
            _ => self.place(),
        };
        self.head_start_tag_at(place, tag);
    }

    fn head_start_tag_at(&mut self, place: Place, tag: Tag) {
        match tag.name.element {
            Template => self.open_template(place, tag),
            element => self.insert_at(place, element, tag),
        }
    }

    pub(super) fn imply_body(&mut self) {
        while self.mode.is_before_body() {
            self.next_mode(None);
        }
    }

    /// Opens or closes what stands between this mode and the next. `tag` is its start tag, if written.
    fn next_mode(&mut self, tag: std::option::Option<Tag>) {
        self.mode = match self.mode {
            Initial => {
                self.quirks.get_or_insert(QuirksMode::Quirks);
                BeforeHtml
            }
            BeforeHtml => {
                let tag = tag.map(|tag| *tag.token);
                let root = self.sink.element(Place::In(DOCUMENT), Namespace::Html, Html, tag);
                self.stack.set_node(0, root);
                BeforeHead
            }
            BeforeHead => {
                self.head = self.open_here(Head, tag);
                InHead
            }
            InHeadNoscript => {
                self.stack.pop();
                InHead
            }
            InHead => {
                self.stack.pop();
                AfterHead
            }
            _ => {
                self.open_here(Body, tag);
                InBody
            }
        };
    }
}
