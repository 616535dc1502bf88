//! The bridge builds the DOM that html5ever builds alone.

use scraper::{Html, HtmlTreeSink};
use tagsift::Error;
use tagsift::dom::html5ever::tendril::TendrilSink;
use tagsift::dom::html5ever::{self, ParseOpts};
use tagsift::dom::{DomOptions, parse_document};
use tagsift_testkit::oracle::Setup;
use tagsift_testkit::{data, soup, suite};

fn sink() -> HtmlTreeSink {
    HtmlTreeSink::new(Html::new_document())
}

fn assert_same_dom(html: &str, setup: Setup) {
    let ours = DomOptions { tree_builder: setup.tree_builder(), ..DomOptions::default() };
    let theirs = ParseOpts { tree_builder: setup.tree_builder(), ..ParseOpts::default() };
    let (ours, theirs) = match setup.context_name() {
        None => {
            (ours.parse_document(sink(), html), html5ever::parse_document(sink(), theirs).one(html))
        }
        Some(name) => (
            ours.parse_fragment(sink(), html, name.clone()),
            html5ever::parse_fragment(sink(), theirs, name, Vec::new(), setup.scripting).one(html),
        ),
    };
    let ours = ours.unwrap();
    assert!(
        ours.tree == theirs.tree && ours.quirks_mode == theirs.quirks_mode,
        "{setup:?} {html:.300}"
    );
}

#[test]
fn the_same_on_tag_soup_and_odd_tokens() {
    for (html, setup) in (0..2000).map(soup::seeded) {
        assert_same_dom(&html, setup);
    }
    assert_same_dom(
        "\u{FEFF}<!doctype html><?php a\r\n?><pre>\na\0b<svg>\0<![CDATA[c\0]]>",
        Setup::default(),
    );
}

#[test]
fn the_same_on_the_tree_suite() {
    let Some(folder) = data::find("html5lib-tests/tree-construction") else { return };
    for case in suite::cases(&folder) {
        case.setups().for_each(|setup| assert_same_dom(case.text("data").unwrap(), setup));
    }
}

#[test]
fn the_same_on_real_pages() {
    let Some(folder) = data::find("pages/web") else { return };
    for (_, bytes) in data::pages(&folder) {
        assert_same_dom(str::from_utf8(&bytes).unwrap(), Setup { scripting: true, context: None });
    }
}

#[test]
fn nesting_past_the_limit_is_an_error() {
    let too_deep = parse_document(sink(), &"<span>".repeat(5000)).err();
    assert_eq!(too_deep, Some(Error::TooDeep { offset: 4096 * 6, limit: 4096 }));
    let raised = DomOptions { max_depth: 5000, ..DomOptions::default() };
    assert!(raised.parse_document(sink(), &"<span>".repeat(5000)).is_ok());
}

#[test]
fn a_document_too_long_for_html5evers_strings_is_an_error() {
    let html = String::from_utf8(vec![0; (512 << 20) + 1]).unwrap();
    assert_eq!(
        parse_document(sink(), &html).err(),
        Some(Error::DocumentTooLong { limit: 512 << 20 })
    );
}

#[test]
fn endless_different_names_are_an_error() {
    let html: String = (0..=50_000).map(|n| format!("</name-{n:06}>")).collect();
    assert_eq!(parse_document(sink(), &html).err(), Some(Error::TooManyNames { limit: 50_000 }));
}

#[test]
fn formatting_that_would_be_copied_without_end_is_an_error() {
    let many: String = (0..1000).map(|id| format!("<b id={id}>")).collect();
    let large = format!("<b{}>", (0..5000).map(|id| format!(" a{id}")).collect::<String>());
    for formatting in [many, large] {
        let outcome = parse_document(sink(), &format!("<p>{formatting}{}", "<p>x".repeat(10_000)));
        assert!(matches!(outcome, Err(Error::TooManyCopies { .. })));
    }
}
