//! The core that [`Tokenizer`](crate::Tokenizer), streams and the DOM share. Each step has two parts.
//!
//! 1. [`Lexer::find`] looks for the next token in the [`fast_lane`], then in the [`general_lane`],
//!    and then with the state machine. A lane takes only what it can prove, so all three agree.
//! 2. [`Lexer::follow`] shows the token to tree construction, whose answer says how to read on.
//!
//! The lexer holds no input. Each call gets the same text, or for a stream, that text and more.

mod attributes;
mod fast_lane;
mod general_lane;
mod modes;
mod skip;
#[cfg(test)]
mod tests;

use std::borrow::Cow;

use modes::Modes;

use crate::element::Element;
use crate::lexeme::{Kind, TokenView};
use crate::machine::Machine;
use crate::tree_construction::skim::Unsure;
use crate::{Observer, Options, RawTextMode, State};

#[derive(Clone)]
pub(crate) struct Lexer {
    pub machine: Machine,
    pub modes: Modes,
    options: Options,
    /// Whether the caller has taken over the choice of CDATA.
    cdata_set: bool,
    /// The end of the last token after which a start tag has waited for more input.
    waited_after: Option<usize>,
}

impl Lexer {
    /// With `has_all_input`, the first call sees the input to its end.
    #[inline(always)]
    pub(crate) fn new(options: Options, has_all_input: bool) -> Self {
        let modes = Modes::new(&options);
        let mut machine = Machine::new(has_all_input, options.level);
        machine.cdata_allowed = modes.cdata_allowed();
        if let Some(mode) = options.first_raw_text_mode() {
            // No start tag was read, so no end tag leaves the mode.
            machine.enter_raw_text(mode, Cow::Borrowed(""));
        }
        Self { machine, modes, options, cdata_set: false, waited_after: None }
    }

    /// The last token.
    #[inline(always)]
    pub(crate) fn view<'a>(&self, input: &'a str) -> TokenView<'_, 'a> {
        TokenView { lexeme: &self.machine.lexeme, input }
    }

    /// Finds the next token and follows it.
    #[inline(always)]
    pub(crate) fn advance(&mut self, input: &str) -> Kind {
        self.advance_and(input, |_, kind| kind)
    }

    /// As [`advance`](Self::advance), and goes on with `then`.
    #[inline(always)]
    pub(crate) fn advance_and<R>(
        &mut self,
        input: &str,
        then: impl FnOnce(&mut Self, Kind) -> R,
    ) -> R {
        self.find(
            input,
            #[inline(always)]
            |lexer, kind| {
                lexer.follow(input, kind);
                then(lexer, kind)
            },
        )
    }

    /// As [`advance`](Self::advance), by the state machine alone.
    pub(crate) fn advance_observed(&mut self, input: &str, observer: &mut dyn Observer) -> Kind {
        let kind = self.machine.run_observed(input, observer);
        self.follow(input, kind);
        kind
    }

    /// Finds the next token, and goes on with `then`. A caller that does not [`follow`](Self::follow)
    /// the token sets the modes itself.
    ///
    /// Each of the fast lane's three kinds gets its own copy of `then`, in which the kind is a
    /// constant. Returning the kind instead costs a loop over tokens 2 to 3%.
    #[inline(always)]
    pub(crate) fn find<R>(&mut self, input: &str, then: impl FnOnce(&mut Self, Kind) -> R) -> R {
        if self.may_enter_lane() {
            let m = &mut self.machine;
            let rest = &input.as_bytes()[m.start..];
            match rest {
                [b'<', b'/', ..] => {
                    if fast_lane::end_tag(m, rest) {
                        return then(self, Kind::EndTag);
                    }
                }
                [b'<', ..] => {
                    if fast_lane::start_tag(m, rest) {
                        return then(self, Kind::StartTag);
                    }
                }
                _ => {
                    if fast_lane::text(m, rest) {
                        return then(self, Kind::Text);
                    }
                }
            }
        }
        let kind = self.find_past_fast_lane(input);
        then(self, kind)
    }

    #[inline(always)]
    fn may_enter_lane(&self) -> bool {
        self.options.fast_lanes && self.machine.is_between_tokens()
    }

    #[inline(never)]
    fn find_past_fast_lane(&mut self, input: &str) -> Kind {
        let lanes = self.options.fast_lanes;
        loop {
            if lanes
                && self.machine.state.has_raw_text_lane()
                && let Some(kind) = general_lane::raw_text(&mut self.machine, input)
            {
                return kind;
            }
            if self.may_enter_lane() {
                if let Some(kind) = general_lane::markup(&mut self.machine, input) {
                    return kind;
                }
                if self.waits_for_rest_of_tag(input) {
                    return Kind::Pending;
                }
            }
            if let Some(kind) = self.machine.run(input, lanes) {
                return kind;
            }
        }
    }

    /// The general lane declines a start tag only if a chunk's end cuts it off. The machine is far
    /// slower, so the lanes get one more try, which gains 2% on chunks of 16 KiB and more on smaller
    /// ones. Further tries would make tiny chunks quadratic.
    fn waits_for_rest_of_tag(&mut self, input: &str) -> bool {
        let Machine { has_all_input, start, .. } = self.machine;
        let is_cut = !has_all_input && matches!(input.as_bytes()[start..], [b'<', b'a'..=b'z', ..]);
        let place = self.machine.lexeme.span.end;
        is_cut && self.waited_after.replace(place) != Some(place)
    }

    /// Shows the last token, of this `kind`, to tree construction if it can change an answer.
    #[inline(always)]
    fn follow(&mut self, input: &str, kind: Kind) {
        if !self.modes.follow_quickly(TokenView { lexeme: &self.machine.lexeme, input }, kind) {
            self.follow_fully(input, kind);
        }
    }

    #[inline(never)]
    fn follow_fully(&mut self, input: &str, kind: Kind) {
        if kind == Kind::Pending {
            return;
        }
        match self.modes.follow(TokenView { lexeme: &self.machine.lexeme, input }) {
            Ok(Some((mode, name))) => self.enter_raw_text(mode, name),
            Ok(None) => {}
            Err(Unsure) => {
                self.track_up_to(input, self.machine.lexeme.span.start);
                self.follow(input, kind);
            }
        }
        if !self.cdata_set {
            self.machine.cdata_allowed = self.modes.cdata_allowed();
        }
    }

    /// Puts the tracker in the place of a skim. To do so, it reads the tokens before `end` again.
    #[cold]
    fn track_up_to(&mut self, input: &str, end: usize) {
        let mut again = Self::new(self.options, self.machine.has_all_input);
        again.modes.start_tracking(&self.options);
        while again.machine.start < end {
            let kind = again.find(input, |_, kind| kind);
            if kind == Kind::Pending || again.machine.start > end {
                break;
            }
            again.follow(input, kind);
        }
        self.modes = again.modes;
    }

    /// Goes over to the tracker while the input can still be read again, which is before the caller
    /// overrules a mode or drops text.
    #[inline]
    pub(crate) fn stop_skimming(&mut self, input: &str) {
        if self.modes.is_skimming() {
            self.track_up_to(input, self.machine.start);
        }
    }

    /// Reads on in `mode`, up to the end tag `name`.
    #[inline]
    pub(crate) fn enter_raw_text(&mut self, mode: RawTextMode, name: &'static str) {
        self.machine.enter_raw_text(mode, Cow::Borrowed(name));
    }

    /// The caller overrules tree construction: reads on as raw text up to an end tag, or as markup.
    pub(crate) fn set_text_mode(&mut self, input: &str, raw: Option<(RawTextMode, &str)>) {
        self.stop_skimming(input);
        self.modes.overrule();
        let Some((mode, end_tag)) = raw else { return self.machine.restart(State::Data) };
        // The standard's states end raw text only at a name made of letters.
        let is_letters = end_tag.bytes().all(|byte| byte.is_ascii_alphabetic());
        let end_tag = match Element::named(end_tag) {
            _ if !is_letters => Cow::Borrowed(""),
            Element::Other => Cow::Owned(end_tag.to_ascii_lowercase()),
            element => Cow::Borrowed(element.name()),
        };
        self.machine.enter_raw_text(mode, end_tag);
    }

    #[inline]
    pub(crate) fn set_cdata_allowed(&mut self, input: &str, allowed: bool) {
        self.stop_skimming(input);
        (self.machine.cdata_allowed, self.cdata_set) = (allowed, true);
    }
}

#[cfg(feature = "encoding")]
impl Lexer {
    /// Whether character references are decoded in unfinished text of this `kind`.
    pub(crate) fn has_references(&self, kind: Kind) -> bool {
        kind == Kind::Text || self.machine.lexeme.raw_mode == Some(RawTextMode::Rcdata)
    }

    /// Makes a token of the unfinished text up to `end`.
    pub(crate) fn emit_piece(&mut self, input: &str, kind: Kind, end: usize) -> Kind {
        // Only a lane notes what it passes.
        let scanned = self.options.fast_lanes && self.machine.state.has_raw_text_lane();
        self.machine.emit_piece(kind, end, self.machine.dirty || !scanned);
        self.follow(input, kind);
        kind
    }
}
