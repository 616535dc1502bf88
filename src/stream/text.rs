//! The lexer over text that arrives in pieces. It keeps only what it has not yet made a token of.

use std::ops::Range;

use crate::lexer::{Found, Kind, Lexer};
use crate::location::Counter;
use crate::{Error, Location, Options, reference};

/// Unfinished text comes out as a piece once it is this long.
const PIECE: usize = 4096;

pub(crate) struct TextStream {
    pub lexer: Lexer,
    buffer: String,
    /// The offset of the buffer's first byte.
    base: u64,
    pub max_token_len: usize,
    /// How long the unfinished text must be for another try at a piece.
    next_piece: usize,
    /// If lines are counted: the count, and how far into the buffer it has got.
    lines: Option<(Counter, usize)>,
    failure: Option<Error>,
}

impl TextStream {
    pub(crate) fn new(options: Options) -> Self {
        Self {
            lexer: Lexer::new(options, false),
            buffer: String::new(),
            base: 0,
            max_token_len: super::Stream::DEFAULT_MAX_TOKEN_LEN,
            next_piece: PIECE,
            lines: None,
            failure: None,
        }
    }

    pub(crate) fn push(&mut self, text: &str) {
        self.append(|buffer| buffer.push_str(text));
    }

    /// Lets `write` add to the text.
    pub(super) fn append(&mut self, write: impl FnOnce(&mut String)) {
        if self.failure.is_some() || self.lexer.machine.last {
            return;
        }
        let done = self.lexer.machine.start;
        // Moving no more than is dropped keeps the cost linear.
        if done > 0 && done >= self.buffer.len() - done {
            self.locate(done);
            if let Some((_, counted)) = &mut self.lines {
                *counted = 0;
            }
            self.buffer.drain(..done);
            self.base += done as u64;
            self.lexer.machine.drop_front(done);
        }
        write(&mut self.buffer);
    }

    pub(super) fn finish(&mut self) {
        self.lexer.machine.last = true;
    }

    pub(super) fn count_lines(&mut self) {
        self.lines.get_or_insert((Counter::START, 0));
    }

    /// The location of an offset in the buffer. Offsets must not fall from call to call.
    #[inline]
    pub(super) fn locate(&mut self, offset: usize) -> Option<Location> {
        let (counter, counted) = self.lines.as_mut()?;
        counter.pass(self.buffer.as_bytes().get(*counted..offset)?);
        *counted = offset;
        Some(counter.location)
    }

    /// Finds the next token, for [`found`](Self::found).
    #[inline(always)]
    pub(crate) fn advance(&mut self) -> Result<Kind, Error> {
        let kind = self.lexer.advance(&self.buffer.as_str());
        if kind as u8 >= Kind::Eof as u8 || self.buffer.len() > self.max_token_len {
            return self.check(kind);
        }
        Ok(kind)
    }

    /// The bytes have run out, or a token may be long.
    #[inline(never)]
    fn check(&mut self, kind: Kind) -> Result<Kind, Error> {
        if let Some(failure) = &self.failure {
            return Err(failure.clone());
        }
        let machine = &self.lexer.machine;
        let held = match kind {
            Kind::Text | Kind::RawText | Kind::Eof => return Ok(kind),
            Kind::Pending => machine.start..self.buffer.len(),
            _ => machine.lexeme.span.clone(),
        };
        let is_text = kind == Kind::Pending
            && machine.start < machine.pos
            && machine.settled_text().is_some();
        if is_text && let Some(piece) = self.piece(held.len()) {
            return Ok(piece);
        }
        // Unfinished text is held this long only if it is all one numeric reference.
        let limit = if is_text {
            self.max_token_len.max(PIECE).saturating_mul(2)
        } else {
            self.max_token_len
        };
        if held.len() <= limit {
            return Ok(kind);
        }
        let failure = Error::TokenTooLong {
            offset: self.base + held.start as u64,
            limit: self.max_token_len,
        };
        self.buffer = String::new();
        self.lexer.machine = crate::machine::Machine::new(true);
        Err(self.failure.insert(failure).clone())
    }

    /// Emits as much of the unfinished text, which is `held` bytes long, as nothing later can change.
    fn piece(&mut self, held: usize) -> Option<Kind> {
        if held < self.next_piece {
            return None;
        }
        let start = self.lexer.machine.start;
        let (kind, settled) = self.lexer.machine.settled_text()?;
        let text = &self.buffer.as_bytes()[start..settled];
        let text = text.strip_suffix(b"\r").unwrap_or(text);
        let open = self.lexer.has_references(kind).then(|| reference::open_ended(text));
        let len = open.flatten().unwrap_or(text.len());
        // A reference of endless digits is looked at again only when it has doubled.
        self.next_piece = PIECE.max(2 * (held - len));
        (len > 0).then(|| self.lexer.emit_piece(&self.buffer, kind, start + len))
    }

    #[inline(always)]
    pub(crate) fn found(&self) -> Found<'_, '_> {
        self.lexer.found(&self.buffer)
    }

    #[inline(always)]
    pub(crate) fn span(&self) -> Range<u64> {
        let span = &self.lexer.machine.lexeme.span;
        self.base + span.start as u64..self.base + span.end as u64
    }
}
