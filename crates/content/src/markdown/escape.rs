//! Keeps a page's text and URLs from being read as markup.

use std::fmt::Write;

use crate::simd::Search;

static IN_TEXT: Search = Search::controls_and(b"\\*_[]<`|~&$");
static IN_URL: Search = Search::controls_and(b"\\() <>`|&\x7F");

/// Copies `text`, but for the bytes that `search` finds. For each of those, `special` gets its index.
#[inline(always)]
fn copy(
    text: &str,
    search: &Search,
    out: &mut String,
    mut special: impl FnMut(usize, &mut String),
) {
    let mut start = 0;
    while let Some(len) = search.find(&text[start..]) {
        out.push_str(&text[start..start + len]);
        special(start + len, out);
        start += len + 1;
    }
    out.push_str(&text[start..]);
}

/// Escapes what is markup anywhere in a line. Each `$` is left as it is and its place added to
/// `dollars`, since only the whole block shows whether it could start a formula.
pub(super) fn push_text(text: &str, out: &mut String, dollars: &mut Vec<usize>) {
    let bytes = text.as_bytes();
    copy(text, &IN_TEXT, out, |at, out| {
        let is_in_word = || {
            let is_letter = |at| bytes.get(at).is_some_and(u8::is_ascii_alphanumeric);
            is_letter(at.wrapping_sub(1)) && is_letter(at + 1)
        };
        match bytes[at] {
            control @ ..0x20 => {
                _ = write!(out, "&#{control};");
                return;
            }
            b'$' => dollars.push(out.len()),
            b'_' if is_in_word() => {}
            // The next text may go on where this one ends.
            b'&' if after_name(&bytes[at + 1..]).is_some_and(|byte| byte != b';') => {}
            _ => out.push('\\'),
        }
        out.push(bytes[at].into());
    });
}

/// The first byte that could not be part of a character reference's name.
fn after_name(bytes: &[u8]) -> Option<u8> {
    bytes.iter().copied().find(|&byte| !byte.is_ascii_alphanumeric() && byte != b'#')
}

/// Escapes what is markup only at the start of a line.
pub(super) fn push_line(line: &str, out: &mut String) {
    let ends_marker = |rest: &[u8]| matches!(rest, [] | [b' ', ..]);
    let digits = line.bytes().take_while(u8::is_ascii_digit).count();
    let is_markup = match &line.as_bytes()[digits..] {
        [b'.' | b')', rest @ ..] if digits > 0 => ends_marker(rest),
        _ if digits > 0 => false,
        [b'>' | b'=', ..] | [b'-' | b':', b'-', ..] => true,
        [b'-' | b'+', rest @ ..] => ends_marker(rest),
        [b'#', ..] => ends_marker(line.trim_start_matches('#').as_bytes()),
        _ => false,
    };
    if is_markup {
        out.extend([&line[..digits], "\\", &line[digits..]]);
    } else {
        out.push_str(line);
    }
}

/// Writes a link's destination, which then reads as the same URL.
pub(super) fn push_url(url: &str, out: &mut String) {
    let bytes = url.as_bytes();
    copy(url, &IN_URL, out, |at, out| match bytes[at] {
        b'\t' | b'\n' | b'\r' => {}
        b'&' if after_name(&bytes[at + 1..]) != Some(b';') => out.push('&'),
        byte @ (b'&' | b'(' | b')' | b'\\') => out.extend(['\\', byte.into()]),
        byte => _ = write!(out, "%{byte:02X}"),
    });
}

/// Whether following `url` runs no script and opens no document that the page has written. The
/// scheme is read as the [URL Standard](https://url.spec.whatwg.org/#concept-basic-url-parser) does.
pub(super) fn is_safe_url(url: &str) -> bool {
    if url.starts_with(['h', '/', '#']) {
        return true;
    }
    let bytes = url.bytes().skip_while(|&byte| byte <= b' ');
    let bytes =
        bytes.filter(|byte| !b"\t\n\r".contains(byte)).map(|byte| byte.to_ascii_lowercase());
    let has = |scheme: &str| bytes.clone().take(scheme.len()).eq(scheme.bytes());
    !(has("javascript:") || has("vbscript:") || has("data:"))
}

/// The length of the longest run of backticks.
pub(super) fn most_backticks(code: &str) -> usize {
    if code.contains('`') { code.split(|c| c != '`').map(str::len).max().unwrap_or(0) } else { 0 }
}
