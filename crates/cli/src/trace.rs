//! `tagsift trace`: the state machine, step by step.

use std::io::{self, BufWriter, Write};

use clap::Args;
use tagsift::{Observer, ParseError, Step, Token, Tokenizer};

use crate::Failure;
use crate::document::{Input, Reading};
use crate::token_lines::Lines;

/// Print each step of the state machine, and each token as it is emitted
#[derive(Args)]
#[command(after_help = "\
A step shows the offset, the character, and the state before and after. A character that shows
twice was reconsumed.

Example:
  printf '<input type=\"text\"/>' | tagsift trace")]
pub(crate) struct Trace {
    /// An HTML file, or - for standard input
    #[arg(default_value = "-")]
    file: Input,

    #[command(flatten)]
    reading: Reading,
}

impl Trace {
    pub(crate) fn run(self) -> Result<(), Failure> {
        let bytes = self.file.read()?;
        let text = tagsift::decode(&bytes, self.reading.hints()).text;
        let mut tokenizer = Tokenizer::with_options(&text, self.reading.options());
        let out = BufWriter::with_capacity(64 << 10, io::stdout().lock());
        let mut printer = Printer { text: &text, out, outcome: Ok(()) };
        let mut lines = Lines::default();
        loop {
            let token = tokenizer.next_token_observed(&mut printer);
            std::mem::replace(&mut printer.outcome, Ok(()))?;
            write!(printer.out, "  emit  ")?;
            if token == Token::Eof {
                writeln!(printer.out, r#"{{"type":"eof"}}"#)?;
                return Ok(printer.out.flush()?);
            }
            lines.push(&token, tokenizer.span().start as u64..tokenizer.span().end as u64);
            lines.end_text();
            lines.write_to(&mut printer.out)?;
        }
    }
}

struct Printer<'a, W> {
    text: &'a str,
    out: W,
    outcome: io::Result<()>,
}

impl<W: Write> Observer for Printer<'_, W> {
    fn wants_steps(&self) -> bool {
        true
    }

    fn step(&mut self, step: Step) {
        if self.outcome.is_err() {
            return;
        }
        let Step { offset, from, to, .. } = step;
        let consumed = self.text.get(offset..offset + step.consumed).unwrap_or_default();
        let shown = match step.character {
            None => "EOF".to_owned(),
            Some(_)
                if consumed.len() > 1 && consumed.bytes().all(|byte| byte.is_ascii_graphic()) =>
            {
                format!("{consumed:?}")
            }
            Some(character) => format!("{character:?}"),
        };
        self.outcome = writeln!(self.out, "{offset:>6}  {shown:<5} {from} -> {to}");
    }

    fn error(&mut self, error: ParseError) {
        if self.outcome.is_ok() {
            self.outcome = writeln!(self.out, " error  {}", error.code);
        }
    }
}
