//! The content of one paragraph, heading or cell.

use super::emphasis::{self, Span};
use super::escape;
use super::math::Formula;
use crate::collapse;
use crate::element::Gap;

/// Markup around words. Markdown's cannot hold blocks, so it is written anew in each block.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Wrapper {
    Link,
    Emphasis,
    Strong,
    Sub,
    Sup,
}

#[derive(Default)]
pub(super) struct Inline {
    pub is_in_cell: bool,
    /// Markdown, but for `insertions`, and with a line feed for each hard line break.
    text: String,
    /// The gap that is still to be written, and the character of the page before it.
    gap: Gap,
    last: char,
    /// Those that are open, at most one of each kind.
    wrappers: Vec<Wrapper>,
    /// Where in `text` they start. The innermost may still be waiting for a word.
    starts: Vec<usize>,
    /// The end of the open link, from its `]` on.
    link_end: String,
    is_in_code: bool,
    /// Where a code span starts that is not yet fenced, and whether its element has ended.
    code: Option<usize>,
    has_code_ended: bool,
    /// Where the last code span ends.
    code_end: Option<usize>,
    spans: Vec<Span>,
    dollars: Vec<usize>,
    has_formula: bool,
    /// Asterisks and backslashes that depend on what follows them, and their places in `text`.
    insertions: Vec<(usize, char)>,
    spare: String,
}

impl Inline {
    #[inline(always)]
    pub(super) fn is_empty(&self) -> bool {
        self.text.is_empty()
    }

    #[inline(always)]
    pub(super) fn part(&mut self, gap: Gap) {
        self.gap = self.gap.max(gap);
    }

    pub(super) fn ends_line(&self) -> bool {
        self.gap == Gap::Line
    }

    /// Returns `false`, and must not be closed, if Markdown cannot say this here.
    pub(super) fn open(&mut self, wrapper: Wrapper) -> bool {
        let is_emphasis = matches!(wrapper, Wrapper::Emphasis | Wrapper::Strong);
        let fits = !(self.wrappers.contains(&wrapper) || self.is_in_code && is_emphasis);
        self.wrappers.extend(fits.then_some(wrapper));
        fits
    }

    pub(super) fn open_link(&mut self, url: &str) -> bool {
        let fits = self.open(Wrapper::Link);
        if fits {
            self.link_end.clear();
            push_destination(url, &mut self.link_end);
        }
        fits
    }

    pub(super) fn close(&mut self) {
        if self.starts.len() == self.wrappers.len() {
            self.end_wrapper();
        }
        self.wrappers.pop();
    }

    pub(super) fn open_code(&mut self) -> bool {
        !std::mem::replace(&mut self.is_in_code, true)
    }

    pub(super) fn close_code(&mut self) {
        (self.is_in_code, self.has_code_ended) = (false, true);
    }

    pub(super) fn words(&mut self, words: &str) {
        self.prepare(words, self.is_in_code);
        if self.is_in_code {
            self.code.get_or_insert(self.text.len());
            self.has_code_ended = false;
            self.text.push_str(words);
        } else {
            escape::push_text(words, &mut self.text, &mut self.dollars);
        }
    }

    pub(super) fn image(&mut self, alt: &str, url: &str) {
        self.prepare("!", false);
        self.text.push_str("![");
        escape::push_text(&collapse(alt), &mut self.text, &mut self.dollars);
        push_destination(url, &mut self.text);
    }

    pub(super) fn formula(&mut self, formula: &Formula) {
        // `$a$$b$` would be read as the start of a display.
        if self.last == '$' {
            self.part(Gap::Space);
        }
        self.prepare("$", false);
        formula.write(self.is_in_cell, &mut self.text);
        self.has_formula = true;
    }

    /// Writes the gap and the markup that were waiting for `next`.
    #[inline]
    fn prepare(&mut self, next: &str, is_code: bool) {
        let (gap, waiting) = (std::mem::take(&mut self.gap), &self.wrappers[self.starts.len()..]);
        let is_parted = !self.text.is_empty()
            && match gap {
                Gap::None => false,
                Gap::Space | Gap::Line => true,
                // The tags keep the numbers apart.
                Gap::Digits | Gap::Signs
                    if waiting.iter().any(|it| matches!(it, Wrapper::Sub | Wrapper::Sup)) =>
                {
                    false
                }
                Gap::Digits if self.code.is_none() && self.text.ends_with('>') => false,
                _ => gap.parts(self.last.encode_utf8(&mut [0; 4]), next),
            };
        if !is_code || !waiting.is_empty() || gap == Gap::Line || is_parted && self.has_code_ended {
            self.end_code();
        }
        if is_parted {
            self.text.push(if gap == Gap::Line { '\n' } else { ' ' });
        }
        self.last = next.chars().next_back().unwrap_or(' ');
        let outermost = self.starts.len();
        for index in outermost..self.wrappers.len() {
            let mut start = self.text.len();
            match self.wrappers[index] {
                Wrapper::Link => {
                    // `![` would start an image.
                    self.insertions.extend(self.text.ends_with('!').then(|| (start - 1, '\\')));
                    self.text.push('[');
                }
                Wrapper::Sub => self.text.push_str("<sub>"),
                Wrapper::Sup => self.text.push_str("<sup>"),
                // `<b>a</b><b>b</b>` is one span.
                wrapper if index == outermost => {
                    let goes_on = |span: &mut Span| {
                        span.range.end == start && span.asterisks == asterisks(wrapper)
                    };
                    start = self.spans.pop_if(goes_on).map_or(start, |span| span.range.start);
                }
                _ => {}
            }
            self.starts.push(start);
        }
    }

    fn end_wrapper(&mut self) {
        self.end_code();
        let Some(start) = self.starts.pop() else { return };
        match self.wrappers[self.starts.len()] {
            Wrapper::Link => self.text.push_str(&self.link_end),
            Wrapper::Sub => self.text.push_str("</sub>"),
            Wrapper::Sup => self.text.push_str("</sup>"),
            wrapper => self
                .spans
                .push(Span { range: start..self.text.len(), asterisks: asterisks(wrapper) }),
        }
    }

    #[inline(always)]
    fn end_code(&mut self) {
        if let Some(start) = self.code.take() {
            self.fence(start);
        }
    }

    /// Makes a code span of the text from `start` on, or plain text where a span would be misread.
    fn fence(&mut self, start: usize) {
        let code = self.text.split_off(start);
        let is_misread = self.code_end == Some(start) // as one run of backticks with the last span
            || self.is_in_cell && code.contains("\\|")
            || self.wrappers.contains(&Wrapper::Link) && code.contains("]:") // as a link's definition
            || self.has_formula && code.contains('$');
        if is_misread {
            return escape::push_text(&code, &mut self.text, &mut self.dollars);
        }
        let fence = "`".repeat(escape::most_backticks(&code) + 1);
        let padding = if code.starts_with('`') || code.ends_with('`') { " " } else { "" };
        let code = if self.is_in_cell { code.replace('|', "\\|") } else { code };
        self.text.extend([&fence, padding, &code, padding, &fence]);
        self.code_end = Some(self.text.len());
    }

    /// The block's Markdown. Call [`clear`](Self::clear) before the next block.
    pub(super) fn finish(&mut self) -> &str {
        self.end_code();
        while !self.starts.is_empty() {
            self.end_wrapper();
        }
        if self.dollars_may_be_read_as_math() {
            self.insertions.extend(self.dollars.iter().map(|&at| (at, '\\')));
        }
        emphasis::place(&self.text, &mut self.spans, |at| self.insertions.push((at, '*')));
        if self.insertions.is_empty() {
            return &self.text;
        }
        // At one place, `*` sorts before a backslash.
        self.insertions.sort_unstable();
        self.spare.clear();
        let mut copied = 0;
        for &(at, markup) in &self.insertions {
            self.spare.push_str(&self.text[copied..at]);
            self.spare.push(markup);
            copied = at;
        }
        self.spare.push_str(&self.text[copied..]);
        &self.spare
    }

    /// A formula cannot end after a space, so `$5 or $6` needs no escapes.
    fn dollars_may_be_read_as_math(&self) -> bool {
        let Some(&first) = self.dollars.first() else { return false };
        let mut later = self.text.as_bytes()[first..].windows(2).filter(|pair| pair[1] == b'$');
        self.has_formula || later.any(|pair| pair[0] != b' ' || !self.spans.is_empty())
    }

    pub(super) fn clear(&mut self) {
        self.text.clear();
        self.spans.clear();
        self.dollars.clear();
        self.insertions.clear();
        (self.code_end, self.has_formula) = (None, false);
    }
}

fn asterisks(wrapper: Wrapper) -> usize {
    if wrapper == Wrapper::Strong { 2 } else { 1 }
}

fn push_destination(url: &str, out: &mut String) {
    out.push_str("](");
    escape::push_url(url, out);
    out.push(')');
}
