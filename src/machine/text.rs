//! Text, and the `<` that may end it: the data, RCDATA, RAWTEXT, script data and PLAINTEXT states.
//!
//! A run of text stays unfinished until what follows its `<` is sure to be markup.

use super::State::{self, *};
use super::{Go, Run, space};
use crate::ErrorCode::*;
use crate::attributes::slots::Slots;
use crate::lexeme::Kind;

impl<const OBSERVED: bool> Run<'_, '_, OBSERVED> {
    pub(super) fn text(&mut self, byte: Option<u8>) -> Go {
        let state = self.m.state;
        match (state, byte) {
            (Data, None) => self.end_of_input(Kind::Text),
            (Rcdata | Rawtext | ScriptData | Plaintext, None) => self.end_of_input(Kind::RawText),
            (Data | Rcdata, Some(b'&')) => self.enter_reference(),
            (Data, Some(b'<')) => self.less_than(TagOpen),
            (Rcdata, Some(b'<')) => self.less_than(RcdataLessThanSign),
            (Rawtext, Some(b'<')) => self.less_than(RawtextLessThanSign),
            (ScriptData, Some(b'<')) => self.less_than(ScriptDataLessThanSign),
            (Data | Rcdata | Rawtext | ScriptData | Plaintext, Some(byte)) => {
                self.consume(byte, state)
            }

            (TagOpen, Some(b'!')) => self.markup(Go::To(MarkupDeclarationOpen)),
            (TagOpen, Some(b'/')) => Go::To(EndTagOpen),
            (TagOpen, Some(b'?')) => self.markup(Go::To(ProcessingInstructionOpen)),
            (TagOpen | EndTagOpen, Some(b'a'..=b'z' | b'A'..=b'Z')) => {
                self.end_text(Kind::Text);
                self.begin_tag(self.here());
                Go::Reconsume(TagName)
            }
            (TagOpen | EndTagOpen, None) => self.fail(EofBeforeTagName, Go::Reconsume(Data)),
            (TagOpen, _) => self.fail(InvalidFirstCharacterOfTagName, Go::Reconsume(Data)),
            (EndTagOpen, Some(b'>')) => {
                // Inside a run of text, decoding drops the `</>`. No run starts with one.
                if self.m.mark == 0 {
                    self.m.start = self.m.pos + 1;
                }
                self.fail(MissingEndTagName, Go::To(Data))
            }
            (EndTagOpen, _) => {
                self.end_text(Kind::Text);
                self.bogus_comment(2, InvalidFirstCharacterOfTagName)
            }

            (RcdataLessThanSign, Some(b'/')) => Go::To(RcdataEndTagOpen),
            (RcdataLessThanSign, _) => Go::Reconsume(Rcdata),
            (RcdataEndTagOpen, _) => end_tag_open(byte, RcdataEndTagName, Rcdata),
            (RcdataEndTagName, _) => self.end_tag_name(byte, Rcdata),

            (RawtextLessThanSign, Some(b'/')) => Go::To(RawtextEndTagOpen),
            (RawtextLessThanSign, _) => Go::Reconsume(Rawtext),
            (RawtextEndTagOpen, _) => end_tag_open(byte, RawtextEndTagName, Rawtext),
            (RawtextEndTagName, _) => self.end_tag_name(byte, Rawtext),

            (ScriptDataLessThanSign, Some(b'/')) => Go::To(ScriptDataEndTagOpen),
            (ScriptDataLessThanSign, Some(b'!')) => Go::To(ScriptDataEscapeStart),
            (ScriptDataLessThanSign, _) => Go::Reconsume(ScriptData),
            (ScriptDataEndTagOpen, _) => end_tag_open(byte, ScriptDataEndTagName, ScriptData),
            (_, _) => self.end_tag_name(byte, ScriptData),
        }
    }

    pub(super) fn end_of_input(&mut self, text: Kind) -> Go {
        Go::Emit(if self.here() > 0 { text } else { Kind::Eof })
    }

    pub(super) fn less_than(&mut self, next: State) -> Go {
        self.m.mark = self.here();
        Go::To(next)
    }

    fn markup(&mut self, go: Go) -> Go {
        self.end_text(Kind::Text);
        go
    }

    /// The marked `<` starts markup, so the text before it is a token.
    fn end_text(&mut self, kind: Kind) {
        if self.m.mark > 0 {
            self.ended_text = Some(self.m.emit(kind, self.m.start + self.m.mark, true));
            self.m.mark = 0;
        }
    }

    fn begin_tag(&mut self, name_start: usize) {
        self.m.lexeme.name = name_start..self.here();
        self.m.lexeme.slots = Slots::unknown(self.m.lexeme.level);
        self.m.lexeme.self_closing = false;
        self.m.attribute_names = None;
    }

    /// The letters after a `</` in raw text, which is in the state `text` if they do not end it.
    pub(super) fn end_tag_name(&mut self, byte: Option<u8>, text: State) -> Go {
        let name = self.since(self.m.mark + 2);
        match byte {
            Some(b'a'..=b'z' | b'A'..=b'Z') => self.letter(name, self.m.end_tag.len(), text),
            Some(byte @ (space!() | b'/' | b'>'))
                if name.eq_ignore_ascii_case(self.m.end_tag.as_bytes()) =>
            {
                self.end_text(Kind::RawText);
                self.begin_tag(2);
                match byte {
                    b'/' => Go::To(SelfClosingStartTag),
                    // The text is this step's token, so the tag must be the next one's.
                    b'>' if self.ended_text.is_some() => Go::Reconsume(self.m.state),
                    b'>' => Go::Emit(Kind::EndTag),
                    _ => Go::To(BeforeAttributeName),
                }
            }
            _ => Go::Reconsume(text),
        }
    }

    /// One more letter of `name`, which matters only if it has `wanted` letters. Giving up early
    /// changes no token or error, and lets a stream pass the letters on.
    pub(super) fn letter(&self, name: &[u8], wanted: usize, text: State) -> Go {
        if name.len() < wanted || self.wants_steps() { Go::Stay } else { Go::Reconsume(text) }
    }
}

pub(super) fn end_tag_open(byte: Option<u8>, name: State, text: State) -> Go {
    Go::Reconsume(if byte.is_some_and(|byte| byte.is_ascii_alphabetic()) { name } else { text })
}

#[cfg(feature = "encoding")]
impl super::Machine {
    /// If the unfinished token is text: its kind, and how far it is text whatever comes next.
    pub(crate) fn settled_text(&self) -> Option<(Kind, usize)> {
        let marked = self.start + self.mark;
        Some(match self.state {
            Data => (Kind::Text, self.pos),
            TagOpen | EndTagOpen => (Kind::Text, marked),
            Rcdata | Rawtext | ScriptData | Plaintext => (Kind::RawText, self.pos),
            ScriptDataEscaped | ScriptDataEscapedDash | ScriptDataEscapedDashDash => {
                (Kind::RawText, self.pos)
            }
            ScriptDataDoubleEscaped | ScriptDataDoubleEscapedDash => (Kind::RawText, self.pos),
            ScriptDataDoubleEscapedDashDash => (Kind::RawText, self.pos),
            state if matches!(state.part(), super::Part::Text | super::Part::Script) => {
                (Kind::RawText, marked)
            }
            state if matches!(state.part(), super::Part::Reference) => {
                let kind = match self.return_state {
                    Data => Kind::Text,
                    Rcdata => Kind::RawText,
                    _ => return None,
                };
                (kind, if state == AmbiguousAmpersand { self.pos } else { marked })
            }
            _ => return None,
        })
    }

    /// The input has lost its first `len` bytes, which were all emitted.
    pub(crate) fn drop_front(&mut self, len: usize) {
        (self.start, self.pos) = (self.start - len, self.pos - len);
        self.checked = self.checked.saturating_sub(len);
    }

    /// Emits the unfinished text up to `end`, which is settled, and goes on with the rest.
    pub(crate) fn emit_piece(&mut self, kind: Kind, end: usize, dirty: bool) -> Kind {
        self.mark = self.mark.saturating_sub(end - self.start);
        self.dirty = end < self.pos;
        self.emit(kind, end, dirty)
    }
}
