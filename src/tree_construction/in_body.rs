//! The [in body](https://html.spec.whatwg.org/multipage/parsing.html#parsing-main-inbody) insertion mode.
//!
//! Where the standard generates implied end tags and then pops further, only the popping is here.

use super::before_body::belongs_in_head;
use super::open_elements::Scope;
use super::{Entry, Mode, NodeId, Open, QuirksMode, Sink, Tag, Tracker};
use crate::Namespace;
use crate::element::Element::{self, *};
use crate::element::{BLOCK, FORMATTING, Name, SPECIAL};

impl<S: Sink> Tracker<S> {
    pub(super) fn body_start_tag(&mut self, tag: Tag) {
        let element = tag.name.element;
        match element {
            P => self.close_p(),
            _ if element.is(BLOCK) => self.close_p(),
            _ if element.is(FORMATTING) => return self.open_formatting(tag),
            H1 | H2 | H3 | H4 | H5 | H6 => {
                self.close_p();
                if self.stack.current().element.is_heading() {
                    self.stack.pop();
                }
            }
            Li => self.close_item(&[Li]),
            Dd | Dt => self.close_item(&[Dd, Dt]),
            Pre | Listing => {
                self.close_p();
                (self.skip_newline, self.frameset_ok) = (true, false);
            }
            Table => {
                if self.quirks != Some(QuirksMode::Quirks) {
                    self.close_p();
                }
                (self.mode, self.frameset_ok) = (Mode::InTable, false);
            }
            Button => {
                self.stack.close(Scope::Default, Button);
                self.begin_content();
            }
            Applet | Marquee | Object => {
                self.begin_content();
                self.formatting.push(Entry::MARKER);
            }
            Select if self.in_select_fragment() || self.stack.close(Scope::Default, Select) => {
                return;
            }
            Select => self.begin_content(),
            Option | Optgroup => {
                if self.stack.in_scope(Scope::Default, Select).is_some() {
                    self.stack.generate_implied_end_tags(if element == Option {
                        Optgroup
                    } else {
                        Other
                    });
                } else if self.stack.current().element == Option {
                    self.stack.pop();
                }
                self.reopen_formatting();
            }
            Rb | Rtc | Rp | Rt => {
                if self.stack.in_scope(Scope::Default, Ruby).is_some() {
                    self.stack.generate_implied_end_tags(if matches!(element, Rp | Rt) {
                        Rtc
                    } else {
                        Other
                    });
                }
            }
            Plaintext => {
                self.close_p();
                self.open(tag);
                self.raw_text = Some(self.current_node());
                return;
            }
            Form => return self.open_form(tag),
            Svg => return self.open_foreign_root(Namespace::Svg, tag),
            Math => return self.open_foreign_root(Namespace::MathMl, tag),
            Noscript if !self.scripting => self.reopen_formatting(),
            _ if element.is(SPECIAL) || element == Image => return self.childless_start_tag(tag),
            _ => self.reopen_formatting(),
        }
        self.open(tag);
    }

    /// Void elements, raw-text elements, and tags that open nothing in the body.
    fn childless_start_tag(&mut self, tag: Tag) {
        let element = tag.name.element;
        match element {
            _ if belongs_in_head(element) => return self.head_start_tag(tag),
            Area | Br | Embed | Img | Image | Keygen | Wbr => self.begin_content(),
            Input if self.in_select_fragment() => return,
            Input => {
                self.stack.close(Scope::Default, Select);
                self.reopen_formatting();
                self.frameset_ok = self.frameset_ok && tag.is_hidden_input();
            }
            Hr => {
                self.close_p();
                if self.stack.in_scope(Scope::Default, Select).is_some() {
                    self.stack.generate_implied_end_tags(Other);
                }
                self.frameset_ok = false;
            }
            Xmp => {
                self.close_p();
                self.begin_content();
            }
            Textarea => (self.skip_newline, self.frameset_ok) = (true, false),
            Iframe => self.frameset_ok = false,
            Noembed | Noscript | Param | Source | Track => {}
            Html | Body | Frameset => return self.repeated_root_tag(tag),
            _ => return,
        }
        self.insert_at(self.place(), if element == Image { Img } else { element }, tag);
    }

    /// `html` and `body` add their attributes to the first, and `frameset` may replace the body.
    fn repeated_root_tag(&mut self, tag: Tag) {
        match (tag.name.element, self.body()) {
            _ if self.stack.has(Template) => {}
            (Html, _) if self.context.is_none() => {
                self.sink.add_attributes(self.stack.nodes()[0].node, *tag.token);
            }
            (Body, Some(body)) => {
                self.sink.add_attributes(body, *tag.token);
                self.frameset_ok = false;
            }
            (Frameset, Some(body)) if self.frameset_ok => {
                self.sink.remove(body);
                self.stack.pop_from(1);
                self.open_frameset(tag);
            }
            _ => {}
        }
    }

    fn body(&self) -> std::option::Option<NodeId> {
        self.stack.nodes().get(1).filter(|open| open.element == Body).map(|open| open.node)
    }

    pub(super) fn body_end_tag(&mut self, name: Name) {
        let element = name.element;
        match element {
            _ if element.is(FORMATTING) => self.adoption_agency(element),
            _ if element.is(BLOCK) => _ = self.stack.close(Scope::Default, element),
            Button | Listing | Pre | Select | Dd | Dt => {
                _ = self.stack.close(Scope::Default, element)
            }
            Li => _ = self.stack.close(Scope::ListItem, Li),
            P => {
                if !self.stack.close(Scope::Button, P) {
                    self.sink.element(self.place(), Namespace::Html, P, None);
                }
            }
            H1 | H2 | H3 | H4 | H5 | H6 => {
                if [H1, H2, H3, H4, H5, H6].into_iter().any(|heading| self.stack.has(heading))
                    && let Some(index) =
                        self.stack.search_scope(Scope::Default, |node| node.element.is_heading())
                {
                    self.stack.pop_from(index);
                }
            }
            Applet | Marquee | Object => {
                if self.stack.close(Scope::Default, element) {
                    self.clear_formatting_to_marker();
                }
            }
            Form => self.close_form(),
            Template => self.close_template(),
            Br => {
                self.begin_content();
                self.sink.element(self.place(), Namespace::Html, Br, None);
            }
            Body | Html => self.leave_body(name),
            _ => self.any_other_end_tag(name),
        }
    }

    #[inline]
    pub(super) fn any_other_end_tag(&mut self, name: Name) {
        let same = |node: &Open| node.key == name.key && node.namespace == Namespace::Html;
        if self.stack.has(name.element)
            && let Some(index) = self.stack.search(same, |node| node.is(SPECIAL))
        {
            self.stack.pop_from(index);
        }
    }

    /// What most elements do that a reader can see.
    #[inline]
    fn begin_content(&mut self) {
        self.reopen_formatting();
        self.frameset_ok = false;
    }

    #[inline]
    fn close_p(&mut self) {
        self.stack.close(Scope::Button, P);
    }

    /// Before a list item, closes the open one of the same `kind`.
    #[inline]
    fn close_item(&mut self, kind: &[Element]) {
        let barrier = |node: &Open| node.is(SPECIAL) && !matches!(node.element, Address | Div | P);
        if kind.iter().any(|&item| self.stack.has(item))
            && let Some(index) = self.stack.search(|node| kind.contains(&node.element), barrier)
        {
            self.stack.pop_from(index);
        }
        self.close_p();
        self.frameset_ok = false;
    }

    #[inline]
    pub(super) fn in_select_fragment(&self) -> bool {
        self.context.is_some_and(|context| context.element == Select)
    }

    fn open_form(&mut self, tag: Tag) {
        let in_template = self.is_parsing_template_contents();
        if in_template || self.form.is_none() {
            self.close_p();
            let id = self.open(tag);
            if !in_template {
                self.form = Some(id);
            }
        }
    }

    fn close_form(&mut self) {
        if self.is_parsing_template_contents() {
            self.stack.close(Scope::Default, Form);
        } else if let Some(id) = self.form.take()
            && let Some(index) = self.stack.search_scope(Scope::Default, |node| node.id == id)
        {
            self.stack.generate_implied_end_tags(Other);
            self.remove_open(index);
        }
    }
}

impl Tag<'_> {
    pub(super) fn is_hidden_input(self) -> bool {
        self.token.attributes().get("type").is_some_and(|kind| kind.eq_ignore_ascii_case("hidden"))
    }
}
