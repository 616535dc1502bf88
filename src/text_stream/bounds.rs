//! What keeps a stream's buffer small: long text leaves in pieces, and other long tokens are refused.

use crate::lexeme::Kind;
use crate::lexer::Lexer;
use crate::machine::Machine;
use crate::{Error, reference};

/// Unfinished text comes out as a piece once it is this long.
const PIECE: usize = 4096;
/// The default limit on any other token.
pub(crate) const MAX_TOKEN_LEN: usize = 64 << 20;

pub(crate) struct Bounds {
    /// The offset of the buffer's first byte.
    pub base: u64,
    pub max_token_len: usize,
    /// How long the unfinished text must be for another try at a piece.
    next_piece: usize,
    failure: Option<Error>,
}

impl Bounds {
    pub(super) fn new() -> Self {
        Self { base: 0, max_token_len: MAX_TOKEN_LEN, next_piece: PIECE, failure: None }
    }

    /// What becomes of the `kind` of token that `lexer` has found in `text`. A refusal turns it
    /// into the end.
    #[inline(always)]
    pub(super) fn check(&mut self, lexer: &mut Lexer, text: &str, kind: Kind) -> Kind {
        if kind as u8 >= Kind::Eof as u8 || text.len() > self.max_token_len {
            return self.check_closely(lexer, text, kind);
        }
        kind
    }

    /// The bytes have run out, or a token may be long.
    #[inline(never)]
    fn check_closely(&mut self, lexer: &mut Lexer, text: &str, kind: Kind) -> Kind {
        let machine = &lexer.machine;
        let held = match kind {
            Kind::Text | Kind::RawText | Kind::Eof => return kind,
            Kind::Pending => machine.start..text.len(),
            _ => machine.lexeme.span.clone(),
        };
        let is_text = kind == Kind::Pending
            && machine.start < machine.pos
            && machine.settled_text().is_some();
        if is_text && let Some(piece) = self.piece(lexer, text, held.len()) {
            return piece;
        }
        // Unfinished text is held this long only if it is all one numeric reference.
        let limit = if is_text {
            self.max_token_len.max(PIECE).saturating_mul(2)
        } else {
            self.max_token_len
        };
        if held.len() <= limit {
            return kind;
        }
        self.failure = Some(Error::TokenTooLong {
            offset: self.base + held.start as u64,
            limit: self.max_token_len,
        });
        // From here on the lexer finds only the end.
        lexer.machine = Machine::new(true);
        lexer.machine.take(Kind::Eof, text.len(), false)
    }

    /// `done`, unless a token was refused.
    #[inline]
    pub(super) fn outcome<T>(&self, done: T) -> Result<T, Error> {
        self.failure.clone().map_or(Ok(done), Err)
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
