//! The choice of encoding.

use std::borrow::Cow;

use tagsift::EncodingSource::{self, *};
use tagsift::{Encoding, EncodingHints, Options, decode};
use tagsift_testkit::properties::chunks_change_nothing;
use tagsift_testkit::{data, suite};

const RUSSIAN_1251: &[u8] =
    b"<p>\xC4\xEE\xE1\xF0\xFB\xE9 \xE4\xE5\xED\xFC, \xEA\xE0\xEA \xE4\xE5\xEB\xE0";

#[track_caller]
fn assert_chosen(parts: &[&[u8]], hints: EncodingHints, name: &str, source: EncodingSource) {
    let bytes = parts.concat();
    let page = decode(&bytes, hints);
    assert_eq!((page.encoding.name(), page.source), (name, source));
    for size in [1, 1000, 100_000] {
        chunks_change_nothing(&bytes, &[size], Options::new(), hints);
    }
}

#[test]
fn each_source_wins_over_the_next() {
    let (bom, xml, meta) =
        (b"\xEF\xBB\xBF", b"<?xml version='1.0' encoding='gbk'?>", b"<meta charset=big5>");
    let none = EncodingHints::new();
    let http = none.content_type("text/html;CHARSET=\"KOI8-R\"");
    let forced = http.force(Encoding::for_label(b"sjis").unwrap());
    assert_chosen(&[bom, meta], forced, "UTF-8", ByteOrderMark);
    assert_chosen(&[meta], forced, "Shift_JIS", Forced);
    assert_chosen(&[meta], http, "KOI8-R", Http);
    assert_chosen(&[xml, meta], none.content_type("text/html; charset=none"), "Big5", Meta);
    assert_chosen(&[xml, meta], none.content_type("application/xhtml+xml"), "GBK", XmlDeclaration);
    assert_chosen(&[xml, RUSSIAN_1251], none, "GBK", XmlDeclaration);
    assert_chosen(&[RUSSIAN_1251], none, "windows-1251", Detected);
    assert_chosen(&["<p>på".as_bytes()], none, "UTF-8", Detected);
    assert_chosen(&[b"<p>\x1B$B$3$s$K$A$O\x1B(B"], none, "ISO-2022-JP", Detected);
    assert_chosen(&[b"<p>ascii"], none, "windows-1252", Default);
    assert_chosen(&[], none, "windows-1252", Default);
}

#[test]
fn utf16_is_known_by_its_first_bytes_and_never_by_a_meta() {
    let none = EncodingHints::new();
    assert_chosen(&[b"\xFF\xFE<\0p\0>\0"], none, "UTF-16LE", ByteOrderMark);
    assert_chosen(&[b"\0<\0?\0x\0m\0l"], none, "UTF-16BE", XmlDeclaration);
    assert_chosen(&[b"<meta charset=utf-16>"], none, "UTF-8", Meta);
    assert_chosen(&[b"<meta charset=x-user-defined>"], none, "windows-1252", Meta);
    assert_chosen(&[b"<meta charset=iso-2022-kr>"], none, "windows-1252", Default);
}

#[test]
fn a_late_meta_counts_in_the_head_and_within_the_window() {
    let (none, meta) = (EncodingHints::new(), b"<meta charset=koi8-r>");
    let script = |len| format!("<script>{}</script>", " ".repeat(len)).into_bytes();
    let title = "<title>på</title>".as_bytes();
    assert_chosen(&[title, &script(250_000), meta], none, "KOI8-R", Meta);
    assert_chosen(&[&script(300_000), title, meta], none, "KOI8-R", Meta);
    assert_chosen(&[title, &script(300_000), meta], none, "UTF-8", Detected);
    assert_chosen(&[title, &script(2000), b"<body>", meta], none, "UTF-8", Detected);
    assert_chosen(&[title, &script(2000), b"<script>", meta], none, "UTF-8", Detected);
}

#[test]
fn the_guess_waits_for_the_first_byte_that_is_not_ascii() {
    assert_chosen(
        &[&b"<p>ascii".repeat(50_000), RUSSIAN_1251],
        EncodingHints::new(),
        "windows-1251",
        Detected,
    );
}

#[test]
fn valid_utf8_is_borrowed_and_bad_bytes_are_replaced() {
    let utf8 = EncodingHints::new().content_type("text/html; charset=utf-8");
    assert!(matches!(
        decode("\u{FEFF}é".as_bytes(), EncodingHints::new()).text,
        Cow::Borrowed("é")
    ));
    assert_eq!(decode(b"a\xFFb\xE2\x80", utf8).text, "a\u{FFFD}b\u{FFFD}");
}

#[test]
fn the_encoding_suite_passes() {
    let Some(folder) = data::find("html5lib-tests/encoding") else { return };
    let cases = suite::cases(&folder);
    for case in &cases {
        let bytes = case.bytes("data").unwrap();
        let expected = Encoding::for_label(case.bytes("encoding").unwrap()).unwrap();
        assert_eq!(
            decode(bytes, EncodingHints::new()).encoding,
            expected,
            "{}",
            bytes.escape_ascii()
        );
        chunks_change_nothing(bytes, &[1], Options::new(), EncodingHints::new());
    }
    assert_eq!(cases.len(), 82);
    let big5 = std::fs::read(folder.join("chardet/test_big5.txt")).unwrap();
    assert_eq!(decode(&big5, EncodingHints::new()).encoding.name(), "Big5");
}
