//! The [in frameset](https://html.spec.whatwg.org/multipage/parsing.html#parsing-main-inframeset)
//! insertion mode and the two after it, which ignore nearly every tag.

use super::Mode::{AfterAfterFrameset, AfterFrameset, InFrameset};
use super::{Sink, Tag, Tracker};
use crate::element::Element::{Frame, Frameset, Html, Noframes};
use crate::element::Name;

impl<S: Sink> Tracker<S> {
    pub(super) fn open_frameset(&mut self, tag: Tag) {
        self.open(tag);
        self.mode = InFrameset;
    }

    pub(super) fn frameset_start_tag(&mut self, tag: Tag) {
        match (self.mode, tag.name.element) {
            (_, Html) => self.body_start_tag(tag),
            (_, Noframes) | (InFrameset, Frame) => self.insert(tag),
            (InFrameset, Frameset) => self.open_frameset(tag),
            _ => {}
        }
    }

    pub(super) fn frameset_end_tag(&mut self, name: Name) {
        match (self.mode, name.element) {
            (InFrameset, Frameset) => {
                self.stack.pop();
                if self.context.is_none() && self.stack.current().element != Frameset {
                    self.mode = AfterFrameset;
                }
            }
            (AfterFrameset, Html) => self.mode = AfterAfterFrameset,
            _ => {}
        }
    }
}
