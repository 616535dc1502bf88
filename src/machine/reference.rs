//! The [character reference states](https://html.spec.whatwg.org/multipage/parsing.html#character-reference-state).
//!
//! A reference never moves the end of a token, and its meaning is found in decoding. So the
//! machine enters these states only for an observer.

use super::State::*;
use super::{Go, Run};
use crate::ErrorCode::*;
use crate::reference;

impl<const OBSERVED: bool> Run<'_, '_, OBSERVED> {
    pub(super) fn enter_reference(&mut self) -> Go {
        if !OBSERVED {
            return Go::Stay;
        }
        (self.m.return_state, self.m.mark) = (self.m.state, self.here());
        Go::To(CharacterReference)
    }

    pub(super) fn reference(&mut self, byte: Option<u8>) -> Go {
        let back = Go::Reconsume(self.m.return_state);
        // The end of the input acts here like any other character that ends a reference.
        let byte = byte.unwrap_or(b' ');
        match self.m.state {
            CharacterReference if byte == b'#' => Go::To(NumericCharacterReference),
            CharacterReference if byte.is_ascii_alphanumeric() => {
                Go::Reconsume(NamedCharacterReference)
            }
            NamedCharacterReference => self.named_reference(),
            AmbiguousAmpersand if byte.is_ascii_alphanumeric() => Go::Stay,
            AmbiguousAmpersand if byte == b';' => self.fail(UnknownNamedCharacterReference, back),
            CharacterReference | AmbiguousAmpersand => back,

            NumericCharacterReference if matches!(byte, b'x' | b'X') => {
                Go::To(HexadecimalCharacterReferenceStart)
            }
            NumericCharacterReference => Go::Reconsume(DecimalCharacterReferenceStart),
            HexadecimalCharacterReferenceStart if byte.is_ascii_hexdigit() => {
                Go::Reconsume(HexadecimalCharacterReference)
            }
            DecimalCharacterReferenceStart if byte.is_ascii_digit() => {
                Go::Reconsume(DecimalCharacterReference)
            }
            HexadecimalCharacterReferenceStart | DecimalCharacterReferenceStart => {
                self.fail(AbsenceOfDigitsInNumericCharacterReference, back)
            }
            HexadecimalCharacterReference if byte.is_ascii_hexdigit() => Go::Stay,
            DecimalCharacterReference if byte.is_ascii_digit() => Go::Stay,
            HexadecimalCharacterReference | DecimalCharacterReference => match byte {
                b';' => Go::To(NumericCharacterReferenceEnd),
                _ => self.fail(
                    MissingSemicolonAfterCharacterReference,
                    Go::Reconsume(NumericCharacterReferenceEnd),
                ),
            },
            _ => {
                let number = reference::number(self.since(self.m.mark));
                if let Some(code) = number.and_then(|(_, value)| reference::number_error(value)) {
                    self.error(code);
                }
                back
            }
        }
    }

    fn named_reference(&mut self) -> Go {
        let name = self.rest();
        if !self.m.has_all_input && reference::may_go_on(name) {
            return Go::Wait;
        }
        let Some((len, _)) = reference::longest_name(name) else {
            return Go::Reconsume(AmbiguousAmpersand);
        };
        let in_attribute = !matches!(self.m.return_state, Data | Rcdata);
        if name[len - 1] != b';' && !(in_attribute && reference::stays_in_attribute(name, len)) {
            self.error_at(MissingSemicolonAfterCharacterReference, self.m.pos + len);
        }
        Go::Skip(len, self.m.return_state)
    }
}
