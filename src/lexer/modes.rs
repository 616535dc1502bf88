//! Which mode follows a tag, and whether CDATA is allowed: the two answers that the tokenizer
//! needs from [tree construction](https://html.spec.whatwg.org/multipage/parsing.html#tree-construction).
//!
//! The [`Tracker`] gives them exactly, without nodes. Nearly every page needs far less, so input
//! that can be read again starts with a [`Skim`], which says when it is no longer sure.

use crate::lexeme::{Kind, Lexeme, TokenView};
use crate::tree_construction::skim::{Skim, Unsure, may_matter};
use crate::tree_construction::{NoSink, Tracker};
use crate::{Namespace, Options, RawTextMode};

#[derive(Clone)]
pub(crate) struct Modes {
    pub(super) follower: Follower,
    scripting: bool,
    fast_lanes: bool,
    watch: Watch,
    /// Of the last token.
    namespace: Namespace,
}

/// The tokens that can change an answer.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Watch {
    /// The few start tags that [`may_matter`] to a [`Skim`].
    SomeStartTags,
    /// All tags, most of which the tracker takes as well nested.
    Tags,
    All,
}

/// Who gives the answers.
#[derive(Clone)]
pub(super) enum Follower {
    Caller,
    Skim(Skim),
    Tracker(Box<Tracker<NoSink>>),
}

impl Modes {
    #[inline]
    pub(super) fn new(options: &Options) -> Self {
        let mut modes = Self {
            follower: if options.manual {
                Follower::Caller
            } else {
                Follower::Skim(Skim::default())
            },
            scripting: options.scripting,
            fast_lanes: options.fast_lanes,
            watch: Watch::SomeStartTags,
            namespace: Namespace::Html,
        };
        if !(options.fast_lanes && options.context.is_none_or(Skim::serves)) {
            modes.start_tracking(options);
        }
        modes
    }

    /// Replaces the skim with a tracker. Call it before the first token.
    #[cold]
    pub(super) fn start_tracking(&mut self, options: &Options) {
        if self.is_skimming() {
            self.follower = Follower::Tracker(Box::new(Tracker::new(options, NoSink)));
            self.watch = Watch::All;
        }
    }

    /// Whether text and end tags can change no answer.
    #[inline(always)]
    pub(super) fn watches_only_start_tags(&self) -> bool {
        self.watch == Watch::SomeStartTags
    }

    /// Takes a token of this `kind` if it changes no answer. Otherwise it needs [`follow`](Self::follow).
    #[inline(always)]
    pub(super) fn follow_quickly(&mut self, token: TokenView, kind: Kind) -> bool {
        match (self.watch, kind) {
            (Watch::SomeStartTags, Kind::StartTag) => !may_matter(token.lexeme.name_word),
            (Watch::Tags, Kind::StartTag) => self.open_well_nested(token.lexeme, token.input),
            (Watch::Tags, Kind::EndTag) => self.close_well_nested(token.lexeme, token.input),
            (Watch::SomeStartTags | Watch::Tags, _) => true,
            (Watch::All, _) => false,
        }
    }

    #[inline(never)]
    fn open_well_nested(&mut self, lexeme: &Lexeme, input: &str) -> bool {
        let Follower::Tracker(tracker) = &mut self.follower else { return false };
        let tag = TokenView { lexeme, input };
        tracker.open_well_nested(tag.tag_name(), tag)
    }

    #[inline(never)]
    fn close_well_nested(&mut self, lexeme: &Lexeme, input: &str) -> bool {
        let Follower::Tracker(tracker) = &mut self.follower else { return false };
        tracker.close_well_nested(TokenView { lexeme, input }.tag_name())
    }

    /// Takes a token. Answers with the raw-text mode that follows it and the name that ends that.
    #[inline(always)]
    pub(super) fn follow(
        &mut self,
        token: TokenView,
    ) -> Result<Option<(RawTextMode, &'static str)>, Unsure> {
        let opened = match &mut self.follower {
            Follower::Caller => return Ok(None),
            Follower::Tracker(tracker) => {
                let opened = tracker.follow(token, &mut self.namespace);
                let is_deferring =
                    self.fast_lanes && self.namespace == Namespace::Html && tracker.may_defer();
                self.watch = if is_deferring { Watch::Tags } else { Watch::All };
                opened
            }
            Follower::Skim(skim) => {
                let opened = skim.follow(token, &mut self.namespace)?;
                let in_html = self.namespace == Namespace::Html;
                self.watch = if in_html { Watch::SomeStartTags } else { Watch::All };
                opened
            }
        };
        Ok(opened
            .and_then(|element| Some((element.raw_text_mode(self.scripting)?, element.name()))))
    }

    #[inline(always)]
    pub(super) fn cdata_allowed(&self) -> bool {
        match &self.follower {
            Follower::Caller => true,
            Follower::Skim(skim) => skim.namespace() != Namespace::Html,
            Follower::Tracker(tracker) => tracker.namespace() != Namespace::Html,
        }
    }

    #[inline]
    pub(crate) fn namespace(&self) -> Namespace {
        self.namespace
    }

    pub(crate) fn is_exact(&self) -> bool {
        !matches!(&self.follower, Follower::Tracker(tracker) if tracker.has_forgotten())
    }

    #[inline]
    pub(crate) fn is_skimming(&self) -> bool {
        matches!(self.follower, Follower::Skim(_))
    }

    /// A stream is about to drop or move `input`, which the tokens so far were found in.
    #[cfg(feature = "encoding")]
    pub(crate) fn let_go_of(&mut self, input: &str) {
        if let Follower::Tracker(tracker) = &mut self.follower {
            tracker.let_go_of(input);
        }
    }

    /// The caller has chosen the mode, so an end tag that follows is an ordinary one.
    pub(super) fn overrule(&mut self) {
        if let Follower::Tracker(tracker) = &mut self.follower {
            tracker.leave_raw_text();
        }
    }
}
