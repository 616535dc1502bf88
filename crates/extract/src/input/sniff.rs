//! What an input is, judged by its content.

use std::io::Read;

use encoding_rs::{Encoding, UTF_8};
use memchr::memmem;

use super::window::Packing;
use super::{Codec, Container, Meter, Stop, Stream, Window};
use crate::Skip;
use crate::budget::Lease;
use crate::heads::Dialect;

/// How many bytes are judged.
pub(crate) const SAMPLE: usize = 1 << 10;
/// How far into text the start of a page is looked for.
const PREFACE: usize = 64 << 10;
/// How far into an input that starts with nothing known a WARC record is looked for.
const SEARCH: usize = 1 << 20;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Content {
    Empty,
    Archive(Dialect),
    Bundle(Bundle),
    Mhtml,
    /// It starts as pages do.
    Html,
    /// It starts with a rarer tag of HTML, or with text before a page. So may other files.
    Likely,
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
    /// A format that may hold pages and is not read, with what it is and what to do about it.
    Packed(&'static str),
    /// A format that holds no pages, with what it is.
    Media(&'static str),
    Binary,
}

/// What holds other inputs.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Bundle {
    Tar,
    Zip,
    /// One more layer of compression.
    Layer,
}

/// What a name or a label says an input is.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Hint {
    None,
    /// No records are looked for behind its start.
    Page,
    Archive,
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
            Self::Binary | Self::Bundle(_) => Some((Skip::Binary, "binary data")),
            _ => None,
        }
    }

    /// Whether it could be an archive that has lost its first bytes.
    fn is_obscure(self) -> bool {
        matches!(self, Self::Empty | Self::Mixed | Self::Text | Self::Binary)
    }
}

const SIGNATURES: [(&[u8], Content); 12] = [
    (b"filedesc://", Content::Archive(Dialect::Arc)),
    (b"PK\x03\x04", Content::Bundle(Bundle::Zip)),
    (b"PK\x05\x06", Content::Bundle(Bundle::Zip)),
    (b"\x1f\x8b\x08", Content::Bundle(Bundle::Layer)),
    (b"\x28\xb5\x2f\xfd", Content::Bundle(Bundle::Layer)),
    (b"7z\xbc\xaf\x27\x1c", Content::Packed("a 7z file; unpack it first")),
    (b"Rar!\x1a\x07", Content::Packed("a RAR file; unpack it first")),
    (b"%PDF-", Content::Media("a PDF file")),
    (b"\x89PNG", Content::Media("a PNG image")),
    (b"\xff\xd8\xff", Content::Media("a JPEG image")),
    (b"GIF87a", Content::Media("a GIF image")),
    (b"GIF89a", Content::Media("a GIF image")),
];

fn packing(bytes: &[u8]) -> Option<Packing> {
    match bytes {
        [0xfd, b'7', b'z', b'X', b'Z', 0, ..] => Some(Packing::Xz),
        // The magic number of a block, or of the end.
        [b'B', b'Z', b'h', b'1'..=b'9', b'1', b'A', b'Y', ..]
        | [b'B', b'Z', b'h', b'1'..=b'9', 0x17, 0x72, 0x45, ..] => Some(Packing::Bzip2),
        [0x04, 0x22, 0x4d, 0x18, ..] | [0x02, 0x21, 0x4c, 0x18, ..] => Some(Packing::Lz4),
        _ => None,
    }
}

/// Opens the decompressed bytes of `reader`, and says what they are.
pub(crate) fn open<R: Read>(
    reader: R,
    hint: Hint,
    meter: Option<Meter>,
    lease: Lease,
) -> (Stream<R>, Content) {
    let mut input = Window::new(reader);
    #[cfg(feature = "codecs")]
    if let Some(packing) = packing(input.peek(SAMPLE)) {
        input = Window::on(super::window::Feed::unpacking(packing, input));
    }
    let start = input.peek(SAMPLE);
    let mut container = Container::of(start);
    if container.is_none() && hint != Hint::Page && judge(start).is_obscure() {
        let start = input.peek(SEARCH);
        container = [Container::Gzip, Container::Zstd(None)]
            .into_iter()
            .find(|container| Codec::new(container.clone()).find_record(start, SEARCH).is_some());
    }
    let mut stream = Stream::new(input, container, lease).metered(meter);
    stream.need(SAMPLE);
    let mut content = judge(stream.data());
    if let (Hint::Page, Content::Archive(dialect)) = (hint, content)
        && !dialect.starts_record(stream.data().trim_ascii_start())
    {
        content = Content::Text;
    }
    let starts_obscurely = content.is_obscure();
    if matches!(content, Content::Text | Content::Mixed | Content::Markup) {
        stream.need(PREFACE);
        content = judge_further(stream.data()).unwrap_or(content);
    }
    // An archive may have lost its first bytes.
    if hint != Hint::Page
        && starts_obscurely
        && (content.is_obscure() || content == Content::Likely)
    {
        stream.need(SEARCH);
        let data = stream.data();
        let starts = |at| Dialect::Warc.starts_record(&data[at + 4..]);
        if memmem::find_iter(data, b"\r\n\r\nWARC/").any(starts) {
            content = Content::Archive(Dialect::Warc);
        } else if hint == Hint::Archive
            && !data.is_empty()
            && Dialect::Arc.find_record(data, 0, data.len()).is_some()
        {
            content = Content::Archive(Dialect::Arc);
        }
    }
    let is_known =
        hint == Hint::Page || matches!(content, Content::Archive(_) | Content::Bundle(Bundle::Tar));
    if !is_known && matches!(stream.stop(), Some(Stop::Broken { next: Some(_), .. })) {
        content = Content::Archive(Dialect::Warc);
    }
    (stream, content)
}

/// What text is, once more than its first bytes are seen. Servers put blank lines and messages
/// before a page, and that page may quote records.
fn judge_further(text: &[u8]) -> Option<Content> {
    let text = &text[..text.len().min(PREFACE)];
    let text = text.strip_prefix(b"\xef\xbb\xbf").unwrap_or(text).trim_ascii_start();
    if looks_like_mhtml(text) {
        return Some(Content::Mhtml);
    } else if Dialect::of(text).is_some_and(|it| it == Dialect::Arc && it.starts_record(text)) {
        return Some(Content::Archive(Dialect::Arc));
    }
    let tag = memchr::memchr_iter(b'<', text).find(|&at| starts_tag(&text[at..]))?;
    let (preface, rest) = text.split_at(tag);
    let holds = |sign: &str| memmem::find(preface, sign.as_bytes()).is_some();
    let is_php = holds(": ") && holds(" on line ") && !holds("#!");
    let is_code = holds("#!") || preface.last().is_some_and(|byte| b"\"'`".contains(byte));
    Some(match looks_like_html(rest) {
        // What is left of a record's header.
        _ if holds("WARC-") || holds("HTTP/1") => Content::Mixed,
        true if preface.is_empty() || is_php => Content::Html,
        true if !is_code && holds_document(&rest[..rest.len().min(SAMPLE)]) => Content::Likely,
        _ if !preface.is_empty() => Content::Mixed,
        _ if starts_with_element(rest, &RARER_TAGS) => Content::Likely,
        _ => Content::Markup,
    })
}

/// Whether `text` starts with the header of a MIME message that is a saved page.
fn looks_like_mhtml(text: &[u8]) -> bool {
    let (mut is_mime, mut is_related, mut is_html, mut has_location) = (false, false, false, false);
    for line in text.split(|&byte| byte == b'\n').take_while(|line| !matches!(*line, b"" | b"\r")) {
        let line = line.to_ascii_lowercase();
        let name = line.iter().take_while(|byte| byte.is_ascii_alphanumeric() || **byte == b'-');
        if !matches!(line[name.count()..], [b':', ..]) && !line[0].is_ascii_whitespace() {
            return false;
        }
        let holds = |text: &str| memmem::find(&line, text.as_bytes()).is_some();
        is_mime |= line.starts_with(b"mime-version:");
        is_related |= holds("multipart/related");
        is_html |= line.starts_with(b"content-type:") && holds("text/html");
        has_location |= line.starts_with(b"content-location:");
    }
    is_related || (is_mime && is_html && has_location)
}

/// What a file or an HTTP body that starts with `bytes` is.
pub(crate) fn judge(bytes: &[u8]) -> Content {
    let sample = &bytes[..bytes.len().min(SAMPLE)];
    let start = sample.strip_prefix(b"\xef\xbb\xbf").unwrap_or(sample).trim_ascii_start();
    if sample.is_empty() {
        Content::Empty
    } else if looks_like_tar(sample) {
        Content::Bundle(Bundle::Tar)
    } else if start.starts_with(b"WARC/") {
        Content::Archive(Dialect::Warc)
    } else if packing(sample).is_some() {
        match cfg!(feature = "codecs") {
            true => Content::Bundle(Bundle::Layer),
            false => Content::Packed("in xz, bzip2 or LZ4, which need the feature `codecs`"),
        }
    } else if let Some((_, known)) = SIGNATURES.iter().find(|(magic, _)| start.starts_with(magic)) {
        *known
    } else if looks_like_html(sample) {
        Content::Html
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

/// The oldest form has no magic number, and is known by its checksum.
fn looks_like_tar(sample: &[u8]) -> bool {
    let Some(block) = sample.get(..512).filter(|block| block[..257].contains(&0)) else {
        return false;
    };
    let mut header = tar::Header::from_byte_slice(block).clone();
    let written = header.cksum().ok();
    header.set_cksum();
    block[257..].starts_with(b"ustar") || written == header.cksum().ok()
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
    starts_with_element(bytes, &FIRST_TAGS)
}

/// Tags that start a fragment of HTML, and some XML formats too.
const RARER_TAGS: [&str; 24] = [
    "article",
    "section",
    "main",
    "header",
    "footer",
    "nav",
    "aside",
    "h3",
    "h4",
    "h5",
    "h6",
    "img",
    "pre",
    "noscript",
    "ol",
    "dl",
    "li",
    "hr",
    "i",
    "em",
    "strong",
    "blockquote",
    "figure",
    "input",
];

fn starts_with_element(bytes: &[u8], tags: &[&str]) -> bool {
    let sample = &bytes[..bytes.len().min(SAMPLE)];
    let sample = match str::from_utf8(sample) {
        Ok(text) => text.strip_prefix('\u{feff}').unwrap_or(text).into(),
        Err(_) => encoding_rs::WINDOWS_1252.decode(sample).0,
    };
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
    tags.iter().any(|tag| name.eq_ignore_ascii_case(tag))
}
