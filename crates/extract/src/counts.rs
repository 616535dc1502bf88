//! The tally of what was read, skipped and lost.

use std::fmt;
use std::ops::AddAssign;

use crate::ProblemKind;

/// Why a WARC record or a file gave no page.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Skip {
    /// A WARC record that holds no document: `request`, `metadata`, `warcinfo` and so on.
    RecordType,
    /// A WARC `revisit` record, which points to an earlier copy.
    Revisit,
    /// A document that is neither HTML nor XHTML.
    NotHtml,
    /// A page whose HTTP status was not asked for.
    Status,
    /// An input with no content.
    Empty,
    /// An input that an earlier run has finished.
    Finished,
    /// An image, a PDF file or other binary data that is named or served as HTML.
    Binary,
    /// JSON or a list of paths that is named or served as HTML.
    Data,
    /// UTF-16 that neither a byte order mark nor a label announces.
    Utf16,
    /// A file that has been read under another name.
    Duplicate,
    /// A WET or WAT file in a folder or a bundle. It holds no HTML.
    Derived,
}

impl Skip {
    const ALL: [Self; 11] = [
        Self::RecordType,
        Self::Revisit,
        Self::NotHtml,
        Self::Status,
        Self::Empty,
        Self::Finished,
        Self::Binary,
        Self::Data,
        Self::Utf16,
        Self::Duplicate,
        Self::Derived,
    ];

    /// A name for programs, such as `not_html`.
    pub fn name(self) -> &'static str {
        self.names().0
    }

    fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::RecordType => ("record_type", "of other record types"),
            Self::Revisit => ("revisit", "revisited"),
            Self::NotHtml => ("not_html", "not HTML"),
            Self::Status => ("status", "with other statuses"),
            Self::Empty => ("empty", "empty"),
            Self::Finished => ("finished", "finished earlier"),
            Self::Binary => ("binary", "binary though labelled HTML"),
            Self::Data => ("data", "JSON or lists though labelled HTML"),
            Self::Utf16 => ("utf_16", "in UTF-16 with no byte order mark"),
            Self::Duplicate => ("duplicate", "read under another name"),
            Self::Derived => ("derived", "WET or WAT files, which hold no HTML"),
        }
    }
}

/// How much was read, skipped and lost. It prints as one line.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counts {
    /// Pages that gave a record.
    pub pages: u64,
    /// Those among them that are marked `truncated`.
    pub truncated: u64,
    /// The size of those pages, decompressed.
    pub html_bytes: u64,
    /// Bytes of input that have been used.
    pub input_bytes: u64,
    /// Problems of the kind [`ProblemKind::Damaged`].
    pub damaged: u64,
    /// Problems of the kind [`ProblemKind::Refused`].
    pub refused: u64,
    /// Problems of the kind [`ProblemKind::Unreadable`].
    pub unreadable: u64,
    skipped: [u64; Skip::ALL.len()],
}

impl Counts {
    /// Each reason for skipping, with how often it applied.
    pub fn skipped(&self) -> impl Iterator<Item = (Skip, u64)> + use<> {
        Skip::ALL.into_iter().zip(self.skipped)
    }

    /// The number of problems, of all kinds.
    pub fn problems(&self) -> u64 {
        self.damaged + self.refused + self.unreadable
    }

    pub(crate) fn skip(&mut self, reason: Skip) {
        self.skipped[reason as usize] += 1;
    }

    pub(crate) fn note(&mut self, kind: ProblemKind) {
        *match kind {
            ProblemKind::Damaged => &mut self.damaged,
            ProblemKind::Refused => &mut self.refused,
            ProblemKind::Unreadable => &mut self.unreadable,
        } += 1;
    }
}

impl AddAssign<&Self> for Counts {
    fn add_assign(&mut self, other: &Self) {
        self.pages += other.pages;
        self.truncated += other.truncated;
        self.html_bytes += other.html_bytes;
        self.input_bytes += other.input_bytes;
        self.damaged += other.damaged;
        self.refused += other.refused;
        self.unreadable += other.unreadable;
        self.skipped.iter_mut().zip(other.skipped).for_each(|(sum, count)| *sum += count);
    }
}

impl fmt::Display for Counts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} page{}", self.pages, if self.pages == 1 { "" } else { "s" })?;
        if self.truncated > 0 {
            write!(f, " ({} truncated)", self.truncated)?;
        }
        let skips = self.skipped().map(|(reason, count)| (count, reason.names().1));
        let problems =
            [(self.damaged, "damaged"), (self.refused, "refused"), (self.unreadable, "unreadable")];
        match (list(skips), list(problems.into_iter())) {
            (Some(skips), Some(problems)) => write!(f, "; skipped {skips}; {problems}"),
            (Some(skips), None) => write!(f, "; skipped {skips}; no damage"),
            (None, Some(problems)) => write!(f, "; {problems}"),
            (None, None) => write!(f, "; no damage"),
        }
    }
}

fn list(counts: impl Iterator<Item = (u64, &'static str)>) -> Option<String> {
    let parts: Vec<_> =
        counts.filter(|(n, _)| *n > 0).map(|(n, what)| format!("{n} {what}")).collect();
    (!parts.is_empty()).then(|| parts.join(", "))
}
