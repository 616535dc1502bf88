//! Which mode follows a tag, and whether CDATA is allowed: the two answers that the tokenizer
//! needs from [tree construction](https://html.spec.whatwg.org/multipage/parsing.html#tree-construction).
//!
//! The [`Tracker`] gives them exactly, without nodes. Nearly every page needs far less, so input
//! that can be read again starts with a [`Skim`], which says when it is no longer sure.

mod body;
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
use crate::{Namespace, Options, RawTextMode};

/// The tokens so far do not decide the answer without the tracker.
pub(crate) struct Unsure;

#[derive(Clone)]
pub(crate) struct Modes {
    follower: Follower,
    scripting: bool,
    /// Whether every token must be followed, and not just the few start tags of a skim in HTML.
    watch_all: bool,
    /// Of the last token.
    namespace: Namespace,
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
        let watch_all = matches!(follower, Follower::Tracker(_));
        (
            Self { follower, scripting: options.scripting, watch_all, namespace: Namespace::Html },
            raw_text,
        )
    }

    /// Whether the token that a lane has just taken must be [followed](Self::follow).
    #[inline(always)]
    pub(crate) fn watches(&self, kind: Kind, lexeme: &Lexeme) -> bool {
        self.watch_all || kind == Kind::StartTag && lexeme.notable
    }

    /// Takes a token. Answers with the raw-text mode that follows it and the name that ends that.
    #[inline(always)]
    pub(crate) fn follow(
        &mut self,
        token: Found,
    ) -> Result<Option<(RawTextMode, &'static str)>, Unsure> {
        let opened = match &mut self.follower {
            Follower::Caller => return Ok(None),
            Follower::Tracker(tracker) => tracker.follow(token, &mut self.namespace),
            Follower::Skim(skim) => {
                let opened = skim.follow(token, &mut self.namespace)?;
                self.watch_all = self.namespace != Namespace::Html;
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
    let Lexeme { span, name, dirty, .. } = token.lexeme;
    let written = token.input.as_bytes().get(span.start + name.start..);
    match written.and_then(<[u8]>::first_chunk) {
        Some(&eight) if !dirty && name.end - name.start <= 8 => {
            Name::short(u64::from_le_bytes(eight) & u64::MAX >> (64 - 8 * (name.end - name.start)))
        }
        _ => decoded_tag_name(token),
    }
}

#[inline(never)]
fn decoded_tag_name(token: Found) -> Name {
    let written = &token.source().as_bytes()[token.lexeme.name.clone()];
    if written.len() > 8 || written.contains(&0) {
        return Name::new(&token.name());
    }
    Name::short(
        written.iter().rfold(0, |key, byte| key << 8 | u64::from(byte.to_ascii_lowercase())),
    )
}
