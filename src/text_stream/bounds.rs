//! What keeps a stream's buffer small: long text leaves in pieces, and other long tokens are refused.

use std::ops::Range;

use crate::lexeme::Kind;
use crate::lexer::Lexer;
use crate::machine::Machine;
use crate::{Error, reference};

/// Unfinished text comes out as a piece once it is this long.
pub(super) const PIECE: usize = 4096;
/// The default limit on any other token.
pub(crate) const MAX_TOKEN_LEN: usize = 64 << 20;

pub(crate) struct Bounds {
    /// The offset of the buffer's first byte.
    pub base: u64,
    pub max_token_len: usize,
    /// How long the unfinished text must be for another try at a piece.
    next_piece: usize,
    /// The offset of the token that was refused, if one was.
    refused: Option<u64>,
}

impl Bounds {
    pub(super) fn new() -> Self {
        Self { base: 0, max_token_len: MAX_TOKEN_LEN, next_piece: PIECE, refused: None }
    }

    /// What becomes of the `kind` of token that `lexer` has found in `text`. A refusal turns it
    /// into the end.
    #[inline(always)]
    pub(super) fn check(&mut self, lexer: &mut Lexer, text: &str, kind: Kind) -> Kind {
        let Range { start, end } = lexer.machine.lexeme.span;
        match kind {
            Kind::Text | Kind::RawText | Kind::Eof => kind,
            Kind::Pending => self.check_unfinished(lexer, text),
            _ if end - start > self.max_token_len => {
                self.refuse(lexer, text, start);
                Kind::Eof
            }
            _ => kind,
        }
    }

    /// At the end: `done`, unless a token was refused.
    #[inline(always)]
    pub(super) fn outcome<T>(&self, done: T) -> Result<T, Error> {
        match self.refused {
            Some(offset) => Err(Error::TokenTooLong { offset, limit: self.max_token_len }),
            None => Ok(done),
        }
    }

    /// The bytes have run out inside a token, or before one.
    fn check_unfinished(&mut self, lexer: &mut Lexer, text: &str) -> Kind {
        let Machine { start, pos, .. } = lexer.machine;
        let held = text.len() - start;
        let is_text = start < pos && lexer.machine.settled_text().is_some();
        if is_text && let Some(piece) = self.piece(lexer, text, held) {
            return piece;
        }
        // Unfinished text is held this long only if it is all one numeric reference.
        let limit = if is_text {
            self.max_token_len.max(PIECE).saturating_mul(2)
        } else {
            self.max_token_len
        };
        if held <= limit {
            return Kind::Pending;
        }
        self.refuse(lexer, text, start);
        Kind::Eof
    }

    /// Refuses the token at `start`. From then on the lexer finds only the end.
    #[cold]
    fn refuse(&mut self, lexer: &mut Lexer, text: &str, start: usize) {
        lexer.machine = Machine::new(true, lexer.machine.lexeme.level);
        lexer.machine.emit_and_pass(Kind::Eof, text.len(), false);
        self.refused = Some(self.base + start as u64);
    }

    /// Emits as much of the unfinished text, which is `held` bytes long, as nothing later can change.
    fn piece(&mut self, lexer: &mut Lexer, text: &str, held: usize) -> Option<Kind> {
        if held < self.next_piece {
            return None;
        }
        let start = lexer.machine.start;
        let (kind, settled) = lexer.machine.settled_text()?;
        let piece = &text.as_bytes()[start..settled];
        let piece = piece.strip_suffix(b"\r").unwrap_or(piece);
        let open = lexer.has_references(kind).then(|| reference::open_ended(piece));
        let len = open.flatten().unwrap_or(piece.len());
        // A reference of endless digits is looked at again only when it has doubled.
        self.next_piece = PIECE.max(2 * (held - len));
        (len > 0).then(|| lexer.emit_piece(text, kind, start + len))
    }
}
