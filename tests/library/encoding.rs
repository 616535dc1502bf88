//! The choice of encoding.

use std::borrow::Cow;

use tagsift::EncodingSource::{self, *};
use tagsift::{Encoding, EncodingHints, Options, decode, decode_stored};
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

#[test]
fn the_header_is_read_as_fetch_reads_it() {
    for (header, name) in [
        ("text/html; charset=gbk, text/html", "GBK"),
        ("text/html; charset=gbk, */*, nonsense", "GBK"),
        ("text/plain; charset=gbk, text/html", "windows-1252"),
        ("text/html; charset=gbk, text/html; charset=big5", "Big5"),
        (r#"text/html; x="\",charset=gbk"; charset="big5""#, "Big5"),
        ("text/html; xcharset=gbk", "windows-1252"),
    ] {
        assert_eq!(
            decode(b"", EncodingHints::new().content_type(header)).encoding.name(),
            name,
            "{header}"
        );
    }
}

#[test]
fn xhtml_is_utf8_unless_its_xml_declaration_says_otherwise() {
    let xhtml = EncodingHints::new().content_type("application/xhtml+xml");
    assert_chosen(&[], xhtml, "UTF-8", Default);
    assert_chosen(
        &[b"<?xml version='1.0'?><meta charset=big5>", RUSSIAN_1251],
        xhtml,
        "UTF-8",
        Default,
    );
}

#[test]
fn a_guess_uses_the_domain() {
    let lithuanian = b"<p>Sveiki atvyk\xE6 \xE1 m\xFBs\xF8 svetain\xE6";
    let from = |host| decode(lithuanian, EncodingHints::new().host(host)).encoding.name();
    assert_eq!(from("Example.LT."), "windows-1257");
    assert_eq!([from("example.рф"), from(&"x".repeat(99))], [from(""); 2]);
}

#[test]
fn a_stored_page_is_utf8_just_if_most_of_it_is() {
    let none = EncodingHints::new();
    let (utf8, koi8) =
        (none.content_type("text/html;charset=utf-8"), Encoding::for_label(b"koi8-r").unwrap());
    let metas = [b"<meta charset=utf-8><meta charset=koi8-r>", RUSSIAN_1251].concat();
    for (bytes, hints, name) in [
        (&b"\xC3\xA9\xC3\xA9 \xFF"[..], none.identified(koi8), "UTF-8"),
        (b"\xC3\xA9 \xFF", none.identified(koi8), "KOI8-R"),
        (b"\xC3\xA9", none.force(koi8), "KOI8-R"),
        (b"\xEF\xBB\xBF\xFF\xFF", none, "UTF-8"),
        (b"ascii", none.identified(koi8), "KOI8-R"),
        (b"cut\xE2\x80 \xE9 \xC3\xA9", utf8, "UTF-8"),
        (b"cut \xE2", utf8.truncated(true), "UTF-8"),
        (b"cut\xE2\x80 short", utf8, "UTF-8"),
        (b"<meta charset=latin1>Un caf\xE9\xA0!", none, "windows-1252"),
        (b"<meta charset=windows-1250>N\xE1\x9A web", none, "windows-1250"),
        (&metas, utf8, "KOI8-R"),
        (RUSSIAN_1251, utf8, "windows-1251"),
        (RUSSIAN_1251, none.content_type("application/xhtml+xml"), "windows-1251"),
    ] {
        assert_eq!(decode_stored(bytes, hints).encoding.name(), name, "{}", bytes.escape_ascii());
    }
}

#[test]
fn valid_sequences_count_though_all_the_invalid_ones_come_first() {
    let hints = EncodingHints::new().content_type("text/html; charset=latin1");
    for (invalid, shift) in [1, 100].into_iter().flat_map(|it| (0..3).map(move |shift| (it, shift)))
    {
        for (valid, name) in [(invalid, "windows-1252"), (invalid + 1, "UTF-8")] {
            let bytes = [b"x".repeat(shift), b"\xE9 ".repeat(invalid), "é ".repeat(valid).into()];
            assert_eq!(decode_stored(&bytes.concat(), hints).encoding.name(), name);
        }
    }
}

#[test]
fn markup_between_the_words_does_not_change_a_guess() {
    let markup = format!("<a class='{}'>", "Some Name ".repeat(30));
    for (label, text) in [
        ("windows-1252", "Él comió más piñas ayer, ¿verdad? Sí, también después."),
        ("windows-1250", "Příliš žluťoučký kůň úpěl ďábelské ódy."),
        ("windows-1251", "Съешь ещё этих мягких французских булок."),
        ("Shift_JIS", "これは 日本語の 文章です。 表示を 確認します。"),
        ("ISO-2022-JP", "これは日本語の文章です。表示を確認します。これは日本語の文章です。x"),
    ] {
        let encoding = tagsift::Encoding::for_label(label.as_bytes()).unwrap();
        let html = text.replace(' ', &format!(" {markup} "));
        let guessed = tagsift::decode(&encoding.encode(&html).0, EncodingHints::new()).encoding;
        assert_eq!(guessed, encoding);
    }
}
