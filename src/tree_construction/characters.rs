//! Character tokens, in every insertion mode.
//!
//! The standard takes them one by one, and here they come as a run. Without a sink, a run has the
//! same effect whole and in a stream's pieces.

use std::borrow::Cow;

use super::{Mode, Place, Sink, Tracker};
use crate::Namespace;
use crate::element::Element;
use crate::lexeme::TokenView;

/// Whether `token` is nothing but white space, which can be seen without decoding it.
#[inline]
pub(super) fn is_written_space(token: TokenView) -> bool {
    token.input.as_bytes()[token.lexeme.span.clone()].iter().all(u8::is_ascii_whitespace)
}

/// The white space with which `text` starts, and the rest.
fn split_space(text: &str) -> (&str, &str) {
    text.split_at(text.len() - text.trim_ascii_start().len())
}

fn only_space(text: &str) -> String {
    text.matches(|it: char| it.is_ascii_whitespace()).collect()
}

fn replace_nul<'t>(text: &'t str, with: &str) -> Cow<'t, str> {
    if text.contains('\0') { text.replace('\0', with).into() } else { text.into() }
}

/// A token and all its characters.
#[derive(Clone, Copy)]
struct Run<'t> {
    token: TokenView<'t, 't>,
    whole: &'t str,
}

impl<S: Sink> Tracker<S> {
    /// Text of the data state.
    #[inline]
    pub(super) fn text(&mut self, token: TokenView, skip_newline: bool) {
        if self.mode == Mode::InHead && is_written_space(token) {
            self.sink.text(Place::In(self.current_node()), token, None);
        } else if S::BUILDS || self.text_changes_state() {
            self.characters(token, skip_newline);
        }
    }

    /// In the body, text only reopens formatting elements and rules out a frameset.
    #[inline]
    fn text_changes_state(&self) -> bool {
        self.frameset_ok
            || self.has_formatting_to_reopen()
            || self.mode == Mode::InColumnGroup
            || self.mode.is_before_body()
    }

    /// Raw text. That of `plaintext`, and of a fragment's context, is text like any other.
    pub(super) fn raw_characters(&mut self, token: TokenView, skip_newline: bool) {
        match self.raw_text.filter(|_| self.stack.current().element != Element::Plaintext) {
            Some(element) if skip_newline => {
                let whole = &token.characters();
                let text = whole.strip_prefix('\n').unwrap_or(whole);
                self.insert_characters(Place::In(element), Run { token, whole }, text);
            }
            Some(element) => self.sink.text(Place::In(element), token, None),
            None => self.characters(token, false),
        }
    }

    #[inline(never)]
    pub(super) fn characters(&mut self, token: TokenView, skip_newline: bool) {
        let whole = &token.characters();
        let run = Run { token, whole };
        let text = whole.strip_prefix('\n').filter(|_| skip_newline).unwrap_or(whole);
        if S::BUILDS && self.namespace() == Namespace::Html {
            self.open_deferred(token.input);
        }
        let here = Place::In(self.current_node());
        if !self.takes_html_text() {
            self.frameset_ok =
                self.frameset_ok && text.bytes().all(|it| it == 0 || it.is_ascii_whitespace());
            return self.insert_characters(here, run, &replace_nul(text, "\u{FFFD}"));
        }
        let (space, rest) = split_space(text);
        let mode = self.mode;
        match mode {
            _ if mode.is_before_body() => {
                if mode >= Mode::InHead {
                    self.insert_characters(here, run, space);
                }
                if !rest.is_empty() {
                    self.imply_body();
                    self.body_characters(run, rest);
                }
            }
            Mode::InColumnGroup if !rest.is_empty() && self.close_column_group() => {
                self.insert_characters(here, run, space);
                self.body_characters(run, rest);
            }
            Mode::InColumnGroup | Mode::InFrameset | Mode::AfterFrameset => {
                self.insert_characters(here, run, &only_space(text));
            }
            Mode::AfterAfterFrameset => self.body_characters(run, &only_space(text)),
            Mode::AfterBody | Mode::AfterAfterBody if !rest.is_empty() => {
                self.mode = Mode::InBody;
                self.body_characters(run, text);
            }
            _ => self.body_characters(run, text),
        }
    }

    /// The rules for the body, and for table text.
    fn body_characters(&mut self, run: Run, text: &str) {
        let text = &replace_nul(text, "");
        let is_space = text.trim_ascii_start().is_empty();
        if is_space && self.in_table_text() {
            self.insert_characters(Place::In(self.current_node()), run, text);
        } else if !text.is_empty() {
            self.reopen_formatting();
            self.insert_characters(self.place(), run, text);
            self.frameset_ok &= is_space;
        }
    }

    /// Inserts `text`, which is what the rules have left of `run`.
    #[inline]
    fn insert_characters(&mut self, place: Place, run: Run, text: &str) {
        if S::BUILDS && !text.is_empty() {
            self.sink.text(place, run.token, (text != run.whole).then_some(text));
        }
    }
}
