//! Text, links and metadata of single pages.

use base64::prelude::*;
use serde_json::{Value, json};
use tagsift_extract::{Field, Fields, Format, Page, Record};

fn page() -> Page<'static> {
    Page { url: Some("https://example.com/dir/page"), ..Page::default() }
}

fn written(format: Format, record: &Record) -> String {
    let mut bytes = Vec::new();
    format.write(record, &mut bytes);
    String::from_utf8(bytes).unwrap()
}

/// The record as JSON. Checks on the way that each field is the same when asked for alone.
pub(crate) fn extract_as(page: Page<'_>, html: &str) -> Value {
    let json = |fields| {
        let record = Page { fields, ..page }.extract(html).unwrap();
        serde_json::from_str::<Value>(&written(Format::Json, &record)).unwrap()
    };
    let all = json(Fields::ALL);
    for field in Fields::ALL.iter() {
        assert_eq!(json(field.into()), json!({ field.name(): all[field.name()] }), "{html:.200}");
    }
    let urls = |record: &Value| {
        Vec::from_iter(record["links"].as_array().unwrap().iter().map(|link| link["url"].clone()))
    };
    assert_eq!(urls(&json(Fields::LINK_URLS)), urls(&all));
    all
}

fn extract(html: &str) -> Value {
    extract_as(page(), html)
}

/// Each row of a list of objects as its values, parted by spaces, with URLs shortened.
fn rows(list: &Value, keys: &[&str]) -> Vec<String> {
    let row = |row: &Value| {
        Vec::from_iter(keys.iter().map(|key| row[key].as_str().unwrap_or("-"))).join(" ")
    };
    list.as_array()
        .unwrap()
        .iter()
        .map(|item| row(item).replace("https://example.com", ""))
        .collect()
}

#[test]
fn faults_reported_against_other_extractors() {
    let cases = include_str!("cases.jsonl")
        .lines()
        .map(|line| serde_json::from_str::<Value>(line).unwrap());
    for case in cases {
        let page = Page {
            url: case["url"].as_str(),
            content_type: case["content_type"].as_str(),
            ..page()
        };
        let bytes = match case["input"].as_str() {
            Some(input) => input.into(),
            None => BASE64_STANDARD.decode(case["input_base64"].as_str().unwrap()).unwrap(),
        };
        let record = page.extract_bytes(&bytes).unwrap();
        let found = json!({
            "links": Vec::from_iter(record.links.keys()),
            "title": record.title,
            "words": Vec::from_iter(record.text.as_ref().unwrap().split_ascii_whitespace()),
        });
        for key in ["links", "title", "words"].into_iter().filter(|key| case.get(key).is_some()) {
            assert_eq!(found[key], case[key], "{}", case["id"]);
        }
    }
}

#[test]
fn text_is_what_a_reader_sees() {
    for (html, text) in [
        ("", ""),
        (" <h1> A \r\n b </h1>\n<p>c<br><br>d</p> ", "A b\nc\nd"),
        ("a <b> b </b> c&nbsp; d", "a b c\u{a0} d"),
        ("a<pre>\n b  c\n\n</pre>d  e", "a\n b  c\n\nd e"),
        ("<textarea>\n<b> x</textarea><xmp>\n&amp;</xmp>", "<b> x\n\n&amp;"),
        ("<select><option>a<option>b</select>c<img>d<input>e", "a\nb\nc d e"),
        ("a\0b \0 c", "ab c"),
        (
            "<title>t</title><iframe><p>x</iframe><noframes><p>y</noframes><noscript>z</noscript>",
            "z",
        ),
        (
            "a<svg><title>t</title><desc>d<wbr><b>e</b></desc><text>b</text><text><![CDATA[c]]></svg>",
            "a b c",
        ),
        ("<div><svg><style>x</div>a<svg><script>x<p>b<svg><title>x</svg>", "a\nb"),
        ("<math><mi>x</mi><annotation>\\tex</annotation><mn>2</mn></math>", "x2"),
        (
            "<svg><template><text>drawn</text></svg><my-blockquote>a</my-blockquote>b<BLOCKQUOTE>c",
            "drawn ab\nc",
        ),
    ] {
        assert_eq!(extract(html)["text"], text, "{html}");
    }
}

#[test]
fn white_space_collapses_wherever_blocks_of_the_scan_meet() {
    let mut random = fastrand::Rng::with_seed(7);
    let parts = [" ", " ", "\n", "\t", "\x0c", "\x0b", "a", "é", "word", "&amp;", "<b>"];
    for _ in 0..3000 {
        let html: String =
            (0..random.usize(..120)).map(|_| random.choice(parts).unwrap()).collect();
        let plain = html.replace("<b>", "").replace("&amp;", "&");
        let expected = Vec::from_iter(plain.split_ascii_whitespace()).join(" ");
        assert_eq!(page().extract(&html).unwrap().text.unwrap(), expected, "{html:?}");
    }
}

#[test]
fn a_link_has_its_text_and_rel() {
    for (html, links) in [
        (
            "<a href=/1 rel=' nofollow  ugc'> One <div>two</div></a>x",
            &["/1 One two nofollow ugc"][..],
        ),
        ("<a href=/1>one<a href=/2>two<a name=x>three", &["/1 one -", "/2 two -"]),
        ("<table><td><a href=/1>one<td>x</table>", &["/1 one -"]),
        ("<a href=/1><table><td>one<td>two</table>three</a>", &["/1 one two three -"]),
        ("<pre><a href=/1>a \n b<script>c</script></a></pre><a href=/2>d", &["/1 a b -", "/2 d -"]),
        ("<a href=/1>a<area href=/2 alt=b>c</a>", &["/1 ac -", "/2 b -"]),
        (
            "<svg><a xlink:href='/1'/><a href=/2><title>t</title><text>a</text></a></svg>",
            &["/1  -", "/2 a -"],
        ),
        (
            "<template><base href=/t/><a href=/1></template><svg><base href=/s/ /></svg><a href=2>",
            &["/dir/2  -"],
        ),
        ("<base target=x><base href=/a/><base href=/b/><a href=1>", &["/a/1  -"]),
    ] {
        assert_eq!(rows(&extract(html)["links"], &["url", "text", "rel"]), links, "{html}");
    }
}

#[test]
fn resources_are_every_other_url() {
    for (html, resources) in [
        (
            "<img src=/a srcset='/b,c 1x,/d,, /e (x, y) 2x , /f'>",
            &["/a img src", "/b,c img srcset", "/d img srcset", "/e img srcset", "/f img srcset"][..],
        ),
        ("<img srcset='/a?x&amp;y 1x'><img src=' '><form>", &["/a?x&y img srcset"]),
        (
            "<link href=/a><script src=/b></script><iframe src=/c></iframe>",
            &["/a link href", "/b script src", "/c iframe src"],
        ),
        (
            "<form action=/a><video poster=/b><source src=/c>",
            &["/a form action", "/b video poster", "/c source src"],
        ),
        (
            "<image src=/a><svg><image href='/b'/><use xlink:href='/c'/>",
            &["/a img src", "/b image href", "/c use xlink:href"],
        ),
        ("<meta http-equiv=Refresh content='0; URL = \"/a\"x'>", &["/a meta content"]),
        ("<meta http-equiv=refresh content='1.5,urn'>", &["/dir/urn meta content"]),
        ("<meta http-equiv=refresh content=5><meta http-equiv=refresh content='url=/a'>", &[]),
    ] {
        assert_eq!(
            rows(&extract(html)["resources"], &["url", "tag", "attribute"]),
            resources,
            "{html}"
        );
    }
}

#[test]
fn metadata_is_collected() {
    let record = extract(
        "<html lang=de><svg><title>icon</title></svg><title> A\n b </title><title>c</title>\
         <link rel='x Canonical' href=/c><link rel=canonical href=/d><meta charset=utf-8>\
         <meta name=robots content=noindex><meta name=description property=og:description content=d>\
         <script type='application/ld+json'> {\"a\":\"<b>\"} </script><script>x</script>",
    );
    assert_eq!((&record["title"], &record["lang"]), (&json!("A b"), &json!("de")));
    assert_eq!(record["canonical"], "https://example.com/c");
    assert_eq!(
        rows(&record["meta"], &["name", "content"]),
        ["robots noindex", "description d", "og:description d"]
    );
    assert_eq!(record["json_ld"], json!([r#"{"a":"<b>"}"#]));
    assert_eq!(extract("<p>")["title"], Value::Null);
}

#[test]
fn xhtml_has_empty_elements_and_cdata() {
    let xhtml = Page { content_type: Some("application/xhtml+xml; charset=utf-8"), ..page() };
    let html =
        "<title/><script src='s'/><textarea/><template/><p>a <![CDATA[<b>]]> <a href='/1'/>c</p>";
    let record = extract_as(xhtml, html);
    assert_eq!((&record["title"], &record["text"]), (&json!(""), &json!("a <b> c")));
    assert_eq!(rows(&record["links"], &["url", "text"]), ["/1 "]);
    assert_eq!(extract(html)["text"], "");
    assert_eq!(extract_as(xhtml, "<title>a &amp; <![CDATA[&amp;]]></title>")["title"], "a & &amp;");
}

#[test]
fn no_control_character_is_written_raw() {
    let controls: String = ('\u{1}'..='\u{a1}').filter(|c| !"\r<&'".contains(*c)).collect();
    for padding in 0..70 {
        let text = format!("{}{controls}", "x".repeat(padding));
        let record =
            Page::default().extract(&format!("<pre>{text}<a href='x{controls}'>")).unwrap();
        let json = written(Format::Json, &record);
        assert!(!json.trim_end().contains(char::is_control));
        assert_eq!(serde_json::from_str::<Value>(&json).unwrap()["text"], text);
        for format in [Format::Text, Format::Links] {
            assert!(
                !written(format, &record).contains(|c: char| c.is_control() && !"\n\t".contains(c))
            );
        }
        assert_eq!(written(Format::Links, &record).lines().count(), 1);
    }
}

#[test]
fn a_record_that_would_dwarf_its_page_is_refused() {
    for link in ["<a href=#>", "<a href=..>"] {
        let html = format!("<base href=/{}/>{}", "x".repeat(100_000), link.repeat(1000));
        assert!(page().extract(&html).is_err());
        assert!(Page { fields: Field::Text.into(), ..page() }.extract(&html).is_ok());
    }
}

#[test]
fn upper_case_tags_give_the_same_record() {
    let html = "<title>1</title><p>2<br>3<a href=/>4</a>5<script>6</script><table><td>7<td>8";
    let [lower, upper] = [html.to_owned(), html.to_uppercase()].map(|html| {
        let mut line = Vec::new();
        tagsift_extract::Format::Json.write(&Page::default().extract(&html).unwrap(), &mut line);
        String::from_utf8(line).unwrap()
    });
    assert!(lower == upper && lower.contains(r#""text":"2\n345\n7\n8""#), "{lower}{upper}");
}

#[test]
fn after_a_frameset_a_script_or_title_holds_markup_and_shows_nothing() {
    for name in ["script", "script type=application/ld+json", "style", "title", "iframe"] {
        let html = format!("<frameset><{name}><frame src=a></frameset><{name}>w('<p>x</p>y')");
        let record = extract(&html);
        assert_eq!(rows(&record["resources"], &["url"]), ["/dir/a"], "{name}");
        let found = ["title", "text", "json_ld"].map(|field| record[field].clone());
        assert_eq!(found, [json!(null), json!(""), json!([])], "{name}");
    }
    assert_eq!(extract("x<frameset><script>w('<p>y')</script>z")["text"], "xz");
}
