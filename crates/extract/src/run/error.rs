//! What ends a run.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::{fmt, io};

/// Why a [`Run`](crate::Run) could not go on. Trouble with an input is never that: it is a
/// [`Problem`](crate::Problem).
#[derive(Debug)]
#[non_exhaustive]
pub enum RunError {
    /// The writer failed.
    Write(io::Error),
    /// A file or folder of the output could not be written.
    File(PathBuf, io::Error),
    /// The system would not start the threads.
    Threads(io::Error),
    /// The output folder cannot be used in the way that was asked for.
    Conflict(String),
}

impl RunError {
    pub(super) fn file(path: &Path) -> impl Fn(io::Error) -> Self {
        move |error| Self::File(path.into(), error)
    }
}

impl fmt::Display for RunError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let message = match self {
            Self::Write(error) => format!("cannot write the output: {error}"),
            Self::File(path, error) => format!("cannot write {}: {error}", path.display()),
            Self::Threads(error) => format!("cannot start so many threads: {error}"),
            Self::Conflict(message) => message.clone(),
        };
        f.write_str(&crate::escape::printable(&message, &[]))
    }
}

impl Error for RunError {}
