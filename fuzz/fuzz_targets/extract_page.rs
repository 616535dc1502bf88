//! Page extraction. The first line of the input is the page's address, and the rest is the page.

#![no_main]

use ada_url::Url;
use libfuzzer_sys::fuzz_target;
use serde_json::Value;
use tagsift_extract::{Fields, Format, Page, Record};

fuzz_target!(|input: &[u8]| {
    let (first, html) = input.split_at(input.iter().position(|&byte| byte == b'\n').unwrap_or(0));
    let address = String::from_utf8_lossy(first);
    let content_type = (first.len() % 2 == 1).then_some("application/xhtml+xml");
    let base = Url::parse(&address, None).ok().filter(|url| url.protocol().starts_with("http"));
    let url = base.as_ref().map(Url::href);
    fields_do_not_depend_on_each_other(
        Page { url, content_type, fields: Fields::ALL, ..Page::default() },
        html,
    );

    let base = base.unwrap_or_else(|| Url::parse("https://example.com/a/b/c?d#e", None).unwrap());
    for written in String::from_utf8_lossy(html).split(['\0', '"']).take(8) {
        resolves_as_the_parser_does(&base, written);
    }
});

fn json(record: &Record) -> Value {
    let mut line = Vec::new();
    Format::Json.write(record, &mut line);
    let line = String::from_utf8(line).unwrap();
    assert!(!line.strip_suffix('\n').unwrap().contains(char::is_control));
    let json: Value = serde_json::from_str(&line).unwrap();
    assert_eq!(serde_json::to_value(record).unwrap(), json);
    json
}

fn fields_do_not_depend_on_each_other(page: Page<'_>, html: &[u8]) {
    let Ok(all) = page.extract_bytes(html) else { return };
    let expected = json(&all);
    assert_eq!(expected["text"].as_str(), all.text.as_deref());
    let only = |fields| Page { fields, ..page }.extract_bytes(html).unwrap();
    for field in Fields::ALL.iter() {
        assert_eq!(json(&only(field.into()))[field.name()], expected[field.name()], "{field:?}");
    }
    assert!(only(Fields::LINK_URLS).links.keys().eq(all.links.keys()));
}

fn resolves_as_the_parser_does(base: &Url, written: &str) {
    let page = Page { url: Some(base.as_str()), fields: Fields::LINK_URLS, ..Page::default() };
    let Ok(record) = page.extract(&format!("<a href=\"{}\">", written.replace('&', "&amp;")))
    else {
        // Only an address such as `mailto:x`, which can be no base, is refused.
        return assert!(Url::parse("a", Some(base.href())).is_err(), "{base} is refused");
    };
    let expected = Url::parse(written, Some(base.href())).ok();
    assert_eq!(
        record.links.keys().next(),
        expected.as_ref().map(Url::as_str),
        "{written:?} on {base}"
    );
}
