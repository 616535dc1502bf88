//! What an input is, judged by its content.

use std::io::Read;

use encoding_rs::Encoding;
use memchr::memmem;

use super::{Codec, Container, Stop, Stream, Window};
use crate::warc::starts_record;

/// How many bytes are judged.
const SAMPLE: usize = 1 << 10;
/// How far into an input that starts with nothing known a WARC record is looked for.
const SEARCH: usize = 1 << 20;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Content {
    Empty,
    Warc,
    Arc,
    Html,
    /// Text that does not start as HTML usually does.
    Text,
    /// With what it is, and what to do about it.
    Binary(&'static str),
}

impl Content {
    pub(crate) const OTHER: Self = Self::Binary("binary data");
}

const SIGNATURES: [(&[u8], &str); 9] = [
    (b"PK\x03\x04", "a ZIP or WACZ file; unzip it first"),
    (b"\xfd7zXZ\0", "compressed with xz; pipe it in through `xz -dc`"),
    (b"BZh91AY", "compressed with bzip2; pipe it in through `bzip2 -dc`"),
    (b"\x04\x22\x4d\x18", "compressed with LZ4; pipe it in through `lz4 -dc`"),
    (b"\x1f\x8b\x08", "compressed twice; pipe it in through `gzip -dc`"),
    (b"%PDF-", "a PDF file"),
    (b"\x89PNG", "a PNG image"),
    (b"\xff\xd8\xff", "a JPEG image"),
    (b"GIF8", "a GIF image"),
];

/// Opens the decompressed bytes of `reader`, and says what they are.
pub(crate) fn open<R: Read>(reader: R) -> (Stream<R>, Content) {
    let mut input = Window::new(reader);
    let start = input.peek(SAMPLE);
    let (mut container, plain) = (Container::of(start), judge(start));
    if container.is_none() && matches!(plain, Content::Text | Content::Binary(_)) {
        // Perhaps a compressed archive that has lost its first bytes.
        let start = input.peek(SEARCH);
        container = [Container::Gzip, Container::Zstd(None)]
            .into_iter()
            .find(|container| Codec::new(container.clone()).find_record(start, SEARCH).is_some());
    }
    let mut stream = Stream::new(input, container);
    stream.need(SAMPLE);
    let mut content = judge(&stream.data()[..stream.data().len().min(SAMPLE)]);
    if matches!(content, Content::Empty | Content::Text | Content::Binary(_)) {
        stream.need(SEARCH);
        let data = stream.data();
        if memmem::find_iter(data, b"\r\n\r\nWARC/").any(|at| starts_record(&data[at + 4..])) {
            content = Content::Warc;
        }
    }
    if matches!(stream.stop(), Some(Stop::Corrupt { next: Some(_), .. })) {
        content = Content::Warc;
    }
    (stream, content)
}

fn judge(start: &[u8]) -> Content {
    if start.is_empty() {
        Content::Empty
    } else if start.trim_ascii_start().starts_with(b"WARC/") {
        Content::Warc
    } else if start.starts_with(b"filedesc://") {
        Content::Arc
    } else if let Some((_, what)) = SIGNATURES.iter().find(|(magic, _)| start.starts_with(magic)) {
        Content::Binary(what)
    } else if start.get(257..262) == Some(b"ustar") {
        Content::Binary("a tar file; unpack it first")
    } else if looks_like_html(start) {
        Content::Html
    } else if looks_like_text(start) {
        Content::Text
    } else {
        Content::OTHER
    }
}

/// Whether `bytes` start as text in some encoding. In compressed data one byte in ten is a
/// control character that text has no use for.
pub(crate) fn looks_like_text(bytes: &[u8]) -> bool {
    let sample = &bytes[..bytes.len().min(SAMPLE)];
    let odd = sample.iter().filter(|byte| matches!(byte, 1..=8 | 0xe..=0x1a | 0x1c..=0x1f)).count();
    let zeroed = memmem::find(sample, &[0; 16]).is_some();
    (odd <= sample.len() / 32 && !zeroed) || Encoding::for_bom(bytes).is_some()
}

/// Whether `bytes` start with one of the tags that pages start with, after any comments and
/// XML declaration. Compare <https://mimesniff.spec.whatwg.org/#identifying-a-resource-with-an-unknown-mime-type>.
pub(crate) fn looks_like_html(bytes: &[u8]) -> bool {
    const FIRST_TAGS: [&str; 24] = [
        "html", "head", "body", "title", "meta", "link", "base", "script", "style", "frameset",
        "iframe", "div", "p", "h1", "h2", "a", "b", "br", "font", "center", "table", "ul", "span",
        "form",
    ];
    let (sample, ..) = encoding_rs::WINDOWS_1252.decode(&bytes[..bytes.len().min(SAMPLE)]);
    let mut rest = sample.trim_ascii_start();
    while let Some((_, end)) =
        [("<!--", "-->"), ("<?xml", ">")].iter().find(|(start, _)| rest.starts_with(start))
    {
        // Only a page has so long a comment first.
        let Some((_, after)) = rest.split_once(end) else { return true };
        rest = after.trim_ascii_start();
    }
    let mut words = rest.strip_prefix('<').unwrap_or("").split([' ', '\t', '\r', '\n', '/', '>']);
    let name = words.next().unwrap_or("");
    if name.eq_ignore_ascii_case("!doctype") {
        return words.find(|word| !word.is_empty()).is_some_and(|w| w.eq_ignore_ascii_case("html"));
    }
    FIRST_TAGS.iter().any(|tag| name.eq_ignore_ascii_case(tag))
}
