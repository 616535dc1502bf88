//! A record holds what is read from the page's `Document`, however its tags are misnested.

use tagsift::Namespace;
use tagsift::dom::{Document, Node};
use tagsift_extract::{Fields, Page};
use tagsift_testkit::soup;

fn links_in(top: Node<'_>, urls: &mut Vec<String>) {
    for node in top.descendants().filter(|node| !node.is_copy()) {
        match (node.name(), node.namespace()) {
            (Some("a" | "area"), Some(Namespace::Html)) | (Some("a"), Some(Namespace::Svg)) => {
                urls.extend(node.attribute("href").map(String::from));
            }
            _ => tagsift_content::shadow_root(node).into_iter().for_each(|it| links_in(it, urls)),
        }
    }
}

/// Returns the number of links.
fn check(html: &str) -> usize {
    let document = Document::parse(html).unwrap();
    let mut urls = Vec::new();
    links_in(document.root(), &mut urls);
    let record = Page::default().extract(html).unwrap();
    let alone = Page { fields: Fields::LINK_URLS, ..Page::default() }.extract(html).unwrap();
    let text = tagsift_content::text(document.root(), tagsift_content::Options::new());
    assert_eq!(record.text, Some(text), "{html}");
    assert_eq!(Vec::from_iter(record.links.keys()), urls, "{html}");
    assert_eq!(Vec::from_iter(alone.links.keys()), urls, "{html}");
    urls.len()
}

/// Puts a link, each with its own URL, before some of the tags.
fn with_links(html: &str, random: &mut fastrand::Rng) -> String {
    let pieces = html.split_inclusive('>').enumerate().map(|(n, piece)| match random.u8(..8) {
        0 => format!("<a href={n}>{piece}"),
        1 => format!("<a href={n}>x</a>{piece}"),
        2 => format!("<area href={n}>{piece}"),
        _ => piece.into(),
    });
    pieces.collect()
}

#[test]
fn text_and_links_are_those_of_the_document() {
    let mut random = fastrand::Rng::with_seed(1);
    let links: usize =
        soup::for_a_test().map(|(html, _)| check(&with_links(&html, &mut random))).sum();
    assert!(links > 1000);
}

#[test]
fn links_keep_the_order_of_the_tree_among_tables_and_templates() {
    let names = "table table table tr td td td th caption tbody col colgroup template svg desc math mi select div b form p";
    let names = Vec::from_iter(names.split(' '));
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..4 * soup::for_a_test().len() {
        let tags = (0..random.usize(..14)).map(|_| {
            format!("<{}{}>", ["", "", "/"][random.usize(..3)], random.choice(&names).unwrap())
        });
        check(&with_links(&tags.collect::<String>(), &mut random));
    }
}
