//! An error that keeps its kind on the way up through decompressors and containers.

use std::error::Error;
use std::{fmt, io};

use crate::{Problem, ProblemKind};

/// Libraries pass an [`io::Error`] through, so it travels inside one. What they add themselves is
/// thereby known to be damage, and not a failure to read.
#[derive(Debug)]
pub(crate) struct Fault {
    pub(crate) kind: ProblemKind,
    pub(crate) message: String,
    /// The reader's own error.
    pub(crate) cause: Option<io::Error>,
    /// Whether the bytes that came before it may be wrong.
    pub(crate) spoils: bool,
}

impl Fault {
    pub(crate) fn new(kind: ProblemKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), cause: None, spoils: false }
    }

    /// The fault in `error`, or else a failure to read.
    pub(crate) fn of(error: io::Error) -> Self {
        error.downcast().unwrap_or_else(|error| Self {
            cause: Some(error),
            ..Self::new(ProblemKind::Unreadable, "cannot read on")
        })
    }

    /// The fault in an `error` from the library that reads `what`, or else damage to that.
    pub(crate) fn within(what: &str, error: io::Error) -> Self {
        error.downcast().unwrap_or_else(|error| match error.kind() {
            _ if error.raw_os_error().is_some() => Self::of(error),
            io::ErrorKind::UnexpectedEof => Self::cut(what),
            io::ErrorKind::OutOfMemory => {
                Self::new(ProblemKind::Refused, format!("the {what} needs too much memory"))
            }
            _ => Self {
                spoils: true,
                ..Self::new(ProblemKind::Damaged, format!("the {what} is damaged ({error})"))
            },
        })
    }

    pub(crate) fn cut(what: &str) -> Self {
        Self::new(ProblemKind::Damaged, format!("the {what} is cut short"))
    }

    pub(crate) fn in_source(self, source: &str) -> Problem {
        Problem::new(self.kind, source, None, &self.message).caused_by(self.cause)
    }
}

impl From<Fault> for io::Error {
    fn from(fault: Fault) -> Self {
        Self::other(fault)
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl Error for Fault {}
