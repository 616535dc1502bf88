//! A DOM from our tokens and html5ever's tree builder (feature `html5ever`).
//!
//! Any [`TreeSink`] works, so a program on scraper or dom_query changes one line:
//!
//! ```
//! use scraper::{Html, HtmlTreeSink, Selector};
//!
//! // Was: Html::parse_document(html)
//! let page = tagsift::dom::parse_document(HtmlTreeSink::new(Html::new_document()), "<p><a>hi")?;
//! assert_eq!(page.select(&Selector::parse("p > a").unwrap()).count(), 1);
//! # Ok::<(), tagsift::Error>(())
//! ```
//!
//! The tree builder has no processing-instruction node, so those arrive as comments. The sink is
//! told of the tree builder's parse errors; [`parse_errors`](crate::parse_errors) has the
//! tokenizer's.

mod names;

pub use html5ever;
use html5ever::tendril::StrTendril;
use html5ever::tokenizer::states::RawKind;
use html5ever::tokenizer::{self as theirs, TagKind, TokenSink, TokenSinkResult};
use html5ever::tree_builder::{TreeBuilder, TreeBuilderOpts, TreeSink, create_element};
use html5ever::{QualName, ns};
use names::Names;

use crate::modes::Gauge;
use crate::unescape::{self, Context};
use crate::{Error, Namespace, Options, RawTextMode, Tag, Token, Tokenizer};

/// html5ever's strings hold 2 GiB, and decoding can make text three times as long.
const MAX_LEN: usize = 512 << 20;

/// How a DOM is built.
#[derive(Clone, Copy)]
pub struct DomOptions {
    /// The tree builder's options. Its scripting flag, on by default, rules the tokenizer too.
    pub tree_builder: TreeBuilderOpts,
    /// The deepest nesting allowed, 4,096 by default and 100,000 at most. The tree builder's time
    /// grows with the square of the depth.
    pub max_depth: usize,
}

impl Default for DomOptions {
    fn default() -> Self {
        Self { tree_builder: TreeBuilderOpts::default(), max_depth: 4096 }
    }
}

/// Parses a document into `sink` with the default options.
///
/// # Errors
///
/// A document that the tree builder could not build in linear time and memory: see [`Error`].
pub fn parse_document<S: TreeSink>(sink: S, html: &str) -> Result<S::Output, Error> {
    DomOptions::default().parse_document(sink, html)
}

/// Parses the content of a `context` element into `sink` with the default options.
///
/// # Errors
///
/// As [`parse_document`].
pub fn parse_fragment<S: TreeSink>(
    sink: S,
    html: &str,
    context: QualName,
) -> Result<S::Output, Error> {
    DomOptions::default().parse_fragment(sink, html, context)
}

impl DomOptions {
    /// [`parse_document`] with these options.
    pub fn parse_document<S: TreeSink>(self, sink: S, html: &str) -> Result<S::Output, Error> {
        self.build(TreeBuilder::new(sink, self.tree_builder), html, Options::new())
    }

    /// [`parse_fragment`] with these options.
    pub fn parse_fragment<S: TreeSink>(
        self,
        sink: S,
        html: &str,
        context: QualName,
    ) -> Result<S::Output, Error> {
        let namespace = match context.ns {
            ns!(svg) => Namespace::Svg,
            ns!(mathml) => Namespace::MathMl,
            _ => Namespace::Html,
        };
        let options = Options::new().fragment(namespace, &context.local);
        let context = create_element(&sink, context, Vec::new());
        self.build(
            TreeBuilder::new_for_fragment(sink, context, None, self.tree_builder),
            html,
            options,
        )
    }

    fn build<S: TreeSink>(
        self,
        builder: TreeBuilder<S::Handle, S>,
        html: &str,
        options: Options,
    ) -> Result<S::Output, Error> {
        if html.len() > MAX_LEN {
            return Err(Error::DocumentTooLong { limit: MAX_LEN });
        }
        // html5ever's own tokenizer drops a byte order mark too.
        let html = html.strip_prefix('\u{FEFF}').unwrap_or(html);
        let options = options.scripting(self.tree_builder.scripting_enabled);
        let mut gauge = Gauge::new(&options, self.max_depth);
        let mut tokenizer = Tokenizer::with_options(html, options.manual(true));
        let mut bridge = Bridge { builder, names: Names::new(html.len()) };
        loop {
            tokenizer.set_cdata_allowed(
                bridge.builder.adjusted_current_node_present_but_not_in_html_namespace(),
            );
            let position = tokenizer.position();
            let Some(token) = tokenizer.next() else {
                // An instruction that the input's end cuts off is no token, but was a comment.
                bridge.instruction(html[position..].trim_start_matches("</>"));
                break;
            };
            gauge.measure(tokenizer.found())?;
            bridge.hand_over(token, &mut tokenizer)?;
        }
        bridge.send(theirs::EOFToken);
        bridge.builder.end();
        Ok(bridge.builder.sink.finish())
    }
}

struct Bridge<'a, S: TreeSink> {
    builder: TreeBuilder<S::Handle, S>,
    names: Names<'a>,
}

impl<'a, S: TreeSink> Bridge<'a, S> {
    #[inline(always)]
    fn hand_over(&mut self, token: Token<'a>, tokenizer: &mut Tokenizer<'a>) -> Result<(), Error> {
        match token {
            Token::Character(text) | Token::Cdata(text) => self.text(&text),
            Token::StartTag(tag) => {
                let converted = self.tag(TagKind::StartTag, &tag)?;
                if let Some(mode) = self.send(converted) {
                    tokenizer.set_raw_text_mode(mode, &tag.name);
                }
            }
            Token::EndTag(tag) => {
                let converted = self.tag(TagKind::EndTag, &tag)?;
                self.send(converted);
            }
            Token::Comment(text) => _ = self.send(theirs::CommentToken(tendril(&text))),
            Token::ProcessingInstruction(_) => self.instruction(tokenizer.source()),
            Token::Doctype(doctype) => {
                self.send(theirs::DoctypeToken(theirs::Doctype {
                    name: Some(tendril(&doctype.name)).filter(|name| !name.is_empty()),
                    public_id: doctype.public_id.as_deref().map(tendril),
                    system_id: doctype.system_id.as_deref().map(tendril),
                    force_quirks: doctype.force_quirks,
                }));
            }
            Token::Eof | Token::Never(_) => {}
        }
        Ok(())
    }

    /// Returns the raw-text mode that the tree builder asks for.
    fn send(&self, token: theirs::Token) -> Option<RawTextMode> {
        match self.builder.process_token(token, 1) {
            TokenSinkResult::Plaintext => Some(RawTextMode::Plaintext),
            TokenSinkResult::RawData(RawKind::Rcdata) => Some(RawTextMode::Rcdata),
            TokenSinkResult::RawData(RawKind::Rawtext) => Some(RawTextMode::Rawtext),
            TokenSinkResult::RawData(_) => Some(RawTextMode::ScriptData),
            _ => None,
        }
    }

    /// If `source` is a processing instruction, sends the comment that html5ever reads there.
    fn instruction(&self, source: &str) {
        if source.starts_with("<?") {
            let written = source[1..].strip_suffix('>').unwrap_or(&source[1..]);
            let text = unescape::text(written, 0..written.len(), Context::Raw, true);
            self.send(theirs::CommentToken(tendril(&text)));
        }
    }

    /// The tree builder wants each NUL as a token of its own.
    fn text(&self, mut text: &str) {
        while let Some(nul) = memchr::memchr(0, text.as_bytes()) {
            if nul > 0 {
                self.send(theirs::CharacterTokens(tendril(&text[..nul])));
            }
            self.send(theirs::NullCharacterToken);
            text = &text[nul + 1..];
        }
        if !text.is_empty() {
            self.send(theirs::CharacterTokens(tendril(text)));
        }
    }

    #[inline(always)]
    fn tag(&mut self, kind: TagKind, tag: &Tag<'a>) -> Result<theirs::Token, Error> {
        let written = tag.attributes.written_len();
        let mut attrs = Vec::with_capacity(written);
        for attribute in &tag.attributes {
            let name = QualName::new(None, ns!(), self.names.atom(&attribute.name)?);
            attrs.push(html5ever::Attribute { name, value: tendril(&attribute.value) });
        }
        Ok(theirs::TagToken(theirs::Tag {
            kind,
            name: self.names.atom(&tag.name)?,
            self_closing: tag.self_closing,
            had_duplicate_attributes: attrs.len() < written,
            attrs,
        }))
    }
}

fn tendril(text: &str) -> StrTendril {
    StrTendril::from_slice(text)
}
