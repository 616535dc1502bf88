//! All that differs between WARC and ARC where records are framed.

use memchr::memmem;

use super::{arc, head};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Dialect {
    Warc,
    Arc,
}

impl Dialect {
    /// That of the record which `bytes` seem to start, judged by the first few.
    pub(crate) fn of(bytes: &[u8]) -> Option<Self> {
        match bytes.starts_with(b"WARC/") {
            true => Some(Self::Warc),
            false => arc::has_known_scheme(bytes).then_some(Self::Arc),
        }
    }

    /// What follows a record's block.
    pub(crate) fn terminator(self) -> &'static [u8] {
        match self {
            Self::Warc => b"\r\n\r\n",
            Self::Arc => b"\n",
        }
    }

    /// Enough bytes for [`starts_record`](Self::starts_record) to decide.
    pub(crate) fn start_size(self) -> usize {
        match self {
            Self::Warc => head::START_SIZE,
            Self::Arc => arc::MAX_LINE,
        }
    }

    pub(crate) fn starts_record(self, bytes: &[u8]) -> bool {
        match self {
            Self::Warc => head::starts_record(bytes),
            Self::Arc => arc::head(bytes).is_some(),
        }
    }

    /// The first record that starts in `data[from..until]`. One of ARC must start a line.
    pub(crate) fn find_record(self, data: &[u8], from: usize, until: usize) -> Option<usize> {
        match self {
            Self::Warc => memmem::find_iter(&data[from..data.len().min(until + 4)], b"WARC/")
                .map(|at| from + at)
                .find(|&at| self.starts_record(&data[at..])),
            Self::Arc => {
                let before = from.saturating_sub(1);
                let lines = memchr::memchr_iter(b'\n', &data[before..until - 1]);
                let mut lines =
                    (from == 0).then_some(0).into_iter().chain(lines.map(|at| before + at + 1));
                lines.find(|&at| {
                    arc::has_known_scheme(&data[at..]) && self.starts_record(&data[at..])
                })
            }
        }
    }

    /// A part of a record that its content seldom holds.
    pub(crate) fn trace(self) -> &'static [u8] {
        match self {
            Self::Warc => b"\nWARC-",
            Self::Arc => b"\nHTTP/1",
        }
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Warc => "WARC",
            Self::Arc => "ARC",
        }
    }
}
