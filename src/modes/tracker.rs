//! Tree construction without a tree: the insertion mode and the open and formatting elements.
//!
//! Insertion modes that never differ in their effect on the tokenizer are one [`Mode`] here. Void
//! and raw-text elements are never pushed, since nothing can be opened inside them.

use super::calm::Nest;
use super::element::{Element, Name};
use super::formatting::Entry;
use super::stack::{Node, Stack};
use super::{quirks, skim, tag_name};
use crate::lexer::{Found, Kind};
use crate::unescape::Context;
use crate::{Namespace, Options};

/// The most open elements, and the most formatting elements, that are followed.
pub(super) const MAX_DEPTH: usize = 100_000;
/// The steps of searching and rebuilding that a document starts with, and that each tag adds.
const FIRST_CREDIT: i64 = 1 << 20;
const CREDIT_PER_TAG: i64 = 128;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mode {
    Initial,
    /// Also "before html" and "before head".
    InHead,
    InHeadNoscript,
    AfterHead,
    /// Also the two modes after the body.
    InBody,
    InCell,
    InCaption,
    InTable,
    InTableBody,
    InRow,
    InColumnGroup,
    InTemplate,
    /// Also the two modes after a frameset. Nothing leaves them.
    InFrameset,
}

/// A start or end tag.
#[derive(Clone, Copy)]
pub(super) struct Tag<'t> {
    pub name: Name,
    pub token: &'t Found<'t, 't>,
}

#[derive(Clone)]
pub(super) struct Tracker {
    pub mode: Mode,
    /// The mode when no open element decides it.
    pub root_mode: Mode,
    pub template_modes: Vec<Mode>,
    pub stack: Stack,
    pub nest: Nest,
    pub formatting: Vec<Entry>,
    /// The context element of a fragment.
    pub context: Option<Node>,
    /// The id of the form element pointer.
    pub form: Option<u64>,
    pub frameset_ok: bool,
    pub quirks: bool,
    pub scripting: bool,
    /// After `<pre>`, a newline is not a character token.
    pub skip_newline: bool,
    pub in_raw_text: bool,
    pub has_forgotten: bool,
    /// The weight of the formatting elements that a real tree builder would have copied.
    pub copied: u64,
}

impl Tracker {
    pub(super) fn new(options: &Options) -> Box<Self> {
        let mut tracker = Box::new(Self {
            mode: Mode::Initial,
            root_mode: Mode::InHead,
            template_modes: Vec::new(),
            stack: Stack::new(FIRST_CREDIT),
            nest: Nest::default(),
            formatting: Vec::new(),
            context: None,
            form: None,
            frameset_ok: true,
            quirks: false,
            scripting: options.scripting,
            skip_newline: false,
            in_raw_text: false,
            has_forgotten: false,
            copied: 0,
        });
        if let Some((namespace, element)) = options.context {
            tracker.enter_fragment(match namespace {
                Namespace::Html => Node::html(element.into()),
                _ => Node::foreign(namespace, element.into()),
            });
        }
        tracker
    }

    fn enter_fragment(&mut self, context: Node) {
        self.context = Some(context);
        self.root_mode = match context.element {
            Element::Html => Mode::InHead,
            Element::Frameset => Mode::InFrameset,
            Element::Td | Element::Th => Mode::InBody,
            element => Mode::inside(element).unwrap_or(Mode::InBody),
        };
        if self.root_mode == Mode::InTemplate {
            self.template_modes.push(Mode::InTemplate);
        }
        self.mode = self.root_mode;
        // Only an `html` context has a body for a frameset to replace.
        self.frameset_ok = context.element == Element::Html;
        // No open element has the id 0.
        self.form = (context.element == Element::Form).then_some(0);
    }

    /// The standard's adjusted current node.
    #[inline(always)]
    pub(super) fn adjusted(&self) -> &Node {
        match &self.context {
            Some(context) if self.stack.len() == 1 => context,
            _ => self.stack.current(),
        }
    }

    #[inline(always)]
    pub(super) fn namespace(&self) -> Namespace {
        self.adjusted().namespace
    }

    /// Takes a token and sets its `namespace`. Returns the raw-text element that it opens, if any.
    #[inline(always)]
    pub(super) fn follow(&mut self, token: Found, namespace: &mut Namespace) -> Option<Element> {
        let skip_newline = std::mem::take(&mut self.skip_newline);
        *namespace = if self.in_raw_text { Namespace::Html } else { self.namespace() };
        match token.lexeme.kind {
            // White space in the head does nothing, and need not be decoded to see that.
            Kind::Text
                if self.mode == Mode::InHead && token.source().trim_ascii_start().is_empty() => {}
            Kind::Text if self.text_matters() => self.text(&token.text(), skip_newline),
            Kind::StartTag => {
                let tag = Tag { name: tag_name(token), token: &token };
                *namespace = self.start_tag(tag);
                self.settle();
                return self.in_raw_text.then_some(tag.name.element);
            }
            Kind::EndTag if self.in_raw_text => self.in_raw_text = false,
            Kind::EndTag => {
                *namespace = self.end_tag(tag_name(token), token.input);
                self.settle();
            }
            Kind::Cdata => self.text(&token.data(Context::Cdata), false),
            Kind::Doctype if self.mode == Mode::Initial => {
                (self.quirks, self.mode) = (quirks::is_quirky(&token.doctype()), Mode::InHead);
            }
            _ => {}
        }
        None
    }

    /// A start tag by the rules of the insertion mode.
    #[inline(always)]
    pub(super) fn html_start_tag(&mut self, tag: Tag) {
        match self.mode {
            Mode::InBody => self.body_start_tag(tag),
            Mode::Initial | Mode::InHead | Mode::InHeadNoscript | Mode::AfterHead => {
                self.head_start_tag(tag)
            }
            Mode::InTemplate => self.template_start_tag(tag),
            Mode::InFrameset => self.in_raw_text = tag.name.element == Element::Noframes,
            _ => self.table_start_tag(tag),
        }
    }

    /// An end tag by the rules of the insertion mode.
    #[inline(always)]
    pub(super) fn html_end_tag(&mut self, name: Name) {
        match self.mode {
            Mode::InBody => self.body_end_tag(name),
            Mode::Initial | Mode::InHead | Mode::InHeadNoscript | Mode::AfterHead => {
                self.head_end_tag(name)
            }
            Mode::InTemplate if name.element == Element::Template => self.close_template(),
            Mode::InTemplate | Mode::InFrameset => {}
            _ => self.table_end_tag(name),
        }
    }

    /// In the body, text only reopens formatting elements and rules out a frameset.
    #[inline(always)]
    fn text_matters(&self) -> bool {
        self.frameset_ok
            || self.has_formatting_to_reopen()
            || self.mode == Mode::InColumnGroup
            || (self.mode as u8) < Mode::InBody as u8
    }

    /// A run of text has the same effect whole and in pieces.
    #[inline(never)]
    fn text(&mut self, text: &str, skip_newline: bool) {
        let text = text.strip_prefix('\n').filter(|_| skip_newline).unwrap_or(text).as_bytes();
        let any_but_space = text.iter().any(|byte| !byte.is_ascii_whitespace());
        let any_but_nul = text.iter().any(|&byte| byte != 0);
        let visible = text.iter().any(|&byte| byte != 0 && !byte.is_ascii_whitespace());

        if self.takes_html_text() {
            let mode = self.mode;
            match mode {
                Mode::InFrameset => return,
                Mode::InColumnGroup if !(any_but_space && self.close_column_group()) => return,
                Mode::Initial | Mode::InHead | Mode::InHeadNoscript | Mode::AfterHead => {
                    if !any_but_space {
                        return;
                    }
                    self.enter_body();
                }
                _ => {}
            }
            if if self.in_table_text() { visible } else { any_but_nul } {
                self.reopen_formatting();
            }
        }
        self.frameset_ok &= !visible;
    }

    /// [Resets the insertion mode appropriately](https://html.spec.whatwg.org/multipage/parsing.html#reset-the-insertion-mode-appropriately).
    pub(super) fn reset_mode(&mut self) {
        let decider = self.stack.search(|node| Mode::inside(node.element).is_some(), |_| false);
        let mode = decider.and_then(|index| Mode::inside(self.stack.nodes()[index].element));
        self.mode = match mode.unwrap_or(self.root_mode) {
            Mode::InTemplate => self.template_modes.last().copied().unwrap_or(Mode::InBody),
            mode => mode,
        };
    }

    #[inline(always)]
    pub(super) fn earn(&mut self) {
        self.stack.credit += CREDIT_PER_TAG;
    }

    #[inline(always)]
    fn settle(&mut self) {
        self.earn();
        if self.stack.credit < 0
            || self.stack.len() > MAX_DEPTH
            || self.formatting.len() > MAX_DEPTH
        {
            self.forget();
        }
    }

    /// The rule past the bounds: go on in the body as if nothing were open but the innermost
    /// foreign elements. It keeps as many as a skim follows, so the two never disagree.
    #[cold]
    fn forget(&mut self) {
        let foreign = self.stack.innermost_foreign();
        let kept = foreign[foreign.len().saturating_sub(skim::DEPTH)..].to_vec();
        self.stack.pop_from(1);
        self.stack.extend(kept);
        self.nest.clear();
        self.stack.credit = self.stack.credit.max(0);
        self.formatting.clear();
        self.template_modes.clear();
        (self.mode, self.root_mode) = (Mode::InBody, Mode::InBody);
        (self.form, self.has_forgotten) = (None, true);
    }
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
            _ => return None,
        })
    }
}
