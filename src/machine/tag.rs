//! A tag from its [name](https://html.spec.whatwg.org/multipage/parsing.html#tag-name-state) to its `>`.
//!
//! Only the name and the end are marked. Attributes are split when a caller reads them.

use super::State::*;
use super::{Go, Run, space};
use crate::ErrorCode::*;
use crate::lexeme::Kind;
use crate::{unescape, word};

impl<const OBSERVED: bool> Run<'_, '_, OBSERVED> {
    pub(super) fn tag(&mut self, byte: Option<u8>) -> Go {
        let state = self.m.state;
        if state == AttributeName && matches!(byte, None | Some(space!() | b'/' | b'>' | b'=')) {
            self.end_attribute_name();
        }
        let Some(byte) = byte else { return self.fail(EofInTag, Go::Emit(Kind::Eof)) };
        if state == TagName {
            self.m.lexeme.name.end = self.here();
        }
        match (state, byte) {
            (TagName | AfterAttributeValueQuoted | AttributeValueUnquoted, space!()) => {
                Go::To(BeforeAttributeName)
            }
            (TagName | AfterAttributeName | AfterAttributeValueQuoted, b'/') => {
                Go::To(SelfClosingStartTag)
            }
            (
                TagName | AfterAttributeName | AfterAttributeValueQuoted | AttributeValueUnquoted,
                b'>',
            ) => self.emit_tag(),
            (TagName, _) => self.consume(byte, state),

            (BeforeAttributeName | AfterAttributeName | BeforeAttributeValue, space!()) => Go::Stay,
            (BeforeAttributeName, b'/' | b'>') => Go::Reconsume(AfterAttributeName),
            (AttributeName | AfterAttributeName, b'=') => Go::To(BeforeAttributeValue),
            (BeforeAttributeName | AfterAttributeName, _) => {
                self.m.mark = self.here();
                match byte {
                    b'=' => {
                        self.fail(UnexpectedEqualsSignBeforeAttributeName, Go::To(AttributeName))
                    }
                    _ => Go::Reconsume(AttributeName),
                }
            }

            (AttributeName, space!() | b'/' | b'>') => Go::Reconsume(AfterAttributeName),
            (AttributeName, b'"' | b'\'' | b'<') => {
                self.fail(UnexpectedCharacterInAttributeName, Go::Stay)
            }
            (AttributeName, _) => self.consume(byte, state),

            (BeforeAttributeValue, b'"') => Go::To(AttributeValueDoubleQuoted),
            (BeforeAttributeValue, b'\'') => Go::To(AttributeValueSingleQuoted),
            (BeforeAttributeValue, b'>') => {
                self.error(MissingAttributeValue);
                self.emit_tag()
            }
            (BeforeAttributeValue, _) => Go::Reconsume(AttributeValueUnquoted),

            (AfterAttributeValueQuoted, _) => {
                self.fail(MissingWhitespaceBetweenAttributes, Go::Reconsume(BeforeAttributeName))
            }
            (SelfClosingStartTag, b'>') => {
                self.m.lexeme.self_closing = true;
                self.emit_tag()
            }
            (SelfClosingStartTag, _) => {
                self.fail(UnexpectedSolidusInTag, Go::Reconsume(BeforeAttributeName))
            }

            (AttributeValueDoubleQuoted, b'"') | (AttributeValueSingleQuoted, b'\'') => {
                Go::To(AfterAttributeValueQuoted)
            }
            (AttributeValueUnquoted, b'"' | b'\'' | b'<' | b'=' | b'`') => {
                self.fail(UnexpectedCharacterInUnquotedAttributeValue, Go::Stay)
            }
            (_, b'&') => self.enter_reference(),
            (_, _) => self.consume(byte, state),
        }
    }

    fn end_attribute_name(&mut self) {
        if OBSERVED {
            let name = unescape::name(&self.input[self.m.start + self.m.mark..self.m.pos], true);
            if !self.m.attribute_names.get_or_insert_default().is_first(name) {
                self.error(DuplicateAttribute);
            }
        }
    }

    fn emit_tag(&mut self) -> Go {
        if Kind::tag(self.m.lexeme.name.start) == Kind::StartTag {
            self.m.lexeme.name_word = word::pack(self.since("<".len()));
            return Go::Emit(Kind::StartTag);
        }
        if self.m.attribute_names.is_some() {
            self.error(EndTagWithAttributes);
        }
        if self.m.lexeme.self_closing {
            self.error(EndTagWithTrailingSolidus);
        }
        Go::Emit(Kind::EndTag)
    }
}
