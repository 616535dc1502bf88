//! After each token: how to read on, by the word of [`Modes`](super::Modes) or of the caller.

use std::borrow::Cow;

use super::modes::{Watch, end_tag_name};
use super::{Found, Kind, Lexer};
use crate::machine::Machine;
use crate::tree_construction::skim::{Unsure, may_matter};
use crate::{RawTextMode, State};

impl Lexer {
    /// A lane has taken a token.
    #[inline(always)]
    pub(super) fn taken(&mut self, input: &str, kind: Kind) -> Kind {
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
        match self.modes.follow_well_nested(Found { lexeme: &self.machine.lexeme, input }, kind) {
            Some(true) => kind,
            Some(false) => self.follow(input, kind),
            None => self.follow_odd_tag(input, kind),
        }
    }

    #[inline(never)]
    fn follow_odd_tag(&mut self, input: &str, kind: Kind) -> Kind {
        if self.modes.follow_any_well_nested(Found { lexeme: &self.machine.lexeme, input }) {
            return kind;
        }
        self.follow(input, kind)
    }

    /// Follows a token that may have come from the machine. A tag must cost the tracker the same
    /// whoever found it, or the place where a bound is met would depend on a stream's chunks.
    pub(super) fn follow_any(&mut self, input: &str, kind: Kind) -> Kind {
        if self.options.fast_lanes
            && self.modes.watch() == Watch::Tags
            && matches!(kind, Kind::StartTag | Kind::EndTag)
        {
            self.fresh = true;
            return self.taken(input, kind);
        }
        self.follow(input, kind)
    }

    /// Shows the last token to tree construction and obeys its answer.
    #[inline(never)]
    pub(super) fn follow(&mut self, input: &str, kind: Kind) -> Kind {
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

    /// For a manual lexer: reads on in `mode`, up to the end tag `name`.
    #[inline]
    pub(crate) fn enter_raw_text(&mut self, mode: RawTextMode, name: &'static str) {
        self.fresh = false;
        self.machine.enter_raw_text(mode, Cow::Borrowed(name));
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
        self.machine.enter_raw_text(mode, end_tag_name(if letters { end_tag } else { "" }));
    }

    #[inline]
    pub(crate) fn set_cdata_allowed(&mut self, input: &str, allowed: bool) {
        if self.modes.is_put_off() {
            self.catch_up(input);
        }
        (self.machine.cdata_allowed, self.cdata_set) = (allowed, true);
    }
}
