//! The `Name: value` lines of a WARC record or an HTTP response, read leniently.

use std::borrow::Cow;

use encoding_rs::mem::decode_latin1;
use httparse::{EMPTY_HEADER, ParserConfig, Response};
use percent_encoding::percent_encode_byte;

/// The longest header block, of either kind.
pub(crate) const MAX_SIZE: usize = 1 << 20;

/// Calls `visit` with the lower-case name and the trimmed value of each field in `lines`.
/// Lines may end in a bare LF or be folded. Malformed ones are passed over.
pub(crate) fn for_each(lines: &[u8], mut visit: impl FnMut(&[u8], &[u8])) {
    let mut lower = [0; 32];
    for_each_as_written(lines, |name, value| {
        if let Some(lower) = lower.get_mut(..name.len()) {
            lower.copy_from_slice(name.as_bytes());
            lower.make_ascii_lowercase();
            visit(lower, value);
        }
    });
}

/// As [`for_each`], with each name in its own case.
pub(crate) fn for_each_as_written(lines: &[u8], mut visit: impl FnMut(&str, &[u8])) {
    // httparse is lenient only behind an HTTP/1 status line, and never about NUL or a lone CR.
    const STATUS_LINE: &[u8] = b"HTTP/1.1 200\n";
    let mut message = Vec::with_capacity(STATUS_LINE.len() + lines.len() + 2);
    message.extend_from_slice(STATUS_LINE);
    message
        .extend(lines.iter().map(|&byte| if byte < b' ' && byte != b'\n' { b' ' } else { byte }));
    message.truncate(message.trim_ascii_end().len());
    message.extend_from_slice(b"\n\n");

    let mut fields = vec![EMPTY_HEADER; memchr::memchr_iter(b'\n', &message).count()];
    // After an error, `fields` still holds those before it.
    let _ = ParserConfig::default()
        .allow_spaces_after_header_name_in_responses(true)
        .allow_obsolete_multiline_headers_in_responses(true)
        .allow_space_before_first_header_name(true)
        .ignore_invalid_headers_in_responses(true)
        .parse_response(&mut Response::new(&mut fields), &message);

    for field in fields.iter().take_while(|field| !field.name.is_empty()) {
        // The value is taken from `lines`, where its control characters are still in place.
        let value = field.value.trim_ascii();
        let start = value.as_ptr().addr().wrapping_sub(message.as_ptr().addr() + STATUS_LINE.len());
        visit(field.name, lines.get(start..).and_then(|it| it.get(..value.len())).unwrap_or(value));
    }
}

/// The length of the first line of `bytes`, with its line feed.
pub(crate) fn line_length(bytes: &[u8]) -> Option<usize> {
    memchr::memchr(b'\n', bytes).map(|at| at + 1)
}

/// Whether `line` is the empty line that ends a header block.
pub(crate) fn is_blank(line: &[u8]) -> bool {
    line.iter().all(|byte| matches!(byte, b'\r' | b'\n'))
}

/// A value on one line. One that is not UTF-8 is read as Latin-1, as browsers read all.
pub(crate) fn text(value: &[u8]) -> String {
    let text = str::from_utf8(value).map_or_else(|_| decode_latin1(value), Cow::Borrowed);
    match text.contains('\n') {
        true => Vec::from_iter(text.lines().map(str::trim_ascii)).join(" "),
        false => text.into_owned(),
    }
}

/// A URL, in which control characters and bytes that are not UTF-8 are percent-encoded.
pub(crate) fn url(value: &[u8]) -> String {
    let mut url = String::with_capacity(value.len());
    let lines = value.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii);
    for chunk in lines.flat_map(<[u8]>::utf8_chunks) {
        for character in chunk.valid().chars() {
            match character {
                ..' ' | '\x7f' => url.push_str(percent_encode_byte(character as u8)),
                _ => url.push(character),
            }
        }
        url.extend(chunk.invalid().iter().copied().map(percent_encode_byte));
    }
    url
}

pub(crate) fn number(value: &[u8]) -> Option<u64> {
    str::from_utf8(value).ok()?.parse().ok()
}
