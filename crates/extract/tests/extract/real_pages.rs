//! Crawled pages, with html5ever's DOM and ada as the reference.

use ada_url::Url;
use html5ever::tendril::TendrilSink;
use html5ever::{ParseOpts, ns};
use scraper::node::Element;
use scraper::{Html, HtmlTreeSink};
use tagsift_extract::{Fields, Page};
use tagsift_testkit::data;

use crate::pages::extract_as;

const ADDRESS: &str = "https://example.com/dir/page?q";

struct Reference {
    title: Option<String>,
    links: Vec<String>,
}

fn reference(html: &str) -> Reference {
    let mut options = ParseOpts::default();
    options.tree_builder.scripting_enabled = false;
    let dom = html5ever::parse_document(HtmlTreeSink::new(Html::new_document()), options).one(html);
    let in_page = dom
        .tree
        .root()
        .descendants()
        .filter(|node| !node.ancestors().any(|up| up.value().is_fragment()));
    let elements: Vec<_> = in_page.filter_map(scraper::ElementRef::wrap).collect();
    let is = |element: &Element, name: &str| element.name() == name && element.name.ns == ns!(html);
    let href = |element: &Element| {
        element
            .attrs
            .iter()
            .find(|(name, _)| &*name.local == "href")
            .map(|(_, value)| value.to_string())
    };

    let base = elements
        .iter()
        .filter(|found| is(found.value(), "base"))
        .find_map(|base| href(base.value()));
    let base = base.and_then(|base| Url::parse(base, Some(ADDRESS)).ok());
    let base = base.as_ref().map_or(ADDRESS, Url::href);
    let links = elements
        .iter()
        .map(|found| found.value())
        .filter(|found| found.name() == "a" || is(found, "area"));
    let links: Vec<String> =
        links.filter_map(|link| Some(Url::parse(href(link)?, Some(base)).ok()?.into())).collect();
    let title = elements.iter().find(|found| is(found.value(), "title")).map(|title| {
        Vec::from_iter(title.text().collect::<String>().split_ascii_whitespace()).join(" ")
    });
    Reference { title, links }
}

/// Whether `part` is `whole` with some items left out.
fn is_subsequence(part: &[&str], whole: &[String]) -> bool {
    let mut whole = whole.iter();
    part.iter().all(|item| whole.any(|other| other == item))
}

#[test]
fn links_and_titles_are_those_of_the_dom() {
    let Some(folder) = data::find("pages/web") else { return };
    let page = Page { url: Some(ADDRESS), ..Page::default() };
    for (path, bytes) in data::pages(&folder) {
        let html = String::from_utf8(bytes).unwrap();
        let (ours, dom) = (page.extract(&html).unwrap(), reference(&html));
        assert_eq!(ours.title, dom.title, "{path:?}");
        let alone = Page { fields: Fields::LINK_URLS, ..page }.extract(&html).unwrap();
        assert!(alone.links.keys().eq(ours.links.keys()), "{path:?}");
        // A tree builder copies an `a` that is left open across blocks. A record has it once.
        let links = Vec::from_iter(ours.links.keys());
        assert!(is_subsequence(&links, &dom.links), "{path:?}");
        assert!(dom.links.iter().all(|link| links.contains(&link.as_str())), "{path:?}");
        if links != dom.links {
            println!("{path:?}: the DOM has {} copies of links", dom.links.len() - links.len());
        }
    }
}

#[test]
fn each_field_is_the_same_when_asked_for_alone() {
    let Some(folder) = data::find("pages/web") else { return };
    for (_, bytes) in data::pages(&folder).step_by(16) {
        extract_as(
            Page { url: Some(ADDRESS), ..Page::default() },
            &String::from_utf8(bytes).unwrap(),
        );
    }
}
