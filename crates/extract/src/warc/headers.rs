//! The `Name: value` lines of a WARC record or an HTTP response, read leniently.

use httparse::{EMPTY_HEADER, ParserConfig, Response};

/// The longest header block, of either kind.
pub(crate) const MAX_SIZE: usize = 1 << 20;

/// Calls `visit` with the lower-case name and the trimmed value of each field in `lines`.
/// Lines may end in a bare LF or be folded. Malformed ones are passed over.
pub(crate) fn for_each(lines: &[u8], mut visit: impl FnMut(&[u8], &[u8])) {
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

    let mut name = [0; 32];
    for field in &fields {
        if let Some(name) = name.get_mut(..field.name.len()) {
            name.copy_from_slice(field.name.as_bytes());
            name.make_ascii_lowercase();
            visit(name, field.value.trim_ascii());
        }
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

pub(crate) fn text(value: &[u8]) -> String {
    String::from_utf8_lossy(value).into_owned()
}

pub(crate) fn number(value: &[u8]) -> Option<u64> {
    str::from_utf8(value).ok()?.parse().ok()
}
