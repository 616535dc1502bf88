//! The header of a WARC record (<https://iipc.github.io/warc-specifications/>).

use super::digest::Digest;
use super::headers;
use crate::Skip;
use crate::media_type::{is_html, media_type};

/// Enough bytes for [`starts_record`] to decide.
pub(crate) const START_SIZE: usize = 80;

/// The fields that matter for pages.
#[derive(Default)]
pub(crate) struct Head {
    /// Why the record's type rules out a page, if it does.
    pub(crate) skip: Option<Skip>,
    pub(crate) is_response: bool,
    is_resource: bool,
    pub(crate) id: Option<String>,
    pub(crate) url: Option<String>,
    pub(crate) date: Option<String>,
    pub(crate) content_type: Option<String>,
    pub(crate) payload_type: Option<String>,
    /// The crawler says that it stored only a part.
    pub(crate) partial: bool,
    pub(crate) length: u64,
    pub(crate) digest: Option<Digest>,
    /// It shows signs of damage. No digest covers a header, so signs are all there is to go by.
    pub(crate) garbled: bool,
}

impl Head {
    /// Reads the lines after the version line. `None` if the type or the length is missing.
    pub(crate) fn parse(lines: &[u8]) -> Option<Self> {
        let (head, length) = Self::remains(lines);
        let typed = head.is_response || head.is_resource || head.skip.is_some();
        Some(Self { length: length.filter(|_| typed)?, ..head })
    }

    /// Reads whatever fields `lines` hold, and gives the length apart.
    pub(crate) fn remains(lines: &[u8]) -> (Self, Option<u64>) {
        const OTHER_TYPES: [&str; 5] =
            ["request", "metadata", "warcinfo", "conversion", "continuation"];
        let mut head = Self::default();
        let (mut length, mut types, mut unknown, mut repeated) = (None, 0, false, false);
        headers::for_each(lines, |name, value| match name {
            b"warc-type" => {
                let is = |kind: &str| value.eq_ignore_ascii_case(kind.as_bytes());
                types += 1;
                (head.is_response, head.is_resource) = (is("response"), is("resource"));
                head.skip = match head.is_response || head.is_resource {
                    true => None,
                    false if is("revisit") => Some(Skip::Revisit),
                    false => Some(Skip::RecordType),
                };
                unknown = head.skip == Some(Skip::RecordType) && !OTHER_TYPES.into_iter().any(is);
            }
            b"content-length" => length = headers::number(value),
            b"warc-block-digest" => head.digest = Digest::parse(value),
            _ if head.skip.is_some() && !unknown => {}
            b"warc-record-id" => repeated |= head.id.replace(headers::text(value)).is_some(),
            b"warc-target-uri" => {
                let bare = value.strip_prefix(b"<").and_then(|rest| rest.strip_suffix(b">"));
                repeated |= head.url.replace(headers::url(bare.unwrap_or(value))).is_some();
            }
            b"warc-date" => head.date = Some(headers::text(value)),
            b"content-type" => head.content_type = Some(headers::text(value)),
            b"warc-identified-payload-type" if !value.is_empty() => {
                head.payload_type = Some(headers::text(value));
            }
            b"warc-truncated" | b"warc-segment-number" => head.partial = true,
            _ => {}
        });
        // Crawlers give a revisit the digest of a block that they then leave out.
        head.digest.take_if(|_| head.skip == Some(Skip::Revisit));
        // A writer that adds digests does not make these mistakes.
        let careless = repeated
            || types > 1
            || (head.is_response && head.url.is_none())
            || memchr::memchr(0, lines).is_some();
        let may_be_page = head.says_http() || head.content_type.as_deref().is_some_and(is_html);
        head.garbled = (unknown && may_be_page) || (careless && head.digest.is_some());
        (head, length)
    }

    pub(crate) fn says_http(&self) -> bool {
        let is_http = |kind| media_type(kind).eq_ignore_ascii_case("application/http");
        self.content_type.as_deref().is_some_and(is_http)
    }
}

/// The length of the line such as `WARC/1.1` that `bytes` start with.
pub(crate) fn version_line(bytes: &[u8]) -> Option<usize> {
    let [b'0'..=b'9', b'.', b'0'..=b'9', rest @ ..] = bytes.strip_prefix(b"WARC/")? else {
        return None;
    };
    let end = rest.iter().take(4).position(|byte| !matches!(byte, b'0'..=b'9' | b' ' | b'\r'))?;
    (rest[end] == b'\n').then_some(bytes.len() - rest.len() + end + 1)
}

/// Whether `bytes` start with a version line and a field's name.
pub(crate) fn starts_record(bytes: &[u8]) -> bool {
    let bytes = &bytes[..bytes.len().min(START_SIZE)];
    version_line(bytes).is_some_and(|length| {
        let is_name = |byte: &&u8| byte.is_ascii_alphanumeric() || b"-_ ".contains(byte);
        bytes[length..].iter().find(|byte| !is_name(byte)) == Some(&b':')
    })
}

/// Where another record's header starts within `header`, as happens when a writer was interrupted.
pub(crate) fn interruption(header: &[u8]) -> Option<usize> {
    let mut slashes = memchr::memrchr_iter(b'/', header).filter_map(|at| at.checked_sub(4));
    let start = slashes.find(|&at| at > 0 && starts_record(&header[at..]))?;
    // A target URI can end like a version line, but then no other follows it.
    let other = Head::parse(&header[start + version_line(&header[start..])?..])?;
    (other.url.is_some() || other.skip.is_some()).then_some(start)
}
