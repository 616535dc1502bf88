//! Sound archives: containers, offsets, and which records are pages.

use std::io::{self, Read};

use tagsift_extract::{Options, ProblemKind, Records, Skip};

use crate::write::*;

fn skipped(outcome: &Outcome) -> Vec<(Skip, u64)> {
    outcome.counts.skipped().filter(|(_, count)| *count > 0).collect()
}

#[test]
fn offset_and_length_lead_back_to_the_record() {
    for (name, pack) in PACKS {
        let members = each(&pages(5, 300), pack);
        let archive = members.concat();
        let outcome = read(&archive);
        outcome.assert_sound(5, name);
        for (record, member) in outcome.records.iter().zip(&members) {
            let (offset, length) =
                (record.offset.unwrap() as usize, record.length.unwrap() as usize);
            assert_eq!(&archive[offset..offset + length], member, "{name}");
        }
    }
}

#[test]
fn the_record_carries_the_warc_and_http_fields() {
    let record = read(&pages(1, 0)[0]).records.remove(0);
    assert_eq!(record.id.as_deref(), Some("<urn:test:0>"));
    assert_eq!(record.url.as_deref(), Some("https://example.com/0"));
    assert_eq!(record.date.as_deref(), Some("2026-01-02T03:04:05Z"));
    assert_eq!((record.status, record.source.as_deref()), (Some(200), Some("test.warc")));
    assert!(record.links.keys().eq(["https://example.com/next"]));
}

#[test]
fn records_that_share_a_member_have_no_offset() {
    let plain = pages(5, 300).concat();
    for (name, pack) in &PACKS[1..] {
        let blocks: Vec<_> = plain.chunks(plain.len() / 7).map(pack).collect();
        for archive in [pack(&plain), blocks.concat()] {
            let outcome = read(&archive);
            outcome.assert_sound(5, name);
            assert!(
                outcome.records.iter().all(|record| (record.offset, record.length) == (None, None))
            );
        }
    }
}

#[test]
fn members_too_large_for_one_call_are_streamed() {
    let records = pages(2, 2_600_000);
    for (name, pack) in &PACKS[1..] {
        let members = each(&records, *pack);
        let outcome = read(&members.concat());
        outcome.assert_sound(2, name);
        assert_eq!(outcome.records[1].offset, Some(members[0].len() as u64));
        read(&pack(&records.concat())).assert_sound(2, name);
    }
}

#[test]
fn a_zstd_dictionary_may_be_plain_or_compressed() {
    let records = pages(3, 300);
    let mut compressor = zstd::bulk::Compressor::with_dictionary(3, &records[0]).unwrap();
    let frames: Vec<_> =
        records.iter().map(|record| compressor.compress(record).unwrap()).collect();
    for dictionary in [records[0].clone(), zstd(&records[0])] {
        let size = (dictionary.len() as u32).to_le_bytes();
        let start = [&b"\x5d\x2a\x4d\x18"[..], &size, &dictionary].concat();
        let outcome = read(&[start.clone(), frames.concat()].concat());
        outcome.assert_sound(3, "dictionary");
        assert_eq!(outcome.records[0].offset, Some(start.len() as u64));
    }
}

#[test]
fn a_pipe_may_give_one_byte_at_a_time() {
    struct Drip<'a>(&'a [u8]);
    impl Read for Drip<'_> {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            self.0.read(&mut buffer[..1])
        }
    }
    for (name, pack) in PACKS {
        let archive = each(&pages(6, 300), pack).concat();
        assert_eq!(
            read_with(Drip(&archive), Options::default()).records,
            read(&archive).records,
            "{name}"
        );
    }
}

#[test]
fn a_failed_read_keeps_the_pages_before_it_and_gives_the_error_back() {
    struct Broken;
    impl Read for Broken {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            Err(io::ErrorKind::ConnectionReset.into())
        }
    }
    for (name, pack) in PACKS {
        for count in [0, 3] {
            let archive = each(&pages(count, 600), pack).concat();
            let mut outcome = read_with(archive.chain(Broken), Options::default());
            assert_eq!((outcome.whole().len(), outcome.problems.len()), (count, 1), "{name}");
            let error = outcome.problems.remove(0).into_io_error().unwrap();
            assert_eq!(error.kind(), io::ErrorKind::ConnectionReset);
        }
    }
}

#[test]
fn what_crawlers_write_in_a_warc_header_is_read() {
    let record = String::from_utf8(pages(1, 0).remove(0)).unwrap();
    for (from, to) in [
        ("WARC/1.1", "WARC/0.17"),
        ("WARC/1.1", "\r\nWARC/1.0"),
        ("https://example.com/0", "<https://example.com/0>"),
        ("WARC-Type: response", "warc-type:Response"),
        ("WARC-Date", "no colon here\r\nWARC-Date"),
        ("WARC-Date", "X-Note: folded\r\n line\r\nWARC-Date"),
        ("WARC-Record-ID", "X-Format: WARC/1.0\r\nX-Nul: \0\r\nWARC-Record-ID"),
        ("Z\r\n", "Z\n"),
    ] {
        let outcome = read(record.replacen(from, to, 1).as_bytes());
        outcome.assert_sound(1, to);
        assert_eq!(outcome.records[0].url.as_deref(), Some("https://example.com/0"), "{to}");
    }
}

#[test]
fn a_length_that_is_slightly_off_is_no_damage() {
    for (name, pack) in PACKS {
        for error in -20..=20 {
            for place in 0..3 {
                // At the end of a plain file, a length that is too great looks just like a cut.
                if name == "plain" && place == 2 && error > 4 {
                    continue;
                }
                let mut records = pages(3, 300);
                let message = http("", html(place, 300).as_bytes());
                records[place] = record_with("response", &fields(place), &message, error);
                let outcome = read(&each(&records, pack).concat());
                outcome.assert_sound(3, &format!("{name} {error} {place}"));
                assert!(outcome.records.iter().all(|record| record.offset.is_some()));
            }
        }
    }
}

#[test]
fn an_archive_inside_a_record_is_only_content() {
    let inner = pages(3, 100).concat();
    let holder = record_with("resource", "Content-Type: application/warc\r\n", &inner, 0);
    for (name, pack) in PACKS {
        read(&each(&[holder.clone(), pages(1, 0).remove(0)], pack).concat()).assert_sound(1, name);
    }
}

#[test]
fn pages_are_html_responses_and_resources() {
    let page = |number| html(number, 0).into_bytes();
    let typed = |kind: &str| format!("{}WARC-Identified-Payload-Type: {kind}\r\n", fields(0));
    let served = |head: &str, number| [head.as_bytes(), b"\r\n\r\n", &page(number)].concat();
    let archive = [
        record_with("warcinfo", "", b"software: test", 0),
        record_with("request", &fields(0), b"GET / HTTP/1.1\r\n\r\n", 0),
        record_with("revisit", &fields(0), &http("", b""), 0),
        record_with("resource", "Content-Type: text/html\r\n", &page(0), 0),
        record_with(
            "response",
            &typed("text/html"),
            &served("HTTP/1.1 200 OK\r\nContent-Type: text/plain", 1),
            0,
        ),
        record_with("response", &typed("application/pdf"), &http("", b"%PDF-"), 0),
        record_with("response", "Content-Type: text/dns\r\n", b"example.com. IN A", 0),
        response(2, &served("HTTP/1.1 203 OK\r\ncontent-type: Application/XHTML+XML", 2)),
        response(3, &served("HTTP/1.1 200 OK", 3)),
        response(9, b"HTTP/1.1 200 OK\r\n\r\nplain words"),
        response(4, &served("HTTP/1.1 404 Not Found\r\nContent-Type: text/html", 4)),
    ]
    .concat();
    let outcome = read(&archive);
    outcome.assert_sound(4, "default");
    let reasons =
        [(Skip::RecordType, 2), (Skip::Revisit, 1), (Skip::NotHtml, 3), (Skip::Status, 1)];
    assert_eq!(skipped(&outcome), reasons);

    for (statuses, expected) in [("all", vec![0, 1, 2, 3, 4]), ("4XX, 201-203", vec![0, 2, 4])] {
        let mut options = Options::default();
        options.statuses = statuses.parse().unwrap();
        assert_eq!(read_with(&archive[..], options).whole(), expected);
    }
}

#[test]
fn other_formats_are_refused_by_name() {
    let derived = |kind, content_type| {
        let info = record_with("warcinfo", "", b"", 0);
        [info, record_with(kind, &format!("Content-Type: {content_type}\r\n"), b"{}", 0)].concat()
    };
    let wet = derived("conversion", "text/plain");
    read(&[wet.clone(), pages(1, 0).remove(0)].concat()).assert_sound(1, "text first");
    for (input, cause) in [
        (gzip(&wet), "a WET file, which holds no HTML"),
        (derived("metadata", "application/json"), "a WAT file, which holds no HTML"),
        (b"PK\x03\x04".to_vec(), "give its path"),
        (b"7z\xbc\xaf\x27\x1c".to_vec(), "a 7z file"),
        (b"<p>A page".to_vec(), "not a WARC archive"),
    ] {
        let outcome = read(&input);
        assert_eq!(outcome.problems[0].kind(), ProblemKind::Refused);
        assert!(outcome.problems[0].to_string().contains(cause), "{}", outcome.problems[0]);
    }
    assert_eq!(skipped(&read(&gzip(b""))), [(Skip::Empty, 1)]);
    assert_eq!(read(b"").counts.damaged, 1);
}

#[test]
fn the_iterator_can_move_to_another_thread() {
    let records =
        Records::new(io::Cursor::new(gzip(&pages(2, 0).concat())), "", Options::default());
    assert_eq!(std::thread::spawn(|| records.count()).join().unwrap(), 2);
}

#[test]
fn a_zstd_window_is_read_up_to_its_limit_and_named_past_it() {
    // A frame of more than 6 MiB is streamed, which is when its window counts.
    let records = [record_with("metadata", "", &vec![b' '; 7 << 20], 0), pages(1, 0).remove(0)];
    let with_window = |log: u8| {
        let mut frame = zstd::encode_all(&records.concat()[..], 1).unwrap();
        frame[5] = (log - 10) << 3;
        read(&frame)
    };
    with_window(28).assert_sound(1, "--long=28");
    let problem = with_window(29).problems.remove(0);
    assert_eq!(problem.kind(), ProblemKind::Refused);
    assert!(problem.to_string().contains("window of more than 256 MiB"), "{problem}");
}

#[test]
fn what_is_served_as_html_and_is_none_is_counted_by_its_cause() {
    let utf16 =
        |order: fn(u16) -> [u8; 2]| html(0, 0).encode_utf16().flat_map(order).collect::<Vec<_>>();
    for (body, reason) in [
        (b"\n%PDF-1.7\n<html>".to_vec(), Skip::Binary),
        (b"RIFF\x24\x01\0\0WEBPVP8 \x18\x01\0\0".to_vec(), Skip::Binary),
        (b"{\"html\": \"<p>a\"}\n{\"html\": \"<p>b\"}\n".to_vec(), Skip::Data),
        (b"crawl/0.warc.gz\r\ncrawl/1.warc.gz\r\n".to_vec(), Skip::Data),
        (utf16(u16::to_le_bytes), Skip::Utf16),
        (utf16(u16::to_be_bytes), Skip::Utf16),
    ] {
        let outcome = read(&response(0, &http("", &body)));
        outcome.assert_sound(0, reason.name());
        assert_eq!(skipped(&outcome), [(reason, 1)]);
    }
    let label = "Content-Type: text/html; charset=utf-16be\r\n";
    read(&response(0, &http(label, &utf16(u16::to_be_bytes)))).assert_sound(1, label);
    for start in [
        "GIF8 is a format ",
        "{{ name }}",
        "[1] ",
        r#"{"a":"\"<"}"#,
        &"\0".repeat(40),
        "a/b\nc/d\n",
    ] {
        let page = format!("{start}<html>{}", html(0, 0));
        read(&response(0, &http("", page.as_bytes()))).assert_sound(1, start);
    }
}
