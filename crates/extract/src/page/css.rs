//! The URLs in CSS.
//!
//! Style sheets are a large part of many pages, so only comments, strings and brackets are looked
//! for. cssparser reads each URL from where it starts.

use cssparser::Parser;
use memchr::memmem;

/// Calls `visit` with each `url()` and each string after `@import`, but for those that load nothing:
/// a `data:` URL, and a fragment, which names a part of the page.
pub(super) fn for_each_url<E>(
    css: &str,
    mut visit: impl FnMut(&str) -> Result<(), E>,
) -> Result<(), E> {
    let (bytes, mut at) = (css.as_bytes(), 0);
    let ends_with = |before: &[u8], word: &[u8]| {
        before
            .len()
            .checked_sub(word.len())
            .is_some_and(|at| before[at..].eq_ignore_ascii_case(word))
    };
    let comment_from =
        |at| memmem::find(&bytes[at..], b"/*").map_or(bytes.len(), |found| at + found);
    let mut comment = comment_from(0);
    while at < bytes.len() {
        if comment < at {
            comment = comment_from(at);
        }
        let Some(found) = memchr::memchr3(b'(', b'"', b'\'', &bytes[at..comment]) else {
            let inside = bytes.get(comment + 2..).unwrap_or_default();
            at = memmem::find(inside, b"*/").map_or(bytes.len(), |end| comment + end + 4);
            continue;
        };
        let (before, mark) = (&bytes[..at + found], bytes[at + found]);
        let (start, is_url) = match mark {
            _ if before.ends_with(b"\\") => (None, false),
            b'(' => (ends_with(before, b"url").then(|| before.len() - 3), true),
            _ => (Some(before.len()), ends_with(before.trim_ascii_end(), b"@import")),
        };
        at = before.len() + 1;
        let Some(start) = start else { continue };
        let mut parser = Parser::new(&css[start..]);
        let url = parser.expect_url_or_string();
        at = at.max(start + parser.position().byte_index());
        if let Some(url) = url.ok().filter(|url| is_url && loads(url)) {
            visit(&url)?;
        }
    }
    Ok(())
}

fn loads(url: &str) -> bool {
    let url = url.trim_ascii_start();
    !url.starts_with('#') && !url.get(..5).is_some_and(|it| it.eq_ignore_ascii_case("data:"))
}
