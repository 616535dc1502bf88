//! Runs the lexer and tree construction together, within the limits that keep them linear.

use std::borrow::Cow;

use super::arena::Class;
use super::builder::Builder;
use super::{Document, QuirksMode, selected_content};
use crate::lexeme::{Kind, TokenView};
use crate::lexer::Lexer;
use crate::tree_construction::Tracker;
use crate::{Error, Namespace, Options, Token};

/// Offsets are 32 bits wide, and html5ever's strings hold 2 GiB of text, which may be three times
/// as long as its source.
const MAX_LEN: usize = 512 << 20;

/// The memory that a tree takes is added up once in this many nodes.
const NODES_BETWEEN_CHECKS: usize = 1 << 10;

/// The bytes of copied elements that a document may hold after `offset` bytes of input.
fn max_copied(offset: usize) -> usize {
    offset.saturating_mul(16).saturating_add(8 << 20)
}

/// Settings for building a [`Document`].
///
/// ```
/// use tagsift::dom::Parser;
/// use tagsift::{Namespace, Options};
///
/// let cells = Parser::new(Options::new().fragment(Namespace::Html, "tr")).parse("<td>a<td>b")?;
/// assert_eq!(cells.root().html(), "<td>a</td><td>b</td>");
/// # Ok::<(), tagsift::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Parser {
    options: Options,
    quirks_mode: Option<QuirksMode>,
    is_xhtml: bool,
    max_memory: usize,
}

impl Default for Parser {
    #[inline]
    fn default() -> Self {
        Self::new(Options::new())
    }
}

impl Parser {
    /// `options` give the scripting flag and the context of a fragment.
    #[inline]
    pub fn new(options: Options) -> Self {
        Self { options, quirks_mode: None, is_xhtml: false, max_memory: usize::MAX }
    }

    /// Use this mode whatever the DOCTYPE says, as for a fragment of a document in quirks mode.
    #[must_use]
    pub fn quirks_mode(self, mode: QuirksMode) -> Self {
        Self { quirks_mode: Some(mode), ..self }
    }

    /// Read XHTML by the rules for HTML, but for two that would lose its content: a tag such as
    /// `<script/>` is an empty element, and a CDATA section outside raw text is text.
    #[must_use]
    pub fn xhtml(self, is_xhtml: bool) -> Self {
        Self { is_xhtml, ..self }
    }

    /// Refuse a document whose tree takes more bytes than this, with [`Error::TreeTooLarge`]. That is
    /// its [`Document::memory`] and what is needed to build it. It is checked every 1,024 nodes.
    #[must_use]
    pub fn max_memory(self, max_memory: usize) -> Self {
        Self { max_memory, ..self }
    }

    /// Builds the tree of `html`, which the document borrows or owns. See [`Document::parse`].
    #[inline]
    pub fn parse<'a>(self, html: impl Into<Cow<'a, str>>) -> Result<Document<'a>, Error> {
        self.parse_text(html.into())
    }

    fn parse_text(self, html: Cow<'_, str>) -> Result<Document<'_>, Error> {
        self.build(html, |_, _| {})
    }

    /// Shows each token that the tree is built from, for tests to hold against the tokenizer's.
    #[doc(hidden)]
    pub fn inspect_tokens(self, html: &str, mut inspect: impl FnMut(Token)) -> Result<(), Error> {
        self.build(html.into(), |token, kind| inspect(token.token(kind))).map(drop)
    }

    #[inline(always)]
    fn build(
        self,
        html: Cow<'_, str>,
        mut inspect: impl FnMut(TokenView, Kind),
    ) -> Result<Document<'_>, Error> {
        let (input, options) = (&*html, self.options);
        if input.len() > MAX_LEN {
            return Err(Error::DocumentTooLong { limit: MAX_LEN });
        }
        let root = if options.context.is_some() { Class::Fragment } else { Class::Document };
        let mut tracker = Tracker::new(&options, Builder::new(input, root, options.level));
        tracker.quirks = self.quirks_mode;
        let mut lexer = Lexer::new(options.manual(true), true);
        lexer.set_cdata_allowed(input, self.is_xhtml || tracker.namespace() != Namespace::Html);
        if input.starts_with('\u{FEFF}') {
            lexer.machine.emit_and_pass(Kind::Pending, '\u{FEFF}'.len_utf8(), false);
        }
        let (mut is_deferring, mut next_check) = (false, NODES_BETWEEN_CHECKS);
        loop {
            let kind = lexer.find(input, |_, kind| kind);
            let token = lexer.view(input);
            inspect(token, kind);
            let is_taken = is_deferring
                && match kind {
                    Kind::Text => tracker.append_well_nested(token),
                    Kind::StartTag => {
                        tracker.sink.len() < next_check
                            && tracker.open_well_nested(token.tag_name(), token)
                    }
                    Kind::EndTag => tracker.close_well_nested(token.tag_name()),
                    _ => false,
                };
            if !is_taken {
                is_deferring = self.follow(&mut tracker, &mut lexer, input)?;
                if tracker.sink.len() >= next_check || kind == Kind::Eof {
                    self.check_memory(&tracker)?;
                    next_check = tracker.sink.len() + NODES_BETWEEN_CHECKS;
                }
                if kind == Kind::Eof {
                    break;
                }
            }
        }

        let (quirks_mode, builder) = (tracker.quirks.unwrap_or_default(), tracker.sink);
        let has_selected_content = builder.has_selected_content;
        let allowance = max_copied(input.len()).saturating_sub(builder.copied);
        let arena = builder.finish();
        let mut document = Document::new(html, arena, quirks_mode, options.scripting);
        if has_selected_content {
            selected_content::fill(&mut document, allowance, self.max_memory)?;
        }
        document.trim();
        Ok(document)
    }

    fn check_memory(&self, tracker: &Tracker<Builder>) -> Result<(), Error> {
        let (offset, limit) = (tracker.sink.offset as u64, self.max_memory);
        let fits = tracker.memory() + tracker.sink.memory() <= limit;
        if fits { Ok(()) } else { Err(Error::TreeTooLarge { offset, limit }) }
    }

    /// Shows the last token to the tracker and has the lexer obey it. Returns whether the next token
    /// may try the shortcut for well-nested tags.
    #[inline(never)]
    fn follow(
        &self,
        tracker: &mut Tracker<Builder>,
        lexer: &mut Lexer,
        input: &str,
    ) -> Result<bool, Error> {
        let token = lexer.view(input);
        let offset = token.lexeme.span.start;
        tracker.sink.offset = offset;
        let mut namespace = Namespace::Html;
        let raw_text = tracker.follow(token, &mut namespace);
        if self.is_xhtml && token.lexeme.kind == Kind::StartTag && token.lexeme.self_closing {
            tracker.close_empty(token, namespace);
        } else if let Some(element) = raw_text
            && let Some(mode) = element.raw_text_mode(self.options.scripting)
        {
            lexer.enter_raw_text(mode, element.name());
        }
        lexer.set_cdata_allowed(input, self.is_xhtml || tracker.namespace() != Namespace::Html);
        if tracker.sink.copied > max_copied(offset) {
            return Err(Error::TooManyCopies { offset: offset as u64 });
        }
        if tracker.is_overdrawn() {
            return Err(Error::TooManySteps { offset: offset as u64 });
        }
        Ok(self.options.fast_lanes && !self.is_xhtml && tracker.may_defer())
    }
}

impl<'a> Document<'a> {
    /// Builds the tree of a whole document, as a browser with scripting off does. A byte order mark
    /// at the start is passed over. [`Parser`] has other settings.
    ///
    /// # Errors
    ///
    /// Malformed HTML is no error. A document is refused if it has over 512 MiB, or is so misnested
    /// that its tree would take more than linear time or memory: see [`Error`].
    #[inline]
    pub fn parse(html: &'a str) -> Result<Self, Error> {
        Parser::default().parse(html)
    }
}
