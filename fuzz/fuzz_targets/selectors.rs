//! The first line is a selector, and the rest a page. An error lies inside the selector. What a
//! search keeps changes no answer, and the matches are those of Servo's matcher, through scraper.

#![no_main]

use libfuzzer_sys::fuzz_target;
use scraper::{Html, HtmlTreeSink};
use tagsift::Namespace;
use tagsift::dom::{Document, Element, Node, Parser, Selector};

fuzz_target!(|bytes: &[u8]| {
    let input = String::from_utf8_lossy(bytes);
    let (css, html) = input.split_once('\n').unwrap_or((&input, ""));
    let selector = match Selector::parse(css) {
        Ok(selector) => selector,
        Err(error) => {
            assert!(css.is_char_boundary(error.offset()));
            assert!(!error.to_string().contains(|it: char| it.is_control() && it != '\n'));
            return;
        }
    };
    // scraper ignores quirks mode, and reads `noscript` as text.
    let html = format!("<!DOCTYPE html>{html}");
    let Ok(mut page) = Parser::new(tagsift::Options::new().scripting(true)).parse(&*html) else {
        return;
    };
    keeps_right_answers(&page, &selector);
    matches_as_servo(&page, &selector);
    page.remove_matches(&selector);
    keeps_right_answers(&page, &selector);
});

fn keeps_right_answers(page: &Document, selector: &Selector) {
    let found: Vec<_> = page.select(selector).collect();
    let nodes: Vec<_> = page.root().descendants().collect();
    let mut shared = selector.matcher(page);
    for &node in nodes.iter().step_by(2).rev().chain(&nodes) {
        let is_match = found.contains(&node);
        assert_eq!(shared.matches(node), is_match, "{node:?}, with a shared matcher");
        assert_eq!(selector.matcher(page).matches(node), is_match, "{node:?}, with a new matcher");
    }
}

fn matches_as_servo(page: &Document, selector: &Selector) {
    // It tells the cases of SVG's names apart, and searches templates.
    let is_plain = |node: Node| {
        node.namespace().is_none_or(|it| it == Namespace::Html)
            && !matches!(node.element(), Element::Template | Element::Selectedcontent)
    };
    // In a forgiving list, it drops the pseudo-classes that it does not know.
    let css = selector.as_str().to_ascii_lowercase();
    let may_forgive = ["is(", "where(", "\\"].iter().any(|part| css.contains(part));
    let Ok(theirs) = scraper::Selector::parse(selector.as_str()) else { return };
    if may_forgive || !page.root().descendants().all(is_plain) {
        return;
    }
    let sink = HtmlTreeSink::new(Html::new_document());
    let Ok(tree) = tagsift::dom::parse_document(sink, page.source()) else { return };
    let elements = page.root().descendants().filter(|node| node.name().is_some());
    let mut matcher = selector.matcher(page);
    for (ours, element) in elements.zip(tree.root_element().descendent_elements()) {
        assert_eq!(matcher.matches(ours), theirs.matches(&element), "{ours:?}");
    }
}
