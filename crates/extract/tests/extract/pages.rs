//! Text, links and metadata of single pages.

use base64::prelude::*;
use serde_json::{Value, json};
use tagsift_extract::{Field, Fields, Format, Page, PageError, Record, Selector};

fn page() -> Page<'static> {
    Page { url: Some("https://example.com/dir/page"), ..Page::default() }
}

pub(crate) fn written(format: Format, record: &Record) -> String {
    let mut bytes = Vec::new();
    format.write(record, &mut bytes);
    String::from_utf8(bytes).unwrap()
}

/// The record as JSON. Checks on the way that each field is the same when asked for alone.
pub(crate) fn extract_as(page: Page<'_>, html: &str) -> Value {
    let json = |fields| {
        let record = Page { fields, ..page }.extract(html).unwrap();
        let json = serde_json::from_str::<Value>(&written(Format::Json, &record)).unwrap();
        assert_eq!(serde_json::to_value(&record).unwrap(), json);
        json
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
    let cases = [include_str!("cases.jsonl"), include_str!("records.jsonl")]
        .into_iter()
        .flat_map(str::lines)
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
            "link_texts": Vec::from_iter(record.links.iter().map(|link| link.text)),
            "resources": Vec::from_iter(record.resources.keys()),
            "title": record.title,
            "text": record.text,
            "json_ld": record.json_ld,
            "encoding": record.encoding,
            "words": Vec::from_iter(record.text.as_ref().unwrap().split_ascii_whitespace()),
        });
        let mut checks = 0;
        for (key, value) in found.as_object().unwrap().iter().filter(|it| case.get(it.0).is_some())
        {
            assert_eq!(*value, case[key], "{}", case["id"]);
            checks += 1;
        }
        for absent in case["text_lacks"].as_array().into_iter().flatten() {
            assert!(!record.text.as_ref().unwrap().contains(absent.as_str().unwrap()), "{case}");
            checks += 1;
        }
        assert!(checks > 0, "{case}");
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
fn hidden_text_can_be_kept_and_matches_dropped() {
    let html = "<nav><a href=/>Home</a></nav><p>Green tea<i hidden>pot</i> <a href=a>here</a><img src=b alt=c>";
    let drop = Selector::parse("nav").unwrap();
    let record = extract_as(Page { keep_hidden: true, drop: Some(&drop), ..page() }, html);
    assert_eq!(record["text"], "Green tea pot here");
    assert_eq!(rows(&record["links"], &["text"]), ["Home", "here"]);
    for field in ["markdown", "main_text", "main_markdown"] {
        let text = record[field].as_str().unwrap();
        assert!(text.contains("pot") && !text.contains("Home"), "{field}: {text}");
    }
    assert_eq!(extract(html)["text"], "Home\nGreen tea here");
}

#[test]
fn markdown_has_absolute_urls_or_none() {
    let html = "<base href=/b/><h1>Tea</h1><p><a href=a>Green</a> <img src=c.png alt=Cup>";
    let markdown = |page| {
        extract_as(page, html)["markdown"].as_str().unwrap().replace("https://example.com", "~")
    };
    assert_eq!(markdown(page()).trim_end(), "# Tea\n\n[Green](~/b/a) ![Cup](~/b/c.png)");
    assert_eq!(
        markdown(Page { no_links: true, no_images: true, ..page() }).trim_end(),
        "# Tea\n\nGreen"
    );
}

#[test]
fn an_address_must_be_absolute() {
    for url in ["example.com/page", "urn:x:y", "data:/x", ""] {
        let page = Page { url: Some(url), ..page() };
        assert!(matches!(page.extract(""), Err(PageError::Address(_))), "{url}");
        assert!(matches!(page.extract_bytes(b""), Err(PageError::Address(_))), "{url}");
    }
}

#[test]
fn json_ld_loses_its_wrapper() {
    for (before, after) in [
        ("<![CDATA[", "]]>"),
        ("/* <![CDATA[ */", "/* ]]> */"),
        ("<!--", "//-->"),
        ("<!--//--><![CDATA[//><!--\n", "\n//--><!]]>"),
    ] {
        let html = format!("<script type=application/ld+json>{before}[[\"//\"]]{after}</script>");
        assert_eq!(extract(&html)["json_ld"], json!(["[[\"//\"]]"]), "{html}");
    }
}

#[test]
fn a_resource_says_what_it_is() {
    let html =
        "<link rel=alternate type=application/rss+xml hreflang=de href=/f><img src=/i alt=' a  b'>";
    assert_eq!(
        rows(&extract(html)["resources"], &["url", "rel", "type", "hreflang", "alt"]),
        ["/f alternate application/rss+xml de -", "/i - - - a b"]
    );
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
        ("<a href=/1><div>one</a></div><p><a href=/2>two<p>three", &["/1 one -", "/2 two three -"]),
        ("<table><td><a href=/1>one</td><a href=/2>two", &["/2 two -", "/1 one -"]),
        ("<base target=x><base href=/a/><base href=/b/><a href=1>", &["/a/1  -"]),
    ] {
        assert_eq!(rows(&extract(html)["links"], &["url", "text", "rel"]), links, "{html}");
    }
}

fn link_texts(page: Page, html: &str) -> Vec<String> {
    page.extract(html).unwrap().links.iter().map(|link| link.text.into()).collect()
}

#[test]
fn the_parts_of_a_copied_link_are_joined_as_they_are_drawn() {
    for (html, text) in [
        ("<b><a href=2>wor</b>ld</a>", "world"),
        ("<i><b><a href=2>wo</b>r</i><!--c--><script>s</script>ld</a>", "world"),
        ("<b><a href=2>one </b>two</a>", "one two"),
        ("<b><a href=2>one</b> two</a>", "one two"),
        ("<p><a href=2>one</p>two</a>", "one two"),
        ("<a href=2>one<p>two</a>", "one two"),
        ("<b><a href=2>one</b><hr>two</a>", "one two"),
        ("<b><a href=2>one</b><table><td>x</table>two</a>", "one two"),
        ("<p><a href=2><img alt=x><p>one", "one"),
        ("<p><a href=2><img><p><img alt=x><p><img alt=y>", "x"),
    ] {
        assert_eq!(link_texts(page(), html), [text], "{html}");
    }
}

#[test]
fn slots_and_options_reach_into_links_and_shadow_roots() {
    let open = |html: &str| {
        html.replace("<T>", "<template shadowrootmode=open>").replace("</T>", "</template>")
    };
    for (html, text) in [
        ("<p><T><a href=a>[<slot>x</slot>]</a></T>b <i>c</i></p>", "[b c]"),
        ("<p><T><slot></slot><a href=a><slot>b</slot></a></T>x</p>", "b"),
        ("<p><T><a href=a><slot name=n></slot></a></T>x<img slot=n alt=b></p>", "b"),
        ("<p><T><span><T><a href=a><slot></slot></a></T><slot></slot></span></T>b</p>", "b"),
    ] {
        assert_eq!(link_texts(page(), &open(html)), [text], "{html}");
    }
    let hidden = "<a href=a>b<i hidden>c</i></a>";
    assert_eq!(link_texts(page(), hidden), ["b"]);
    assert_eq!(link_texts(Page { keep_hidden: true, ..page() }, hidden), ["b c"]);

    let html = open("<div><T>a<nav>x</nav><span><T><nav>y</nav>b</T></span></T></div>");
    let drop = Selector::parse("nav").unwrap();
    let record = Page { drop: Some(&drop), ..page() }.extract(&html).unwrap();
    assert_eq!(record.text.unwrap(), "a\nb");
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
        (
            "<img data-src=/a data-srcset='/b 2x' data-lazy=true><iframe data-lazy-src=/c></iframe>",
            &["/a img data-src", "/b img data-srcset", "/c iframe data-lazy-src"],
        ),
        (
            r#"<style>@import "/a"; /* url(/no) ' */ p{content:"url(/no)/*";x:URL( '/b)' ),url(/\63),url(#d),url(data:,)}</style>"#,
            &["/a style ", "/b) style ", "/c style "],
        ),
        ("<p><b style='background:url(/a)'>x<p>y", &["/a b style"]),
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
