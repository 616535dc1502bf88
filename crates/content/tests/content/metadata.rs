use tagsift::dom::Document;
use tagsift_content::{Metadata, metadata};

fn read(html: &str) -> Metadata {
    metadata(Document::parse(html).unwrap().root())
}

fn json_ld(json: &str) -> String {
    format!("<script type='application/LD+JSON; charset=utf-8'>{json}</script>")
}

#[test]
fn dates_become_iso_8601_or_nothing() {
    for (declared, expected) in [
        ("2024-03-05", Some("2024-03-05")),
        (" 2024-03-05T09:30:00.250Z ", Some("2024-03-05T09:30:00.250Z")),
        ("2024-03-05 09:30:00 -0800", Some("2024-03-05T09:30:00-08:00")),
        ("2024-03-05T09:30+05:30", Some("2024-03-05T09:30+05:30")),
        ("2024-03-05T25:30", Some("2024-03-05")),
        ("2024/3/5", Some("2024-03-05")),
        ("20240305", Some("2024-03-05")),
        ("2024年3月5日 9:30", Some("2024-03-05T09:30")),
        ("Tue, 05 Mar 2024 09:30:00 GMT", Some("2024-03-05T09:30:00Z")),
        ("March 5th, 2024 12:05 am EST", Some("2024-03-05T00:05")),
        ("05.03.2024", Some("2024-03-05")),
        ("3/25/2024 1:00 PM", Some("2024-03-25T13:00")),
        ("25/3/2024", Some("2024-03-25")),
        ("2024-02-29", Some("2024-02-29")),
        ("2024-03-05+01:00", Some("2024-03-05")),
        ("2024年3月5日 下午3:30", Some("2024-03-05")),
        ("2024-03-05 3:30 p. m.", Some("2024-03-05")),
        ("mar 5 nov 2024", Some("2024-11-05")),
        ("mar., 9 ene. 2024", None),
        ("1402/12/15", None),
        ("2567-03-05", None),
        ("2023-02-29", None),
        ("2024-13-01", None),
        ("03/05/2024", None),
        ("March 5", None),
        ("2024", None),
        ("0001-01-01T00:00:00", None),
        ("1970-01-01T00:00:00Z", None),
        ("yesterday at 9:30", None),
        ("", None),
    ] {
        let found = read(&format!("<meta property=article:published_time content='{declared}'>"));
        assert_eq!(found.published.as_deref(), expected, "{declared}");
    }
}

#[test]
fn the_author_is_the_one_that_the_page_declares_for_itself() {
    let graph = r##"{"@graph": [{"@type": "WebPage", "author": "The Site"},
        {"@type": ["NewsArticle"], "author": {"@id": "#lu"}},
        {"@type": "Person", "@id": "#lu", "name": "Lu Yu"}]}"##;
    let wrapped = "//<![CDATA[\n{\"author\": [\"Lu\nYu\", {\"name\": \"O&#39;Kakura\"}]};\n//]]>";
    let reviewed = r#"{"@type": "Product", "review": {"@type": "Review", "author": "A Buyer"}}"#;
    for (html, expected) in [
        (&*json_ld(graph), Some("Lu Yu")),
        (&json_ld(wrapped), Some("Lu Yu; O'Kakura")),
        (&json_ld(r#"{"@type": "QAPage", "mainEntity": {"author": "Lu Yu"}}"#), Some("Lu Yu")),
        (&json_ld(r##"{"author": {"@id": "#nobody"}}"##), None),
        (&json_ld(reviewed), None),
        (&(json_ld("{broken") + "<META NAME=Author CONTENT='By Lu  Yu'>"), Some("Lu Yu")),
        (
            "<meta name=citation_author content=Lu><meta name=citation_author content=Sen>",
            Some("Lu; Sen"),
        ),
        ("<meta property=article:author content=https://example.com/lu>", None),
        ("<meta name=author content=' '>", None),
        ("<p itemprop=author itemscope>Our own <b itemprop=name>Lu Yu</b></p>", Some("Lu Yu")),
        ("<p itemscope itemtype=https://schema.org/Comment><b itemprop=author>A Reader</b>", None),
        (
            "<p>By <a rel=author href=/lu>Lu</a> and <a rel=author href=/sen>Sen</a>",
            Some("Lu; Sen"),
        ),
        ("<aside><a rel=author href=/sen>Sen</a></aside>", None),
        ("<a rel=author><style>a{}</style>Lu<br>Yu</a>", Some("Lu Yu")),
        ("<aside><p itemscope><b itemprop=author>Sen</aside><b itemprop=author>Lu", Some("Lu")),
        ("<article itemscope><aside><p itemprop=author itemscope>Lu", Some("Lu")),
        (
            "<p itemscope itemtype=https://schema.org/Product>\
             <p itemscope itemtype=https://schema.org/Review><b itemprop=author>A Buyer",
            None,
        ),
        ("<p class=byline>By Lu Yu", None),
    ] {
        assert_eq!(read(html).author.as_deref(), expected, "{html}");
    }
}

#[test]
fn only_a_date_of_publication_is_published() {
    let time = "<time datetime=2024-03-05>Tuesday</time>";
    for (html, is_found) in [
        (json_ld(r#"{"dateModified": "2025-01-01", "datePublished": "2024-03-05"}"#), true),
        (json_ld(r#"{"dateModified": "2024-03-05"}"#), false),
        (json_ld(r#"{"@type": "WebSite", "datePublished": "2024-03-05"}"#), false),
        (json_ld(r#"{"datePublished": "soon"}"#) + "<meta name=DC.date content=2024-03-05>", true),
        ("<meta property=article:modified_time content=2024-03-05>".into(), false),
        ("<p><meta itemprop=datePublished content=2024-03-05>".into(), true),
        ("<time class='entry-date published'>5 March 2024</time>".into(), true),
        (format!("<article><h1>Tea</h1><p>{time}</article>"), true),
        ("<article><h1>Tea</h1><p><time class=updated>2024-03-05</time></article>".into(), false),
        (format!("<article><h1>Tea</h1><div class=comment><p>{time}</div></article>"), false),
        (format!("<h1>Tea</h1><article><h2>Another story</h2>{time}</article>"), false),
        ("<aside><p itemscope><meta itemprop=datePublished content=2024-03-05>".into(), false),
        (format!("<p>The fair opens on {time}."), false),
    ] {
        assert_eq!(read(&html).published.as_deref(), is_found.then_some("2024-03-05"), "{html}");
    }
}

#[test]
fn the_description_is_that_of_meta_first() {
    let (json, og) =
        (json_ld(r#"{"description": "J"}"#), "<meta property=og:description content=O>");
    for (html, expected) in [
        (
            format!("{json}{og}<meta name=description content=' Tea &amp;\n cake'>"),
            Some("Tea & cake"),
        ),
        (format!("{json}<meta name=description content=''>{og}"), Some("O")),
        (json.clone(), Some("J")),
        ("<p itemprop=description>Green tea".into(), Some("Green tea")),
        ("<div itemprop=description><p>Green<p>tea<script>a()</script>".into(), Some("Green tea")),
        ("<title>Tea</title><p>Green tea".into(), None),
    ] {
        assert_eq!(read(&html).description.as_deref(), expected, "{html}");
    }
}

#[test]
fn markup_that_nests_deeply_is_read() {
    for open in
        ["<span itemscope itemprop=description>x", "<time pubdate>", "<div itemprop=author>"]
    {
        assert_eq!(read(&open.repeat(20_000)).published, None);
    }
    assert_eq!(read(&json_ld(&"[".repeat(100_000))), Metadata::default());
}

#[test]
fn a_value_that_was_escaped_again_is_decoded() {
    for (declared, expected) in [
        ("Tea &amp;amp; Lu&amp;#039;s&amp;nbsp;cake&amp;amp;hellip;", "Tea & Lu's cake…"),
        ("Tea&amp;#59; cake&amp;semi;", "Tea; cake;"),
        ("AT&amp;T; ?a=1&amp;copy=2; &amp;notes; &amp;", "AT&T; ?a=1&copy=2; &notes; &"),
    ] {
        for html in [
            format!("<meta name=description content='{declared}'>"),
            format!("<p itemprop=description>{declared}"),
            json_ld(&format!(r#"{{"description": "{declared}"}}"#)),
        ] {
            assert_eq!(read(&html).description.as_deref(), Some(expected), "{html}");
        }
    }
    assert_eq!(read("<meta name=author content='O&amp;#39;Kakura'>").author.unwrap(), "O'Kakura");
}
