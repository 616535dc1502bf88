//! A [processing instruction](https://html.spec.whatwg.org/multipage/parsing.html#processing-instruction-open-state).
//!
//! One with a bad target is a comment whose text starts at the `?`.

use super::State::*;
use super::{Go, Run, space};
use crate::ErrorCode::*;
use crate::lexeme::Kind;

impl<const OBSERVED: bool> Run<'_, '_, OBSERVED> {
    pub(super) fn instruction(&mut self, byte: Option<u8>) -> Go {
        let Some(byte) = byte else {
            return self.fail(EofInProcessingInstruction, Go::Emit(Kind::Eof));
        };
        match (self.m.state, byte) {
            (ProcessingInstructionOpen, b'a'..=b'z' | b'A'..=b'Z' | b'_') => {
                Go::Reconsume(ProcessingInstructionTarget)
            }
            (ProcessingInstructionOpen, _) => {
                self.bogus_comment(1, InvalidFirstCharacterOfProcessingInstructionTarget)
            }

            (ProcessingInstructionTarget, space!() | b'?' | b'>') => {
                let target = self.since("<?".len());
                if [&b"xml"[..], b"xml-stylesheet"].iter().any(|x| target.eq_ignore_ascii_case(x)) {
                    return self.bogus_comment(1, DisallowedProcessingInstructionTarget);
                }
                self.m.lexeme.name = "<?".len()..self.here();
                Go::Reconsume(AfterProcessingInstructionTarget)
            }
            (ProcessingInstructionTarget, b'-' | b'_') => Go::Stay,
            (ProcessingInstructionTarget, _) if byte.is_ascii_alphanumeric() => Go::Stay,
            (ProcessingInstructionTarget, _) => {
                self.bogus_comment(1, InvalidProcessingInstructionTarget)
            }

            (AfterProcessingInstructionTarget, space!()) => Go::Stay,
            (AfterProcessingInstructionTarget, _) => {
                self.m.lexeme.data.start = self.here();
                Go::Reconsume(ProcessingInstructionData)
            }

            (ProcessingInstructionData, b'?') => Go::To(ProcessingInstructionQuestionable),
            (ProcessingInstructionData, b'>') => self.emit_data(Kind::Instruction, ""),
            (ProcessingInstructionData, _) => Go::Stay,

            (_, b'>') => self.emit_data(Kind::Instruction, "?"),
            (_, _) => Go::Reconsume(ProcessingInstructionData),
        }
    }
}
