//! Tokens as JSON Lines, for `tagsift tokens` and `tagsift trace`.

use std::io::{self, Write};
use std::ops::Range;

use tagsift::Token;
use tagsift_extract::internal::Json;

/// The pieces of a long text go into one string as they come, so the output does not depend on how
/// the input arrived.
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
