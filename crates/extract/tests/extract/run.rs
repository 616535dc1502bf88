//! Files and folders, on one thread and on several.

use std::fs;
use std::path::{Path, PathBuf};

use tagsift_extract::{Format, Skip};

use crate::write::*;

pub(crate) fn put(folder: &Path, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
    let path = folder.join(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(&path, content).unwrap();
    path
}

#[test]
fn threads_change_nothing() {
    let records = pages(60, 90_000);
    let members = each(&records, gzip);
    // Stored as it is, each inner member looks like the start of a record.
    let inner = members[..25].concat();
    let holder =
        gzip_at(0, &record_with("resource", "Content-Type: application/gzip\r\n", &inner, 0));
    let mut zeroed = members.concat();
    zeroed[1_200_000..1_200_064].fill(0);
    let folder = tempfile::tempdir().unwrap();
    for (name, archive, count, problems) in [
        ("plain", records.concat(), 60, 0),
        ("gzip", members.concat(), 60, 0),
        ("zstd", each(&records, zstd).concat(), 60, 0),
        ("whole", gzip(&records.concat()), 60, 0),
        ("nested", [members[..9].concat(), holder, members[9..].concat()].concat(), 60, 0),
        ("zeroed", zeroed, 59, 1),
        ("cut", members.concat()[..members.concat().len() - 100].to_vec(), 60, 1),
    ] {
        assert!(archive.len() > 2 << 20, "{name} is too small to be shared out");
        let inputs = [put(folder.path(), name, archive)];
        let alone = run(&inputs, Format::Json, 1);
        assert_eq!((alone.2.pages, alone.1.len()), (count, problems), "{name}");
        assert!(alone == run(&inputs, Format::Json, 3), "{name}");
    }
}

#[test]
fn output_that_dwarfs_its_input_stays_in_order() {
    let page = |number| format!("<pre>{number}{}", "x".repeat(6 << 20));
    let record = |number| {
        response(number, &http("Content-Encoding: zstd\r\n", &zstd(page(number).as_bytes())))
    };
    let padding = record_with("metadata", "", &vec![b' '; 3 << 20], 0);
    let folder = tempfile::tempdir().unwrap();
    let small: Vec<u8> = (0..5).flat_map(record).collect();
    let inputs = [
        put(folder.path(), "small", &small),
        put(folder.path(), "large", [small, padding].concat()),
    ];
    let firsts: String =
        run(&inputs, Format::Text, 2).0.lines().filter_map(|line| line.get(..1)).collect();
    assert_eq!(firsts, "0123401234");
}

#[test]
fn a_folder_gives_its_pages_and_archives_in_the_order_of_their_names() {
    let folder = tempfile::tempdir().unwrap();
    let utf16: Vec<u8> = "\u{feff}<html>utf16".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (name, content) in [
        ("a.HTM", b"bare words".to_vec()),
        ("b/index.php", b"\n<!-- x --><!DOCTYPE HTML>sniffed".to_vec()),
        ("b/z.html.gz", gzip(b"gzip")),
        ("c", zstd(&pages(1, 0)[0])),
        ("d", utf16),
        ("e.xhtml", b"<script src='s'/>xhtml".to_vec()),
        ("._a.html", b"\0\x05\x16\x07\0\x02\0\0".to_vec()),
        ("page.html.css", b"p { margin: 0 }".to_vec()),
        ("logo.svg", b"<?xml version='1.0'?><svg><text>no".to_vec()),
        ("logo.png", b"\x89PNG\r\n".to_vec()),
    ] {
        put(folder.path(), name, content);
    }
    for jobs in [1, 2] {
        let (text, messages, counts) = run(&[folder.path().into()], Format::Text, jobs);
        assert_eq!(text, "bare words\n\nsniffed\n\ngzip\n\nend\n\nutf16\n\nxhtml\n\n");
        assert_eq!(messages, [""; 0]);
        assert!(counts.skipped().any(|skipped| skipped == (Skip::NotHtml, 4)));
    }
}

#[test]
fn a_bad_input_is_reported_and_the_rest_goes_on() {
    let folder = tempfile::tempdir().unwrap();
    let cut = gzip(html(0, 2000).as_bytes());
    let inputs = [
        folder.path().join("missing\x1b[2J\u{9b}"),
        put(folder.path(), "paper.html", "%PDF-1.7"),
        put(folder.path(), "cut.gz", &cut[..cut.len() / 2]),
        put(folder.path(), "notes", "<b>just</b> words"),
    ];
    for jobs in [1, 2] {
        let (json, messages, counts) = run(&inputs, Format::Json, jobs);
        assert_eq!((counts.pages, counts.truncated), (2, 1));
        assert_eq!((counts.unreadable, counts.refused, counts.damaged), (1, 1, 1));
        assert!(messages[0].contains(r"missing\u{1b}[2J\u{9b}: cannot read"), "{messages:?}");
        assert!(messages[1].ends_with("it is a PDF file"), "{messages:?}");
        assert!(json.contains(r#""text":"just words""#));
    }
}

#[test]
fn a_file_that_is_no_page_is_refused_by_name_and_counted_in_a_folder() {
    for (content, cause, reason) in [
        (&b"\x89PNG\r\n"[..], "a PNG image", Skip::Binary),
        (b"{\"a\":\"<p>\"}\n", "JSON", Skip::Data),
        (b"crawl/0.warc.gz\ncrawl/1.warc.gz\n", "a list of paths", Skip::Data),
        (b"<\0p\0>\0a\0", "UTF-16", Skip::Utf16),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let files = ["a.html", "b"].map(|name| put(folder.path(), name, content));
        let (text, messages, _) = run(&files, Format::Text, 1);
        assert!(
            text.is_empty() && messages.iter().filter(|m| m.contains(cause)).count() == 2,
            "{messages:?}"
        );
        let (text, messages, counts) = run(&[folder.path().into()], Format::Text, 1);
        assert!(text.is_empty() && messages.is_empty(), "{messages:?}");
        assert!(counts.skipped().filter(|(_, n)| *n > 0).eq([(Skip::NotHtml, 1), (reason, 1)]));
    }
}

#[test]
fn joined_zstd_archives_each_use_their_own_dictionary() {
    let records = pages(90, 60_000);
    let part = |records: &[Vec<u8>]| {
        let dictionary = &records[0][..2000];
        let mut compressor = zstd::bulk::Compressor::with_dictionary(1, dictionary).unwrap();
        let frames = records.iter().flat_map(|record| compressor.compress(record).unwrap());
        [&b"\x5d\x2a\x4d\x18"[..], &2000_u32.to_le_bytes(), dictionary, &frames.collect::<Vec<_>>()]
            .concat()
    };
    let parts = [each(&records[..5], zstd).concat(), part(&records[5..40]), part(&records[40..])];
    read(&parts.concat()).assert_sound(90, "joined");
    let folder = tempfile::tempdir().unwrap();
    let inputs = [put(folder.path(), "a.warc.zst", parts.concat())];
    assert!(run(&inputs, Format::Json, 1) == run(&inputs, Format::Json, 3));
}

#[cfg(unix)]
#[test]
fn a_file_is_read_once_however_many_links_lead_to_it() {
    use std::os::unix::fs::symlink;
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path();
    let page = put(root, "2024/a.html", "a");
    symlink("2024", root.join("latest")).unwrap();
    symlink(&page, root.join("soft.html")).unwrap();
    fs::hard_link(&page, root.join("hard.html")).unwrap();
    // Only its second name shows that this one is a page.
    symlink(put(root, "blob", "b"), root.join("named.html")).unwrap();
    let (text, _, counts) = run(&[root.into(), root.join("latest"), page], Format::Text, 2);
    assert_eq!(text, "a\n\nb\n\n");
    assert!(counts.skipped().any(|skipped| skipped == (Skip::Duplicate, 3)));
}

#[test]
fn a_page_about_warc_is_no_archive() {
    let folder = tempfile::tempdir().unwrap();
    let quoted = String::from_utf8(pages(1, 0).remove(0)).unwrap();
    for start in ["WARC/1.1 is a format", "A record:", "<article>"] {
        let page =
            put(folder.path(), "a.html", format!("{start}<title>own</title>\r\n\r\n{quoted}"));
        let (json, messages, _) = run(&[page], Format::Json, 1);
        assert!(messages.is_empty() && json.contains(r#""title":"own""#), "{start}");
    }
}

#[test]
fn a_page_may_start_with_blank_lines_or_a_warning_and_then_quote_records() {
    let folder = tempfile::tempdir().unwrap();
    let quoted = String::from_utf8(pages(1, 0).remove(0)).unwrap();
    for start in ["\r\n".repeat(700), "Warning: no such key in /top.php on line 3\n".repeat(40)] {
        let page =
            put(folder.path(), "a.php", format!("{start}<title>own</title>\r\n\r\n{quoted}"));
        for input in [page, folder.path().into()] {
            let (json, messages, _) = run(&[input], Format::Json, 1);
            assert!(messages.is_empty() && json.contains(r#""title":"own""#), "{messages:?}");
        }
    }
}
