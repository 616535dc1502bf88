//! `tagsift tokens`: one JSON object for each token.

use std::io::{self, Write};

use clap::Args;
use tagsift::Stream;

use crate::Failure;
use crate::document::{Input, Reading};
use crate::token_lines::Lines;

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

    /// A `tagsift::Reader` would hide where the chunks end, which is where output is written.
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
