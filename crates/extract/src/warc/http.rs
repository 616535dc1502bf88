//! The status line and header of a stored HTTP response.

use std::ops::Range;

use crate::body::Codings;
use crate::heads::headers;

/// The parts of a response's header that matter for pages.
#[derive(Default)]
pub(crate) struct Response {
    pub(crate) status: Option<u16>,
    pub(crate) content_type: Option<String>,
    pub(crate) codings: Codings,
    /// The `Location`, if the status is that of a redirect.
    pub(crate) location: Option<String>,
    /// Where the header's fields lie.
    pub(crate) fields: Range<usize>,
    /// Where the body starts.
    pub(crate) size: usize,
    /// The header goes on past [`headers::MAX_SIZE`].
    pub(crate) overlong: bool,
    /// It says that its body is only a part of the page.
    pub(crate) partial: bool,
}

impl Response {
    /// Reads the final response that `block` starts with, passing over `100 Continue` and its kin.
    pub(crate) fn parse(block: &[u8]) -> Option<Self> {
        let mut response = Self::parse_one(block)?;
        while matches!(response.status, Some(100..200))
            && let Some(next) = Self::parse_one(&block[response.size..])
        {
            let fields = response.size + next.fields.start..response.size + next.fields.end;
            response = Self { size: response.size + next.size, fields, ..next };
        }
        Some(response)
    }

    fn parse_one(block: &[u8]) -> Option<Self> {
        let (block, beyond) = block.split_at(block.len().min(headers::MAX_SIZE));
        let start = block.len() - block.trim_ascii_start().len();
        if !block.get(start..start + 5)?.eq_ignore_ascii_case(b"HTTP/") {
            return None;
        }
        let line_end = |at| headers::line_length(&block[at..]).map_or(block.len(), |n| at + n);
        let fields = line_end(start);
        let mut words =
            block[start..fields].split(u8::is_ascii_whitespace).filter(|w| !w.is_empty());
        let status = words.nth(1).and_then(|word| headers::number(word.get(..3)?));

        let mut end = fields;
        let size = loop {
            let line = &block[end..line_end(end)];
            if headers::is_blank(line) {
                break end + line.len();
            }
            // Some servers leave the empty line out.
            if line.starts_with(b"<") && crate::input::looks_like_html(line) {
                break end;
            }
            end += line.len();
        };

        let mut response = Self {
            status: status.map(|code| code as u16),
            size,
            fields: fields..end,
            ..Self::default()
        };
        response.overlong = end == block.len() && !beyond.is_empty();
        let (mut whole_range, mut transfer_codings) = (false, Vec::new());
        headers::for_each(&block[fields..end], |name, value| match name {
            b"content-type" => response.add_content_type(value),
            b"location" if matches!(status, Some(300..=303 | 307 | 308)) && !value.is_empty() => {
                response.location.get_or_insert_with(|| headers::url(value));
            }
            b"content-encoding" => response.codings.add(value),
            b"transfer-encoding" => transfer_codings.extend(value.iter().chain(b",")),
            b"content-length" => response.codings.length = headers::number(value),
            b"content-range" => whole_range = is_whole_range(value) == Some(true),
            b"x-crawler-content-length" => response.codings.sent_length = headers::number(value),
            b"x-crawler-content-encoding" => response.codings.sent_compressed = true,
            _ => {}
        });
        // They were applied last, wherever their field stands.
        response.codings.add(&transfer_codings);
        response.partial = status == Some(206) && !whole_range;
        Some(response)
    }

    /// All values count, as one list: <https://fetch.spec.whatwg.org/#concept-header-list-get>.
    fn add_content_type(&mut self, value: &[u8]) {
        let list = self.content_type.get_or_insert_default();
        list.extend([if list.is_empty() { "" } else { ", " }, &headers::text(value)]);
    }

    /// Whether its status says that it has no body.
    pub(crate) fn is_bodiless(&self) -> bool {
        matches!(self.status, Some(100..200 | 204 | 205 | 304))
    }
}

/// Whether a `Content-Range` such as `bytes 0-99/100` covers all of the page.
fn is_whole_range(value: &[u8]) -> Option<bool> {
    let value = str::from_utf8(value).ok()?.trim_start_matches(|c: char| !c.is_ascii_digit());
    let (first, rest) = value.split_once('-')?;
    let (last, total) = rest.split_once('/')?;
    let number = |text: &str| text.trim_ascii().parse::<u64>().ok();
    Some(number(first)? == 0 && number(last)?.checked_add(1) == number(total))
}
