//! The lexer over text that arrives in pieces. It keeps only what it has not yet made a token of.

mod bounds;

use std::ops::Range;

use bounds::Bounds;
pub(crate) use bounds::MAX_TOKEN_LEN;

use crate::lexeme::{Kind, TokenView};
use crate::lexer::Lexer;
use crate::location::Counter;
use crate::{Error, Location, Observer, Options, ParseError, RawTextMode, Token};

/// A stream keeps this much text, so that a skim can read it again. That makes short documents half
/// again as fast. It is less than a piece, because reading again would not split text in the same places.
const SHORT: usize = bounds::PIECE - 1;

pub(crate) struct TextStream {
    pub lexer: Lexer,
    buffer: String,
    pub bounds: Bounds,
    /// If lines are counted: the count, and how far into the buffer it has got.
    lines: Option<(Counter, usize)>,
}

impl TextStream {
    pub(crate) fn new(options: Options) -> Self {
        Self {
            lexer: Lexer::new(options, false),
            buffer: String::new(),
            bounds: Bounds::new(),
            lines: None,
        }
    }

    pub(crate) fn push(&mut self, text: &str) {
        self.append(|buffer| buffer.push_str(text));
    }

    /// Lets `write` add to the text.
    pub(crate) fn append(&mut self, write: impl FnOnce(&mut String)) {
        if self.lexer.machine.has_all_input {
            return;
        }
        let done = self.lexer.machine.start;
        // Moving no more than is dropped keeps the cost linear.
        if done > 0 && done >= self.buffer.len() - done && !self.lexer.modes.is_skimming() {
            self.locate(done);
            if let Some((_, counted)) = &mut self.lines {
                *counted = 0;
            }
            self.lexer.modes.let_go_of(&self.buffer);
            self.buffer.drain(..done);
            self.bounds.base += done as u64;
            self.lexer.machine.drop_front(done);
        }
        write(&mut self.buffer);
        if self.buffer.len() > SHORT {
            self.lexer.stop_skimming(&self.buffer);
        }
    }

    pub(crate) fn finish(&mut self) {
        self.lexer.machine.has_all_input = true;
    }

    pub(crate) fn count_lines(&mut self) {
        self.lines.get_or_insert((Counter::START, 0));
    }

    /// The location of an offset in the buffer. Offsets must not fall from call to call.
    #[inline]
    pub(crate) fn locate(&mut self, offset: usize) -> Option<Location> {
        let (counter, counted) = self.lines.as_mut()?;
        counter.pass(self.buffer.as_bytes().get(*counted..offset)?);
        *counted = offset;
        Some(counter.location)
    }

    /// `None` when the bytes have run out.
    #[inline(always)]
    pub(crate) fn next_token(&mut self) -> Result<Option<Token<'_>>, Error> {
        let (text, bounds) = (self.buffer.as_str(), &mut self.bounds);
        self.lexer.advance_and(
            text,
            #[inline(always)]
            |lexer, kind| match bounds.check(lexer, text, kind) {
                Kind::Eof => bounds.outcome(None),
                kind => Ok(lexer.view(text).token_or_end(kind)),
            },
        )
    }

    /// Finds the next token, for [`view`](Self::view).
    #[inline(always)]
    pub(crate) fn advance(&mut self) -> Result<Kind, Error> {
        let kind = self.lexer.advance(&self.buffer);
        self.within_bounds(kind)
    }

    /// As [`advance`](Self::advance), telling `observer` of parse errors.
    pub(crate) fn advance_observed(&mut self, observer: &mut dyn Observer) -> Result<Kind, Error> {
        let mut errors = InDocument { observer, base: self.bounds.base };
        let kind = self.lexer.advance_observed(&self.buffer, &mut errors);
        self.within_bounds(kind)
    }

    #[inline(always)]
    fn within_bounds(&mut self, kind: Kind) -> Result<Kind, Error> {
        match self.bounds.check(&mut self.lexer, &self.buffer, kind) {
            Kind::Eof => self.bounds.outcome(Kind::Eof),
            kind => Ok(kind),
        }
    }

    /// Reads on as raw text up to an end tag, or with `None` as markup.
    pub(crate) fn set_text_mode(&mut self, raw: Option<(RawTextMode, &str)>) {
        self.lexer.set_text_mode(&self.buffer, raw);
    }

    pub(crate) fn set_cdata_allowed(&mut self, allowed: bool) {
        self.lexer.set_cdata_allowed(&self.buffer, allowed);
    }

    #[inline(always)]
    pub(crate) fn view(&self) -> TokenView<'_, '_> {
        self.lexer.view(&self.buffer)
    }

    #[inline(always)]
    pub(crate) fn span(&self) -> Range<u64> {
        let span = &self.lexer.machine.lexeme.span;
        self.bounds.base + span.start as u64..self.bounds.base + span.end as u64
    }
}

/// Passes errors on with their offsets in the document. The machine knows only those in the buffer.
struct InDocument<'o> {
    observer: &'o mut dyn Observer,
    base: u64,
}

impl Observer for InDocument<'_> {
    fn error(&mut self, error: ParseError) {
        let offset = usize::try_from(self.base + error.offset as u64).unwrap_or(usize::MAX);
        self.observer.error(ParseError { offset, ..error });
    }
}
