//! A [DOCTYPE](https://html.spec.whatwg.org/multipage/parsing.html#doctype-state).
//!
//! The name and each identifier are marked up to the current position at every step through them,
//! so the token is whole wherever it is cut off.

use super::State::{self, *};
use super::{Go, Run, space};
use crate::ErrorCode::{self, *};
use crate::lexeme::Kind;

/// What differs between the two identifiers.
struct Identifier {
    index: usize,
    double_quoted: State,
    single_quoted: State,
    after: State,
    missing: ErrorCode,
    missing_quote: ErrorCode,
    abrupt: ErrorCode,
}

const PUBLIC: Identifier = Identifier {
    index: 0,
    double_quoted: DoctypePublicIdentifierDoubleQuoted,
    single_quoted: DoctypePublicIdentifierSingleQuoted,
    after: AfterDoctypePublicIdentifier,
    missing: MissingDoctypePublicIdentifier,
    missing_quote: MissingQuoteBeforeDoctypePublicIdentifier,
    abrupt: AbruptDoctypePublicIdentifier,
};

const SYSTEM: Identifier = Identifier {
    index: 1,
    double_quoted: DoctypeSystemIdentifierDoubleQuoted,
    single_quoted: DoctypeSystemIdentifierSingleQuoted,
    after: AfterDoctypeSystemIdentifier,
    missing: MissingDoctypeSystemIdentifier,
    missing_quote: MissingQuoteBeforeDoctypeSystemIdentifier,
    abrupt: AbruptDoctypeSystemIdentifier,
};

const EMIT: Go = Go::Emit(Kind::Doctype);

impl<const OBSERVED: bool> Run<'_, '_, OBSERVED> {
    pub(super) fn begin_doctype(&mut self) {
        self.m.lexeme.name = 0..0;
        self.m.lexeme.identifiers = [None, None];
        self.m.lexeme.force_quirks = false;
    }

    pub(super) fn doctype(&mut self, byte: Option<u8>) -> Go {
        let state = self.m.state;
        if state == DoctypeName {
            self.m.lexeme.name.end = self.here();
        }
        match (state, byte) {
            (DoctypePublicIdentifierDoubleQuoted, _) => self.identifier(byte, b'"', &PUBLIC),
            (DoctypePublicIdentifierSingleQuoted, _) => self.identifier(byte, b'\'', &PUBLIC),
            (DoctypeSystemIdentifierDoubleQuoted, _) => self.identifier(byte, b'"', &SYSTEM),
            (DoctypeSystemIdentifierSingleQuoted, _) => self.identifier(byte, b'\'', &SYSTEM),

            (BogusDoctype, Some(b'>') | None) => EMIT,
            (BogusDoctype, Some(byte)) => self.consume(byte, state),
            (_, None) => self.quirks(EofInDoctype, EMIT),

            (Doctype, Some(space!())) => Go::To(BeforeDoctypeName),
            (DoctypeName, Some(space!())) => Go::To(AfterDoctypeName),
            (AfterDoctypePublicKeyword, Some(space!())) => Go::To(BeforeDoctypePublicIdentifier),
            (AfterDoctypeSystemKeyword, Some(space!())) => Go::To(BeforeDoctypeSystemIdentifier),
            (AfterDoctypePublicIdentifier, Some(space!())) => {
                Go::To(BetweenDoctypePublicAndSystemIdentifiers)
            }
            (_, Some(space!())) => Go::Stay,

            (Doctype, Some(b'>')) => Go::Reconsume(BeforeDoctypeName),
            (Doctype, _) => {
                self.fail(MissingWhitespaceBeforeDoctypeName, Go::Reconsume(BeforeDoctypeName))
            }
            (BeforeDoctypeName, Some(b'>')) => self.quirks(MissingDoctypeName, EMIT),
            (BeforeDoctypeName, Some(byte)) => {
                self.m.lexeme.name.start = self.here();
                self.consume(byte, DoctypeName)
            }

            (AfterDoctypePublicKeyword | BeforeDoctypePublicIdentifier, Some(byte)) => {
                self.before_identifier(byte, &PUBLIC)
            }
            (AfterDoctypeSystemKeyword | BeforeDoctypeSystemIdentifier, Some(byte)) => {
                self.before_identifier(byte, &SYSTEM)
            }

            (_, Some(b'>')) => EMIT,
            (DoctypeName, Some(byte)) => self.consume(byte, state),
            (AfterDoctypeName, _) => self.keyword().unwrap_or(Go::Wait),
            (AfterDoctypeSystemIdentifier, _) => self
                .fail(UnexpectedCharacterAfterDoctypeSystemIdentifier, Go::Reconsume(BogusDoctype)),
            (_, Some(byte)) => self.before_identifier(byte, &SYSTEM),
        }
    }

    fn keyword(&mut self) -> Option<Go> {
        for (keyword, next) in
            [("public", AfterDoctypePublicKeyword), ("system", AfterDoctypeSystemKeyword)]
        {
            if self.sees(keyword, <[u8]>::eq_ignore_ascii_case)? {
                return Some(Go::Skip(keyword.len(), next));
            }
        }
        Some(self.quirks(InvalidCharacterSequenceAfterDoctypeName, Go::Reconsume(BogusDoctype)))
    }

    fn before_identifier(&mut self, byte: u8, id: &Identifier) -> Go {
        let quoted = match byte {
            b'"' => id.double_quoted,
            b'\'' => id.single_quoted,
            b'>' => return self.quirks(id.missing, EMIT),
            _ => return self.quirks(id.missing_quote, Go::Reconsume(BogusDoctype)),
        };
        match self.m.state {
            AfterDoctypePublicKeyword => self.error(MissingWhitespaceAfterDoctypePublicKeyword),
            AfterDoctypeSystemKeyword => self.error(MissingWhitespaceAfterDoctypeSystemKeyword),
            AfterDoctypePublicIdentifier => {
                self.error(MissingWhitespaceBetweenDoctypePublicAndSystemIdentifiers);
            }
            _ => {}
        }
        self.m.mark = self.here() + 1;
        Go::To(quoted)
    }

    fn identifier(&mut self, byte: Option<u8>, quote: u8, id: &Identifier) -> Go {
        self.m.lexeme.identifiers[id.index] = Some(self.m.mark..self.here());
        match byte {
            None => self.quirks(EofInDoctype, EMIT),
            Some(b'>') => self.quirks(id.abrupt, EMIT),
            Some(byte) if byte == quote => Go::To(id.after),
            Some(byte) => self.consume(byte, self.m.state),
        }
    }

    fn quirks(&mut self, why: ErrorCode, go: Go) -> Go {
        self.m.lexeme.force_quirks = true;
        self.fail(why, go)
    }
}
