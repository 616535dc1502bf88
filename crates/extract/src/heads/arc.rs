//! The header of a record in ARC, the format before WARC. It is one line, whose fields are
//! `URL IP-address date type length` in version 1. Version 2 has five more before the length.

use super::head::Head;
use super::headers;
use crate::Skip;

/// The longest header line.
pub(crate) const MAX_LINE: usize = 32 << 10;
/// What is searched for after damage. Any scheme will do where a record is expected.
const SCHEMES: [&str; 6] = ["http://", "https://", "dns:", "ftp://", "whois:", "filedesc://"];

pub(crate) fn has_known_scheme(bytes: &[u8]) -> bool {
    SCHEMES.iter().any(|scheme| bytes.starts_with(scheme.as_bytes()))
}

/// The header that `bytes` start with, and its size.
pub(crate) fn head(bytes: &[u8]) -> Option<(Head, usize)> {
    let is_scheme = |byte: &&u8| byte.is_ascii_alphanumeric() || b"+-.".contains(byte);
    if !bytes.first()?.is_ascii_alphabetic() || *bytes.iter().find(|b| !is_scheme(b))? != b':' {
        return None;
    }
    let size = headers::line_length(&bytes[..bytes.len().min(MAX_LINE)])?;
    let fields: Vec<_> = bytes[..size].trim_ascii_end().split(|&byte| byte == b' ').collect();
    let (length, fields) = fields.split_last()?;
    // Crawlers leave spaces in the URL and in the type, so the fields are found from the date.
    let at = (2..fields.len()).find(|&at| is_address(fields[at - 1]) && is_date(fields[at]))?;
    let mut head = Head::default();
    head.length = headers::number(length)?;
    head.is_response = !bytes.starts_with(b"filedesc:");
    head.skip = (!head.is_response).then_some(Skip::RecordType);
    head.url = Some(headers::url(&fields[..at - 1].join(&b"%20"[..])));
    head.date = iso_date(fields[at]);
    head.content_type =
        fields.get(at + 1).filter(|it| it.contains(&b'/')).map(|it| headers::text(it));
    Some((head, size))
}

/// Whether an HTTP response starts within the first line of `bytes`, or right after it.
pub(crate) fn starts_with_remains(bytes: &[u8]) -> bool {
    let bytes = &bytes[..bytes.len().min(MAX_LINE)];
    let end = headers::line_length(bytes).map_or(bytes.len(), |size| size + "HTTP/1.".len());
    memchr::memmem::find(&bytes[..end.min(bytes.len())], b"HTTP/1.").is_some()
}

fn is_address(field: &[u8]) -> bool {
    field.iter().all(|byte| byte.is_ascii_hexdigit() || b".:-".contains(byte))
}

fn is_date(field: &[u8]) -> bool {
    (12..=18).contains(&field.len()) && field.iter().all(u8::is_ascii_digit)
}

/// `20080430204825` as WARC writes it.
fn iso_date(digits: &[u8]) -> Option<String> {
    let digits = format!("{:0<14}", str::from_utf8(digits).ok()?);
    let [month, day, hour, minute, second] = [4, 6, 8, 10, 12].map(|at| &digits[at..at + 2]);
    Some(format!("{}-{month}-{day}T{hour}:{minute}:{second}Z", &digits[..4]))
}
