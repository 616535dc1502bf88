//! What the headers of an archived response add to its record.

use tagsift_extract::{Fields, Options, Record};

use crate::write::*;

fn records(head: &str, body: &[u8]) -> Vec<Record> {
    let mut options = Options::default();
    (options.fields, options.statuses) = (Fields::ALL, "all".parse().unwrap());
    let message = [format!("HTTP/1.1 {head}\r\n\r\n").as_bytes(), body].concat();
    let outcome = read_with(&response(0, &message)[..], options);
    assert!(outcome.problems.is_empty(), "{head}: {:?}", outcome.problems);
    outcome.records
}

fn page(fields: &str, html: &str) -> Record {
    records(&format!("200 OK\r\nContent-Type: text/html{fields}"), html.as_bytes()).remove(0)
}

#[test]
fn headers_are_kept_as_written() {
    let long = "X-A-Name-That-Is-Longer-Than-Most-Names";
    let record = page(&format!("\r\nset-cookie: a\r\nSet-Cookie: b\r\n c\r\n{long}:"), "<p>é");
    let headers = Vec::from_iter(record.headers.iter().map(|it| (it.name, it.value)));
    let expected =
        [("Content-Type", "text/html"), ("set-cookie", "a"), ("Set-Cookie", "b c"), (long, "")];
    assert_eq!(headers, expected);
    assert_eq!(record.warc_headers.iter().next().unwrap().name, "WARC-Type");
    assert_eq!(record.warc_headers.get("warc-target-uri"), record.url.as_deref());
    assert_eq!(record.html.as_deref(), Some("<p>é"));

    let late = records("100 Continue\r\nA: 1\r\n\r\nHTTP/1.1 200 OK\r\nB: 2", b"<p>");
    assert!(late[0].headers.keys().eq(["B"]));
}

#[test]
fn robots_are_the_directives_for_all() {
    for (value, directives) in [
        ("NoIndex,nofollow", &["noindex", "nofollow"][..]),
        ("noindex nofollow; noai", &["noindex", "nofollow", "noai"]),
        ("googlebot: noindex, nofollow", &[]),
        ("otherbot: max-snippet:5, nofollow", &[]),
        ("noarchive, badbot: noindex", &["noarchive"]),
        ("index max-snippet: -1 follow", &["index", "max-snippet: -1", "follow"]),
        (
            "unavailable_after: Fri, 25 Jun 2027 15:00:00 GMT, none",
            &["unavailable_after: fri, 25 jun 2027 15:00:00 gmt", "none"],
        ),
    ] {
        assert_eq!(
            page(&format!("\r\nX-Robots-Tag: {value}"), "<p>").robots,
            directives,
            "{value}"
        );
    }
    let html = "<meta name=googlebot content=a><meta name=Robots content=b>";
    assert_eq!(page("\r\nX-Robots-Tag: bot: c\r\nX-Robots-Tag: d", html).robots, ["d", "b"]);
}

#[test]
fn a_redirect_is_a_record_whatever_its_body() {
    let meta = "<base href=http://b.example/><meta http-equiv=refresh content='0;url=m'>";
    for (head, body, target) in [
        (
            "301 Moved\r\nLocation: //a.example/l\r\nContent-Type: application/json",
            "{}",
            Some("a.example/l"),
        ),
        ("302 Found\r\nLocation: //a.example/l\r\nContent-Encoding: gzip", "", Some("a.example/l")),
        ("307 Moved\r\nLocation: //a.example/l", "Moved.", Some("a.example/l")),
        (
            "308 Moved\r\nLocation: //a.example/l\r\nRefresh: 0;//a.example/r",
            meta,
            Some("a.example/l"),
        ),
        ("200 OK\r\nRefresh: 5; URL=//a.example/r", meta, Some("a.example/r")),
        ("201 Created\r\nLocation: //a.example/l", meta, Some("b.example/m")),
        ("200 OK\r\nRefresh: 0;url=javascript:x()", "<p>", None),
    ] {
        let [record] = &records(head, body.as_bytes())[..] else { panic!("{head}") };
        let found = record.redirect.as_deref().and_then(|url| url.split_once("://"));
        assert_eq!((found.map(|it| it.1), record.truncated), (target, Some(false)), "{head}");
    }
    assert!(records("304 Not Modified\r\nContent-Type: text/html", b"").is_empty());
}

#[test]
fn a_crawlers_charset_counts_where_the_servers_does_not() {
    for (served, identified, encoding) in [
        ("; charset=windows-1251", "windows-1252", "windows-1251"),
        ("", "windows-1251", "windows-1251"),
        ("; charset=unknown", "windows-1251", "windows-1251"),
        ("; charset=utf-8", "windows-1251", "windows-1251"),
    ] {
        let head = format!("HTTP/1.1 200 OK\r\nContent-Type: text/html{served}\r\n\r\n");
        let message = [head.as_bytes(), b"<meta charset=koi8-r><p>\xD7\xE0\xE9"].concat();
        let kind = format!("WARC-Identified-Payload-Type: text/html; charset={identified}\r\n");
        let archive = record_with("response", &(fields(0) + &kind), &message, 0);
        let record = read_with(&archive[..], Options::default()).records.remove(0);
        assert_eq!((record.encoding, record.text.as_deref()), (Some(encoding), Some("Чай")));
    }
}
