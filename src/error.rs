//! The limits that a caller can run into. Malformed HTML is never one of them.

use std::fmt;

/// Input that is past a limit.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// In a stream, one tag, comment or other token that cannot come in pieces is too long.
    TokenTooLong {
        /// Where the token starts.
        offset: u64,
        /// In bytes.
        limit: usize,
    },
    /// The document is too long for a DOM.
    DocumentTooLong {
        /// In bytes.
        limit: usize,
    },
    /// The document has too many different tag and attribute names for html5ever's atoms.
    TooManyNames {
        /// In names of eight bytes or more.
        limit: usize,
    },
    /// Elements nest deeper than the caller allows.
    TooDeep {
        /// Where the first element past the limit starts.
        offset: u64,
        /// In elements.
        limit: usize,
    },
    /// Misnested formatting elements would be copied until the DOM dwarfs the document.
    TooManyCopies {
        /// Where the token starts that went past the limit.
        offset: u64,
    },
    /// The DOM would take more memory than the caller allows.
    TreeTooLarge {
        /// Where the token starts that went past the limit.
        offset: u64,
        /// In bytes.
        limit: usize,
    },
    /// So many elements are left open that matching tags against them would take quadratic time.
    TooManySteps {
        /// Where the token starts that went past the limit.
        offset: u64,
    },
    /// A token cannot be written so that it reads back as itself.
    Unwritable {
        /// Where in the output it would have started.
        offset: u64,
    },
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TokenTooLong { offset, limit } => {
                write!(f, "the token at byte {offset} is longer than the limit of {limit} bytes")
            }
            Self::DocumentTooLong { limit } => {
                write!(f, "the document is longer than the limit of {limit} bytes for a DOM")
            }
            Self::TooManyNames { limit } => {
                write!(
                    f,
                    "the document has more than the limit of {limit} different long names for a DOM"
                )
            }
            Self::TooDeep { offset, limit } => {
                write!(f, "at byte {offset}, elements nest deeper than the limit of {limit}")
            }
            Self::TooManyCopies { offset } => write!(
                f,
                "at byte {offset}, unclosed formatting elements have been reopened so often that \
                 the DOM would dwarf the document"
            ),
            Self::TreeTooLarge { offset, limit } => {
                write!(f, "at byte {offset}, the DOM takes more than the limit of {limit} bytes")
            }
            Self::TooManySteps { offset } => write!(
                f,
                "at byte {offset}, so many elements have been left open that building the DOM \
                 would take quadratic time"
            ),
            Self::Unwritable { offset } => write!(
                f,
                "at byte {offset} of the output, no HTML is sure to read back as the token given"
            ),
        }
    }
}

impl std::error::Error for Error {}
