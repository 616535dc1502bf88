//! The core that [`Tokenizer`](crate::Tokenizer) and streams share: it finds the next token by a
//! fast lane or by the state machine, then asks [`Modes`] how to read on.
//!
//! It holds no input. Each call gets the same text, or for a stream, that text and more.

mod follow;
mod lanes;
mod modes;
mod plain;
mod plain_attributes;
mod skip;
#[cfg(test)]
mod tests;

use std::borrow::Cow;

use lanes::{DataLane, Progress, RawTextLane};
use modes::Modes;

use crate::lexeme::{Found, Kind, Lexeme};
use crate::machine::Machine;
use crate::simd::Kernel;
use crate::{Observer, Options, State, Token};

#[derive(Clone)]
pub(crate) struct Lexer {
    pub machine: Machine,
    pub modes: Modes,
    options: Options,
    /// Whether the caller has taken over the choice of CDATA.
    cdata_set: bool,
    /// Whether lanes are on and the machine is in the data state, at the start of a token.
    fresh: bool,
    /// Passes a half-read tag from the plain lane to the general one.
    progress: Progress,
}

impl Lexer {
    /// With `whole`, every call will see the input from its first byte to its last.
    #[inline]
    pub(crate) fn new(options: Options, whole: bool) -> Self {
        let (modes, raw_text) = Modes::new(&options, whole);
        let mut machine = Machine::new(whole);
        machine.cdata_allowed = modes.cdata_allowed();
        if let Some(mode) = raw_text {
            // No start tag was read, so no end tag leaves the mode.
            machine.enter_raw_text(mode, Cow::Borrowed(""));
        }
        Self {
            machine,
            modes,
            options,
            cdata_set: false,
            progress: Progress::default(),
            fresh: options.fast_lanes && raw_text.is_none(),
        }
    }

    /// The last token.
    #[inline(always)]
    pub(crate) fn found<'a>(&self, input: &'a str) -> Found<'_, 'a> {
        Found { lexeme: &self.machine.lexeme, input }
    }

    /// `None` at the end of the input.
    #[inline(always)]
    pub(crate) fn next_token<'a>(&mut self, input: &&'a str) -> Option<Token<'a>> {
        self.next(
            input,
            true,
            Some,
            #[inline(always)]
            |lexer, kind| lexer.found(input).token_or_end(kind),
        )
    }

    /// Finds the next token, for [`found`](Self::found).
    #[inline(always)]
    pub(crate) fn advance(&mut self, input: &&str) -> Kind {
        self.next(
            input,
            true,
            #[inline(always)]
            |token| {
                let kind = match token {
                    Token::StartTag(_) => Kind::StartTag,
                    Token::EndTag(_) => Kind::EndTag,
                    _ => Kind::Text,
                };
                // It owns nothing, and a drop would cost a call.
                std::mem::forget(token);
                kind
            },
            |_, kind| kind,
        )
    }

    #[inline(never)]
    fn advance_apart(&mut self, input: &&str) -> Kind {
        self.advance(input)
    }

    pub(crate) fn advance_observed(&mut self, input: &str, observer: &mut dyn Observer) -> Kind {
        let kind = self.machine.run_observed(input, observer);
        self.follow_any(input, kind)
    }

    /// Emits `len` bytes from `start`, where a fresh token starts.
    #[inline(always)]
    fn take(&mut self, input: &str, kind: Kind, start: usize, len: usize, dirty: bool) -> Kind {
        // It is that already. Saying so spares the caller a load.
        self.machine.start = start;
        self.machine.take(kind, start + len, dirty);
        self.taken(input, kind)
    }

    /// Raw text, comments, the end of the input, and whatever else is not fresh and plain.
    #[inline(never)]
    fn advance_slowly(&mut self, input: &str) -> Kind {
        if self.fresh
            && let Some(kind) = DataLane(&mut self.machine, &input).run_short_at(self.options.level)
        {
            return self.taken(input, kind);
        }
        self.advance_past_lanes(input)
    }

    /// A lane declines a start tag only if it is cut off. It gets one more try, with more input.
    #[inline(never)]
    fn advance_past_lanes(&mut self, input: &str) -> Kind {
        let m = &self.machine;
        if self.fresh && !m.last && matches!(input.as_bytes()[m.start..], [b'<', b'a'..=b'z', ..]) {
            return self.follow(input, Kind::Pending);
        }
        self.advance_by_any_means(input)
    }

    #[inline(never)]
    fn advance_by_any_means(&mut self, input: &str) -> Kind {
        let (m, lanes) = (&mut self.machine, self.options.fast_lanes);
        if m.last && m.start == input.len() && m.state == State::Data {
            m.take(Kind::Eof, m.start, false);
            return self.follow(input, Kind::Eof);
        }
        let kind = loop {
            if lanes && m.state.has_lane() {
                let state = m.state;
                let taken = match state {
                    State::Data if std::mem::take(&mut self.fresh) => None,
                    State::Data => DataLane(m, &input).run_short_at(self.options.level),
                    _ => RawTextLane(m, &input).run_at(self.options.level),
                };
                match taken {
                    Some(kind) => break kind,
                    None if m.state != state => continue,
                    None => {}
                }
            }
            if let Some(kind) = m.run(input, lanes) {
                break kind;
            }
        };
        self.follow_any(input, kind)
    }
}

/// Tells the compiler to favour the other branch.
#[cold]
#[inline]
fn rarely() {}

#[cfg(feature = "encoding")]
impl Lexer {
    /// Whether character references are decoded in unfinished text of this `kind`.
    pub(crate) fn has_references(&self, kind: Kind) -> bool {
        kind == Kind::Text || self.machine.lexeme.raw_mode == Some(crate::RawTextMode::Rcdata)
    }

    /// Makes a token of the unfinished text up to `end`.
    pub(crate) fn emit_piece(&mut self, input: &str, kind: Kind, end: usize) -> Kind {
        // Only a lane notes what it passes.
        let scanned = self.options.fast_lanes && self.machine.state.has_lane();
        self.machine.emit_piece(kind, end, self.machine.dirty || !scanned);
        self.follow(input, kind)
    }
}
