//! What an input is, judged by its content.

use std::io::Read;

use encoding_rs::{Encoding, UTF_8};
use memchr::memmem;

use super::{Codec, Container, Stop, Stream, Window};
use crate::Skip;
use crate::budget::Lease;
use crate::warc::starts_record;

/// How many bytes are judged.
pub(crate) const SAMPLE: usize = 1 << 10;
/// How far into text the start of a page is looked for.
const PREFACE: usize = 64 << 10;
/// How far into an input that starts with nothing known a WARC record is looked for.
const SEARCH: usize = 1 << 20;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Content {
    Empty,
    Warc,
    Arc,
    /// It starts as pages do.
    Html,
    /// It starts with some other tag, as a fragment or an XML file does.
    Markup,
    /// Text with a tag further in.
    Mixed,
    /// Text with no tag in sight.
    Text,
    /// Text in a format for programs, with what it is.
    Data(&'static str),
    /// With no byte order mark.
    Utf16,
    /// A container that is not read, with what it is and what to do about it.
    Packed(&'static str),
    /// A format that holds no pages, with what it is.
    Media(&'static str),
    Binary,
}

impl Content {
    /// If it is no page, whatever its name or label says: how that is counted, and what it is.
    pub(crate) fn objection(self) -> Option<(Skip, &'static str)> {
        match self {
            Self::Data(what) => Some((Skip::Data, what)),
            Self::Utf16 => {
                Some((Skip::Utf16, "UTF-16 with no byte order mark; name its encoding to read it"))
            }
            Self::Packed(what) | Self::Media(what) => Some((Skip::Binary, what)),
            Self::Binary => Some((Skip::Binary, "binary data")),
            _ => None,
        }
    }

    /// Whether it could be an archive that has lost its first bytes.
    fn is_obscure(self) -> bool {
        matches!(self, Self::Empty | Self::Mixed | Self::Text | Self::Binary)
    }
}

const SIGNATURES: [(&[u8], Content); 11] = [
    (b"filedesc://", Content::Arc),
    (b"PK\x03\x04", Content::Packed("a ZIP or WACZ file; unzip it first")),
    (b"\xfd7zXZ\0", Content::Packed("compressed with xz; pipe it in through `xz -dc`")),
    (b"BZh91AY", Content::Packed("compressed with bzip2; pipe it in through `bzip2 -dc`")),
    (b"\x04\x22\x4d\x18", Content::Packed("compressed with LZ4; pipe it in through `lz4 -dc`")),
    (b"\x1f\x8b\x08", Content::Packed("compressed twice; pipe it in through `gzip -dc`")),
    (b"%PDF-", Content::Media("a PDF file")),
    (b"\x89PNG", Content::Media("a PNG image")),
    (b"\xff\xd8\xff", Content::Media("a JPEG image")),
    (b"GIF87a", Content::Media("a GIF image")),
    (b"GIF89a", Content::Media("a GIF image")),
];

/// Opens the decompressed bytes of `reader`, and says what they are. If it `is_page` by its name or
/// label, no records are looked for behind its start.
pub(crate) fn open<R: Read>(reader: R, is_page: bool, lease: Lease) -> (Stream<R>, Content) {
    let mut input = Window::new(reader);
    let start = input.peek(SAMPLE);
    let mut container = Container::of(start);
    if container.is_none() && !is_page && judge(start).is_obscure() {
        let start = input.peek(SEARCH);
        container = [Container::Gzip, Container::Zstd(None)]
            .into_iter()
            .find(|container| Codec::new(container.clone()).find_record(start, SEARCH).is_some());
    }
    let mut stream = Stream::new(input, container, lease);
    stream.need(SAMPLE);
    let mut content = judge(stream.data());
    if is_page && content == Content::Warc && !starts_record(stream.data().trim_ascii_start()) {
        content = Content::Text;
    }
    if matches!(content, Content::Text | Content::Mixed) {
        stream.need(PREFACE);
        content = judge_further(stream.data()).unwrap_or(content);
    }
    if !is_page && content.is_obscure() {
        stream.need(SEARCH);
        let data = stream.data();
        if memmem::find_iter(data, b"\r\n\r\nWARC/").any(|at| starts_record(&data[at + 4..])) {
            content = Content::Warc;
        }
    }
    if !is_page && matches!(stream.stop(), Some(Stop::Broken { next: Some(_), .. })) {
        content = Content::Warc;
    }
    (stream, content)
}

/// What text is, once more than its first bytes are seen. Servers put blank lines and messages
/// before a page, and that page may quote records.
fn judge_further(text: &[u8]) -> Option<Content> {
    let text = text[..text.len().min(PREFACE)].trim_ascii_start();
    let tag = memchr::memchr_iter(b'<', text).find(|&at| starts_tag(&text[at..]))?;
    let (preface, rest) = text.split_at(tag);
    let holds = |sign: &str| memmem::find(preface, sign.as_bytes()).is_some();
    let is_php = holds(": ") && holds(" on line ");
    // Otherwise it may be what is left of a record.
    let is_own = !holds("WARC-") && !holds("HTTP/1") && (preface.is_empty() || is_php);
    Some(if is_own && looks_like_html(rest) { Content::Html } else { Content::Mixed })
}

/// What a file or an HTTP body that starts with `bytes` is.
pub(crate) fn judge(bytes: &[u8]) -> Content {
    let sample = &bytes[..bytes.len().min(SAMPLE)];
    let start = sample.strip_prefix(b"\xef\xbb\xbf").unwrap_or(sample).trim_ascii_start();
    if sample.is_empty() {
        Content::Empty
    } else if start.starts_with(b"WARC/") {
        Content::Warc
    } else if let Some((_, known)) = SIGNATURES.iter().find(|(magic, _)| start.starts_with(magic)) {
        *known
    } else if looks_like_html(sample) {
        Content::Html
    } else if sample.get(257..262) == Some(b"ustar") && sample.contains(&0) {
        Content::Packed("a tar file; unpack it first")
    } else if starts_tag(start) {
        Content::Markup
    } else if Encoding::for_bom(sample).is_some_and(|(encoding, _)| encoding != UTF_8) {
        if sample.contains(&b'<') { Content::Mixed } else { Content::Text }
    } else if looks_like_utf16(sample) {
        Content::Utf16
    } else if !looks_like_text(sample) && !holds_document(sample) {
        Content::Binary
    } else if looks_like_json(start) {
        Content::Data("JSON")
    } else if memchr::memchr_iter(b'<', start).any(|at| starts_tag(&start[at..])) {
        Content::Mixed
    } else if looks_like_paths(start) {
        Content::Data("a list of paths")
    } else {
        Content::Text
    }
}

fn starts_tag(bytes: &[u8]) -> bool {
    let printable = |byte: &u8| byte.is_ascii_graphic() || byte.is_ascii_whitespace();
    matches!(bytes, [b'<', b'a'..=b'z' | b'A'..=b'Z' | b'!' | b'?' | b'/', rest @ ..]
        if rest.first().is_none_or(printable))
}

/// Whether a page begins in `sample`, behind whatever a broken server put first.
pub(crate) fn holds_document(sample: &[u8]) -> bool {
    let sample = sample.to_ascii_lowercase();
    ["<!doctype html", "<html", "<body"]
        .iter()
        .any(|tag| memmem::find(&sample, tag.as_bytes()).is_some())
}

/// Markup is ASCII, so in UTF-16 every second byte of it is zero.
fn looks_like_utf16(sample: &[u8]) -> bool {
    let (units, _) = sample.as_chunks();
    [u16::from_le_bytes, u16::from_be_bytes].into_iter().any(|read| {
        let is_ascii = |unit: &&[u8; 2]| matches!(read(**unit), 9 | 10 | 13 | 0x20..0x7f);
        let is_control = |unit: &[u8; 2]| read(*unit) < 9;
        let ascii = units.iter().filter(is_ascii).count();
        ascii >= (units.len() / 8).max(3) && !units.iter().any(is_control)
    })
}

/// Whether `start` opens an object with a key, or a list of objects or strings, and has no `<`
/// outside its strings. Debugging output before a page often is JSON.
fn looks_like_json(start: &[u8]) -> bool {
    let mut marks = start.iter().filter(|byte| !byte.is_ascii_whitespace());
    let opening = [(); 3].map(|()| marks.next().copied().unwrap_or_default());
    let (mut in_string, mut escaped) = (false, false);
    let mut is_markup = |byte: u8| {
        in_string ^= byte == b'"' && !escaped;
        escaped = byte == b'\\' && !escaped;
        byte == b'<' && !in_string
    };
    matches!(opening, [b'{' | b'[', b'"', _] | [b'[', b'{', b'"'])
        && !start.iter().any(|&byte| is_markup(byte))
}

fn looks_like_paths(start: &[u8]) -> bool {
    // The last line may be cut.
    let lines = start.split_inclusive(|&byte| byte == b'\n').filter(|line| line.ends_with(b"\n"));
    let mut lines = lines.map(<[u8]>::trim_ascii).filter(|line| !line.is_empty());
    lines.clone().count() >= 2 && lines.all(|line| line.contains(&b'/') && !line.contains(&b' '))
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
