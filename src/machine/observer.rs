//! Watching the state machine: its parse errors and its steps.

use super::State;
use crate::ParseError;

/// Is told what the state machine does during
/// [`Tokenizer::next_token_observed`](crate::Tokenizer::next_token_observed).
pub trait Observer {
    /// The input breaks a rule of the standard. Tokenizing goes on, as in a browser.
    fn error(&mut self, error: ParseError) {
        let _ = error;
    }

    /// Whether to call [`step`](Self::step), which makes the machine visit every character.
    fn wants_steps(&self) -> bool {
        false
    }

    /// The machine took a step.
    fn step(&mut self, step: Step) {
        let _ = step;
    }
}

/// Collects the errors.
impl Observer for Vec<ParseError> {
    fn error(&mut self, error: ParseError) {
        self.push(error);
    }
}

/// One step of the state machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Step {
    /// The byte offset of `character`.
    pub offset: usize,
    /// What the machine looked at, with CR and CRLF as LF; `None` at the end of the input.
    pub character: Option<char>,
    /// The state before.
    pub from: State,
    /// The state after.
    pub to: State,
    /// The bytes consumed: none if the next state looks at `character` again, and several for a
    /// keyword or the name of a character reference.
    pub consumed: usize,
}
