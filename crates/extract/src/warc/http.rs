//! The status line and header of a stored HTTP response.

use super::{Codings, headers};

/// The parts of a response's header that matter for pages.
#[derive(Default)]
pub(crate) struct Response {
    pub(crate) status: Option<u16>,
    pub(crate) content_type: Option<String>,
    pub(crate) codings: Codings,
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
            response = Self { size: response.size + next.size, ..next };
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

        let mut response = Self { status: status.map(|code| code as u16), size, ..Self::default() };
        response.overlong = end == block.len() && !beyond.is_empty();
        let mut whole_range = false;
        headers::for_each(&block[fields..end], |name, value| match name {
            b"content-type" if value.contains(&b'/') => response.set_content_type(value),
            b"content-encoding" | b"transfer-encoding" => response.codings.add(value),
            b"content-length" => response.codings.length = headers::number(value),
            b"content-range" => whole_range = is_whole_range(value) == Some(true),
            b"x-crawler-content-length" => response.codings.sent_length = headers::number(value),
            b"x-crawler-content-encoding" => response.codings.sent_compressed = true,
            _ => {}
        });
        response.partial = status == Some(206) && !whole_range;
        Some(response)
    }

    /// The last `Content-Type` wins, but keeps the charset of an earlier one of the same type:
    /// <https://fetch.spec.whatwg.org/#concept-header-extract-mime-type>.
    fn set_content_type(&mut self, value: &[u8]) {
        let value = headers::text(value);
        let earlier = self.content_type.as_deref().map(crate::page::media_type);
        if !earlier.is_some_and(|earlier| earlier.eq_ignore_ascii_case(&value)) {
            self.content_type = Some(value);
        }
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
