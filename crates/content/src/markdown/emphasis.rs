//! Places `*` and `**` where CommonMark reads them as they are meant.
//!
//! Whether a run of asterisks opens or closes [depends](https://spec.commonmark.org/0.31.2/#left-flanking-delimiter-run)
//! on its neighbours: `**Note:**text` is not bold. Such a span gives up the punctuation at its edge,
//! as in `**Note**:text`. If that does not help it is left out, so no stray asterisk is ever shown.

use std::cmp::Reverse;
use std::ops::Range;

/// A part of a block's text. Spans nest, but never inside one with as many asterisks.
pub(super) struct Span {
    pub range: Range<usize>,
    /// 1 or 2.
    pub asterisks: usize,
}

/// A span that is written, and lies in no other.
#[derive(Default)]
struct Outer {
    range: Range<usize>,
    /// Where it ended before it was narrowed.
    full_end: usize,
    /// The lengths of the runs at its two ends, with the asterisks of its neighbours.
    opening: usize,
    closing: usize,
    /// Where the last span inside it ends.
    inner_end: Option<usize>,
}

/// Calls `insert` with the place of each asterisk. `spans` are in the order of their ends.
pub(super) fn place(text: &str, spans: &mut [Span], mut insert: impl FnMut(usize)) {
    spans.reverse();
    spans.sort_by_key(|span| (span.range.start, Reverse(span.range.end)));
    let mut outer = Outer::default();
    for &mut Span { ref range, asterisks } in spans {
        let is_inner = range.start < outer.full_end;
        let within = if is_inner { outer.range.clone() } else { range.clone() };
        let Some(Range { start, end }) =
            fit(text, range.start.max(within.start), range.end.min(within.end))
        else {
            continue;
        };
        // No run gets longer than three, so that "the rule of 3" keeps `*` and `**` apart. A run of
        // three matches either, so inside one, a span may only open where it could not close.
        if is_inner {
            let is_first = start == outer.range.start;
            let may_close = !text[..start].ends_with(' ');
            if outer.inner_end == Some(start) || outer.opening == 3 && (is_first || may_close) {
                continue;
            }
            outer.opening += if is_first { asterisks } else { 0 };
            outer.closing += if end == outer.range.end { asterisks } else { 0 };
            outer.inner_end = Some(end);
        } else {
            let before = if start == outer.range.end { outer.closing } else { 0 };
            if before > 0 && before + asterisks != 3 {
                continue;
            }
            let (opening, closing) = (before + asterisks, asterisks);
            outer =
                Outer { range: start..end, full_end: range.end, opening, closing, inner_end: None };
        }
        for _ in 0..asterisks {
            insert(start);
            insert(end);
        }
    }
}

/// Narrows a span until asterisks at its ends open and close it.
fn fit(text: &str, mut start: usize, mut end: usize) -> Option<Range<usize>> {
    loop {
        let first = text.get(start..end)?.chars().next()?;
        if flanks(first, text[..start].chars().next_back()) {
            break;
        }
        start += may_leave(first).then(|| first.len_utf8())?;
    }
    loop {
        let last = text[start..end].chars().next_back()?;
        if flanks(last, text[end..].chars().next()) {
            return Some(start..end);
        }
        end -= (may_leave(last) || last == '!').then(|| last.len_utf8())?;
    }
}

/// Whether a run between these characters is sure to belong to the `inside`.
fn flanks(inside: char, outside: Option<char>) -> bool {
    // Letters in circles and squares are symbols to CommonMark.
    let is_letter = inside.is_alphanumeric() && !matches!(inside, 'Ⓐ'..='ⓩ' | '🄰'..='🆉');
    let is_apart = |c| matches!(c, ' ' | '\n' | '\u{A0}' | '\u{3000}') || is_punctuation(c);
    is_letter || !inside.is_whitespace() && outside.is_none_or(is_apart)
}

/// The common ones. Any other character is taken for what would do the most harm.
fn is_punctuation(c: char) -> bool {
    c.is_ascii_punctuation()
        || matches!(c, '¡' | '«' | '·' | '»' | '¿' | '،' | '؟' | '।' | '‐'..='‧')
        || matches!(c, '、'..='〃' | '〈'..='】' | '！'..='／' | '：'..='？')
}

/// Whether this is sure to be text, and no part of an escape, link or other markup.
fn may_leave(c: char) -> bool {
    c.is_whitespace() || ".,:?\"'-".contains(c) || !c.is_ascii() && is_punctuation(c)
}
