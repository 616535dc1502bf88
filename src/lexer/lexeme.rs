//! A token as positions in the input, and the step from that to a [`Token`].
//!
//! That step is inlined into callers, so what they do not read of a token is never built.

use std::borrow::Cow;
use std::ops::Range;

use crate::attributes::Source;
use crate::attributes::split::Slots;
use crate::unescape::{self, Context};
use crate::{Attributes, Doctype, ProcessingInstruction, RawTextMode, SimdLevel, Tag, Token};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Kind {
    Text,
    StartTag,
    EndTag,
    RawText,
    Comment,
    Cdata,
    Doctype,
    Instruction,
    Eof,
    /// No token yet: more input is needed.
    #[default]
    Pending,
}

/// Each kind of token sets only the fields that it has. Parts are counted from `span.start`.
#[derive(Clone, Default)]
pub(crate) struct Lexeme {
    pub kind: Kind,
    pub span: Range<usize>,
    /// Whether the text, or a tag's name, may differ from its source.
    pub dirty: bool,
    /// Of a tag or DOCTYPE, or the target of a processing instruction.
    pub name: Range<usize>,
    pub slots: Slots,
    pub self_closing: bool,
    /// Of a comment, CDATA section or processing instruction.
    pub data: Range<usize>,
    /// Public and system.
    pub identifiers: [Option<Range<usize>>; 2],
    pub force_quirks: bool,
}

/// A lexeme with what it takes to read it.
#[derive(Clone, Copy)]
pub(crate) struct Found<'l, 'a> {
    pub lexeme: &'l Lexeme,
    pub input: &'a str,
    pub level: SimdLevel,
    pub raw_mode: RawTextMode,
}

impl<'a> Found<'_, 'a> {
    /// `kind` is the lexeme's. Callers have it in a register.
    #[inline(always)]
    pub(crate) fn token(self, kind: Kind) -> Token<'a> {
        match kind {
            Kind::Text => Token::Character(self.text()),
            Kind::StartTag => Token::StartTag(self.tag()),
            Kind::EndTag => Token::EndTag(self.tag()),
            Kind::RawText => Token::Character(self.decode(self.source(), self.raw_context())),
            Kind::Comment => Token::Comment(self.data(Context::Raw)),
            Kind::Cdata => Token::Cdata(self.data(Context::Cdata)),
            Kind::Doctype => Token::Doctype(self.doctype()),
            Kind::Instruction => Token::ProcessingInstruction(ProcessingInstruction {
                target: Cow::Borrowed(&self.source()[self.lexeme.name.clone()]),
                data: self.data(Context::Raw),
            }),
            Kind::Eof | Kind::Pending => Token::Eof,
        }
    }

    #[inline(always)]
    pub(crate) fn source(self) -> &'a str {
        &self.input[self.lexeme.span.clone()]
    }

    #[inline(always)]
    pub(crate) fn text(self) -> Cow<'a, str> {
        self.decode(self.source(), Context::Data)
    }

    #[inline(always)]
    pub(crate) fn data(self, context: Context) -> Cow<'a, str> {
        self.decode(&self.source()[self.lexeme.data.clone()], context)
    }

    #[inline(always)]
    pub(crate) fn name(self) -> Cow<'a, str> {
        unescape::name(&self.source()[self.lexeme.name.clone()], self.lexeme.dirty)
    }

    #[inline(always)]
    pub(crate) fn attributes(self) -> Attributes<'a> {
        Attributes::written(Source {
            text: self.source(),
            name_end: self.lexeme.name.end,
            slots: self.lexeme.slots,
            level: self.level,
        })
    }

    #[inline(always)]
    pub(crate) fn tag(self) -> Tag<'a> {
        let (attributes, self_closing) = (self.attributes(), self.lexeme.self_closing);
        Tag { name: self.name(), attributes, self_closing }
    }

    #[inline(always)]
    pub(crate) fn doctype(self) -> Doctype<'a> {
        let identifier = |index: usize| {
            let range = self.lexeme.identifiers[index].clone()?;
            Some(self.decode(&self.source()[range], Context::Raw))
        };
        Doctype {
            name: self.name(),
            public_id: identifier(0),
            system_id: identifier(1),
            force_quirks: self.lexeme.force_quirks,
        }
    }

    #[inline(always)]
    fn raw_context(self) -> Context {
        if self.raw_mode == RawTextMode::Rcdata { Context::Rcdata } else { Context::Raw }
    }

    #[inline(always)]
    fn decode(self, written: &'a str, context: Context) -> Cow<'a, str> {
        unescape::text(self.level, written, context, self.lexeme.dirty)
    }
}
