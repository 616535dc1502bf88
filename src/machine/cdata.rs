//! A [CDATA section](https://html.spec.whatwg.org/multipage/parsing.html#cdata-section-state).

use super::State::*;
use super::{Go, Run};
use crate::ErrorCode::EofInCdata;
use crate::lexeme::Kind;

impl<const OBSERVED: bool> Run<'_, '_, OBSERVED> {
    pub(super) fn cdata(&mut self, byte: Option<u8>) -> Go {
        match (self.m.state, byte) {
            (CdataSection, Some(b']')) => Go::To(CdataSectionBracket),
            (CdataSection, Some(_)) => Go::Stay,
            (CdataSection, None) => {
                self.error(EofInCdata);
                self.emit_data(Kind::Cdata, "")
            }
            (_, Some(b']')) => Go::To(CdataSectionEnd),
            (CdataSectionEnd, Some(b'>')) => self.emit_data(Kind::Cdata, "]]"),
            (_, _) => Go::Reconsume(CdataSection),
        }
    }
}
