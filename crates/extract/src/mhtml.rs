//! The page in an MHTML file (<https://www.rfc-editor.org/rfc/rfc2557>).

use mailparse::{MailHeaderMap, ParsedMail};
use memchr::memmem;

use crate::media_type::is_html;

/// The library keeps some bytes for each header line and more for each part, so a file is read only
/// so far. Its page comes first.
const MAX_LINES: usize = 2 << 20;
const MAX_PARTS: usize = 10_000;

pub(crate) struct SavedPage {
    pub(crate) html: Vec<u8>,
    pub(crate) url: Option<String>,
    pub(crate) content_type: Option<String>,
    /// Whether its end was seen.
    pub(crate) is_whole: bool,
}

/// The root part of `file`, if that is HTML.
pub(crate) fn page(file: &[u8]) -> Result<Option<SavedPage>, mailparse::MailParseError> {
    let ends = [
        memchr::memchr_iter(b'\n', file).nth(MAX_LINES),
        memmem::find_iter(file, b"\n--").nth(MAX_PARTS),
    ];
    let end = ends.into_iter().flatten().min().unwrap_or(file.len());
    let read = file[..end].strip_prefix(b"\xef\xbb\xbf").unwrap_or(&file[..end]).trim_ascii_start();
    let message = mailparse::parse_mail(read)?;
    let start = message.ctype.params.get("start");
    let is_start = |part: &&ParsedMail<'_>| {
        start.is_some() && part.headers.get_first_value("Content-ID").as_ref() == start
    };
    let root = message.subparts.iter().find(is_start).or(message.subparts.first());
    let mut parts = root.unwrap_or(&message).parts();
    let Some(part) = parts.find(|part| is_html(&part.ctype.mimetype)) else { return Ok(None) };
    let locations = [
        part.headers.get_first_value("Content-Location"),
        message.headers.get_first_value("Snapshot-Content-Location"),
        message.headers.get_first_value("Content-Location"),
    ];
    // A long location is folded over several lines.
    let mut locations = locations.into_iter().flatten().map(|url| url.replace([' ', '\t'], ""));
    Ok(Some(SavedPage {
        html: part.get_body_raw()?,
        url: locations.find(|url| url.contains("://")),
        content_type: part.headers.get_first_value("Content-Type"),
        is_whole: match root {
            Some(_) => part.raw_bytes.as_ptr_range().end < read.as_ptr_range().end,
            None => end == file.len(),
        },
    }))
}
