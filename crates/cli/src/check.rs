//! `tagsift check`: the tokenizer's parse errors.

use std::io::{self, BufWriter, IsTerminal, Write};

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use clap::Args;
use tagsift::{Location, Locator, Observer, ParseError, Token, Tokenizer};
use tagsift_extract::internal::{Json, printable};

use crate::Failure;
use crate::document::{Input, Reading};

/// How many characters of the source line are shown on each side of an error.
const CONTEXT: usize = 48;

/// Print the tokenizer's parse errors; exit with 1 if there are any
#[derive(Args)]
#[command(after_help = "\
Each error is printed as file:line:column: code, and on a terminal with its source line.

Examples:
  tagsift check site/*.html
  tagsift check --json page.html")]
pub(crate) struct Check {
    /// HTML files, or - for standard input
    #[arg(default_value = "-")]
    files: Vec<Input>,

    /// Print each error as a JSON object with file, line, column, offset and code
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    reading: Reading,
}

#[derive(Clone, Copy)]
enum Style {
    Plain,
    Terminal,
    Json,
}

impl Check {
    pub(crate) fn run(self) -> Result<(), Failure> {
        let style = match (self.json, io::stdout().is_terminal()) {
            (true, _) => Style::Json,
            (_, true) => Style::Terminal,
            _ => Style::Plain,
        };
        let mut out = BufWriter::with_capacity(64 << 10, io::stdout().lock());
        let mut clean = true;
        for file in &self.files {
            match self.check(file, style, &mut out) {
                Ok(no_errors) => clean &= no_errors,
                Err(failure @ Failure::Input(_)) => {
                    failure.report();
                    clean = false;
                }
                // Only errors are printed, so a failure to print means that there were some.
                Err(failure) => return Err(failure.after_problems()),
            }
        }
        out.flush().map_err(|error| Failure::Output(error).after_problems())?;
        if clean { Ok(()) } else { Err(Failure::Reported) }
    }

    /// Returns whether `file` is free of errors.
    fn check(&self, file: &Input, style: Style, out: &mut impl Write) -> Result<bool, Failure> {
        let bytes = file.read()?;
        let text = tagsift::decode(&bytes, self.reading.hints()).text;
        let name = file.to_string();
        let mut report = Report {
            shown_name: &printable(&name, &[]),
            name: &name,
            text: &text,
            locator: Locator::new(&text),
            style,
            out,
            outcome: Ok(true),
        };
        let mut tokenizer = Tokenizer::with_options(&text, self.reading.options());
        while report.outcome.is_ok() && tokenizer.next_token_observed(&mut report) != Token::Eof {}
        Ok(report.outcome?)
    }
}

struct Report<'a, W> {
    name: &'a str,
    shown_name: &'a str,
    text: &'a str,
    locator: Locator<'a>,
    style: Style,
    out: W,
    /// Whether there has been no parse error so far, or why one could not be printed.
    outcome: io::Result<bool>,
}

impl<W: Write> Observer for Report<'_, W> {
    fn error(&mut self, error: ParseError) {
        if self.outcome.is_ok() {
            self.outcome = self.print(error).map(|()| false);
        }
    }
}

impl<W: Write> Report<'_, W> {
    fn print(&mut self, error: ParseError) -> io::Result<()> {
        let location = self.locator.locate(error.offset);
        let heading = format_args!("{}:{location}: {}", self.shown_name, error.code);
        match self.style {
            Style::Plain => writeln!(self.out, "{heading}"),
            Style::Terminal => {
                writeln!(self.out, "{heading}\n{}", excerpt(self.text, error.offset, location))
            }
            Style::Json => {
                let mut file = Json::default();
                file.raw(r#"{"file":"#);
                file.string(self.name);
                file.write_to(&mut self.out)?;
                let (Location { line, column }, ParseError { offset, code, .. }) =
                    (location, error);
                writeln!(
                    self.out,
                    r#","line":{line},"column":{column},"offset":{offset},"code":"{code}"}}"#
                )
            }
        }
    }
}

/// The source line around `offset`, with a caret.
fn excerpt(text: &str, offset: usize, location: Location) -> String {
    let in_line = |character: &char| !matches!(character, '\n' | '\r');
    let (before, after) = text.split_at(offset);
    let before_len: usize =
        before.chars().rev().take_while(in_line).take(CONTEXT).map(char::len_utf8).sum();
    let after: String = after.chars().take_while(in_line).take(CONTEXT).collect();
    let before = printable(&before[offset - before_len..], &['\t']);
    let line = format!("{before}{}", printable(&after, &['\t']));

    let snippet = Snippet::source(&line)
        .line_start(location.line as usize)
        .annotation(AnnotationKind::Primary.span(before.len()..before.len()));
    let plain = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
    let renderer = if plain { Renderer::plain() } else { Renderer::styled() };
    renderer.render(&[Group::with_level(Level::ERROR).element(snippet)])
}
