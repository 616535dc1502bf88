//! The tokens that callers see.
//!
//! A string is [`Cow::Borrowed`] unless it differs from the source, and often even then.

use std::borrow::Cow;
use std::convert::Infallible;

use crate::Attributes;
use crate::static_strings::{own, own_name, own_text};

/// One token of the [standard's tokenizer](https://html.spec.whatwg.org/multipage/parsing.html#tokenization).
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Token<'a> {
    /// `<!DOCTYPE html>`
    Doctype(Doctype<'a>),
    /// `<a href="/">`
    StartTag(Tag<'a>),
    /// `</a>`. Its attributes and slash, if any, are errors, and are kept as the standard keeps them.
    EndTag(Tag<'a>),
    /// The text of `<!--a comment-->`, or of markup that the standard reads as one.
    Comment(Cow<'a, str>),
    /// The text of `<![CDATA[a section]]>`, which exists only in SVG and MathML.
    Cdata(Cow<'a, str>),
    /// A run of text, with character references decoded and newlines normalised.
    Character(Cow<'a, str>),
    /// `<?target data?>`
    ProcessingInstruction(ProcessingInstruction<'a>),
    /// The end of the input.
    Eof,
    #[doc(hidden)]
    Never(Never),
}

/// A variant that cannot be made, and is there for the layout of [`Token`].
///
/// It is the largest, so the compiler keeps the discriminant in the spare values of its last word, and
/// a [`Tag`] starts at the token's first byte. A `match` by value can then use the tag where it
/// lies. Copying it out just after it was written stalls the CPU, and costs such a loop 4%.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[repr(C)]
pub struct Never([u8; size_of::<Tag>()], SpareValues, Infallible);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[repr(u64)]
#[expect(dead_code, reason = "only its layout is used")]
enum SpareValues {
    Zero,
}

/// A start or end tag.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Tag<'a> {
    /// In ASCII lower case, in SVG too.
    pub name: Cow<'a, str>,
    /// In source order, without repeated names.
    pub attributes: Attributes<'a>,
    /// Whether the tag ends in `/>`. That closes the element only in SVG and MathML.
    pub self_closing: bool,
}

/// A document type declaration.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Doctype<'a> {
    /// In ASCII lower case; empty when missing.
    pub name: Cow<'a, str>,
    /// The quoted string after `PUBLIC`.
    pub public_id: Option<Cow<'a, str>>,
    /// The quoted string after `SYSTEM` or after the public identifier.
    pub system_id: Option<Cow<'a, str>>,
    /// Whether the declaration is so malformed that the document is in quirks mode.
    pub force_quirks: bool,
}

/// A processing instruction.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct ProcessingInstruction<'a> {
    /// The name after `<?`, in its own case.
    pub target: Cow<'a, str>,
    /// What follows the target and its white space, up to `?>` or `>`.
    pub data: Cow<'a, str>,
}

impl Token<'_> {
    /// Copies what the token borrows, so that it outlives the input.
    #[inline(always)]
    pub fn into_owned(self) -> Token<'static> {
        match self {
            Self::Doctype(doctype) => Token::Doctype(doctype.into_owned()),
            Self::StartTag(tag) => Token::StartTag(tag.into_owned()),
            Self::EndTag(tag) => Token::EndTag(tag.into_owned()),
            Self::Comment(text) => Token::Comment(own(text)),
            Self::Cdata(text) => Token::Cdata(own(text)),
            Self::Character(text) => Token::Character(own_text(text)),
            Self::ProcessingInstruction(pi) => Token::ProcessingInstruction(pi.into_owned()),
            Self::Eof => Token::Eof,
        }
    }
}

impl Tag<'_> {
    /// Copies what the tag borrows.
    #[inline(always)]
    pub fn into_owned(self) -> Tag<'static> {
        Tag {
            name: own_name(self.name),
            attributes: self.attributes.into_owned(),
            self_closing: self.self_closing,
        }
    }
}

impl Doctype<'_> {
    /// Copies what the declaration borrows.
    pub fn into_owned(self) -> Doctype<'static> {
        Doctype {
            name: own(self.name),
            public_id: self.public_id.map(own),
            system_id: self.system_id.map(own),
            force_quirks: self.force_quirks,
        }
    }
}

impl ProcessingInstruction<'_> {
    /// Copies what the instruction borrows.
    pub fn into_owned(self) -> ProcessingInstruction<'static> {
        ProcessingInstruction { target: own(self.target), data: own(self.data) }
    }
}
