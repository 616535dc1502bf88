//! A script after `<!--`, where a nested `<script` hides the next `</script` from the tokenizer.
//!
//! See [script data escape start](https://html.spec.whatwg.org/multipage/parsing.html#script-data-escape-start-state).

use super::State::{self, *};
use super::text::end_tag_open;
use super::{Go, Run, space};
use crate::ErrorCode::EofInScriptHtmlCommentLikeText;
use crate::lexeme::Kind;

impl<const OBSERVED: bool> Run<'_, '_, OBSERVED> {
    pub(super) fn script(&mut self, byte: Option<u8>) -> Go {
        match (self.m.state, byte) {
            (ScriptDataEscapeStart, Some(b'-')) => Go::To(ScriptDataEscapeStartDash),
            (ScriptDataEscapeStartDash, Some(b'-')) => Go::To(ScriptDataEscapedDashDash),
            (ScriptDataEscapeStart | ScriptDataEscapeStartDash, _) => Go::Reconsume(ScriptData),

            (ScriptDataEscapedDashDash | ScriptDataDoubleEscapedDashDash, Some(b'>')) => {
                Go::To(ScriptData)
            }
            (ScriptDataEscaped, Some(b'-')) => Go::To(ScriptDataEscapedDash),
            (ScriptDataEscapedDash | ScriptDataEscapedDashDash, Some(b'-')) => {
                Go::To(ScriptDataEscapedDashDash)
            }
            (ScriptDataEscaped | ScriptDataEscapedDash | ScriptDataEscapedDashDash, _) => {
                self.escaped(byte, ScriptDataEscapedLessThanSign, ScriptDataEscaped)
            }

            (ScriptDataEscapedLessThanSign, Some(b'/')) => Go::To(ScriptDataEscapedEndTagOpen),
            (ScriptDataEscapedLessThanSign, Some(b'a'..=b'z' | b'A'..=b'Z')) => {
                Go::Reconsume(ScriptDataDoubleEscapeStart)
            }
            (ScriptDataEscapedLessThanSign, _) => Go::Reconsume(ScriptDataEscaped),
            (ScriptDataEscapedEndTagOpen, _) => {
                end_tag_open(byte, ScriptDataEscapedEndTagName, ScriptDataEscaped)
            }
            (ScriptDataEscapedEndTagName, _) => self.end_tag_name(byte, ScriptDataEscaped),
            (ScriptDataDoubleEscapeStart, _) => {
                self.script_word(byte, "<".len(), ScriptDataDoubleEscaped, ScriptDataEscaped)
            }

            (ScriptDataDoubleEscapedLessThanSign, Some(b'/')) => Go::To(ScriptDataDoubleEscapeEnd),
            (ScriptDataDoubleEscapedLessThanSign, _) => Go::Reconsume(ScriptDataDoubleEscaped),
            (ScriptDataDoubleEscapeEnd, _) => {
                self.script_word(byte, "</".len(), ScriptDataEscaped, ScriptDataDoubleEscaped)
            }
            (ScriptDataDoubleEscaped, Some(b'-')) => Go::To(ScriptDataDoubleEscapedDash),
            (_, Some(b'-')) => Go::To(ScriptDataDoubleEscapedDashDash),
            (_, _) => {
                self.escaped(byte, ScriptDataDoubleEscapedLessThanSign, ScriptDataDoubleEscaped)
            }
        }
    }

    fn escaped(&mut self, byte: Option<u8>, less_than: State, text: State) -> Go {
        match byte {
            Some(b'<') => self.less_than(less_than),
            Some(byte) => self.consume(byte, text),
            None => {
                self.error(EofInScriptHtmlCommentLikeText);
                self.end_of_input(Kind::RawText)
            }
        }
    }

    /// The word that starts `skip` bytes after the marked `<`, which matters if it is `script`.
    fn script_word(&mut self, byte: Option<u8>, skip: usize, script: State, other: State) -> Go {
        let word = self.since(self.m.mark + skip);
        match byte {
            Some(b'a'..=b'z' | b'A'..=b'Z') => self.letter(word, "script".len(), other),
            Some(space!() | b'/' | b'>') if word.eq_ignore_ascii_case(b"script") => Go::To(script),
            Some(space!() | b'/' | b'>') => Go::To(other),
            _ => Go::Reconsume(other),
        }
    }
}
