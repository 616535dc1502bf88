//! Chooses the encoding as bytes arrive, so that the choice never depends on how they were cut.
//!
//! Every bound here is an offset in the document. Up to the first byte that is not plain ASCII, all
//! candidate encodings give the same text, so a stream can pass that text on before the choice. The
//! choice is made at most [`WINDOW`] bytes after that byte.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use memchr::memmem;

use super::declaration;
use super::hints::{EncodingHints, EncodingSource};
use crate::lexeme::Kind;
use crate::text_stream::TextStream;
use crate::{Options, Tokenizer};

const WINDOW: usize = 256 << 10;
/// Within this many bytes a `meta` counts wherever it stands.
const PRESCAN: usize = 1024;
/// The head is read in steps of this size, to stop soon after a declaration.
const STEP: usize = 2048;
/// The detector is slow, and is shown the window only up to this many bytes that are not ASCII.
const SAMPLE: usize = 4096;

/// What decides the encoding by standing at the very start.
const SIGNATURES: [(&[u8], &Encoding, EncodingSource); 5] = [
    (b"\xEF\xBB\xBF", UTF_8, EncodingSource::ByteOrderMark),
    (b"\xFF\xFE", UTF_16LE, EncodingSource::ByteOrderMark),
    (b"\xFE\xFF", UTF_16BE, EncodingSource::ByteOrderMark),
    (b"<\0?\0x\0", UTF_16LE, EncodingSource::XmlDeclaration),
    (b"\0<\0?\0x", UTF_16BE, EncodingSource::XmlDeclaration),
];

#[derive(Clone, Copy, Debug)]
pub(crate) struct Choice {
    pub encoding: &'static Encoding,
    pub source: EncodingSource,
    pub bom_len: usize,
}

fn choose(encoding: &'static Encoding, source: EncodingSource) -> Choice {
    Choice { encoding, source, bom_len: 0 }
}

pub(crate) enum Verdict {
    Chosen(Choice),
    /// There is no choice yet. This many of the bytes held are plain ASCII, and must now be passed on.
    Open(usize),
}

pub(crate) struct Sniffer {
    hints: EncodingHints,
    /// How many bytes have been passed on.
    passed: usize,
    /// The first [`PRESCAN`] bytes.
    start: String,
    search: Search,
    /// How many of the bytes held have been searched.
    searched: usize,
    /// The last two bytes of plain ASCII. The detector judges a byte by those before it.
    lead_in: [u8; 2],
}

enum Search {
    Prescan,
    Head(Box<TextStream>),
    Over,
}

impl Sniffer {
    pub(crate) fn new(hints: EncodingHints) -> Self {
        Self {
            hints,
            passed: 0,
            start: String::new(),
            search: Search::Prescan,
            searched: 0,
            lead_in: *b"  ",
        }
    }

    /// `held` is every byte so far that has not been passed on.
    pub(crate) fn sniff(&mut self, held: &[u8]) -> Verdict {
        self.examine(held, false)
    }

    /// As [`sniff`](Self::sniff), when no more bytes follow.
    pub(crate) fn finish(&mut self, held: &[u8]) -> Choice {
        match self.examine(held, true) {
            Verdict::Chosen(choice) => choice,
            Verdict::Open(_) => choose(WINDOWS_1252, EncodingSource::Default),
        }
    }

    /// Whether XML's rule applies: the XML declaration, or else UTF-8.
    fn is_xml(&self) -> bool {
        self.hints.xhtml && self.hints.allows(UTF_8)
    }

    fn examine(&mut self, held: &[u8], last: bool) -> Verdict {
        if self.passed == 0
            && let Some(verdict) = self.before_reading(held, last)
        {
            return verdict;
        }
        // The end of the plain ASCII is sought a step at a time, so that an early declaration spares
        // a scan of the whole document.
        let mut plain = 0;
        loop {
            let reach = held.len().min(self.searched + STEP);
            if plain == self.searched {
                plain += plain_len(&held[plain..reach]);
            }
            let end = reach.min(plain + WINDOW);
            let due = end == plain + WINDOW || last && end == held.len();
            if let Some(choice) = self.search(&held[self.searched..end], due) {
                return Verdict::Chosen(choice);
            }
            self.searched = end;
            if due || end == held.len() {
                for &byte in &held[plain.saturating_sub(2)..plain] {
                    self.lead_in = [self.lead_in[1], byte];
                }
                if due && plain < end {
                    return Verdict::Chosen(detect(self.lead_in, &held[plain..end], &self.hints));
                }
                self.passed = self.passed.saturating_add(plain);
                self.searched -= plain;
                return Verdict::Open(plain);
            }
        }
    }

    /// What is decided without reading any markup.
    fn before_reading(&self, start: &[u8], last: bool) -> Option<Verdict> {
        let mut labels = [self.hints.http, self.hints.identified].into_iter().flatten();
        let label = labels.find(|label| self.hints.allows(label));
        let given = (self.hints.forced.map(|forced| choose(forced, EncodingSource::Forced)))
            .or(label.map(|label| choose(label, EncodingSource::Http)));
        for (signature, encoding, source) in SIGNATURES {
            let is_bom = source == EncodingSource::ByteOrderMark;
            if !is_bom && given.is_some() {
                break;
            }
            if start.starts_with(signature) {
                let bom_len = if is_bom { signature.len() } else { 0 };
                return Some(Verdict::Chosen(Choice { encoding, source, bom_len }));
            }
            if !last && signature.starts_with(start) {
                return Some(Verdict::Open(0));
            }
        }
        given.map(Verdict::Chosen)
    }

    /// Looks for a declaration in the next `bytes`. If the choice is `due`, no more will be shown.
    fn search(&mut self, mut bytes: &[u8], due: bool) -> Option<Choice> {
        if matches!(self.search, Search::Prescan) {
            let (first, rest) = bytes.split_at(bytes.len().min(PRESCAN - self.start.len()));
            self.start.push_str(&ascii(first));
            if self.is_xml() {
                let is_over = due || first.contains(&b'>') || self.start.len() == PRESCAN;
                let default = choose(UTF_8, EncodingSource::Default);
                return is_over.then(|| self.xml().unwrap_or(default));
            }
            let xml = || self.hints.xhtml.then(|| self.xml())?;
            // A declaration ends in `>`, so without a new one there is nothing new to find.
            if first.contains(&b'>')
                && let Some(choice) = xml().or_else(|| self.prescan())
            {
                return Some(choice);
            }
            if self.start.len() < PRESCAN {
                return self.xml().filter(|_| due);
            }
            let mut head = Box::new(TextStream::new(Options::new()));
            head.push(&self.start);
            (self.search, bytes) = (Search::Head(head), rest);
        }
        let Search::Head(head) = &mut self.search else { return None };
        head.push(&ascii(bytes));
        match search_head(head, &self.hints) {
            Ok(Some(encoding)) => Some(choose(encoding, EncodingSource::Meta)),
            Ok(None) if !due => None,
            _ => {
                self.search = Search::Over;
                self.xml()
            }
        }
    }

    fn xml(&self) -> Option<Choice> {
        let declared = declaration::xml(self.start.as_bytes()).filter(|it| self.hints.allows(it));
        Some(choose(declared?, EncodingSource::XmlDeclaration))
    }

    /// As the standard's prescan, this knows comments and tags but not raw text.
    fn prescan(&self) -> Option<Choice> {
        [b"<m", b"<M"].iter().find_map(|start| memmem::find(self.start.as_bytes(), *start))?;
        let mut tokenizer = Tokenizer::manual(&self.start);
        tokenizer.set_cdata_allowed(false);
        let mut tags = std::iter::from_fn(|| tokenizer.next_start_tag());
        let declared = |tag| declaration::meta(&tag).filter(|it| self.hints.allows(it));
        Some(choose(tags.find_map(declared)?, EncodingSource::Meta))
    }
}

struct HeadIsOver;

/// Reads on to a declaration, or to a tag that has no place in a head once the prescan's bytes
/// are past. That is where Chromium stops looking.
fn search_head(
    head: &mut TextStream,
    hints: &EncodingHints,
) -> Result<Option<&'static Encoding>, HeadIsOver> {
    loop {
        let kind = head.advance().map_err(|_| HeadIsOver)?;
        match kind {
            Kind::Pending | Kind::Eof => return Ok(None),
            Kind::StartTag | Kind::EndTag => {}
            _ => continue,
        }
        let token = head.view();
        let in_head = match &*token.name() {
            "base" | "link" | "meta" | "noscript" | "object" | "script" | "style" | "title" => true,
            "html" | "head" => kind == Kind::StartTag,
            _ => false,
        };
        if kind == Kind::StartTag
            && let Some(encoding) = declaration::meta(&token.start_tag())
            && hints.allows(encoding)
        {
            return Ok(Some(encoding));
        }
        if !in_head && head.span().start >= PRESCAN as u64 {
            return Err(HeadIsOver);
        }
    }
}

/// `bytes` with DEL in place of each byte above 127, which keeps the markup and its offsets.
fn ascii(bytes: &[u8]) -> Cow<'_, str> {
    if bytes.is_ascii()
        && let Ok(text) = str::from_utf8(bytes)
    {
        return Cow::Borrowed(text);
    }
    let ascii = bytes.iter().map(|&byte| byte.min(0x7F)).collect();
    Cow::Owned(String::from_utf8(ascii).unwrap_or_default())
}

/// How many leading bytes every candidate reads as ASCII. ISO-2022-JP gives three controls a meaning.
fn plain_len(bytes: &[u8]) -> usize {
    let ascii = &bytes[..Encoding::ascii_valid_up_to(bytes)];
    memchr::memchr3(0x0E, 0x0F, 0x1B, ascii).unwrap_or(ascii.len())
}

fn detect(lead_in: [u8; 2], window: &[u8], hints: &EncodingHints) -> Choice {
    // The detector gives this answer too, far more slowly. The window may end inside a character.
    let utf8 = match simdutf8::compat::from_utf8(window) {
        Ok(_) => !window.is_ascii(),
        Err(error) => error.error_len().is_none() && !window[..error.valid_up_to()].is_ascii(),
    };
    if utf8 && hints.allows(UTF_8) {
        return choose(UTF_8, EncodingSource::Detected);
    }
    let sample_end = (0..window.len()).filter(|&at| !window[at].is_ascii()).nth(SAMPLE);
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Allow);
    detector.feed(&lead_in, false);
    detector.feed(
        &without_long_ascii(&window[..sample_end.unwrap_or(window.len())]),
        sample_end.is_none() && window.len() < WINDOW && !hints.truncated,
    );
    let domain = hints.top_level_domain.split(|&byte| byte == 0).next().filter(|it| !it.is_empty());
    let utf8 = if hints.allows(UTF_8) { Utf8Detection::Allow } else { Utf8Detection::Deny };
    choose(detector.guess(domain, utf8), EncodingSource::Detected)
}

/// `sample` without the middle of each long run of ASCII. The detector learns nothing there, but
/// takes as long as over other bytes, and in a page in a Latin script that is nearly all of them.
fn without_long_ascii(sample: &[u8]) -> Cow<'_, [u8]> {
    /// More than the detector looks back or ahead.
    const KEPT: usize = 16;
    // ISO-2022-JP is all ASCII, and must stay whole.
    if sample.is_ascii() {
        return sample.into();
    }
    let (mut kept, mut rest) = (Vec::new(), sample);
    while !rest.is_empty() {
        let (ascii, after) = rest.split_at(Encoding::ascii_valid_up_to(rest));
        let (first, others) = ascii.split_at(ascii.len().min(KEPT));
        kept.extend_from_slice(first);
        kept.extend_from_slice(&others[others.len().saturating_sub(KEPT)..]);
        let (high, after) =
            after.split_at(after.iter().take_while(|byte| !byte.is_ascii()).count());
        kept.extend_from_slice(high);
        rest = after;
    }
    kept.into()
}
