//! URL resolution, with the standard's suite and ada as the reference.

use ada_url::Url;
use serde_json::Value;
use tagsift_extract::{Encoding, Fields, Page};
use tagsift_testkit::data;

fn resolve(page: Page<'_>, before: &str, written: &str) -> Option<String> {
    let html =
        format!("{before}<a href=\"{}\">", written.replace('&', "&amp;").replace('"', "&quot;"));
    let record = Page { fields: Fields::LINK_URLS, ..page }.extract(&html).unwrap();
    record.links.keys().next().map(String::from)
}

#[track_caller]
fn assert_as_parsed(base: &Url, written: &str) {
    let page = Page { url: Some(base.as_str()), ..Page::default() };
    let expected = Url::parse(written, Some(base.href())).ok().map(String::from);
    assert_eq!(resolve(page, "", written), expected, "{written:?} on {base}");
}

#[test]
fn each_character_in_each_part_is_treated_as_the_parser_treats_it() {
    let base = Url::parse("https://example.com/a/b?c#d", None).unwrap();
    let parts = [
        "_",
        "x_y",
        "/_/",
        "/?_x",
        "#_x",
        "//a_b.c/",
        "http://a._",
        "http://a/_",
        "mailto:_x",
        "data:x?_#_x",
    ];
    for character in '\u{1}'..='\u{a0}' {
        for part in parts {
            assert_as_parsed(&base, &part.replace('_', &character.to_string()));
        }
    }
}

#[test]
fn random_urls_are_what_the_parser_gives() {
    let bases = [
        "http://a.example",
        "https://u:p@a.example:8/b/c:/d//e?f/g#h",
        "ftp://a/b/",
        "file:///c:/d",
    ];
    let bases = bases.map(|base| Url::parse(base, None).unwrap());
    let starts = [
        "",
        "",
        "",
        "/",
        "//",
        "http://",
        "https://",
        "http:",
        "HTTP://",
        "mailto:",
        "javascript:",
        "../",
        "./",
    ];
    let parts = [
        "a", "b", "com", "1", "0x", "xn--", "-", ".", ".", "..", "/", "/", "../", "%2e", "%2E",
        "%20", "?", "#", ":", ":80", "@", "'", "|", "[", "]", "\\", " ", "A", "é",
    ];
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..60_000 {
        let mut written = random.choice(starts).unwrap().to_owned();
        written.extend((0..random.usize(..7)).map(|_| random.choice(parts).unwrap()));
        assert_as_parsed(random.choice(&bases).unwrap(), &written);
    }
}

#[test]
fn a_query_is_in_the_encoding_of_the_page() {
    for (label, written, expected) in [
        ("windows-1252", "?é☃&x#é", "?%E9%26%239731%3B&x#%C3%A9"),
        ("shift_jis", "?日本", "?%93%FA%96{"),
        ("iso-2022-jp", "?日☃", "?%1B$BF|%1B(B%26%239731%3B"),
        ("windows-1252", "??\té '", "??%E9%20%27"),
        ("utf-16le", "?é", "?%C3%A9"),
        ("euc-jp", &format!("?a{}", "日".repeat(300)), &format!("?a{}", "%C6%FC".repeat(300))),
    ] {
        let encoding = Encoding::for_label(label.as_bytes());
        let page = Page { url: Some("http://a.example/"), encoding, ..Page::default() };
        assert_eq!(resolve(page, "", written), Some(format!("http://a.example/{expected}")));
    }
}

#[test]
fn without_an_address_relative_urls_stay_as_written() {
    for (base, written, expected) in [
        ("", " ../a b\n?é ", Some("../a b?é")),
        ("", "//A.example", Some("//A.example")),
        ("", "HTTP://A.example", Some("http://a.example/")),
        ("", "http://[", None),
        ("<base href=/b/>", "a", Some("a")),
        ("<base href=http://a.example/b/>", "a", Some("http://a.example/b/a")),
    ] {
        assert_eq!(resolve(Page::default(), base, written).as_deref(), expected);
    }
}

#[test]
fn an_unusable_base_leaves_the_address() {
    let page = Page { url: Some("http://a.example/b/"), ..Page::default() };
    for base in ["http://[", "javascript:void(0)", "data:/x/", ""] {
        assert_eq!(
            resolve(page, &format!("<base href='{base}'>"), "c").unwrap(),
            "http://a.example/b/c"
        );
    }
}

#[test]
fn the_http_cases_of_the_standard_pass() {
    let Some(folder) = data::find("url") else { return };
    let suite = std::fs::read_to_string(folder.join("urltestdata.json")).unwrap();
    // A lone surrogate cannot be in a `&str`. A page has U+FFFD in its place.
    let suite = ["D800", "D801", "DFFE", "DFFF"]
        .iter()
        .fold(suite, |suite, unit| suite.replace(&format!("\\u{unit}"), "\\uFFFD"));
    let mut count = 0;
    for case in serde_json::from_str::<Vec<Value>>(&suite).unwrap() {
        let (Some(input), base) = (case["input"].as_str(), case["base"].as_str()) else { continue };
        let expected = case["href"].as_str();
        let is_http = |url: &str| url.starts_with("http:") || url.starts_with("https:");
        // HTML turns NUL into U+FFFD.
        if [Some(input), base, expected].into_iter().flatten().any(is_http) && !input.contains('\0')
        {
            let page =
                Page { url: base.filter(|base| !base.starts_with("about:")), ..Page::default() };
            if page.extract("").is_ok() {
                assert_eq!(resolve(page, "", input).as_deref(), expected, "{case}");
                count += 1;
            }
        }
    }
    assert!(count > 450, "{count}");
}
