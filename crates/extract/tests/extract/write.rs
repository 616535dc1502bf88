//! Writes archives for the other tests, and reads them back.

use std::io::{Read, Write};
use std::path::PathBuf;

use flate2::Compression;
use flate2::write::GzEncoder;
use sha1::{Digest, Sha1};
use tagsift_extract::{Counts, Event, Format, Options, Problem, Record, Records, Run};

/// A WARC record whose `Content-Length` is wrong by `error`. Each of `fields` ends in CRLF.
pub(crate) fn record_with(kind: &str, fields: &str, block: &[u8], error: isize) -> Vec<u8> {
    let length = block.len().saturating_add_signed(error);
    let head = format!("WARC/1.1\r\nWARC-Type: {kind}\r\n{fields}Content-Length: {length}\r\n\r\n");
    [head.as_bytes(), block, b"\r\n\r\n"].concat()
}

pub(crate) fn fields(number: usize) -> String {
    format!(
        "WARC-Record-ID: <urn:test:{number}>\r\nWARC-Date: 2026-01-02T03:04:05Z\r\n\
         WARC-Target-URI: https://example.com/{number}\r\n\
         Content-Type: application/http; msgtype=response\r\n"
    )
}

/// An HTML response with more `headers`, each ending in CRLF.
pub(crate) fn http(headers: &str, body: &[u8]) -> Vec<u8> {
    [format!("HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n{headers}\r\n").as_bytes(), body]
        .concat()
}

pub(crate) fn response(number: usize, message: &[u8]) -> Vec<u8> {
    record_with("response", &fields(number), message, 0)
}

pub(crate) fn digest_field(block: &[u8]) -> String {
    format!("WARC-Block-Digest: sha1:{}\r\n", data_encoding::BASE32.encode(&Sha1::digest(block)))
}

/// A response with a digest.
pub(crate) fn digested(number: usize, message: &[u8]) -> Vec<u8> {
    record_with("response", &(fields(number) + &digest_field(message)), message, 0)
}

/// A page with about `size` bytes of text that compresses badly, and ends in the word `end`.
pub(crate) fn html(number: usize, size: usize) -> String {
    let mut random = fastrand::Rng::with_seed(number as u64);
    let words: String = (0..size / 16).map(|_| format!("{:015x} ", random.u64(..) >> 4)).collect();
    format!("<title>{number}</title><p>{words}<a href=next>end</a>")
}

pub(crate) fn pages(count: usize, size: usize) -> Vec<Vec<u8>> {
    (0..count).map(|number| response(number, &http("", html(number, size).as_bytes()))).collect()
}

pub(crate) fn gzip_at(level: u32, bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::new(level));
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

pub(crate) fn gzip(bytes: &[u8]) -> Vec<u8> {
    gzip_at(2, bytes)
}

pub(crate) fn zstd(bytes: &[u8]) -> Vec<u8> {
    let mut compressor = zstd::bulk::Compressor::new(1).unwrap();
    compressor.include_checksum(true).unwrap();
    compressor.compress(bytes).unwrap()
}

pub(crate) type Pack = fn(&[u8]) -> Vec<u8>;

/// The ways to store each record by itself.
pub(crate) const PACKS: [(&str, Pack); 3] =
    [("plain", <[u8]>::to_vec), ("gzip", gzip), ("zstd", zstd)];

pub(crate) fn each(records: &[Vec<u8>], pack: Pack) -> Vec<Vec<u8>> {
    records.iter().map(|record| pack(record)).collect()
}

/// The offset of each member, and the end.
pub(crate) fn bounds(members: &[Vec<u8>]) -> Vec<usize> {
    let ends = members.iter().scan(0, |end, member| {
        *end += member.len();
        Some(*end)
    });
    [0].into_iter().chain(ends).collect()
}

pub(crate) struct Outcome {
    pub(crate) records: Vec<Record>,
    pub(crate) problems: Vec<Problem>,
    pub(crate) counts: Counts,
}

impl Outcome {
    /// The numbers of the pages that came whole. Checks that they are.
    pub(crate) fn whole(&self) -> Vec<usize> {
        let whole = self.records.iter().filter(|record| record.truncated == Some(false));
        let number = |record: &Record| {
            assert!(record.text.as_ref().unwrap().ends_with("end"), "{record:?}");
            record.title.as_ref().unwrap().parse().unwrap()
        };
        whole.map(number).collect()
    }

    #[track_caller]
    pub(crate) fn assert_sound(&self, count: usize, what: &str) {
        assert!(self.problems.is_empty(), "{what}: {:?}", self.problems);
        assert_eq!(self.whole(), Vec::from_iter(0..count), "{what}");
    }
}

pub(crate) fn read_with(input: impl Read, options: Options) -> Outcome {
    let mut reader = Records::new(input, "test.warc", options);
    let (mut records, mut problems) = (Vec::new(), Vec::new());
    for outcome in &mut reader {
        match outcome {
            Ok(record) => records.push(record),
            Err(problem) => problems.push(problem),
        }
    }
    let counts = reader.counts().clone();
    assert_eq!((counts.pages, counts.problems()), (records.len() as u64, problems.len() as u64));
    Outcome { records, problems, counts }
}

pub(crate) fn read(archive: &[u8]) -> Outcome {
    read_with(archive, Options::default())
}

/// The output, messages and counts of a run.
pub(crate) fn run(
    inputs: &[PathBuf],
    format: Format,
    jobs: usize,
) -> (String, Vec<String>, Counts) {
    let (mut output, mut messages) = (Vec::new(), Vec::new());
    let run = Run::new(Options::default(), format).jobs(jobs.try_into().unwrap());
    let counts = run.to_writer(inputs, &mut output, |event| {
        if let Event::Problem(problem) = event {
            messages.push(problem.to_string());
        }
    });
    (String::from_utf8(output).unwrap(), messages, counts.unwrap())
}
