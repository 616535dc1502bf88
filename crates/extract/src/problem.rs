//! What went wrong with an input.

use std::error::Error;
use std::{fmt, io};

/// The kinds of [`Problem`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ProblemKind {
    /// Some bytes are missing or wrong.
    Damaged,
    /// A page is past a limit, or an input is in a format that is not read.
    Refused,
    /// Opening or reading failed.
    Unreadable,
}

/// A part of the input that was lost. Work goes on after it.
///
/// It prints as `file: offset N: cause`, with control characters escaped.
#[derive(Debug)]
pub struct Problem {
    kind: ProblemKind,
    input: String,
    offset: Option<u64>,
    message: String,
    cause: Option<io::Error>,
}

impl Problem {
    pub(crate) fn new(kind: ProblemKind, input: &str, offset: Option<u64>, message: &str) -> Self {
        Self { kind, input: input.into(), offset, message: message.into(), cause: None }
    }

    pub(crate) fn unreadable(input: &str, cause: io::Error) -> Self {
        Self::new(ProblemKind::Unreadable, input, None, "cannot read").caused_by(Some(cause))
    }

    pub(crate) fn caused_by(self, cause: Option<io::Error>) -> Self {
        Self { cause, ..self }
    }

    /// What kind of loss it is.
    pub fn kind(&self) -> ProblemKind {
        self.kind
    }

    /// The name of the input, as in the `source` field of its records.
    pub fn input(&self) -> &str {
        &self.input
    }

    /// Where in the input: the offset of the record, or of the gzip member or zstd frame.
    pub fn offset(&self) -> Option<u64> {
        self.offset
    }

    /// The reader's own error if the input was [`Unreadable`](ProblemKind::Unreadable), or else
    /// the problem itself.
    pub fn into_io_error(mut self) -> Result<io::Error, Self> {
        self.cause.take().ok_or(self)
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let offset = self.offset.map(|offset| format!("offset {offset}: ")).unwrap_or_default();
        let cause = self.cause.as_ref().map(|cause| format!(": {cause}")).unwrap_or_default();
        f.write_str(&crate::escape::printable(
            &format!("{}: {offset}{}{cause}", self.input, self.message),
            &[],
        ))
    }
}

impl Error for Problem {}

/// A problem, as known to code that does not know the input's name.
pub(crate) struct Damage {
    pub(crate) kind: ProblemKind,
    pub(crate) offset: u64,
    pub(crate) message: String,
    pub(crate) cause: Option<io::Error>,
}

impl Damage {
    pub(crate) fn new(offset: u64, message: impl Into<String>) -> Self {
        Self { kind: ProblemKind::Damaged, offset, message: message.into(), cause: None }
    }

    pub(crate) fn in_source(self, source: &str) -> Problem {
        let Self { kind, offset, message, cause } = self;
        Problem { kind, input: source.into(), offset: Some(offset), message, cause }
    }
}

/// The end of a message, for `count` records that were found after damage and not trusted.
pub(crate) fn passed_over(count: u64) -> String {
    match count {
        0 => String::new(),
        _ => format!(
            "; {count} record(s) were passed over, as it cannot be told that they are the \
             archive's own and not the damaged record's content"
        ),
    }
}
