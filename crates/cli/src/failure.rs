//! How a command ends badly, and what it may say about that on a terminal.

use std::fmt::Display;
use std::io::{self, Write};

use tagsift_extract::internal::printable;

pub(crate) enum Failure {
    /// An input could not be read, or was refused.
    Input(String),
    /// Standard output could not be written.
    Output(io::Error),
    /// The arguments do not go together.
    Call(String),
    /// The exit status is 1, and the reason has been printed.
    Reported,
}

/// `?` takes an I/O error for a failure to write. For a failure to read, use [`Failure::input`], which
/// names the input.
impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Output(error)
    }
}

impl Failure {
    pub(crate) fn input(name: impl Display, cause: impl Display) -> Self {
        Self::Input(format!("{name}: {cause}"))
    }

    /// Prints the message. The exit status is 1 even for a closed pipe, since something was wrong
    /// before that.
    pub(crate) fn after_problems(self) -> Self {
        self.report();
        Self::Reported
    }

    /// Prints the message and returns the exit status.
    pub(crate) fn report(self) -> u8 {
        let status = if matches!(self, Self::Call(_)) { 2 } else { 1 };
        let message = match self {
            Self::Reported => return 1,
            Self::Output(error) if error.kind() == io::ErrorKind::BrokenPipe => return 0,
            Self::Output(error) => format!("cannot write the output: {error}"),
            Self::Input(message) | Self::Call(message) => message,
        };
        // With standard error closed there is nobody left to tell.
        let _ = writeln!(io::stderr(), "tagsift: {}", printable(&message, &[]));
        status
    }
}
