//! The standard's [tree construction](https://html.spec.whatwg.org/multipage/parsing.html#tree-construction),
//! with a file for each group of its insertion modes and for each of its data structures.
//!
//! The [`Tracker`] keeps the insertion mode and the open and formatting elements, and hands nodes
//! to a [`Sink`]. With [`NoSink`] it only tells the tokenizer how to read on. Two shortcuts, [`skim`]
//! and [`well_nested`], take what they can prove simple and decline the rest to it.

mod active_formatting;
mod adoption_agency;
mod after_body;
mod before_body;
mod characters;
mod foreign_content;
mod in_body;
mod in_frameset;
mod in_table;
mod in_template;
mod inserting_nodes;
mod insertion_mode;
mod open_elements;
mod quirks;
mod sink;
pub(crate) mod skim;
mod well_nested;

use active_formatting::Entry;
use insertion_mode::Mode;
use open_elements::{Open, Stack};
pub use quirks::QuirksMode;
pub(crate) use sink::{DOCUMENT, NoSink, NodeId, Place, Sink};
use well_nested::Deferred;

use crate::element::{Element, Name};
use crate::lexeme::{Kind, TokenView};
use crate::{Namespace, Options, SimdLevel};

/// The most open elements, and the most formatting elements, that are followed without a sink.
/// A stream's memory depends on that. A tree is larger than its stack anyway.
const MAX_DEPTH: usize = 100_000;
/// The steps of searching and rebuilding that each tag adds to the credit.
const CREDIT_PER_TAG: i64 = 128;

/// A start tag.
#[derive(Clone, Copy)]
struct Tag<'t> {
    name: Name,
    token: &'t TokenView<'t, 't>,
}

#[derive(Clone)]
pub(crate) struct Tracker<S> {
    pub sink: S,
    mode: Mode,
    /// The mode when no open element decides it.
    root_mode: Mode,
    template_modes: Vec<Mode>,
    stack: Stack,
    deferred: Deferred,
    formatting: Vec<Entry>,
    /// The context element of a fragment.
    context: Option<Open>,
    /// The head element pointer.
    head: NodeId,
    /// The id of the form element pointer.
    form: Option<u64>,
    frameset_ok: bool,
    /// `None` until the DOCTYPE, or its lack, has decided. A mode that is set before that stays.
    pub quirks: Option<QuirksMode>,
    scripting: bool,
    simd: SimdLevel,
    /// After `<pre>` or `<textarea>`, a newline is not a character token.
    skip_newline: bool,
    /// The element whose raw text is being read. This is the standard's "text" insertion mode.
    raw_text: Option<NodeId>,
    has_forgotten: bool,
}

impl<S: Sink> Tracker<S> {
    #[inline]
    pub(crate) fn new(options: &Options, sink: S) -> Self {
        // Running out refuses a tree, but only makes tokens less sure.
        let credit = if S::BUILDS { 1 << 25 } else { 1 << 20 };
        let mut tracker = Self {
            sink,
            mode: Mode::Initial,
            root_mode: Mode::AfterHead,
            template_modes: Vec::new(),
            stack: Stack::new(credit),
            deferred: Deferred::default(),
            formatting: Vec::new(),
            context: None,
            head: DOCUMENT,
            form: None,
            frameset_ok: true,
            quirks: None,
            scripting: options.scripting,
            simd: options.level,
            skip_newline: false,
            raw_text: None,
            has_forgotten: false,
        };
        if let Some((namespace, element)) = options.context {
            tracker.enter_fragment(match namespace {
                Namespace::Html => Open::html(element.into(), DOCUMENT),
                _ => Open::foreign(namespace, element.into(), DOCUMENT),
            });
        }
        tracker
    }

    /// The bytes that the open elements take, without the sink.
    pub(crate) fn memory(&self) -> usize {
        self.stack.len() * size_of::<Open>() + size_of_val(&*self.formatting)
    }

    /// [Parsing HTML fragments](https://html.spec.whatwg.org/multipage/parsing.html#parsing-html-fragments).
    fn enter_fragment(&mut self, context: Open) {
        self.context = Some(context);
        // No open element has the id 0.
        self.form = (context.element == Element::Form).then_some(0);
        if context.element == Element::Html {
            self.mode = Mode::BeforeHead;
            return;
        }
        self.root_mode = match context.element {
            Element::Td | Element::Th | Element::Head => Mode::InBody,
            element => Mode::inside(element).unwrap_or(Mode::InBody),
        };
        if self.root_mode == Mode::InTemplate {
            self.template_modes.push(Mode::InTemplate);
        }
        // There is no body for a frameset to replace.
        (self.mode, self.frameset_ok) = (self.root_mode, false);
    }

    /// The standard's adjusted current node.
    #[inline]
    fn adjusted(&self) -> &Open {
        match &self.context {
            Some(context) if self.stack.len() == 1 => context,
            _ => self.stack.current(),
        }
    }

    #[inline]
    pub(crate) fn namespace(&self) -> Namespace {
        self.adjusted().namespace
    }

    /// Takes a token and sets its `namespace`. Returns the raw-text element that it opens, if any.
    #[inline]
    pub(crate) fn follow(
        &mut self,
        token: TokenView,
        namespace: &mut Namespace,
    ) -> Option<Element> {
        let skip_newline = std::mem::take(&mut self.skip_newline);
        *namespace = if self.raw_text.is_some() { Namespace::Html } else { self.namespace() };
        match token.lexeme.kind {
            Kind::Text => self.text(token, skip_newline),
            Kind::StartTag => {
                let tag = Tag { name: token.tag_name(), token: &token };
                *namespace = self.start_tag(tag);
                self.settle();
                return self.raw_text.map(|_| tag.name.element);
            }
            Kind::EndTag if self.raw_text.is_some() => self.leave_raw_text(),
            Kind::EndTag => {
                *namespace = self.end_tag(token.tag_name(), token.input);
                self.settle();
            }
            Kind::RawText if S::BUILDS => self.raw_characters(token, skip_newline),
            Kind::Cdata => self.characters(token, false),
            Kind::Comment | Kind::Instruction if S::BUILDS => self.insert_comment(token),
            Kind::Doctype if self.mode == Mode::Initial => self.doctype(token),
            Kind::Eof if S::BUILDS => self.end_of_file(),
            _ => {}
        }
        None
    }

    /// Closes what the last token, a start tag that ends in `/>`, has opened. HTML never does that.
    pub(crate) fn close_empty(&mut self, tag: TokenView, namespace: Namespace) {
        let (name, current) = (tag.tag_name(), self.stack.current());
        let is_open = current.key == name.key && current.namespace == namespace;
        (self.raw_text, self.skip_newline) = (None, false);
        if namespace == Namespace::Html && is_open {
            self.end_tag(name, tag.input);
        }
    }

    /// An end tag that follows is an ordinary one.
    #[inline]
    pub(crate) fn leave_raw_text(&mut self) {
        self.raw_text = None;
    }

    /// Whether searching and rebuilding have taken more than linear time, so a sink must give up.
    pub(crate) fn is_overdrawn(&self) -> bool {
        self.stack.credit < 0
    }

    pub(crate) fn has_forgotten(&self) -> bool {
        self.has_forgotten
    }

    #[inline]
    fn earn(&mut self) {
        self.stack.credit += CREDIT_PER_TAG;
    }

    #[inline]
    fn settle(&mut self) {
        self.earn();
        if !S::BUILDS
            && (self.is_overdrawn() || self.stack.len().max(self.formatting.len()) > MAX_DEPTH)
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
        self.deferred.clear();
        self.stack.credit = self.stack.credit.max(0);
        self.formatting.clear();
        self.template_modes.clear();
        (self.mode, self.root_mode) = (Mode::InBody, Mode::InBody);
        (self.form, self.has_forgotten) = (None, true);
    }
}
