//! The [after body](https://html.spec.whatwg.org/multipage/parsing.html#parsing-main-afterbody) and
//! "after after body" insertion modes.
//!
//! They only decide where comments go, so a tracker without a sink never enters them.

use super::open_elements::Scope;
use super::{Mode, Sink, Tag, Tracker};
use crate::element::{Element, Name};

impl<S: Sink> Tracker<S> {
    /// `</body>` or `</html>` in the body. Neither closes an element.
    pub(super) fn leave_body(&mut self, name: Name) {
        if S::BUILDS && self.stack.in_scope(Scope::Default, Element::Body).is_some() {
            self.mode = Mode::AfterBody;
            if name.element == Element::Html {
                self.end_tag_after_body(name);
            }
        }
    }

    pub(super) fn start_tag_after_body(&mut self, tag: Tag) {
        if tag.name.element != Element::Html {
            self.mode = Mode::InBody;
        }
        self.body_start_tag(tag);
    }

    pub(super) fn end_tag_after_body(&mut self, name: Name) {
        if self.mode != Mode::AfterBody || name.element != Element::Html {
            self.mode = Mode::InBody;
            self.body_end_tag(name);
        } else if self.context.is_none() {
            self.mode = Mode::AfterAfterBody;
        }
    }
}
