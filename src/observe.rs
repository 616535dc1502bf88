//! Watching the state machine: its parse errors and its steps.

use std::fmt;

use crate::{State, Token, Tokenizer};

/// Is told what the state machine does during [`Tokenizer::next_token_observed`].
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

/// A [parse error](https://html.spec.whatwg.org/multipage/parsing.html#parse-errors) of the tokenizer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ParseError {
    /// What is wrong.
    pub code: ErrorCode,
    /// The byte offset of the character at which the machine noticed.
    pub offset: usize,
}

/// Every parse error in `input`, in source order.
///
/// ```
/// let errors = tagsift::parse_errors("<a id=1 id=2>");
/// assert_eq!((errors[0].code.as_str(), errors[0].offset), ("duplicate-attribute", 10));
/// ```
pub fn parse_errors(input: &str) -> Vec<ParseError> {
    let mut tokenizer = Tokenizer::new(input);
    let mut errors = Vec::new();
    while tokenizer.next_token_observed(&mut errors) != Token::Eof {}
    errors
}

macro_rules! error_codes {
    ($($variant:ident = $code:literal,)*) => {
        /// The standard's tokenizer errors, but for `surrogate-in-input-stream`: a `str` holds none.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum ErrorCode {
            $(#[doc = concat!("`", $code, "`")] $variant,)*
        }

        impl ErrorCode {
            /// The code as the standard spells it.
            pub fn as_str(self) -> &'static str {
                match self {
                    $(Self::$variant => $code,)*
                }
            }
        }
    };
}

impl fmt::Display for ErrorCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

error_codes! {
    AbruptClosingOfEmptyComment = "abrupt-closing-of-empty-comment",
    AbruptDoctypePublicIdentifier = "abrupt-doctype-public-identifier",
    AbruptDoctypeSystemIdentifier = "abrupt-doctype-system-identifier",
    AbsenceOfDigitsInNumericCharacterReference = "absence-of-digits-in-numeric-character-reference",
    CdataInHtmlContent = "cdata-in-html-content",
    CharacterReferenceOutsideUnicodeRange = "character-reference-outside-unicode-range",
    ControlCharacterInInputStream = "control-character-in-input-stream",
    ControlCharacterReference = "control-character-reference",
    DisallowedProcessingInstructionTarget = "disallowed-processing-instruction-target",
    DuplicateAttribute = "duplicate-attribute",
    EndTagWithAttributes = "end-tag-with-attributes",
    EndTagWithTrailingSolidus = "end-tag-with-trailing-solidus",
    EofBeforeTagName = "eof-before-tag-name",
    EofInCdata = "eof-in-cdata",
    EofInComment = "eof-in-comment",
    EofInDoctype = "eof-in-doctype",
    EofInProcessingInstruction = "eof-in-processing-instruction",
    EofInScriptHtmlCommentLikeText = "eof-in-script-html-comment-like-text",
    EofInTag = "eof-in-tag",
    IncorrectlyClosedComment = "incorrectly-closed-comment",
    IncorrectlyOpenedComment = "incorrectly-opened-comment",
    InvalidCharacterSequenceAfterDoctypeName = "invalid-character-sequence-after-doctype-name",
    InvalidFirstCharacterOfProcessingInstructionTarget = "invalid-first-character-of-processing-instruction-target",
    InvalidFirstCharacterOfTagName = "invalid-first-character-of-tag-name",
    InvalidProcessingInstructionTarget = "invalid-processing-instruction-target",
    MissingAttributeValue = "missing-attribute-value",
    MissingDoctypeName = "missing-doctype-name",
    MissingDoctypePublicIdentifier = "missing-doctype-public-identifier",
    MissingDoctypeSystemIdentifier = "missing-doctype-system-identifier",
    MissingEndTagName = "missing-end-tag-name",
    MissingQuoteBeforeDoctypePublicIdentifier = "missing-quote-before-doctype-public-identifier",
    MissingQuoteBeforeDoctypeSystemIdentifier = "missing-quote-before-doctype-system-identifier",
    MissingSemicolonAfterCharacterReference = "missing-semicolon-after-character-reference",
    MissingWhitespaceAfterDoctypePublicKeyword = "missing-whitespace-after-doctype-public-keyword",
    MissingWhitespaceAfterDoctypeSystemKeyword = "missing-whitespace-after-doctype-system-keyword",
    MissingWhitespaceBeforeDoctypeName = "missing-whitespace-before-doctype-name",
    MissingWhitespaceBetweenAttributes = "missing-whitespace-between-attributes",
    MissingWhitespaceBetweenDoctypePublicAndSystemIdentifiers = "missing-whitespace-between-doctype-public-and-system-identifiers",
    NestedComment = "nested-comment",
    NoncharacterCharacterReference = "noncharacter-character-reference",
    NoncharacterInInputStream = "noncharacter-in-input-stream",
    NullCharacterReference = "null-character-reference",
    SurrogateCharacterReference = "surrogate-character-reference",
    UnexpectedCharacterAfterDoctypeSystemIdentifier = "unexpected-character-after-doctype-system-identifier",
    UnexpectedCharacterInAttributeName = "unexpected-character-in-attribute-name",
    UnexpectedCharacterInUnquotedAttributeValue = "unexpected-character-in-unquoted-attribute-value",
    UnexpectedEqualsSignBeforeAttributeName = "unexpected-equals-sign-before-attribute-name",
    UnexpectedNullCharacter = "unexpected-null-character",
    UnexpectedSolidusInTag = "unexpected-solidus-in-tag",
    UnknownNamedCharacterReference = "unknown-named-character-reference",
}
