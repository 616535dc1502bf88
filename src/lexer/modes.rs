//! Which mode follows a tag, and whether CDATA is allowed: the two answers that the tokenizer
//! needs from [tree construction](https://html.spec.whatwg.org/multipage/parsing.html#tree-construction).
//!
//! The [`Tracker`] gives them exactly, without nodes. Nearly every page needs far less, so input
//! that can be read again starts with a [`Skim`], which says when it is no longer sure.

use std::borrow::Cow;

use crate::element::{Element, Name};
use crate::lexeme::{Found, Kind};
use crate::tree_construction::skim::{Skim, Unsure};
use crate::tree_construction::{NoSink, Tracker};
use crate::{Namespace, Options, RawTextMode};

#[derive(Clone)]
pub(crate) struct Modes {
    pub(super) follower: Follower,
    scripting: bool,
    watch: Watch,
    /// Of the last token.
    namespace: Namespace,
}

/// The tokens that must be followed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Watch {
    /// Start tags that may matter to a [`Skim`].
    Notable,
    /// All tags, most of which [`Modes::follow_well_nested`] takes.
    Tags,
    All,
}

#[derive(Clone)]
pub(super) enum Follower {
    Caller,
    Skim(Skim),
    Tracker(Box<Tracker<NoSink>>),
}

impl Modes {
    /// Also gives the mode that a fragment starts in.
    #[inline]
    pub(crate) fn new(options: &Options, can_reread: bool) -> (Self, Option<RawTextMode>) {
        let follower = if options.manual {
            Follower::Caller
        } else if can_reread && options.fast_lanes && options.context.is_none_or(Skim::serves) {
            Follower::Skim(Skim::default())
        } else {
            Follower::Tracker(Box::new(Tracker::new(options, NoSink)))
        };
        let raw_text = match options.context {
            Some((Namespace::Html, element)) => element.raw_text_mode(options.scripting),
            _ => None,
        };
        let watch =
            if matches!(follower, Follower::Tracker(_)) { Watch::All } else { Watch::Notable };
        (
            Self { follower, scripting: options.scripting, watch, namespace: Namespace::Html },
            raw_text,
        )
    }

    #[inline(always)]
    pub(crate) fn watch(&self) -> Watch {
        self.watch
    }

    /// While watching [`Watch::Tags`], takes a tag if that changes no answer. It holds no call, and
    /// gives `None` for a name that would need one.
    #[inline(always)]
    pub(crate) fn follow_well_nested(&mut self, token: Found, kind: Kind) -> Option<bool> {
        Some(self.follow_named(token, kind, token.lexeme.short_tag_name()?))
    }

    /// The same for any name.
    #[inline(always)]
    pub(crate) fn follow_any_well_nested(&mut self, token: Found) -> bool {
        self.follow_named(token, token.lexeme.kind, token.tag_name())
    }

    #[inline(always)]
    fn follow_named(&mut self, token: Found, kind: Kind, name: Name) -> bool {
        let Follower::Tracker(tracker) = &mut self.follower else { return false };
        if kind == Kind::StartTag {
            tracker.open_well_nested(name, token)
        } else {
            tracker.close_well_nested(name)
        }
    }

    /// Takes a token. Answers with the raw-text mode that follows it and the name that ends that.
    #[inline(always)]
    pub(crate) fn follow(
        &mut self,
        token: Found,
    ) -> Result<Option<(RawTextMode, &'static str)>, Unsure> {
        let opened = match &mut self.follower {
            Follower::Caller => return Ok(None),
            Follower::Tracker(tracker) => {
                let opened = tracker.follow(token, &mut self.namespace);
                let in_lane = self.namespace == Namespace::Html && tracker.enter_lane();
                self.watch = if in_lane { Watch::Tags } else { Watch::All };
                opened
            }
            Follower::Skim(skim) => {
                let opened = skim.follow(token, &mut self.namespace)?;
                self.watch =
                    if self.namespace == Namespace::Html { Watch::Notable } else { Watch::All };
                opened
            }
        };
        Ok(opened
            .and_then(|element| Some((element.raw_text_mode(self.scripting)?, element.name()))))
    }

    #[inline(always)]
    pub(crate) fn cdata_allowed(&self) -> bool {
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
    pub(crate) fn is_put_off(&self) -> bool {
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
    pub(crate) fn overrule(&mut self) {
        if let Follower::Tracker(tracker) = &mut self.follower {
            tracker.leave_raw_text();
        }
    }
}

/// `name` in lower case, without allocating for the standard's elements.
pub(super) fn end_tag_name(name: &str) -> Cow<'static, str> {
    match Element::named(name) {
        Element::Other => Cow::Owned(name.to_ascii_lowercase()),
        element => Cow::Borrowed(element.name()),
    }
}
