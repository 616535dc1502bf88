//! The core that [`Tokenizer`](crate::Tokenizer) and streams share: it finds the next token by a
//! fast lane or by the state machine, then asks [`Modes`] how to read on.
//!
//! It holds no input. Each call gets the same text, or for a stream, that text and more.

mod lanes;
mod lexeme;
mod plain;
mod plain_attributes;
mod skip;

use std::borrow::Cow;
use std::ops::ControlFlow::{Break, Continue};

pub(crate) use lexeme::{Found, Kind, Lexeme};

use lanes::{DataLane, Progress, RawTextLane};

use crate::machine::Machine;
use crate::modes::{Modes, Unsure, Watch, may_matter};
use crate::simd::Kernel;
use crate::{Observer, Options, RawTextMode, State, Tag, Token};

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

    /// The next token. If there is none, `or_else` gets the reason, or any kind of token that the
    /// plain lane has not built.
    #[inline(always)]
    pub(crate) fn next_token<'a>(&mut self, input: &&'a str) -> Option<Token<'a>> {
        self.next(
            input,
            true,
            #[inline(always)]
            |_, token| Some(token),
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
            |lexer, token| {
                std::mem::forget(token);
                lexer.machine.lexeme.kind
            },
            |_, kind| kind,
        )
    }

    #[inline(never)]
    fn advance_apart(&mut self, input: &&str) -> Kind {
        self.advance(input)
    }

    #[inline(always)]
    pub(crate) fn next_start_tag<'a>(&mut self, input: &&'a str) -> Option<Tag<'a>> {
        loop {
            if self.fresh && self.modes.watch() == Watch::Notable {
                let at = self.pass_text_and_end_tags(input);
                (self.machine.start, self.machine.pos) = (at, at);
            }
            let step = self.next(
                input,
                true,
                #[inline(always)]
                |_, token| match token {
                    Token::StartTag(tag) => Break(Some(tag)),
                    _ => Continue(()),
                },
                #[inline(always)]
                |lexer, kind| match kind {
                    Kind::StartTag => Break(Some(lexer.found(input).start_tag())),
                    Kind::Eof => Break(None),
                    _ => Continue(()),
                },
            );
            if let Break(tag) = step {
                return tag;
            }
        }
    }

    pub(crate) fn advance_observed(&mut self, input: &str, observer: &mut dyn Observer) -> Kind {
        let kind = self.machine.run_observed(input, observer);
        self.follow_any(input, kind)
    }

    /// Emits `len` bytes from `start`, where a fresh token starts.
    #[inline(always)]
    fn take(&mut self, input: &str, kind: Kind, start: usize, len: usize, dirty: bool) -> Kind {
        self.machine.start = start;
        self.machine.take(kind, start + len, dirty);
        self.taken(input, kind)
    }

    /// A lane has taken a token.
    #[inline(always)]
    fn taken(&mut self, input: &str, kind: Kind) -> Kind {
        match (self.modes.watch(), kind) {
            (Watch::Notable, Kind::StartTag) if may_matter(self.machine.lexeme.name_word) => {
                self.follow(input, kind)
            }
            (Watch::Notable, _) => kind,
            (Watch::Tags, Kind::StartTag) => self.follow_tag::<true>(input),
            (Watch::Tags, Kind::EndTag) => self.follow_tag::<false>(input),
            (Watch::Tags, _) => kind,
            (Watch::All, _) => self.follow(input, kind),
        }
    }

    #[inline(never)]
    fn follow_tag<const START: bool>(&mut self, input: &str) -> Kind {
        let kind = if START { Kind::StartTag } else { Kind::EndTag };
        match self.modes.follow_calmly(&self.machine.lexeme, kind) {
            Some(true) => kind,
            Some(false) => self.follow(input, kind),
            None => self.follow_odd_tag(input, kind),
        }
    }

    #[inline(never)]
    fn follow_odd_tag(&mut self, input: &str, kind: Kind) -> Kind {
        if self.modes.follow_any_calmly(Found { lexeme: &self.machine.lexeme, input }) {
            return kind;
        }
        self.follow(input, kind)
    }

    /// Follows a token that may have come from the machine. A tag must cost the tracker the same
    /// whoever found it, or the place where a bound is met would depend on a stream's chunks.
    fn follow_any(&mut self, input: &str, kind: Kind) -> Kind {
        if self.options.fast_lanes
            && self.modes.watch() == Watch::Tags
            && matches!(kind, Kind::StartTag | Kind::EndTag)
        {
            self.fresh = true;
            return self.taken(input, kind);
        }
        self.follow(input, kind)
    }

    /// Raw text, comments, the end of the input, and whatever else is not fresh and plain.
    #[inline(never)]
    fn advance_slowly(&mut self, input: &str) -> Kind {
        if self.fresh
            && let Some(kind) = DataLane(&mut self.machine, &input).run_short_at(self.options.level)
        {
            return self.taken(input, kind);
        }
        // A lane declines a start tag only if it is cut off. It gets one more try, with more input.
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

    /// Shows the last token to tree construction and obeys its answer.
    #[inline(never)]
    fn follow(&mut self, input: &str, kind: Kind) -> Kind {
        if kind == Kind::Pending {
            self.fresh = false;
            return kind;
        }
        match self.modes.follow(Found { lexeme: &self.machine.lexeme, input }) {
            Ok(Some((mode, name))) => self.machine.enter_raw_text(mode, Cow::Borrowed(name)),
            Ok(None) => {}
            Err(Unsure) => self.catch_up(input),
        }
        if !self.cdata_set {
            self.machine.cdata_allowed = self.modes.cdata_allowed();
        }
        let Machine { state, start, pos, .. } = self.machine;
        self.fresh = self.options.fast_lanes && state == State::Data && start == pos;
        kind
    }

    /// Tree construction was put off: reads the input again up to here, with it.
    #[cold]
    fn catch_up(&mut self, input: &str) {
        let mut exact = Self::new(self.options, false);
        exact.machine.last = true;
        while exact.machine.lexeme.span.end < self.machine.lexeme.span.end {
            exact.advance_apart(&input);
        }
        *self = exact;
    }

    /// The caller overrules tree construction, which could not be repeated after that.
    pub(crate) fn set_text_mode(&mut self, input: &str, raw: Option<(RawTextMode, &str)>) {
        if self.modes.is_put_off() {
            self.catch_up(input);
        }
        self.modes.overrule();
        self.fresh = false;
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

/// Tells the compiler to favour the other branch.
#[cold]
#[inline]
fn rarely() {}

#[cfg(feature = "encoding")]
impl Lexer {
    /// Whether character references are decoded in unfinished text of this `kind`.
    pub(crate) fn has_references(&self, kind: Kind) -> bool {
        kind == Kind::Text || self.machine.lexeme.raw_mode == Some(RawTextMode::Rcdata)
    }

    /// Makes a token of the unfinished text up to `end`.
    pub(crate) fn emit_piece(&mut self, input: &str, kind: Kind, end: usize) -> Kind {
        // Only a lane notes what it passes.
        let scanned = self.options.fast_lanes && self.machine.state.has_lane();
        self.machine.emit_piece(kind, end, self.machine.dirty || !scanned);
        self.follow(input, kind)
    }
}
