//! The transfer and content codings of an HTTP body.
//!
//! Many crawlers store a decoded body under its original header, so a coding is undone only where
//! the bytes bear it out.

use std::borrow::Cow;

use brotli_decompressor::{
    BrotliDecompressStream, BrotliResult, BrotliState, reader::StandardAlloc,
};
use flate2::Decompress;

use crate::budget::Lease;
use crate::heads::headers;
use crate::input::{Codec, Container, State, Step, inflate, looks_like_text};

/// The most layers of compression that are undone.
const MAX_LAYERS: usize = 4;
/// By how many bytes a body may fall short of its `Content-Length` and still count as whole.
const LENGTH_SLACK: u64 = 4;
/// How much longer compression can make a small page.
const COMPRESSION_SLACK: u64 = 64;

#[derive(Clone, Copy, PartialEq)]
enum Coding {
    /// gzip or zstd, which their first bytes identify.
    Marked,
    Deflate,
    Brotli,
    Unknown,
}

/// What the header says was done to the body.
#[derive(Default)]
pub(crate) struct Codings {
    chunked: bool,
    layers: Vec<Coding>,
    pub(crate) length: Option<u64>,
    /// Common Crawl stores a decoded body under its new length, and keeps the server's apart.
    pub(crate) sent_length: Option<u64>,
    pub(crate) sent_compressed: bool,
}

/// Why a body is not the whole page.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Flaw {
    /// It is shorter than the length that the server gave.
    Short,
    /// Its chunks or its compressed data end early.
    Cut,
    Corrupt,
    Undecodable,
    TooLarge,
}

impl Codings {
    /// Adds the value of a `Content-Encoding` or `Transfer-Encoding` field.
    pub(crate) fn add(&mut self, value: &[u8]) {
        for name in value.to_ascii_lowercase().split(|&byte| byte == b',') {
            match name.trim_ascii() {
                b"chunked" => self.chunked = true,
                b"" | b"identity" => {}
                _ if self.layers.len() > MAX_LAYERS => {}
                b"gzip" | b"x-gzip" | b"zstd" => self.layers.push(Coding::Marked),
                b"deflate" => self.layers.push(Coding::Deflate),
                b"br" => self.layers.push(Coding::Brotli),
                _ => self.layers.push(Coding::Unknown),
            }
        }
    }

    /// As much of the page as `body` holds, up to `limit` bytes, and the first flaw met.
    /// Past what `lease` can cover, the page counts as too large.
    pub(crate) fn decode<'a>(
        &self,
        body: &'a [u8],
        limit: usize,
        lease: &mut Lease,
    ) -> (Cow<'a, [u8]>, Option<Flaw>) {
        let (mut page, mut flaw) = match self.chunked.then(|| join_chunks(body)).flatten() {
            Some((joined, flaw)) => (Cow::Owned(joined), flaw),
            None => (Cow::Borrowed(body), None),
        };
        let mut layers = self.layers.iter().rev().copied();
        for _ in 0..MAX_LAYERS {
            let layer = layers.next();
            let (decoded, layer_flaw) = match (Container::of(&page), layer) {
                (Some(container), _) => decompress_members(container, &page, limit, lease),
                (None, None) => break,
                (None, Some(layer)) => match decompress_unmarked(layer, &page, limit, lease) {
                    (_, Some(Flaw::Cut | Flaw::Corrupt | Flaw::Undecodable))
                        if looks_like_text(&page) =>
                    {
                        continue;
                    }
                    outcome => outcome,
                },
            };
            if layer_flaw == Some(Flaw::TooLarge) {
                return (Cow::Owned(decoded), layer_flaw);
            }
            // Compressed data that is complete proves the page whole, whatever its last chunk lacks.
            (page, flaw) = (Cow::Owned(decoded), layer_flaw);
        }
        if Container::of(&page).is_some() || layers.next().is_some() {
            return (Cow::Borrowed(&[]), Some(Flaw::Undecodable));
        }
        let as_sent = matches!(page, Cow::Borrowed(_)) && self.layers.is_empty() && !self.chunked;
        let short_of = |length: Option<u64>, slack| length > Some(page.len() as u64 + slack);
        let slack = if self.sent_compressed { COMPRESSION_SLACK } else { LENGTH_SLACK };
        if as_sent && (short_of(self.length, LENGTH_SLACK) || short_of(self.sent_length, slack)) {
            flaw = Some(Flaw::Short);
        }
        if page.len() > limit { (page, Some(Flaw::TooLarge)) } else { (page, flaw) }
    }
}

/// The content of a chunked body. `None` if it is not one.
fn join_chunks(body: &[u8]) -> Option<(Vec<u8>, Option<Flaw>)> {
    let (mut size, mut rest) = chunk_size(body)?;
    let mut joined = Vec::with_capacity(rest.len());
    while size > 0 {
        let first = joined.is_empty();
        let (chunk, after) = rest.split_at(size.min(rest.len()));
        joined.extend_from_slice(chunk);
        let next = after.strip_prefix(b"\r").unwrap_or(after).strip_prefix(b"\n");
        match next.and_then(chunk_size) {
            Some(next) => (size, rest) = next,
            None if after.trim_ascii() == b"0" => break,
            None if first
                && next.is_none()
                && !body[..body.len() - rest.len()].ends_with(b"\r\n") =>
            {
                return None;
            }
            None if after.trim_ascii().iter().all(u8::is_ascii_hexdigit) => {
                return Some((joined, Some(Flaw::Cut)));
            }
            None if first && next.is_none() => return None,
            None => {
                joined.extend_from_slice(after);
                return Some((joined, Some(Flaw::Corrupt)));
            }
        }
    }
    // A decoded page may have `0` for its first line.
    (!joined.is_empty() || is_trailer(rest)).then_some((joined, None))
}

/// Whether `bytes` are nothing but header fields, as may follow the last chunk.
fn is_trailer(bytes: &[u8]) -> bool {
    bytes.split(|&byte| byte == b'\n').all(|line| {
        let name = line.iter().take_while(|byte| byte.is_ascii_alphanumeric() || **byte == b'-');
        line.trim_ascii().is_empty()
            || (line.get(name.count()) == Some(&b':') && !line.contains(&b'<'))
    })
}

/// The size in the chunk header that `bytes` start with, and what follows that line.
fn chunk_size(bytes: &[u8]) -> Option<(usize, &[u8])> {
    let (line, rest) = bytes.split_at(headers::line_length(bytes)?);
    let digits = line.split(|&byte| byte == b';').next()?.trim_ascii();
    Some((usize::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()?, rest))
}

fn decompress_members(
    container: Container,
    body: &[u8],
    limit: usize,
    lease: &mut Lease,
) -> (Vec<u8>, Option<Flaw>) {
    let mut codec = Codec::new(container);
    // The last four bytes of a sound gzip member are its size, and deflate gains 1,032 times at most.
    let size = body.last_chunk().map_or(0, |size| u32::from_le_bytes(*size) as usize);
    let is_gzip = matches!(codec.container(), Container::Gzip);
    if is_gzip && size <= limit.min(body.len().saturating_mul(1032)) && lease.cover(size) {
        let mut page = vec![0; size];
        if codec.whole(body, &mut page) == Some((body.len(), size)) {
            return (page, None);
        }
    }
    codec.restart();
    pump(body, limit, lease, |input, output| {
        let mut step = codec.step(input, output);
        let rest = &input[step.read..];
        if step.state == State::Ended && Container::of(rest).is_some() {
            codec.restart();
            step.state = State::Open;
        } else if step.state == State::Ended && !rest.iter().all(is_padding) {
            step.state = State::Corrupt;
        }
        step
    })
}

fn is_padding(byte: &u8) -> bool {
    *byte == 0 || byte.is_ascii_whitespace()
}

fn decompress_unmarked(
    coding: Coding,
    body: &[u8],
    limit: usize,
    lease: &mut Lease,
) -> (Vec<u8>, Option<Flaw>) {
    // Text can pass for a short stream followed by junk, so a stream must end where the body does.
    let to_the_end = |input: &[u8], step: Step| match step.state {
        State::Ended if input[step.read..].trim_ascii().len() > 8 => {
            Step { state: State::Corrupt, ..step }
        }
        _ => step,
    };
    match coding {
        Coding::Deflate => {
            // The standard asks for a zlib wrapper, and many servers leave it out.
            let wrapped = matches!(*body, [method, flags, ..]
                if method & 0xf == 8 && u16::from_be_bytes([method, flags]) % 31 == 0);
            let mut stream = Decompress::new(wrapped);
            pump(body, limit, lease, |input, output| {
                to_the_end(input, inflate(&mut stream, input, output))
            })
        }
        Coding::Brotli => {
            let memory = StandardAlloc::default;
            let mut stream = BrotliState::new_strict(memory(), memory(), memory());
            pump(body, limit, lease, |input, output| {
                let (mut read, mut written) = (0, 0);
                let state = match BrotliDecompressStream(
                    &mut input.len(),
                    &mut read,
                    input,
                    &mut output.len(),
                    &mut written,
                    output,
                    &mut 0,
                    &mut stream,
                ) {
                    BrotliResult::ResultSuccess => State::Ended,
                    BrotliResult::ResultFailure => State::Corrupt,
                    _ => State::Open,
                };
                to_the_end(input, Step { read, written, state })
            })
        }
        Coding::Marked | Coding::Unknown => (Vec::new(), Some(Flaw::Undecodable)),
    }
}

/// Runs a decompressor over `body` until it ends, fails or has written more than `limit` bytes.
fn pump(
    mut body: &[u8],
    limit: usize,
    lease: &mut Lease,
    mut decompress: impl FnMut(&[u8], &mut [u8]) -> Step,
) -> (Vec<u8>, Option<Flaw>) {
    let (mut page, mut size) = (Vec::new(), 0);
    let flaw = loop {
        if size == page.len() {
            let room = (2 * size).max(4 * body.len()).max(4096);
            let room = room.min(limit.saturating_add(1));
            // A decoder's window holds a second copy.
            if !lease.cover(room.saturating_mul(2)) {
                break Some(Flaw::TooLarge);
            }
            page.reserve_exact(room - size);
            page.resize(room, 0);
        }
        let step = decompress(body, &mut page[size..]);
        (body, size) = (&body[step.read..], size + step.written);
        match step.state {
            _ if size > limit => break Some(Flaw::TooLarge),
            State::Ended => break None,
            State::Corrupt => break Some(Flaw::Corrupt),
            State::Open if step.read + step.written == 0 => break Some(Flaw::Cut),
            State::Open => {}
        }
    };
    page.truncate(size);
    (page, flaw)
}
