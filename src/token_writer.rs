//! Tokens back to HTML.
//!
//! The writer tokenizes its own output. That tells it whether the next text must be escaped, and
//! whether each token reads back unchanged, so it needs no rules of its own for either.

use std::fmt;

use crate::lexeme::Kind;
use crate::serialize::{self, Form};
use crate::text_stream::TextStream;
use crate::{Error, Options, Tag, Token};

/// Writes the tokens of one document as HTML that reads back as those tokens.
///
/// They may be edited, made up or left out. Text stays text: it is escaped, unless the output so
/// far has opened a `script`, a `style` or the like. Runs of text that meet become one, and CDATA
/// becomes text where no section can hold it. Memory does not grow with the document.
///
/// ```
/// use tagsift::{Token, TokenWriter, Tokenizer};
///
/// let (mut writer, mut html) = (TokenWriter::new(), String::new());
/// for mut token in Tokenizer::new("<P ID=a id=b class='\"'>1 < 2<style>a > b {}</style>") {
///     if let Token::StartTag(tag) = &mut token {
///         tag.attributes = tag.attributes.iter().filter(|it| it.name != "id").collect();
///     }
///     writer.write(&token, &mut html)?;
/// }
/// assert_eq!(html, r#"<p class="&quot;">1 &lt; 2<style>a > b {}</style>"#);
/// # Ok::<(), tagsift::Error>(())
/// ```
pub struct TokenWriter {
    reader: TextStream,
    /// The bytes written so far.
    offset: u64,
    has_failed: bool,
}

impl TokenWriter {
    /// A writer for a whole document that will be read with scripting off.
    pub fn new() -> Self {
        Self::with_options(Options::new())
    }

    /// A writer whose output will be read with `options`. For a browser, turn scripting on.
    ///
    /// [`Options::manual`] is ignored: a parser that reads the output switches modes by itself.
    pub fn with_options(options: Options) -> Self {
        let mut reader = TextStream::new(options.manual(false));
        reader.bounds.max_token_len = usize::MAX;
        Self { reader, offset: 0, has_failed: false }
    }

    /// Appends `token` to `html`, which the caller may empty between calls.
    ///
    /// # Errors
    ///
    /// [`Error::Unwritable`], and the same from then on, with `html` left as it was. HTML has no way
    /// to write `</script>` in a script's text, `-->` in a comment, a space in a name or a tag inside
    /// a `title`. The unchanged tokens of a tokenizer that has the same options, and is not manual,
    /// are refused only past the bounds of [exact modes](crate#exact-modes).
    pub fn write(&mut self, token: &Token, html: &mut String) -> Result<(), Error> {
        let start = html.len();
        self.has_failed = self.has_failed || !self.try_write(token, html);
        if self.has_failed {
            html.truncate(start);
            return Err(Error::Unwritable { offset: self.offset });
        }
        self.offset += (html.len() - start) as u64;
        Ok(())
    }

    fn try_write(&mut self, token: &Token, html: &mut String) -> bool {
        let start = html.len();
        match token {
            Token::Character(text) => return self.try_write_text(text, html),
            Token::Cdata(text) if self.fits_cdata(text) => html.extend(["<![CDATA[", text, "]]>"]),
            Token::Cdata(text) => return self.try_write_text(text, html),
            Token::StartTag(tag) => write_tag(html, "<", tag),
            Token::EndTag(tag) => write_tag(html, "</", tag),
            Token::Comment(text) => serialize::comment(html, text),
            Token::Doctype(doctype) => serialize::doctype(html, doctype, Form::Lossless),
            Token::ProcessingInstruction(instruction) => {
                serialize::processing_instruction(html, &instruction.target, &instruction.data);
            }
            _ => return true,
        }
        self.reads_as(&html[start..], Some(token))
    }

    fn try_write_text(&mut self, text: &str, html: &mut String) -> bool {
        let (start, Some(kind)) = (html.len(), self.text_kind()) else { return false };
        if self.reader.lexer.has_references(kind) {
            serialize::text(html, text, Form::Lossless);
        } else {
            html.push_str(text);
        }
        let written = &html[start..];
        let would_change = kind == Kind::RawText && written.contains(['\0', '\r']);
        !would_change && self.reads_as(written, None) && self.text_kind() == Some(kind)
    }

    /// How text would be read next; `None` inside markup.
    fn text_kind(&self) -> Option<Kind> {
        self.reader.lexer.machine.settled_text().map(|(kind, _)| kind)
    }

    fn fits_cdata(&self, text: &str) -> bool {
        self.reader.lexer.machine.cdata_allowed
            && self.text_kind() == Some(Kind::Text)
            && !text.contains('\r')
            && !text.contains("]]>")
    }

    /// Whether reading `written` gives the token `markup`, if there is one, and no other markup. Text
    /// tokens are passed over, since text that was written earlier comes out only when markup ends it.
    fn reads_as(&mut self, written: &str, mut markup: Option<&Token>) -> bool {
        self.reader.push(written);
        loop {
            match self.reader.advance() {
                Ok(Kind::Text | Kind::RawText) => {}
                Ok(Kind::Pending) => return markup.is_none() && self.reader.lexer.modes.is_exact(),
                Ok(kind) => {
                    let read = self.reader.view().token(kind);
                    if !markup.take().is_some_and(|given| is_same(given, &read)) {
                        return false;
                    }
                }
                Err(_) => return false,
            }
        }
    }
}

fn write_tag(html: &mut String, open: &str, tag: &Tag) {
    let close = if tag.self_closing { "/>" } else { ">" };
    serialize::tag(html, [open, close], &tag.name, tag.attributes.iter(), Form::Lossless);
}

/// Tag names are compared without regard to case, so that a caller may write `foreignObject`.
fn is_same(given: &Token, read: &Token) -> bool {
    match (given, read) {
        (Token::StartTag(given), Token::StartTag(read))
        | (Token::EndTag(given), Token::EndTag(read)) => {
            given.name.eq_ignore_ascii_case(&read.name)
                && given.attributes == read.attributes
                && given.self_closing == read.self_closing
        }
        _ => given == read,
    }
}

impl Default for TokenWriter {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for TokenWriter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TokenWriter").field("offset", &self.offset).finish_non_exhaustive()
    }
}
