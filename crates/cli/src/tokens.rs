//! `tagsift tokens`: a JSON object a token.

use std::io::{self, Write};
use std::ops::Range;

use clap::Args;
use tagsift::{Stream, Token};
use tagsift_extract::internal::Json;

use crate::Failure;
use crate::document::{Input, Reading};

const CHUNK: usize = 64 << 10;

/// Print a document's tokens, one JSON object a line
#[derive(Args)]
#[command(after_help = "\
Examples:
  tagsift tokens page.html
  curl -s https://example.com | tagsift tokens | jq -r 'select(.name == \"a\").attributes.href'")]
pub(crate) struct Tokens {
    /// An HTML file of any size, or - for standard input
    #[arg(default_value = "-")]
    file: Input,

    #[command(flatten)]
    reading: Reading,

    /// Refuse a single tag or comment that is longer than this
    #[arg(long, value_name = "BYTES", default_value_t = Stream::DEFAULT_MAX_TOKEN_LEN)]
    max_token_len: usize,
}

impl Tokens {
    pub(crate) fn run(self) -> Result<(), Failure> {
        let (mut lines, mut out) = (Lines::default(), io::stdout().lock());
        let outcome = self.copy(&mut lines, &mut out);
        lines.end_text();
        let written = lines.write_to(&mut out);
        outcome.and(written.map_err(Failure::from))
    }

    fn copy(&self, lines: &mut Lines, out: &mut impl Write) -> Result<(), Failure> {
        let mut source = self.file.open()?;
        let mut stream = Stream::with_options(self.reading.options(), self.reading.hints())
            .max_token_len(self.max_token_len);
        let too_long = |error| Failure::input(&self.file, format!("{error}; see --max-token-len"));
        let mut chunk = vec![0; CHUNK];
        loop {
            let len = match source.read(&mut chunk) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                result => result.map_err(|error| Failure::input(&self.file, error))?,
            };
            if len == 0 {
                stream.finish()
            } else {
                stream.feed(&chunk[..len])
            }
            while let Some(found) = stream.next_spanned().map_err(too_long)? {
                lines.push(&found.token, found.span);
            }
            if len == 0 {
                return Ok(());
            }
            lines.write_to(out)?;
        }
    }
}

/// Tokens as JSON Lines. The pieces of a long text are joined without being held, so the output
/// does not depend on how the input arrived.
#[derive(Default)]
pub(crate) struct Lines {
    json: Json,
    /// The span so far of the text whose string is still open.
    text: Option<Range<u64>>,
}

impl Lines {
    #[inline]
    pub(crate) fn push(&mut self, token: &Token, span: Range<u64>) {
        if let Token::Character(piece) = token {
            match &mut self.text {
                Some(text) => text.end = span.end,
                None => {
                    self.json.raw(r#"{"type":"character","data":""#);
                    self.text = Some(span);
                }
            }
            return self.json.inside_string(piece);
        }
        self.end_text();
        match token {
            Token::StartTag(tag) => {
                self.field(r#"{"type":"start_tag","name":"#, &tag.name);
                self.json.raw(r#","attributes":{"#);
                for attribute in &tag.attributes {
                    self.json.string(&attribute.name);
                    self.field(":", &attribute.value);
                    self.json.raw(",");
                }
                self.json.close(r#"},"self_closing":"#);
                self.json.raw(if tag.self_closing { "true" } else { "false" });
            }
            Token::EndTag(tag) => self.field(r#"{"type":"end_tag","name":"#, &tag.name),
            Token::Comment(data) => self.field(r#"{"type":"comment","data":"#, data),
            Token::Cdata(data) => self.field(r#"{"type":"cdata","data":"#, data),
            Token::ProcessingInstruction(instruction) => {
                self.field(r#"{"type":"processing_instruction","target":"#, &instruction.target);
                self.field(r#","data":"#, &instruction.data);
            }
            Token::Doctype(doctype) => {
                self.field(r#"{"type":"doctype","name":"#, &doctype.name);
                for (key, id) in [
                    (r#","public_id":"#, &doctype.public_id),
                    (r#","system_id":"#, &doctype.system_id),
                ] {
                    self.json.raw(key);
                    match id {
                        Some(id) => self.json.string(id),
                        None => self.json.raw("null"),
                    }
                }
                self.json.raw(r#","force_quirks":"#);
                self.json.raw(if doctype.force_quirks { "true" } else { "false" });
            }
            _ => return,
        }
        self.end_line(span);
    }

    #[inline]
    fn field(&mut self, opening: &str, text: &str) {
        self.json.raw(opening);
        self.json.string(text);
    }

    #[inline]
    pub(crate) fn end_text(&mut self) {
        if let Some(span) = self.text.take() {
            self.json.raw("\"");
            self.end_line(span);
        }
    }

    #[inline]
    fn end_line(&mut self, span: Range<u64>) {
        self.json.raw(r#","span":["#);
        self.json.number(span.start);
        self.json.raw(",");
        self.json.number(span.end);
        self.json.raw("]}\n");
    }

    pub(crate) fn write_to(&mut self, out: &mut impl Write) -> io::Result<()> {
        self.json.write_to(out)
    }
}
