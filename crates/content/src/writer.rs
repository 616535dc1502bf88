//! Lays out plain text: white space collapsed, and a line for each block.

use crate::element::Gap;
use crate::style::WhiteSpace;

/// A soft hyphen and a byte order mark. They are not drawn, and a search would miss their word.
pub(crate) const UNSEEN: [char; 2] = ['\u{AD}', '\u{FEFF}'];

/// A part of a text.
pub(crate) enum Piece<'a> {
    /// Words with single spaces between them, or where white space is kept, any text.
    Words(&'a str),
    /// White space that collapses.
    Space,
}

/// Cuts `text` into pieces, none of them empty, and leaves out what is [`UNSEEN`].
#[inline(always)]
pub(crate) fn pieces<'a>(text: &'a str, white_space: WhiteSpace, mut each: impl FnMut(Piece<'a>)) {
    let mut rest = text;
    while let Some(&first) = rest.as_bytes().first() {
        let is_kept = match white_space {
            WhiteSpace::Collapse => false,
            WhiteSpace::KeepLines => first == b'\n',
            WhiteSpace::Keep => true,
        };
        let len = match white_space {
            WhiteSpace::Collapse if first.is_ascii_whitespace() => {
                rest = rest.trim_ascii_start();
                each(Piece::Space);
                continue;
            }
            WhiteSpace::KeepLines if first.is_ascii_whitespace() && !is_kept => {
                rest = rest.trim_start_matches([' ', '\t', '\x0C', '\r']);
                if !rest.starts_with('\n') {
                    each(Piece::Space);
                }
                continue;
            }
            WhiteSpace::KeepLines if is_kept => 1,
            WhiteSpace::Keep => rest.find(UNSEEN).unwrap_or(rest.len()),
            _ => words_len(rest),
        };
        if len == 0 {
            rest = rest.trim_start_matches(UNSEEN);
        } else {
            each(Piece::Words(&rest[..len]));
            rest = &rest[len..];
        }
    }
}

/// The length of the words at the start of `text` that have single spaces between them.
#[inline(always)]
fn words_len(text: &str) -> usize {
    let len = tagsift::collapsed_len(text);
    len - usize::from(text.as_bytes()[..len].ends_with(b" "))
}

pub(crate) struct Writer {
    written: String,
    /// Where this writer's text starts in `written`.
    start: usize,
    gap: Gap,
}

impl Writer {
    pub(crate) fn with_capacity(capacity: usize) -> Self {
        Self::after(String::with_capacity(capacity))
    }

    /// Writes on at the end of `written`, with no gap.
    pub(crate) fn after(written: String) -> Self {
        Self { start: written.len(), written, gap: Gap::None }
    }

    /// What this writer has written.
    pub(crate) fn as_str(&self) -> &str {
        &self.written[self.start..]
    }

    pub(crate) fn clear(&mut self) {
        self.written.truncate(self.start);
    }

    #[inline(always)]
    pub(crate) fn part(&mut self, gap: Gap) {
        self.gap = self.gap.max(gap);
    }

    pub(crate) fn push(&mut self, text: &str, white_space: WhiteSpace) {
        pieces(text, white_space, |piece| match piece {
            Piece::Words(words) => self.write(words),
            Piece::Space => self.part(Gap::Space),
        });
    }

    #[inline(always)]
    fn write(&mut self, words: &str) {
        let starts_line = self.written.len() == self.start || self.written.ends_with('\n');
        match std::mem::take(&mut self.gap) {
            Gap::None => {}
            _ if starts_line => {}
            Gap::Line => self.written.push('\n'),
            Gap::Space if words.starts_with('\n') => {}
            Gap::Space => self.written.push(' '),
            gap if gap.parts(&self.written, words) => self.written.push(' '),
            _ => {}
        }
        self.written.push_str(words);
    }

    pub(crate) fn finish(mut self) -> String {
        self.written.truncate(self.start + self.as_str().trim_ascii_end().len());
        self.written
    }
}
