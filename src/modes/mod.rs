//! Which mode follows a tag, and whether CDATA is allowed: the two answers that the tokenizer
//! needs from [tree construction](https://html.spec.whatwg.org/multipage/parsing.html#tree-construction).
//!
//! The [`Tracker`] gives them exactly, without nodes. Nearly every page needs far less, so input
//! that can be read again starts with a [`Skim`], which says when it is no longer sure.

mod body;
mod calm;
mod element;
mod foreign;
mod formatting;
#[cfg(feature = "html5ever")]
mod gauge;
mod head;
mod quirks;
mod skim;
mod stack;
mod table;
mod tracker;

use std::borrow::Cow;

pub(crate) use element::Element;
use element::Name;
#[cfg(feature = "html5ever")]
pub(crate) use gauge::Gauge;
use skim::Skim;
pub(crate) use skim::may_matter;
use tracker::Tracker;

use crate::lexer::{Found, Kind, Lexeme};
use crate::{Namespace, Options, RawTextMode, word};

/// The tokens so far do not decide the answer without the tracker.
pub(crate) struct Unsure;

#[derive(Clone)]
pub(crate) struct Modes {
    follower: Follower,
    scripting: bool,
    watch: Watch,
    /// Of the last token.
    namespace: Namespace,
}

/// The tokens that must be followed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Watch {
    /// Start tags that [`may_matter`].
    Notable,
    /// All tags, most of which [`Modes::follow_calmly`] takes.
    Tags,
    All,
}

#[derive(Clone)]
enum Follower {
    Caller,
    Skim(Skim),
    Tracker(Box<Tracker>),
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
            Follower::Tracker(Tracker::new(options))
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
    pub(crate) fn follow_calmly(&mut self, lexeme: &Lexeme, kind: Kind) -> Option<bool> {
        Some(self.follow_name_calmly(lexeme, kind, short_tag_name(lexeme)?))
    }

    /// The same for any name.
    #[inline(always)]
    pub(crate) fn follow_any_calmly(&mut self, token: Found) -> bool {
        self.follow_name_calmly(token.lexeme, token.lexeme.kind, tag_name(token))
    }

    #[inline(always)]
    fn follow_name_calmly(&mut self, lexeme: &Lexeme, kind: Kind, name: Name) -> bool {
        let Follower::Tracker(tracker) = &mut self.follower else { return false };
        if kind == Kind::StartTag {
            tracker.open_calmly(name, lexeme.span.start)
        } else {
            tracker.close_calmly(name.key)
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
                let calm = self.namespace == Namespace::Html && tracker.calm_down();
                self.watch = if calm { Watch::Tags } else { Watch::All };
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
        !matches!(&self.follower, Follower::Tracker(tracker) if tracker.has_forgotten)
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
            tracker.in_raw_text = false;
        }
    }
}

/// `name` in lower case, without allocating for the standard's elements.
pub(crate) fn end_tag(name: &str) -> Cow<'static, str> {
    match Element::named(name) {
        Element::Other => Cow::Owned(name.to_ascii_lowercase()),
        element => Cow::Borrowed(element.name()),
    }
}

/// The name of the tag `token`.
#[inline(always)]
fn tag_name(token: Found) -> Name {
    short_tag_name(token.lexeme).unwrap_or_else(|| decoded_tag_name(token.lexeme, token.input))
}

/// The same, if the lexeme holds it.
#[inline(always)]
fn short_tag_name(lexeme: &Lexeme) -> Option<Name> {
    let len = lexeme.name.end - lexeme.name.start;
    (!lexeme.dirty && (1..=8).contains(&len)).then(|| Name::short(word::cut(lexeme.name_word, len)))
}

#[inline(never)]
fn decoded_tag_name(lexeme: &Lexeme, input: &str) -> Name {
    let token = Found { lexeme, input };
    let written = &token.source().as_bytes()[token.lexeme.name.clone()];
    if written.len() > 8 || written.contains(&0) {
        return Name::new(&token.name());
    }
    Name::short(word::to_ascii_lowercase(word::pack(written)))
}
