//! Lines of Markdown, inside the quotations and list items that are open.

use std::fmt::Write;

use tagsift::dom::NodeId;

use super::escape;

/// Each line repeats a prefix for each container, so deeper ones are written flat.
const MAX_DEPTH: usize = 16;

#[derive(Clone, Copy)]
pub(super) enum Container {
    Quotation,
    Item { list: Option<NodeId>, number: Option<u32> },
}

/// A container that holds a block.
#[derive(Clone, Copy)]
struct Written {
    container: Container,
    /// Of its marker, and so of its part of the prefix.
    width: usize,
    /// Follows an item's number. Two lists in a row would be read as one if they had the same.
    delimiter: char,
}

pub(super) struct Blocks {
    out: String,
    /// The length that `out` may reach.
    limit: usize,
    written: Vec<Written>,
    /// The containers inside those, which are still empty.
    waiting: Vec<Container>,
    /// What a line starts with to stay inside `written`.
    prefix: String,
    /// The outermost container that has ended since the last block.
    ended: Option<Written>,
    follows_paragraph: bool,
}

impl Blocks {
    pub(super) fn new(capacity: usize, limit: usize) -> Self {
        Self {
            out: String::with_capacity(capacity),
            limit,
            written: Vec::new(),
            waiting: Vec::new(),
            prefix: String::new(),
            ended: None,
            follows_paragraph: false,
        }
    }

    /// Counts work against the limit, though it may never be written.
    pub(super) fn charge(&mut self, bytes: usize) {
        self.limit = self.limit.saturating_sub(bytes);
    }

    #[inline(always)]
    pub(super) fn is_too_long(&self) -> bool {
        self.out.len() >= self.limit
    }

    pub(super) fn finish(self) -> Option<String> {
        (!self.is_too_long()).then_some(self.out)
    }

    /// Returns `false`, and must not be closed, if it lies too deep.
    pub(super) fn open(&mut self, container: Container) -> bool {
        let fits = self.written.len() + self.waiting.len() < MAX_DEPTH;
        self.waiting.extend(fits.then_some(container));
        fits
    }

    /// Opens again the item of `list` that has just ended, if there is one. Pages often put a
    /// sublist after its item, not inside it.
    pub(super) fn reopen_item(&mut self, list: NodeId) -> bool {
        let is_its_item = |ended: &mut Written| matches!(ended.container, Container::Item { list: it, .. } if it == Some(list));
        let Some(item) = self.ended.take_if(|ended| self.waiting.is_empty() && is_its_item(ended))
        else {
            return false;
        };
        self.indent(item);
        true
    }

    pub(super) fn close(&mut self) {
        if self.waiting.pop().is_none() {
            self.ended = self.written.pop();
            self.prefix.truncate(self.prefix.len() - self.ended.map_or(0, |ended| ended.width));
        }
    }

    fn indent(&mut self, written: Written) {
        match written.container {
            Container::Quotation => self.prefix.push_str("> "),
            Container::Item { .. } => self.prefix.extend(std::iter::repeat_n(' ', written.width)),
        }
        self.written.push(written);
    }

    /// Whether the next block starts an item that needs no empty line before it.
    fn is_tight(&self) -> bool {
        let Some(&Container::Item { list, number }) = self.waiting.first() else { return false };
        match (self.ended.map(|it| it.container), self.written.last().map(|it| it.container)) {
            (Some(Container::Item { list: before, .. }), _) => before == list,
            // Only a list that starts at 1 can interrupt a paragraph.
            (None, Some(Container::Item { .. })) => {
                self.follows_paragraph && number.unwrap_or(1) == 1
            }
            _ => false,
        }
    }

    /// Goes to the first line of a new block, and writes the markers that were waiting for one.
    pub(super) fn start(&mut self) {
        if !self.out.is_empty() {
            if !self.is_tight() {
                self.empty_line();
            }
            self.next_line();
        }
        for index in 0..self.waiting.len() {
            let (container, start) = (self.waiting[index], self.out.len());
            let delimiter = delimiter(container, self.ended.take());
            match container {
                Container::Quotation => self.push("> "),
                Container::Item { number: None, .. } => self.push("- "),
                Container::Item { number: Some(number), .. } => {
                    _ = write!(self.out, "{number}{delimiter} ");
                }
            }
            self.indent(Written { container, width: self.out.len() - start, delimiter });
        }
        self.waiting.clear();
        (self.ended, self.follows_paragraph) = (None, false);
    }

    #[inline]
    pub(super) fn push(&mut self, markdown: &str) {
        self.out.push_str(markdown);
    }

    pub(super) fn next_line(&mut self) {
        if !self.is_too_long() {
            self.out.push('\n');
            self.out.push_str(&self.prefix);
        }
    }

    pub(super) fn empty_line(&mut self) {
        if !self.is_too_long() {
            self.out.push('\n');
            self.out.push_str(self.prefix.trim_ascii_end());
        }
    }

    /// A line feed in `text` is a hard line break.
    pub(super) fn paragraph(&mut self, text: &str) {
        self.start();
        let mut start = 0;
        for end in memchr::memchr_iter(b'\n', text.as_bytes()) {
            escape::push_line(&text[start..end], &mut self.out);
            self.push("  ");
            self.next_line();
            start = end + 1;
        }
        escape::push_line(&text[start..], &mut self.out);
        self.follows_paragraph = true;
    }

    pub(super) fn heading(&mut self, level: usize, text: &str) {
        self.start();
        self.push(&"###### "[6 - level..]);
        // A run of `#` at the end would be read as closing the heading.
        let (words, hashes) = text.split_at(text.trim_end_matches('#').len());
        self.push(words);
        if !hashes.is_empty() && (words.is_empty() || words.ends_with(' ')) {
            self.push("\\");
        }
        self.push(hashes);
    }

    /// After the `-` of an item, `---` would make the whole line a rule.
    pub(super) fn rule(&mut self) {
        let rule = if self.waiting.is_empty() { "---" } else { "***" };
        self.start();
        self.push(rule);
    }
}

fn delimiter(item: Container, before: Option<Written>) -> char {
    match (item, before) {
        (
            Container::Item { list, .. },
            Some(Written {
                container: Container::Item { list: other, number: Some(_) },
                delimiter,
                ..
            }),
        ) if (list == other) == (delimiter == ')') => ')',
        _ => '.',
    }
}
