//! The core that [`Tokenizer`](crate::Tokenizer) and streams share: it finds the next token by a
//! fast lane or by the state machine, then asks [`Modes`] how to read on.
//!
//! It holds no input. Each call gets the same text, or for a stream, that text and more.

mod lanes;
mod lexeme;

use std::borrow::Cow;

use fearless_simd::{Simd, dispatch};
pub(crate) use lexeme::{Found, Kind, Lexeme};

use crate::machine::Machine;
use crate::modes::{Modes, Unsure};
use crate::{Observer, Options, RawTextMode, State};

#[derive(Clone)]
pub(crate) struct Lexer {
    pub machine: Machine,
    pub modes: Modes,
    options: Options,
    /// Whether the caller has taken over the choice of CDATA.
    cdata_set: bool,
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
        Self { machine, modes, options, cdata_set: false }
    }

    /// The last token.
    #[inline(always)]
    pub(crate) fn found<'a>(&self, input: &'a str) -> Found<'_, 'a> {
        found(&self.machine, &self.options, input)
    }

    #[inline(never)]
    pub(crate) fn advance(&mut self, input: &str) -> Kind {
        dispatch!(self.options.level.0, simd => self.advance_with(simd, input))
    }

    /// Advances to a start tag or the end.
    #[inline(never)]
    pub(crate) fn advance_to_start_tag(&mut self, input: &str) -> Kind {
        dispatch!(self.options.level.0, simd => loop {
            if let kind @ (Kind::StartTag | Kind::Eof) = self.advance_with(simd, input) {
                break kind;
            }
        })
    }

    pub(crate) fn advance_observed(&mut self, input: &str, observer: &mut dyn Observer) -> Kind {
        let kind = self.machine.run_observed(input, observer);
        self.follow(input, kind)
    }

    #[inline(always)]
    fn advance_with<S: Simd>(&mut self, simd: S, input: &str) -> Kind {
        if self.machine.state == State::Data
            && self.options.fast_lanes
            && let Some(kind) = lanes::data(simd, &mut self.machine, input.as_bytes())
        {
            if self.modes.watches(kind, &self.machine.lexeme, input.as_bytes()) {
                return self.follow(input, kind);
            }
            return kind;
        }
        self.advance_slowly(input)
    }

    /// Raw text, and whatever the data state's lane has just declined.
    #[inline(never)]
    fn advance_slowly(&mut self, input: &str) -> Kind {
        let (m, lanes) = (&mut self.machine, self.options.fast_lanes);
        let mut declined = m.state == State::Data;
        let kind = loop {
            if lanes && !declined && m.state.has_lane() {
                let state = m.state;
                let taken = dispatch!(self.options.level.0, simd => match state {
                    State::Data => lanes::data(simd, m, input.as_bytes()),
                    _ => lanes::raw_text(simd, m, input.as_bytes()),
                });
                match taken {
                    Some(kind) => break kind,
                    None if m.state != state => continue,
                    None => {}
                }
            }
            if let Some(kind) = m.run(input, lanes) {
                break kind;
            }
            declined = false;
        };
        self.follow(input, kind)
    }

    /// Shows the last token to tree construction and obeys its answer.
    #[inline(never)]
    fn follow(&mut self, input: &str, kind: Kind) -> Kind {
        if kind == Kind::Pending {
            return kind;
        }
        match self.modes.follow(found(&self.machine, &self.options, input)) {
            Ok(Some((mode, name))) => self.machine.enter_raw_text(mode, Cow::Borrowed(name)),
            Ok(None) => {}
            Err(Unsure) => self.catch_up(input),
        }
        if !self.cdata_set {
            self.machine.cdata_allowed = self.modes.cdata_allowed();
        }
        kind
    }

    /// Tree construction was put off: reads the input again up to here, with it.
    #[cold]
    fn catch_up(&mut self, input: &str) {
        let mut exact = Self::new(self.options, false);
        exact.machine.last = true;
        while exact.machine.lexeme.span.end < self.machine.lexeme.span.end {
            exact.advance(input);
        }
        *self = exact;
    }

    /// The caller overrules tree construction, which could not be repeated after that.
    pub(crate) fn set_text_mode(&mut self, input: &str, raw: Option<(RawTextMode, &str)>) {
        if self.modes.is_put_off() {
            self.catch_up(input);
        }
        self.modes.overrule();
        let Some((mode, end_tag)) = raw else { return self.machine.restart(State::Data) };
        // The standard's states end raw text only at a name made of letters.
        let letters = end_tag.bytes().all(|byte| byte.is_ascii_alphabetic());
        self.machine
            .enter_raw_text(mode, crate::modes::end_tag(if letters { end_tag } else { "" }));
    }

    #[inline]
    pub(crate) fn set_cdata_allowed(&mut self, input: &str, allowed: bool) {
        if self.modes.is_put_off() {
            self.catch_up(input);
        }
        (self.machine.cdata_allowed, self.cdata_set) = (allowed, true);
    }
}

#[cfg(feature = "encoding")]
impl Lexer {
    /// Whether character references are decoded in unfinished text of this `kind`.
    pub(crate) fn has_references(&self, kind: Kind) -> bool {
        kind == Kind::Text || self.machine.raw_mode == RawTextMode::Rcdata
    }

    /// Makes a token of the unfinished text up to `end`.
    pub(crate) fn emit_piece(&mut self, input: &str, kind: Kind, end: usize) -> Kind {
        // Only a lane notes what it passes.
        let scanned = self.options.fast_lanes && self.machine.state.has_lane();
        self.machine.emit_piece(kind, end, self.machine.dirty || !scanned);
        self.follow(input, kind)
    }
}

#[inline(always)]
fn found<'l, 'a>(machine: &'l Machine, options: &Options, input: &'a str) -> Found<'l, 'a> {
    Found { lexeme: &machine.lexeme, input, level: options.level, raw_mode: machine.raw_mode }
}
