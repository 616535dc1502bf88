//! What a `Document` gives its reader, and what it refuses.

use std::borrow::Cow;

use scraper::{Html, HtmlTreeSink};
use tagsift::dom::{
    Document, DomOptions, Element, Node, NodeKind, Parser, QuirksMode, parse_document,
};
use tagsift::{Error, Namespace, Options};
use tagsift_testkit::trees::steps_agree;

fn named<'d>(document: &'d Document, name: &str) -> Node<'d> {
    document.root().descendants().find(|node| node.name() == Some(name)).unwrap()
}

fn names<'d>(nodes: impl Iterator<Item = Node<'d>>) -> String {
    Vec::from_iter(nodes.map(|node| node.name().unwrap_or("#"))).join(" ")
}

fn sink() -> HtmlTreeSink {
    HtmlTreeSink::new(Html::new_document())
}

#[test]
fn steps_go_in_every_direction() {
    let page = Document::parse("<div><i></i>x<b><u></u></b><!----><s></s></div>").unwrap();
    let b = named(&page, "b");
    assert_eq!(names(b.ancestors()), "div body html #");
    assert_eq!(names(b.previous_siblings()), "# i");
    assert_eq!(names(b.next_siblings()), "# s");
    assert_eq!(names(b.siblings()), "i # # s");
    assert_eq!(names(b.parent().unwrap().descendants()), "i # b u # s");
    assert!(b.encloses(named(&page, "u")) && !b.encloses(named(&page, "s")));
    assert_eq!(page.get(b.id()), Some(b));
}

#[test]
fn names_and_attributes_have_the_case_of_their_language() {
    let long = format!("x-{}", "y".repeat(100));
    let html = format!(
        "<My-Tag A=1 a=2 B='&lt;'><{long} c><svg VIEWBOX=0 xlink:href=h><CLIPPATH/><foreignobject>"
    );
    let page = Document::parse(&html).unwrap();
    let expected = format!("html head body my-tag {long} svg clipPath foreignObject");
    assert_eq!(names(page.root().descendants()), expected);
    let (tag, svg) = (named(&page, "my-tag"), named(&page, "svg"));
    assert_eq!([tag.attribute("a"), tag.attribute("B")], [Some("1".into()), Some("<".into())]);
    assert_eq!(named(&page, &long).attribute("c").as_deref(), Some(""));
    assert!(svg.attributes().map(|it| it.name).eq(["viewBox", "xlink:href"]));
    assert_eq!(svg.attribute("viewBox").as_deref(), Some("0"));
    assert_eq!((svg.namespace(), svg.element()), (Some(Namespace::Svg), Element::Svg));
    assert_eq!((page.root().attribute("a"), page.root().name()), (None, None));
}

#[test]
fn text_is_borrowed_unless_it_is_decoded_or_joined() {
    let page = Document::parse("<p><b>plain</b></p><i>a&amp;\r\n\0b<u>c</u><!--d--></i>").unwrap();
    assert!(matches!(named(&page, "p").text(), Cow::Borrowed("plain")));
    assert_eq!(named(&page, "i").text(), "a&\nbc");
    let comment = named(&page, "i").last_child().unwrap();
    assert_eq!((comment.kind(), comment.text()), (NodeKind::Comment, "d".into()));
}

#[test]
fn html_is_escaped_but_for_raw_text() {
    let html = "<body><p title='\"<&\u{A0}>'>à\u{A0}&lt;&amp;\"<br><script>a<b&</script>\
                <textarea>\n\n<</textarea><noscript>&lt;</noscript><svg><style>&lt;";
    let expected = "<p title=\"&quot;&lt;&amp;&nbsp;&gt;\">à&nbsp;&lt;&amp;\"<br><script>a<b&</script>\
                    <textarea>\n&lt;</textarea><noscript>&lt;</noscript><svg><style>&lt;</style></svg></p>";
    for scripting in [false, true] {
        let page = Parser::new(Options::new().scripting(scripting)).parse(html).unwrap();
        assert_eq!(named(&page, "body").inner_html(), expected);
    }
}

#[test]
fn a_template_keeps_its_content_apart() {
    let page = Document::parse("<p><template shadowrootmode=open><b>x</b></template>y").unwrap();
    let template = named(&page, "template");
    assert_eq!((named(&page, "p").text(), template.first_child()), ("y".into(), None));
    assert_eq!(names(template.content().unwrap().descendants()), "b #");
    assert_eq!(template.inner_html(), "<b>x</b>");
}

#[test]
fn a_node_knows_its_offset() {
    let page = Document::parse("\u{FEFF} é<table><td><p><b>x<p>y").unwrap();
    let offsets = Vec::from_iter(named(&page, "body").descendants().map(|node| node.offset()));
    // The text, the table, three that `<td>` opens, and so on. The second `b` is a copy.
    assert_eq!(offsets, [4, 6, 13, 13, 13, 17, 20, 23, 24, 20, 27]);
    assert_eq!(page.root().descendants().filter(|node| node.is_copy()).count(), 1);
}

#[test]
fn the_doctype_decides_the_quirks_mode() {
    use QuirksMode::*;
    let loose = "<!DOCTYPE html PUBLIC '-//W3C//DTD HTML 4.01 Transitional//EN'";
    for (html, mode) in [
        ("\u{FEFF}<!doctype html>", NoQuirks),
        ("<p>", Quirks),
        ("", Quirks),
        (&format!("{loose}>"), Quirks),
        (&format!("{loose} 'loose.dtd'>"), LimitedQuirks),
        ("<!DOCTYPE html PUBLIC '-//W3C//DTD XHTML 1.0 Frameset//EN'>", LimitedQuirks),
    ] {
        assert_eq!(Document::parse(html).unwrap().quirks_mode(), mode, "{html}");
    }
}

#[test]
fn a_removed_node_leaves_every_walk_and_keeps_its_own() {
    let mut page = Document::parse("<p><i>a</i><b>b</b><u>c</u><s>d</s>").unwrap();
    let ids = ["i", "u", "s"].map(|name| named(&page, name).id());
    ids.iter().for_each(|&id| page.remove(id));
    steps_agree(&page);
    assert_eq!(named(&page, "p").html(), "<p><b>b</b></p>");
    let u = page.get(ids[1]).unwrap();
    assert_eq!((u.parent(), u.previous_sibling(), u.next_sibling()), (None, None, None));
    assert_eq!(u.html(), "<u>c</u>");
}

#[test]
fn an_owned_document_goes_to_other_threads() {
    let page = Document::parse(&String::from("<p>x")).unwrap().into_owned();
    let text = std::thread::scope(|scope| scope.spawn(|| page.root().text().into_owned()).join());
    assert_eq!(text.unwrap(), "x");
    assert_eq!(std::thread::spawn(move || page.node_count()).join().unwrap(), 6);
}

#[test]
fn no_depth_overflows_the_stack() {
    let html = "<div><span>".repeat(100_000) + "<table>x";
    let page = Document::parse(&html).unwrap();
    assert_eq!(named(&page, "table").ancestors().count(), 200_003);
    assert!(page.root().text() == "x" && page.root().html().len() > 2 * html.len());
    assert!(parse_document(sink(), &html).is_ok());
}

#[test]
fn a_sink_may_limit_the_depth() {
    let limited = DomOptions { max_depth: 10, ..DomOptions::default() };
    assert!(limited.parse_document(sink(), &"<span>".repeat(10)).is_ok());
    let too_deep = limited.parse_document(sink(), &"<span>".repeat(11)).err();
    assert_eq!(too_deep, Some(Error::TooDeep { offset: 60, limit: 10 }));
}

#[test]
fn a_sink_gets_processing_instructions() {
    let page = parse_document(sink(), "<p><?a b>").unwrap();
    let instruction = page.tree.values().find_map(|node| node.as_processing_instruction()).unwrap();
    assert_eq!((&*instruction.target, &*instruction.data), ("a", "b"));
}

#[test]
fn a_document_past_half_a_gigabyte_is_an_error() {
    let html = String::from_utf8(vec![0; (512 << 20) + 1]).unwrap();
    assert_eq!(Document::parse(&html).err(), Some(Error::DocumentTooLong { limit: 512 << 20 }));
}

#[test]
fn endless_different_names_are_an_error_only_for_html5evers_atoms() {
    let html: String = (0..=250_000).map(|n| format!("<br name-{n:06}>")).collect();
    assert!(Document::parse(&html).is_ok());
    assert_eq!(parse_document(sink(), &html).err(), Some(Error::TooManyNames { limit: 250_000 }));
}

#[test]
fn what_would_be_copied_without_end_is_an_error() {
    let many: String = (0..1000).map(|id| format!("<b id={id}>")).collect();
    let large = format!("<b{}>", (0..5000).map(|id| format!(" a{id}")).collect::<String>());
    let shown = "<selectedcontent></selectedcontent>".repeat(3000);
    for html in [
        format!("<p>{many}{}", "<p>x".repeat(10_000)),
        format!("<p>{large}{}", "<p>x".repeat(10_000)),
        format!("<p><b a a{:9000}>{}", "", "<p>x".repeat(10_000)),
        format!("<select>{shown}<option>{}", "<br>".repeat(3000)),
        format!("<select>{shown}<option>&#{:09000};", 65),
    ] {
        assert!(matches!(Document::parse(&html), Err(Error::TooManyCopies { .. })), "{html:.20}");
    }
    assert!(Document::parse(&(large + &"<b>x</b>".repeat(20_000))).is_ok());
}

#[test]
fn searches_that_would_take_quadratic_time_are_an_error() {
    let html = format!("<p><button>{}", "<div>".repeat(20_000));
    assert!(matches!(Document::parse(&html), Err(Error::TooManySteps { .. })));
}

#[test]
fn a_caller_may_limit_the_memory() {
    let parser = Parser::default().max_memory(100_000);
    assert_eq!(parser.parse("<p>x".repeat(2000)).unwrap().memory(), 4004 * 24 + 32);
    for (start, unit, count) in [
        ("", "<p>x", 2100),
        ("x", "<br>", 4200),
        ("", "<br a>", 2000),
        ("", "<div>", 2500),
        ("", "<p>x</a>y", 1000),
        ("<table>x", "<td>x", 1500),
        ("<select><selectedcontent></selectedcontent><option>", "<br>", 1500),
    ] {
        let refused = parser.parse(start.to_owned() + &unit.repeat(count));
        assert!(matches!(refused, Err(Error::TreeTooLarge { limit: 100_000, .. })), "{unit}");
    }
}

#[test]
fn in_xhtml_a_tag_closes_itself_and_cdata_is_text() {
    let html =
        "<title/><script/><body><div><div/><a/><![CDATA[<]]><br/><svg/><pre/>\n<plaintext/><i>";
    let page = Parser::default().xhtml(true).parse(html).unwrap();
    let body = "<div><div></div><a></a>&lt;<br><svg></svg><pre></pre>\n<plaintext></plaintext><i></i></div>";
    assert_eq!(named(&page, "body").inner_html(), body);
}
