//! HTTP responses as crawlers store them.

use std::io::Read;

use flate2::Compression;
use flate2::read::{DeflateEncoder, ZlibEncoder};
use tagsift_extract::{Options, ProblemKind};

use crate::write::*;

fn all(mut reader: impl Read) -> Vec<u8> {
    let mut bytes = Vec::new();
    reader.read_to_end(&mut bytes).unwrap();
    bytes
}

fn brotli(bytes: &[u8]) -> Vec<u8> {
    all(brotli::CompressorReader::new(bytes, 4096, 1, 20))
}

fn chunked(bytes: &[u8]) -> Vec<u8> {
    let chunk =
        |chunk: &[u8]| [format!("{:X};x=1\r\n", chunk.len()).as_bytes(), chunk, b"\r\n"].concat();
    bytes.chunks(100).flat_map(chunk).chain(*b"0\r\nTrailer: x\r\n\r\n").collect()
}

const CODINGS: [(&str, Pack); 9] = [
    ("Transfer-Encoding: chunked\r\n", chunked),
    ("Content-Encoding: gzip\r\n", gzip),
    ("Content-Encoding: zstd\r\n", zstd),
    ("Content-Encoding: br\r\n", brotli),
    ("Content-Encoding: deflate\r\n", |page| all(ZlibEncoder::new(page, Compression::fast()))),
    ("Content-Encoding: deflate\r\n", |page| all(DeflateEncoder::new(page, Compression::fast()))),
    ("content-encoding: GZIP\r\ntransfer-encoding: Chunked\r\n", |page| chunked(&gzip(page))),
    ("Content-Encoding: br, x-gzip\r\n", |page| gzip(&brotli(page))),
    ("Content-Encoding: gzip\r\n", |page| page.chunks(page.len() * 2 / 3).flat_map(gzip).collect()),
];

fn text_of(message: &[u8]) -> String {
    let mut outcome = read(&response(0, message));
    outcome.assert_sound(1, &String::from_utf8_lossy(message));
    outcome.records.remove(0).text.unwrap()
}

#[test]
fn each_coding_is_undone() {
    let page = html(0, 2000).into_bytes();
    for (header, encode) in CODINGS {
        assert_eq!(text_of(&http(header, &encode(&page))), text_of(&http("", &page)), "{header}");
    }
    assert_eq!(text_of(&http("", &gzip(&page))), text_of(&http("", &page)));
}

#[test]
fn a_header_over_a_decoded_body_is_ignored() {
    let headers = CODINGS.map(|(header, _)| header);
    let starts = (b' '..=b'~').map(|byte| format!("{}", byte as char));
    for start in
        starts.chain(["", "\n", "\r\n", "\u{feff}", "0\r\n", "face\n", "12\r\n"].map(String::from))
    {
        let page = format!("{start}{}", html(0, 200)).into_bytes();
        for header in headers.iter().chain(&["Content-Encoding: UTF-8\r\n"]) {
            assert_eq!(
                text_of(&http(header, &page)),
                text_of(&http("", &page)),
                "{header} {start:?}"
            );
        }
    }
}

#[test]
fn malformed_heads_are_read() {
    for head in [
        "HTTP/2 200\r\ncontent-type: text/html\r\n\r\n",
        "HTTP/1.0  200  OK\nContent-Type : text/html\n\n",
        "HTTP/1.1 200 OK\r\nnonsense\r\n: x\r\nA B: \0\x01\rc\r\nContent-Type:\r\n text/html\r\n\r\n",
        "HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n",
        "HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n",
    ] {
        let outcome = read(&response(0, format!("{head}<title>0</title><br>end").as_bytes()));
        outcome.assert_sound(1, head);
        assert_eq!(outcome.records[0].status, Some(200));
    }
}

#[test]
fn a_repeated_content_type_keeps_its_charset() {
    let message = b"HTTP/1.1 200 OK\r\nContent-Type: text/html; charset=koi8-r\r\nContent-Type: text/html\r\n\r\nx";
    assert_eq!(read(&response(0, message)).records[0].encoding, Some("KOI8-R"));
}

#[test]
fn a_cut_body_is_truncated_and_is_damage_unless_the_crawler_declared_it() {
    let page = html(0, 300_000).into_bytes();
    for (header, encode) in CODINGS {
        let body = encode(&page);
        let message = http(header, &body[..body.len() * 9 / 10]);
        for (declared, problems) in [("", 1), ("WARC-Truncated: length\r\n", 0)] {
            let outcome = read(&record_with("response", &(fields(0) + declared), &message, 0));
            assert_eq!(outcome.problems.len(), problems, "{header}");
            assert_eq!(outcome.records[0].truncated, Some(true), "{header}");
            assert_eq!(outcome.records[0].title.as_deref(), Some("0"));
        }
    }
    let short = read(&response(0, &http("Content-Length: 900\r\n", b"<p>only this")));
    assert_eq!((short.records[0].truncated, short.problems.len()), (Some(true), 0));
}

#[test]
fn a_body_that_cannot_be_decoded_is_reported() {
    let mut random = fastrand::Rng::with_seed(1);
    let noise: Vec<u8> = (0..2000).map(|_| random.u8(..)).collect();
    for coding in ["gzip", "compress", "br", "deflate"] {
        let outcome = read(&response(0, &http(&format!("Content-Encoding: {coding}\r\n"), &noise)));
        assert_eq!(outcome.problems[0].kind(), ProblemKind::Damaged, "{coding}");
        assert!(outcome.records.iter().all(|record| record.truncated == Some(true)));
    }
}

#[test]
fn compression_is_undone_four_layers_deep() {
    let layered = |count| (0..count).fold(html(0, 0).into_bytes(), |body, _| gzip(&body));
    read(&response(0, &http("", &layered(4)))).assert_sound(1, "four");
    let five = read(&response(0, &http("", &layered(5))));
    assert_eq!((five.counts.pages, five.counts.damaged), (0, 1));
}

#[test]
fn a_page_past_the_limit_is_refused_and_the_rest_goes_on() {
    let page = html(1, 5000).into_bytes();
    for (header, encode) in CODINGS.into_iter().chain([("", PACKS[0].1)]) {
        let mut records = pages(3, 0);
        records[1] = response(1, &http(header, &encode(&page)));
        let limited = |limit| {
            let mut options = Options::default();
            options.max_page_size = limit;
            read_with(&records.concat()[..], options)
        };
        limited(page.len()).assert_sound(3, header);
        let outcome = limited(page.len() - 1);
        assert_eq!(outcome.whole(), [0, 2], "{header}");
        let problem = &outcome.problems[0];
        assert_eq!(
            (problem.kind(), problem.offset()),
            (ProblemKind::Refused, Some(records[0].len() as u64))
        );
    }
}

#[test]
fn a_record_too_large_to_hold_is_passed_over() {
    let size = 70 << 20;
    for (kind, refused) in [("text/html", 1), ("video/mp4", 0)] {
        let head = record_with("resource", &format!("Content-Type: {kind}\r\n"), b"", size);
        let (head, next) = (&head[..head.len() - 4], [b"\r\n\r\n", &pages(1, 0)[0][..]].concat());
        let block = |size| std::io::repeat(b'x').take(size as u64);
        let outcome = read_with(head.chain(block(size)).chain(&next[..]), Options::default());
        assert_eq!(
            (outcome.whole(), outcome.counts.refused, outcome.counts.damaged),
            (vec![0], refused, 0)
        );
        assert_eq!(read_with(head.chain(block(size - 1)), Options::default()).counts.damaged, 1);
    }
}

#[test]
fn a_header_can_say_that_the_page_is_not_all_there() {
    for (status, header, truncated) in [
        (206, "Content-Range: bytes 0-99/9000", true),
        (206, "Content-Range: bytes 8900-8999/9000", true),
        (206, "Content-Range: bytes 0-99/*", true),
        (206, "Content-Range: bytes 0-99/100", false),
        (200, "X-Crawler-Content-Length: 9000", true),
        (200, "X-Crawler-Content-Length: 100", false),
        (200, "X-Crawler-Content-Length: 120\r\nX-Crawler-Content-Encoding: gzip", false),
    ] {
        let message = format!("HTTP/1.1 {status} OK\r\n{header}\r\n\r\n{:100}", "<p>");
        let outcome = read(&response(0, message.as_bytes()));
        assert_eq!(
            (outcome.records[0].truncated, outcome.problems.len()),
            (Some(truncated), 0),
            "{header}"
        );
    }
}

#[test]
fn only_padding_may_follow_a_compressed_body() {
    for pack in [gzip, zstd] {
        for (tail, lost) in [(&b"\r\n\0\0"[..], 0), (b"\x1f", 1), (b"<p>more", 1)] {
            let body = [&pack(html(0, 0).as_bytes()), tail].concat();
            let counts = read(&response(0, &http("", &body))).counts;
            assert_eq!((counts.pages, counts.truncated, counts.damaged), (1, lost, lost));
        }
    }
}

#[test]
fn an_empty_chunked_body_may_have_a_trailer() {
    let outcome = read(&response(0, &http(CODINGS[0].0, &chunked(b""))));
    assert_eq!((outcome.records[0].text.as_deref(), outcome.problems.len()), (Some(""), 0));
}

#[test]
fn an_http_header_past_its_limit_is_damage() {
    let cookies = "Set-Cookie: a=b\r\n".repeat(70_000);
    let counts = read(&response(0, &http(&cookies, b"<p>"))).counts;
    assert_eq!((counts.pages, counts.damaged), (0, 1));
}

#[test]
fn a_body_with_no_type_is_not_skipped_for_being_too_large() {
    let mut options = Options::default();
    options.max_page_size = 1000;
    let image = [&b"\x89PNG"[..], &[b'x'; 2000]].concat();
    for (body, refused) in [(html(0, 2000).into_bytes(), 1), (image, 0)] {
        let record = response(0, &[b"HTTP/1.1 200 OK\r\n\r\n", &gzip(&body)[..]].concat());
        assert_eq!(read_with(&record[..], options.clone()).counts.refused, refused);
    }
}
