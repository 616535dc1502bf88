//! Text as a reader sees it: white space collapsed, and a line a block.

use crate::scan::{self, BLOCK, Scanner};

/// What parts the next word from the last. Of several gaps in a row, the widest stays.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Gap {
    None,
    Space,
    Line,
}

/// A string, and the bytes from its start on, which may go on past its end.
#[derive(Clone, Copy)]
pub(super) struct Run<'a> {
    pub(super) text: &'a str,
    pub(super) bytes: &'a [u8],
}

impl<'a> From<&'a str> for Run<'a> {
    fn from(text: &'a str) -> Self {
        Self { text, bytes: text.as_bytes() }
    }
}

pub(super) struct Text {
    written: String,
    gap: Gap,
    scanner: Scanner,
}

impl Text {
    pub(super) fn with_capacity(capacity: usize) -> Self {
        Self { written: String::with_capacity(capacity), gap: Gap::None, scanner: Scanner::new() }
    }

    pub(super) fn as_str(&self) -> &str {
        &self.written
    }

    pub(super) fn clear(&mut self) {
        self.written.clear();
    }

    /// Starts anew with `text`, and gives it on one line.
    pub(super) fn collapse(&mut self, text: &str) -> &str {
        self.clear();
        self.push(text.into());
        &self.written
    }

    #[inline(always)]
    pub(super) fn part(&mut self, gap: Gap) {
        self.gap = self.gap.max(gap);
    }

    /// Adds `run` with its white space collapsed.
    #[inline(always)]
    pub(super) fn push(&mut self, run: Run<'_>) {
        let (blanks, spaces) = self.scanner.white_space(run.bytes);
        // Most runs only indent a tag.
        if (1..=BLOCK).contains(&run.text.len()) && !blanks & scan::first(run.text.len()) == 0 {
            return self.part(Gap::Space);
        }
        self.push_words(run, blanks, spaces);
    }

    /// Copies each stretch of words with single spaces between them in one piece.
    fn push_words(&mut self, run: Run<'_>, mut blanks: u64, mut spaces: u64) {
        let Run { text, bytes } = run;
        let (mut block, mut start, mut in_words) = (0, 0, false);
        while block < text.len() {
            if block > 0 {
                (blanks, spaces) = self.scanner.white_space(&bytes[block..]);
            }
            let within = scan::first(text.len() - block);
            let letters = !blanks & within;
            // "a  b c " has letters 1001010 and is kept at 1001110, with edges at 1101001.
            let kept = letters | (spaces & letters << 1 & letters >> 1);
            let mut edges = (kept ^ (kept << 1 | u64::from(in_words))) & within;
            while edges != 0 {
                let at = block + edges.trailing_zeros() as usize;
                edges &= edges - 1;
                if in_words {
                    self.write(&text[start..at]);
                }
                if at > 0 {
                    self.part(Gap::Space);
                }
                (start, in_words) = (at, !in_words);
            }
            block += BLOCK;
        }
        if in_words {
            self.write(&text[start..]);
        } else if !text.is_empty() {
            self.part(Gap::Space);
        }
    }

    /// Adds `text` as it is.
    #[inline]
    pub(super) fn write(&mut self, text: &str) {
        if self.gap != Gap::None && !matches!(self.written.as_bytes(), [] | [.., b'\n']) {
            self.written.push(if self.gap == Gap::Line { '\n' } else { ' ' });
        }
        self.gap = Gap::None;
        self.written.push_str(text);
    }

    pub(super) fn finish(mut self) -> String {
        self.written.truncate(self.written.trim_ascii_end().len());
        self.written
    }
}
