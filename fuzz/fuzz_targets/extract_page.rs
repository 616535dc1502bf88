//! Page extraction. The first line of the input is the page's address, and the rest is the page.

#![no_main]

use libfuzzer_sys::fuzz_target;
use serde_json::Value;
use tagsift_extract::{Field, Fields, Format, Page, Record};
use url::Url;

fuzz_target!(|input: &[u8]| {
    let (first, html) = input.split_at(input.iter().position(|&byte| byte == b'\n').unwrap_or(0));
    let address = String::from_utf8_lossy(first);
    let content_type = (first.len() % 2 == 1).then_some("application/xhtml+xml");
    fields_do_not_depend_on_each_other(
        Page { url: Some(&address), content_type, ..Page::default() },
        html,
    );

    let base = Url::parse(&address).ok().filter(|url| url.is_special());
    let base = base.unwrap_or_else(|| Url::parse("https://example.com/a/b/c?d#e").unwrap());
    for written in String::from_utf8_lossy(html).split(['\0', '"']).take(8) {
        resolves_as_the_url_crate_does(&base, written);
    }
});

fn json(record: &Record) -> Value {
    let mut line = Vec::new();
    Format::Json.write(record, &mut line);
    let line = String::from_utf8(line).unwrap();
    assert!(!line.strip_suffix('\n').unwrap().contains(char::is_control));
    serde_json::from_str(&line).unwrap()
}

fn fields_do_not_depend_on_each_other(page: Page<'_>, html: &[u8]) {
    let Ok(all) = page.extract_bytes(html) else { return };
    let expected = json(&all);
    assert_eq!(expected["text"].as_str(), all.text.as_deref());
    let only = |fields| Page { fields, ..page }.extract_bytes(html).unwrap();
    for field in
        [Field::Title, Field::Meta, Field::JsonLd, Field::Text, Field::Links, Field::Resources]
    {
        assert_eq!(json(&only(field.into()))[field.name()], expected[field.name()], "{field:?}");
    }
    assert!(only(Fields::LINK_URLS).links.keys().eq(all.links.keys()));
}

fn resolves_as_the_url_crate_does(base: &Url, written: &str) {
    let page = Page { url: Some(base.as_str()), fields: Fields::LINK_URLS, ..Page::default() };
    let record = page.extract(&format!("<a href=\"{}\">", written.replace('&', "&amp;"))).unwrap();
    // The address is parsed again from its text.
    let Ok(base) = Url::parse(base.as_str()) else { return };
    let expected = base.join(written).ok();
    assert_eq!(
        record.links.keys().next(),
        expected.as_ref().map(Url::as_str),
        "{written:?} on {base}"
    );
}
