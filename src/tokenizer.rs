//! The tokenizer over a whole `&str`.

use std::fmt;
use std::iter::FusedIterator;
use std::ops::Range;

use crate::lexeme::Kind;
use crate::lexer::Lexer;
use crate::{Namespace, Observer, Options, ParseError, RawTextMode, State, Tag, Token};

/// Reads tokens from a string, borrowing from it.
///
/// ```
/// use tagsift::{Token, Tokenizer};
///
/// let mut text = String::new();
/// for token in Tokenizer::new("<p>Fish &amp; <b>chips</b>") {
///     if let Token::Character(run) = token {
///         text += &run;
///     }
/// }
/// assert_eq!(text, "Fish & chips");
/// ```
#[derive(Clone)]
pub struct Tokenizer<'a> {
    input: &'a str,
    lexer: Lexer,
}

/// All tokens of `input`, without the final [`Token::Eof`].
pub fn tokenize(input: &str) -> Vec<Token<'_>> {
    // Four real pages in five need less, and a larger one can afford to grow.
    let mut tokens = Vec::with_capacity(4 + input.len().min(1 << 20) / 32);
    Tokenizer::new(input).for_each(|token| tokens.push(token));
    tokens.shrink_to(4 * tokens.len());
    tokens
}

/// Every parse error in `input`, in source order.
///
/// ```
/// let errors = tagsift::parse_errors("<a id=1 id=2>");
/// assert_eq!((errors[0].code.as_str(), errors[0].offset), ("duplicate-attribute", 10));
/// ```
pub fn parse_errors(input: &str) -> Vec<ParseError> {
    let mut tokenizer = Tokenizer::new(input);
    let mut errors = Vec::new();
    while tokenizer.next_token_observed(&mut errors) != Token::Eof {}
    errors
}

impl<'a> Tokenizer<'a> {
    /// A tokenizer that switches modes by itself, exactly as a browser's parser would.
    #[inline]
    pub fn new(input: &'a str) -> Self {
        Self::with_options(input, Options::new())
    }

    /// A tokenizer for tree builders, which switches modes only when told. It gives
    /// [`Token::Cdata`] until [`set_cdata_allowed(false)`](Self::set_cdata_allowed).
    ///
    /// ```
    /// use tagsift::{RawTextMode, Token, Tokenizer};
    ///
    /// let mut tokenizer = Tokenizer::manual("<code>a<b></code>");
    /// tokenizer.next_token();
    /// tokenizer.set_raw_text_mode(RawTextMode::Rawtext, "code");
    /// assert_eq!(tokenizer.next_token(), Token::Character("a<b>".into()));
    /// ```
    #[inline]
    pub fn manual(input: &'a str) -> Self {
        Self::with_options(input, Options::new().manual(true))
    }

    /// A tokenizer with other settings.
    #[inline]
    pub fn with_options(input: &'a str, options: Options) -> Self {
        Self { input, lexer: Lexer::new(options, true) }
    }

    /// The next token: [`Token::Eof`] at the end, and from then on.
    #[inline(always)]
    pub fn next_token(&mut self) -> Token<'a> {
        // `unwrap_or` would copy each token.
        match self.next() {
            Some(token) => token,
            None => Token::Eof,
        }
    }

    /// The next start tag. What comes before it is skipped without being decoded.
    ///
    /// ```
    /// let mut tokenizer = tagsift::Tokenizer::new("<p>See <a href='/docs'>the docs</a>.");
    /// let mut links = Vec::new();
    /// while let Some(tag) = tokenizer.next_start_tag() {
    ///     if tag.name == "a" {
    ///         links.extend(tag.attributes.get("href"));
    ///     }
    /// }
    /// assert_eq!(links, ["/docs"]);
    /// ```
    #[inline(always)]
    pub fn next_start_tag(&mut self) -> Option<Tag<'a>> {
        loop {
            self.lexer.skip_text_and_end_tags(self.input);
            match self.lexer.advance(self.input) {
                Kind::StartTag => return Some(self.lexer.view(self.input).start_tag()),
                Kind::Eof => return None,
                _ => {}
            }
        }
    }

    /// As [`next_token`](Self::next_token), but by the state machine alone, which tells `observer`
    /// of its parse errors and steps. Text is known to have ended only a few characters into the
    /// markup after it, so those are reported with the text.
    pub fn next_token_observed(&mut self, observer: &mut dyn Observer) -> Token<'a> {
        let kind = self.lexer.advance_observed(self.input, observer);
        self.lexer.view(self.input).token(kind)
    }

    /// The end of [`span`](Self::span). Prefer `span().end`: through a `&mut Tokenizer`, this name
    /// means [`Iterator::position`].
    #[inline]
    pub fn position(&self) -> usize {
        self.lexer.machine.lexeme.span.end
    }

    /// The byte offsets of the last token. Spans tile the input, but for what gives no token: a
    /// `</>` outside text, and a tag or processing instruction that the input's end cuts off.
    ///
    /// ```
    /// let mut tokenizer = tagsift::Tokenizer::new("See <a href=/>this</a>.");
    /// tokenizer.next_start_tag();
    /// assert_eq!(tokenizer.span(), 4..14);
    /// ```
    #[inline]
    pub fn span(&self) -> Range<usize> {
        self.lexer.machine.lexeme.span.clone()
    }

    /// The last token as it was written: in its own case, and undecoded.
    #[inline]
    pub fn source(&self) -> &'a str {
        self.lexer.view(self.input).source()
    }

    /// The namespace of the last token: of the element that a tag opens or closes, or else of the
    /// element that holds the token. Always HTML for a manual tokenizer.
    #[inline]
    pub fn namespace(&self) -> Namespace {
        self.lexer.modes.namespace()
    }

    /// If the last token is the content of a `script`, `style`, `title` or the like, the mode that
    /// it was read in.
    #[inline]
    pub fn raw_text_mode(&self) -> Option<RawTextMode> {
        self.lexer.machine.last_raw_mode()
    }

    /// Whether the last token is a start tag whose content is read as text. Its name does not
    /// tell: in SVG, or after a `frameset`, even a `script` holds markup.
    #[inline]
    pub fn opens_raw_text(&self) -> bool {
        let machine = &self.lexer.machine;
        machine.lexeme.kind == Kind::StartTag && machine.state != State::Data
    }

    /// Whether every mode so far is sure to be a browser's. This turns false only on misnesting
    /// far beyond that of real pages; see [exact modes](crate#exact-modes).
    #[inline]
    pub fn is_exact(&self) -> bool {
        self.lexer.modes.is_exact()
    }

    /// Reads what follows the last token as text, up to the end tag `end_tag` in any case.
    /// As in the standard, only a name of ASCII letters can end it.
    pub fn set_raw_text_mode(&mut self, mode: RawTextMode, end_tag: &str) {
        self.lexer.set_text_mode(self.input, Some((mode, end_tag)));
    }

    /// Reads what follows the last token as markup, for example after `<script/>` in XHTML.
    pub fn set_data_mode(&mut self) {
        self.lexer.set_text_mode(self.input, None);
    }

    /// From here on, reads `<![CDATA[` as a CDATA section if `allowed`, and as a comment if not.
    #[inline]
    pub fn set_cdata_allowed(&mut self, allowed: bool) {
        self.lexer.set_cdata_allowed(self.input, allowed);
    }
}

/// Stops before [`Token::Eof`].
impl<'a> Iterator for Tokenizer<'a> {
    type Item = Token<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<Token<'a>> {
        self.lexer.advance_and(
            self.input,
            #[inline(always)]
            |lexer, kind| lexer.view(self.input).token_or_end(kind),
        )
    }
}

impl FusedIterator for Tokenizer<'_> {}

impl fmt::Debug for Tokenizer<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tokenizer")
            .field("position", &self.position())
            .field("state", &self.lexer.machine.state)
            .finish_non_exhaustive()
    }
}
