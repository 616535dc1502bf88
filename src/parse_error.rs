//! The ways in which input can break the rules of the standard's tokenizer.

use std::fmt;

/// A [parse error](https://html.spec.whatwg.org/multipage/parsing.html#parse-errors) of the tokenizer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ParseError {
    /// What is wrong.
    pub code: ErrorCode,
    /// The byte offset of the character at which the machine noticed.
    pub offset: usize,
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
