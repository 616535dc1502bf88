//! Lines and columns, counted only when asked for.

use std::fmt;

/// A place in a document. LF, CR and CRLF each end a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Location {
    /// From 1.
    pub line: u64,
    /// From 1, in characters (Unicode scalar values).
    pub column: u64,
}

/// Prints `line:column`.
impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.line, self.column)
    }
}

/// Follows a text that comes in pieces.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Counter {
    pub location: Location,
    after_cr: bool,
}

impl Counter {
    pub(crate) const START: Self =
        Self { location: Location { line: 1, column: 1 }, after_cr: false };

    pub(crate) fn pass(&mut self, text: &[u8]) {
        let mut line_start = 0;
        for at in memchr::memchr2_iter(b'\n', b'\r', text) {
            let after_cr = if at == 0 { self.after_cr } else { text[at - 1] == b'\r' };
            self.location.line += u64::from(!(after_cr && text[at] == b'\n'));
            (self.location.column, line_start) = (1, at + 1);
        }
        let is_first_byte = |byte: &&u8| (**byte as i8) >= -0x40;
        self.location.column += text[line_start..].iter().filter(is_first_byte).count() as u64;
        self.after_cr = text.last().map_or(self.after_cr, |&byte| byte == b'\r');
    }
}

/// Turns byte offsets into lines and columns.
///
/// It goes on from the last offset asked for, so rising offsets cost one pass in all. An earlier
/// offset starts it again from the top.
///
/// ```
/// let html = "<p>\n  né <a href=/>";
/// let mut tokenizer = tagsift::Tokenizer::new(html);
/// let mut locator = tagsift::Locator::new(html);
/// tokenizer.next_start_tag();
/// tokenizer.next_start_tag();
/// assert_eq!(locator.locate(tokenizer.span().start).to_string(), "2:6");
/// ```
#[derive(Clone, Debug)]
pub struct Locator<'a> {
    input: &'a [u8],
    offset: usize,
    counter: Counter,
}

impl<'a> Locator<'a> {
    /// A locator for offsets into `input`.
    pub fn new(input: &'a str) -> Self {
        Self { input: input.as_bytes(), offset: 0, counter: Counter::START }
    }

    /// Where the character at `offset` stands. An offset past the end counts as the end.
    pub fn locate(&mut self, offset: usize) -> Location {
        let offset = offset.min(self.input.len());
        if offset < self.offset {
            (self.offset, self.counter) = (0, Counter::START);
        }
        self.counter.pass(&self.input[self.offset..offset]);
        self.offset = offset;
        self.counter.location
    }
}
