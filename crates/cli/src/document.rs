//! The arguments that say where a single document is and how to read it.

use std::ffi::OsString;
use std::fmt;
use std::fs::File;
use std::io::{self, Read};
use std::path::PathBuf;

use clap::Args;
use tagsift::{Encoding, EncodingHints, Options};

use crate::Failure;

/// A file, or `-` for standard input.
#[derive(Clone)]
pub(crate) struct Input(PathBuf);

impl From<OsString> for Input {
    fn from(path: OsString) -> Self {
        Self(path.into())
    }
}

impl Input {
    fn is_stdin(&self) -> bool {
        self.0.as_os_str() == "-"
    }

    pub(crate) fn open(&self) -> Result<Box<dyn Read>, Failure> {
        if self.is_stdin() {
            return Ok(Box::new(io::stdin().lock()));
        }
        Ok(Box::new(File::open(&self.0).map_err(|error| Failure::input(self, error))?))
    }

    pub(crate) fn read(&self) -> Result<Vec<u8>, Failure> {
        let mut bytes = Vec::new();
        self.open()?.read_to_end(&mut bytes).map_err(|error| Failure::input(self, error))?;
        Ok(bytes)
    }
}

impl fmt::Display for Input {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_stdin() { f.write_str("<stdin>") } else { self.0.display().fmt(f) }
    }
}

#[derive(Args)]
pub(crate) struct Decoding {
    /// The document's HTTP Content-Type header, such as 'text/html; charset=koi8-r'
    #[arg(long, value_name = "HEADER")]
    pub content_type: Option<String>,

    /// Use this encoding, whatever is declared (a byte order mark still wins)
    #[arg(long, value_name = "LABEL", value_parser = encoding)]
    pub encoding: Option<&'static Encoding>,
}

fn encoding(label: &str) -> Result<&'static Encoding, &'static str> {
    Encoding::for_label_no_replacement(label.as_bytes())
        .ok_or("not an encoding of the web; try utf-8, windows-1252, shift_jis, gbk or utf-16le")
}

#[derive(Args)]
pub(crate) struct Reading {
    #[command(flatten)]
    decoding: Decoding,

    /// Read as a browser that runs scripts, for which the content of noscript is text
    #[arg(long)]
    pub scripting: bool,

    /// The document's address, which has no bearing on this command
    #[arg(long, hide = true)]
    url: Option<String>,
}

impl Reading {
    pub(crate) fn hints(&self) -> EncodingHints {
        let Decoding { content_type, encoding } = &self.decoding;
        let hints = EncodingHints::new().content_type(content_type.as_deref().unwrap_or_default());
        encoding.map_or(hints, |encoding| hints.force(encoding))
    }

    pub(crate) fn options(&self) -> Options {
        Options::new().scripting(self.scripting)
    }
}
