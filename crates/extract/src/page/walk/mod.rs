//! The one pass over a page's tokens.
//!
//! URLs are only collected here, because a `base` element applies to those before it too.

mod links;
mod metadata;

use std::borrow::Cow;

use tagsift::{Namespace, Tag, Token, Tokenizer};

use self::links::Anchor;
use super::element::{Element, Role};
use super::text::{Run, Text};
use crate::budget::{Budget, OverBudget};
use crate::{Field, Fields, Record};

/// The URLs of a page, as written. `links` and `resources` have one for each row of their table.
#[derive(Default)]
pub(super) struct Urls<'a> {
    pub(super) base: Option<Cow<'a, str>>,
    pub(super) canonical: Option<Cow<'a, str>>,
    pub(super) links: Vec<Cow<'a, str>>,
    pub(super) resources: Vec<Cow<'a, str>>,
}

/// An element whose content is not shown, though it is read as markup.
struct Hidden<'a> {
    name: Cow<'a, str>,
    /// How many elements are open inside it.
    depth: usize,
}

pub(super) struct Walk<'a, 'r, 'b> {
    html: &'a str,
    tokenizer: Tokenizer<'a>,
    fields: Fields,
    xhtml: bool,
    has_nul: bool,
    record: &'r mut Record,
    /// What does not fit it is left out, and the page is refused at the end.
    budget: &'r mut Budget<'b>,
    urls: Urls<'a>,
    text: Text,
    /// For a title or a link's text.
    line: Text,
    anchor: Option<Anchor>,
    hidden: Option<Hidden<'a>>,
    /// Whether the page is known to be a frameset, where what is hidden stays so.
    in_frameset: bool,
    /// How many `pre` and the like are open.
    preformatted: usize,
    /// The position right after the last `<pre>`.
    pre_start: usize,
}

impl<'a, 'r, 'b> Walk<'a, 'r, 'b> {
    /// Fills the fields that `record` asks for, but for their URLs, which it returns.
    pub(super) fn run(
        html: &'a str,
        xhtml: bool,
        record: &'r mut Record,
        budget: &'r mut Budget<'b>,
    ) -> Result<Urls<'a>, OverBudget> {
        let fields = record.fields;
        let wants_text = fields.contains(Field::Text);
        let mut walk = Self {
            html,
            tokenizer: Tokenizer::new(html),
            fields,
            xhtml,
            has_nul: (wants_text || fields.link_details)
                && memchr::memchr(0, html.as_bytes()).is_some(),
            record,
            budget,
            urls: Urls::default(),
            text: Text::with_capacity(if wants_text { html.len() / 8 } else { 0 }),
            line: Text::with_capacity(0),
            anchor: None,
            hidden: None,
            in_frameset: false,
            preformatted: 0,
            pre_start: usize::MAX,
        };
        if xhtml && html.contains("<![CDATA[") {
            walk.tokenizer.set_cdata_allowed(true);
        }
        let mut more = true;
        while more {
            more = if walk.reads_text() { walk.next_token() } else { walk.next_start_tag() };
        }
        walk.close_anchor();
        walk.budget.charge(walk.text.as_str().len())?;
        if wants_text {
            walk.record.text = Some(walk.text.finish());
        }
        Ok(walk.urls)
    }

    #[inline(always)]
    fn reads_text(&self) -> bool {
        self.fields.contains(Field::Text) || self.anchor.is_some() || self.hidden.is_some()
    }

    #[inline(always)]
    fn next_token(&mut self) -> bool {
        // Tokens are taken apart by value and never lent, which keeps them in registers.
        match self.tokenizer.next() {
            Some(Token::Character(text) | Token::Cdata(text)) => self.characters(text),
            Some(Token::StartTag(tag)) => self.start_tag(tag),
            Some(Token::EndTag(Tag { name, attributes, .. })) => {
                drop(attributes);
                self.end_tag(name);
            }
            Some(Token::Comment(text)) => drop(text),
            Some(Token::Doctype(doctype)) => drop(doctype),
            Some(Token::ProcessingInstruction(instruction)) => drop(instruction),
            Some(_) => {}
            None => return false,
        }
        true
    }

    /// Moves on without decoding text, for when none is wanted.
    #[inline(always)]
    fn next_start_tag(&mut self) -> bool {
        let Some(tag) = self.tokenizer.next_start_tag() else { return false };
        self.start_tag(tag);
        true
    }

    #[inline(always)]
    fn element(&self, name: &str, opening: usize) -> Element {
        let written = &self.html.as_bytes()[self.tokenizer.span().start + opening..];
        // A name that was lower-cased lies elsewhere, even if it is borrowed.
        Element::named(name, if written.as_ptr() == name.as_ptr() { written } else { &[] })
    }

    #[inline(always)]
    fn characters(&mut self, text: Cow<'a, str>) {
        if self.preformatted == 0 && self.hidden.is_none() && !self.has_nul {
            // Borrowed text lies in the page, whose next bytes save padding a block.
            let start = text.as_ptr().addr().wrapping_sub(self.html.as_ptr().addr());
            let bytes = self.html.as_bytes().get(start..).filter(|rest| !rest.is_empty());
            self.text.push(Run { text: &text, bytes: bytes.unwrap_or(text.as_bytes()) });
        } else if self.hidden.is_none() {
            self.unusual_characters(&text);
        }
    }

    fn unusual_characters(&mut self, text: &str) {
        let first = self.tokenizer.span().start == self.pre_start;
        let text = text.strip_prefix('\n').filter(|_| first).unwrap_or(text);
        // Tree construction drops NUL.
        for part in text.split('\0').filter(|part| !part.is_empty()) {
            if self.preformatted > 0 { self.text.write(part) } else { self.text.push(part.into()) }
        }
    }

    #[inline(always)]
    fn start_tag(&mut self, Tag { name, attributes, self_closing }: Tag<'a>) {
        let element = self.element(&name, "<".len());
        self.text.part(element.gap);
        if element.role != Role::None || self.hidden.is_some() {
            self.notable_start_tag(&Tag { name, attributes, self_closing }, element);
        }
    }

    #[inline(never)]
    fn notable_start_tag(&mut self, tag: &Tag<'a>, element: Element) {
        let namespace = self.tokenizer.namespace();
        let is_html = namespace == Namespace::Html;
        let empty = tag.self_closing && (self.xhtml || !is_html);
        if let Some(hidden) = self.hidden.as_mut().filter(|_| !self.in_frameset) {
            hidden.depth += usize::from(!empty);
            // Anywhere else, an HTML tag ends the SVG or MathML around it.
            if is_html && !matches!(&*hidden.name, "title" | "desc" | "annotation-xml") {
                self.hidden = None;
            }
        }
        if self.fields.contains(Field::Resources) {
            self.resources(tag, namespace);
        }
        match element.role {
            Role::Anchor => self.anchor(tag, namespace, empty),
            Role::Title | Role::Script | Role::Style | Role::Undrawn if !is_html => {
                let opened = (!empty).then(|| Hidden { name: tag.name.clone(), depth: 0 });
                self.hidden = self.hidden.take().or(opened);
            }
            _ if !is_html => {}
            Role::Area => self.area(tag),
            Role::Base if self.urls.base.is_none() => self.urls.base = tag.attributes.get("href"),
            Role::Html => self.lang(tag),
            Role::Link => self.canonical(tag),
            Role::Meta => self.meta(tag),
            // Only a frameset ignores these, and it shows no text.
            Role::Title | Role::Script | Role::Style | Role::Fallback
                if !empty && !self.tokenizer.opens_raw_text() =>
            {
                self.hidden = Some(Hidden { name: tag.name.clone(), depth: 0 });
                self.in_frameset = true;
            }
            Role::Title => self.title(empty),
            Role::Script | Role::Style | Role::Fallback | Role::Pre | Role::Verbatim if empty => {
                self.tokenizer.set_data_mode();
            }
            Role::Script if self.fields.contains(Field::JsonLd) && metadata::is_json_ld(tag) => {
                self.json_ld()
            }
            Role::Script | Role::Style | Role::Fallback => self.skip_raw_text(),
            Role::Template if !empty => self.skip_template(),
            Role::Pre | Role::Verbatim => {
                self.preformatted += 1;
                if element.role == Role::Pre {
                    self.pre_start = self.tokenizer.position();
                }
            }
            Role::Table => self.anchor.iter_mut().for_each(|anchor| anchor.tables += 1),
            Role::TablePart => self.leave_cell(),
            _ => {}
        }
    }

    #[inline(always)]
    fn end_tag(&mut self, name: Cow<'a, str>) {
        let element = self.element(&name, "</".len());
        self.text.part(element.gap);
        if element.role != Role::None || self.hidden.is_some() {
            self.notable_end_tag(&name, element);
        }
    }

    #[inline(always)]
    fn notable_end_tag(&mut self, name: &str, element: Element) {
        if let Some(hidden) = self.hidden.as_mut().filter(|_| !self.in_frameset) {
            match hidden.depth.checked_sub(1) {
                Some(depth) if name != hidden.name && !matches!(name, "svg" | "math") => {
                    hidden.depth = depth
                }
                _ => self.hidden = None,
            }
        }
        match element.role {
            Role::Anchor => self.close_anchor(),
            Role::Pre | Role::Verbatim => self.preformatted = self.preformatted.saturating_sub(1),
            Role::TablePart => self.leave_cell(),
            Role::Table => {
                self.leave_cell();
                self.anchor.iter_mut().for_each(|anchor| anchor.tables -= 1);
            }
            _ => {}
        }
    }

    fn affords(&mut self, bytes: usize) -> bool {
        self.budget.charge(bytes).is_ok()
    }

    /// The content of the raw-text element that was just opened.
    fn raw_text(&mut self) -> Cow<'a, str> {
        match self.tokenizer.next_token() {
            Token::Character(text) => text,
            _ => Cow::Borrowed(""),
        }
    }

    fn skip_raw_text(&mut self) {
        if self.reads_text() {
            self.raw_text();
        }
    }

    /// A template's content is not part of the page.
    fn skip_template(&mut self) {
        let mut depth = 1_usize;
        while depth > 0 {
            let token = self.tokenizer.next_token();
            let is_html = self.tokenizer.namespace() == Namespace::Html;
            match token {
                Token::StartTag(tag) if self.xhtml && tag.self_closing => {
                    self.tokenizer.set_data_mode()
                }
                Token::StartTag(tag) if is_html && tag.name == "template" => depth += 1,
                Token::EndTag(tag) if is_html && tag.name == "template" => depth -= 1,
                Token::Eof => break,
                _ => {}
            }
        }
    }
}
