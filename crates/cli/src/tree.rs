//! `tagsift tree`: the DOM, in the dump format of the html5lib tests.

use std::io::{self, BufWriter, Write};

use clap::Args;
use tagsift::Namespace;
use tagsift::dom::Parser;
use tagsift_extract::internal::printable;

use crate::Failure;
use crate::document::{Input, Reading};

/// Print a document's DOM, in the format of the html5lib tests
#[derive(Args)]
#[command(after_help = "\
Control characters other than tab and newline are shown as escapes, such as \\u{1b}.

Examples:
  printf '<p>one<b>two<p>three' | tagsift tree
  printf '<td>one<td>two' | tagsift tree --fragment tr")]
pub(crate) struct Tree {
    /// An HTML file, or - for standard input
    #[arg(default_value = "-")]
    file: Input,

    #[command(flatten)]
    reading: Reading,

    /// Read the input as the content of this element, such as td, 'svg path' or 'math mi'
    #[arg(long, value_name = "CONTEXT", value_parser = context)]
    fragment: Option<(Namespace, String)>,

    /// Refuse elements that nest deeper than this; the indentation grows with the square of the depth
    #[arg(long, value_name = "ELEMENTS", default_value_t = 4096)]
    max_depth: usize,
}

fn context(text: &str) -> Result<(Namespace, String), &'static str> {
    let text = text.to_ascii_lowercase();
    let (namespace, name) = match text.split_ascii_whitespace().collect::<Vec<_>>()[..] {
        ["svg", name] => (Namespace::Svg, name),
        ["math", name] => (Namespace::MathMl, name),
        [name] => (Namespace::Html, name),
        _ => (Namespace::Html, ""),
    };
    if !name.starts_with(|first: char| first.is_ascii_alphabetic()) {
        return Err("not the name of an element; try td, 'svg path' or 'math mi'");
    }
    Ok((namespace, name.into()))
}

impl Tree {
    pub(crate) fn run(self) -> Result<(), Failure> {
        let bytes = self.file.read()?;
        let text = tagsift::decode(&bytes, self.reading.hints()).text;
        let mut options = self.reading.options();
        if let Some((namespace, name)) = &self.fragment {
            options = options.fragment(*namespace, name);
        }
        let document =
            Parser::new(options).parse(text).map_err(|error| Failure::input(&self.file, error))?;
        document
            .check_depth(self.max_depth)
            .map_err(|error| Failure::input(&self.file, format!("{error}; see --max-depth")))?;
        let mut out = Printable(BufWriter::with_capacity(64 << 10, io::stdout().lock()));
        write!(out, "{}", document.dump())?;
        Ok(out.flush()?)
    }
}

/// Escapes control characters in what is formatted into it, which comes in whole characters.
struct Printable<W>(W);

impl<W: Write> Write for Printable<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let text = str::from_utf8(bytes).map_err(io::Error::other)?;
        self.0.write_all(printable(text, &['\n', '\t']).as_bytes())?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
