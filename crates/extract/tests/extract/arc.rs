//! ARC, the format before WARC.

use tagsift_extract::Format;

use crate::run::put;
use crate::write::*;

fn record(url: &str, block: &[u8], error: isize) -> Vec<u8> {
    let length = block.len().saturating_add_signed(error);
    [format!("{url} 192.0.2.1 20050102030405 text/html {length}\n").as_bytes(), block, b"\n"]
        .concat()
}

fn page(number: usize, body: &str, error: isize) -> Vec<u8> {
    record(&format!("http://example.com/{number}"), &http("", body.as_bytes()), error)
}

/// The file's own record, and then `count` pages.
fn archive(count: usize, size: usize) -> Vec<Vec<u8>> {
    let first = record("filedesc://a.arc", b"1 0 Test\nURL IP-address Archive-date\n", 0);
    [first]
        .into_iter()
        .chain((0..count).map(|number| page(number, &html(number, size), 0)))
        .collect()
}

#[test]
fn a_record_has_its_url_its_date_and_its_place() {
    for (name, pack) in PACKS {
        let members = each(&archive(3, 200), pack);
        let outcome = read(&members.concat());
        outcome.assert_sound(3, name);
        let second = &outcome.records[1];
        assert_eq!(second.url.as_deref(), Some("http://example.com/1"));
        assert_eq!(
            (second.date.as_deref(), second.status),
            (Some("2005-01-02T03:04:05Z"), Some(200))
        );
        assert_eq!(read(&members[2]).records[0].text, second.text, "{name}");
        assert_eq!(second.offset, Some(bounds(&members)[2] as u64), "{name}");
    }
    read(&gzip(&archive(3, 200).concat())).assert_sound(3, "whole");
}

#[test]
fn version_2_and_spaces_in_a_url_are_read() {
    let block = http("", html(0, 0).as_bytes());
    let line =
        format!("http://a/b c 0.0.0.0 200501020304 text/html 200 - - 0 a.arc {}\n", block.len());
    let outcome = read(&[archive(0, 0).concat(), line.into(), block].concat());
    outcome.assert_sound(1, "version 2");
    assert_eq!(outcome.records[0].url.as_deref(), Some("http://a/b%20c"));
}

#[test]
fn damage_costs_only_the_record_that_it_touches() {
    for (name, pack) in &PACKS[1..] {
        for hit in 0..5 {
            let mut members = each(&archive(4, 2000), *pack);
            let middle = members[hit].len() / 2;
            members[hit][middle..middle + 8].fill(0);
            let outcome = read(&members.concat());
            assert_eq!(
                outcome.whole(),
                Vec::from_iter((0..4).filter(|n| n + 1 != hit)),
                "{name} {hit}"
            );
            assert_eq!(outcome.problems.len(), 1, "{name} {hit}");
        }
    }
    for error in [-500, 500] {
        let mut records = archive(4, 2000);
        records[2] = page(1, &html(1, 2000), error);
        let outcome = read(&records.concat());
        assert_eq!((outcome.whole(), outcome.problems.len()), (vec![0, 2, 3], 1), "{error}");
    }
}

#[test]
fn a_quoted_record_is_no_page_even_after_damage() {
    let quoted = String::from_utf8(page(9, &html(9, 0), 0)).unwrap();
    let mut records = archive(3, 200);
    records[2] = page(1, &format!("<title>1</title><pre>\n{quoted}</pre>{}", html(1, 200)), 0);
    read(&records.concat()).assert_sound(3, "sound");
    records[2][..40].fill(b'x');
    let outcome = read(&records.concat());
    assert_eq!((outcome.whole(), outcome.problems.len()), (vec![0, 2], 1));
}

#[test]
fn threads_change_nothing_where_arc_and_warc_are_joined() {
    let folder = tempfile::tempdir().unwrap();
    let members = each(&[archive(40, 90_000), pages(20, 90_000)].concat(), gzip);
    let inputs = [put(folder.path(), "a.arc.gz", members.concat())];
    let alone = run(&inputs, Format::Json, 1);
    assert_eq!((alone.2.pages, alone.2.problems()), (60, 0));
    assert!(alone == run(&inputs, Format::Json, 3));
}
