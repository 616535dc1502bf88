//! A token as positions in the input, and the step from that to a [`Token`].
//!
//! That step is inlined into callers, so what they do not read of a token is never built.

use std::borrow::Cow;
use std::ops::Range;

use crate::attributes::Source;
use crate::attributes::slots::Slots;
use crate::element::Name;
use crate::unescape::{self, Context, Rewritten};
use crate::{Attributes, Doctype, ProcessingInstruction, RawTextMode, SimdLevel, Tag, Token, word};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
    Pending,
}

impl Kind {
    /// Of the tag whose name starts `name_start` bytes into it.
    #[inline(always)]
    pub(crate) fn tag(name_start: usize) -> Self {
        if name_start == "<".len() { Self::StartTag } else { Self::EndTag }
    }
}

/// Each kind of token sets only the fields that it has. Parts are counted from `span.start`.
#[derive(Clone)]
pub(crate) struct Lexeme {
    pub kind: Kind,
    pub span: Range<usize>,
    /// Whether the text, or a tag's name, may differ from its source.
    pub dirty: bool,
    /// Of a tag or DOCTYPE, or the target of a processing instruction.
    pub name: Range<usize>,
    pub slots: Slots,
    pub self_closing: bool,
    /// The eight bytes from the start of a tag's name, packed. Not set for an end tag that the
    /// machine found.
    pub name_word: u64,
    /// Of a comment, CDATA section or processing instruction.
    pub data: Range<usize>,
    /// Public and system.
    pub identifiers: [Option<Range<usize>>; 2],
    pub force_quirks: bool,
    /// The mode last entered, which is that of raw text.
    pub raw_mode: Option<RawTextMode>,
    /// The vector instructions that find and decode every token.
    pub level: SimdLevel,
}

impl Lexeme {
    #[inline]
    pub(crate) fn new(level: SimdLevel) -> Self {
        Self {
            kind: Kind::Pending,
            span: 0..0,
            dirty: false,
            name: 0..0,
            slots: Slots::default(),
            self_closing: false,
            name_word: 0,
            data: 0..0,
            identifiers: [None, None],
            force_quirks: false,
            raw_mode: None,
            level,
        }
    }

    /// The name of this tag, if that can be told without its source.
    #[inline(always)]
    pub(crate) fn short_tag_name(&self) -> Option<Name> {
        let len = self.name.end - self.name.start;
        (!self.dirty && (1..=8).contains(&len)).then(|| Name::short(word::cut(self.name_word, len)))
    }

    /// How this run of raw text is decoded.
    #[inline]
    pub(crate) fn raw_text_context(&self) -> Context {
        if self.raw_mode == Some(RawTextMode::Rcdata) { Context::Rcdata } else { Context::Raw }
    }
}

/// A lexeme with its input: a token of which nothing is decoded until it is asked for.
#[derive(Clone, Copy)]
pub(crate) struct TokenView<'l, 'a> {
    pub lexeme: &'l Lexeme,
    pub input: &'a str,
}

impl<'a> TokenView<'_, 'a> {
    /// `kind` is the lexeme's. Where the caller passes a constant, only one arm is compiled.
    #[inline(always)]
    pub(crate) fn token(self, kind: Kind) -> Token<'a> {
        self.token_or_end(kind).unwrap_or(Token::Eof)
    }

    /// `None` at the end of the input, or of the bytes so far.
    #[inline(always)]
    pub(crate) fn token_or_end(self, kind: Kind) -> Option<Token<'a>> {
        // Three tests predict better than one jump through a table.
        match kind {
            Kind::Text => Some(Token::Character(self.text())),
            Kind::StartTag => Some(Token::StartTag(self.start_tag())),
            Kind::EndTag => Some(Token::EndTag(self.tag::<2>())),
            _ => {
                let (first, rare) = rare(self.lexeme, self.input, kind)?;
                let first = first.into();
                Some(match rare {
                    Rare::RawText => Token::Character(first),
                    Rare::Comment => Token::Comment(first),
                    Rare::Cdata => Token::Cdata(first),
                    Rare::Doctype([public_id, system_id], force_quirks) => {
                        Token::Doctype(Doctype { name: first, public_id, system_id, force_quirks })
                    }
                    Rare::Instruction(data) => {
                        Token::ProcessingInstruction(ProcessingInstruction { target: first, data })
                    }
                })
            }
        }
    }

    #[inline(always)]
    pub(crate) fn source(self) -> &'a str {
        &self.input[self.lexeme.span.clone()]
    }

    #[inline(always)]
    pub(crate) fn text(self) -> Cow<'a, str> {
        let Lexeme { span, dirty, level, .. } = self.lexeme;
        unescape::text(self.input, span.clone(), *dirty, Context::Data, || *level)
    }

    /// The characters of text, raw text or a CDATA section.
    pub(crate) fn characters(self) -> Cow<'a, str> {
        match self.lexeme.kind {
            Kind::RawText => self.decode(0..self.lexeme.span.len(), self.lexeme.raw_text_context()),
            Kind::Cdata => self.data(Context::Cdata),
            _ => self.text(),
        }
    }

    #[inline(always)]
    fn data(self, context: Context) -> Cow<'a, str> {
        self.decode(self.lexeme.data.clone(), context)
    }

    #[inline(always)]
    pub(crate) fn name(self) -> Cow<'a, str> {
        unescape::name(&self.source()[self.lexeme.name.clone()], self.lexeme.dirty)
    }

    /// The name of this tag, as tree construction compares it.
    #[inline(always)]
    pub(crate) fn tag_name(self) -> Name {
        self.lexeme.short_tag_name().unwrap_or_else(|| decoded_tag_name(self.lexeme, self.input))
    }

    #[inline(always)]
    pub(crate) fn attributes(self) -> Attributes<'a> {
        Attributes::written(Source {
            input: &self.input[self.lexeme.span.start..],
            slots: self.lexeme.slots,
        })
    }

    #[inline(always)]
    pub(crate) fn start_tag(self) -> Tag<'a> {
        self.tag::<1>()
    }

    #[inline(always)]
    fn tag<const NAME_START: usize>(self) -> Tag<'a> {
        let Lexeme { span, name, dirty, self_closing, slots, .. } = self.lexeme;
        let input = &self.input[span.start..];
        let name = unescape::name(&input[NAME_START..name.end], *dirty);
        Tag {
            name,
            attributes: Attributes::written(Source { input, slots: *slots }),
            self_closing: *self_closing,
        }
    }

    pub(crate) fn doctype(self) -> Doctype<'a> {
        let [public_id, system_id] =
            self.lexeme.identifiers.clone().map(|range| Some(self.decode(range?, Context::Raw)));
        Doctype { name: self.name(), public_id, system_id, force_quirks: self.lexeme.force_quirks }
    }

    #[inline(always)]
    fn decode(self, part: Range<usize>, context: Context) -> Cow<'a, str> {
        let Lexeme { span, dirty, level, .. } = self.lexeme;
        unescape::text(&self.input[span.start..], part, *dirty, context, || *level)
    }
}

#[inline(never)]
fn decoded_tag_name(lexeme: &Lexeme, input: &str) -> Name {
    let token = TokenView { lexeme, input };
    let written = &token.source().as_bytes()[token.lexeme.name.clone()];
    if written.len() > 8 || written.contains(&0) {
        return Name::new(&token.name());
    }
    Name::short(word::to_ascii_lowercase(word::pack(written)))
}

/// The other tokens, less their first string. They are made by a call, which keeps the caller's loop
/// small. If that call returned a [`Token`], the compiler would pass every token through its
/// result's memory, which costs a loop over tokens 12%.
enum Rare<'a> {
    RawText,
    Comment,
    Cdata,
    Doctype([Option<Cow<'a, str>>; 2], bool),
    Instruction(Cow<'a, str>),
}

#[inline(never)]
fn rare<'a>(lexeme: &Lexeme, input: &'a str, kind: Kind) -> Option<(Rewritten<'a>, Rare<'a>)> {
    let token = TokenView { lexeme, input };
    let (first, rare) = match kind {
        Kind::RawText => (token.characters(), Rare::RawText),
        Kind::Comment => (token.data(Context::Raw), Rare::Comment),
        Kind::Cdata => (token.characters(), Rare::Cdata),
        Kind::Doctype => {
            let Doctype { name, public_id, system_id, force_quirks } = token.doctype();
            (name, Rare::Doctype([public_id, system_id], force_quirks))
        }
        Kind::Instruction => {
            let target = Cow::Borrowed(&token.source()[lexeme.name.clone()]);
            (target, Rare::Instruction(token.data(Context::Raw)))
        }
        _ => return None,
    };
    let first = match first {
        Cow::Borrowed(text) => Rewritten::Borrowed(text),
        Cow::Owned(text) => Rewritten::Owned(text),
    };
    Some((first, rare))
}
