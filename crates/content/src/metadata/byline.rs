//! What HTML itself can mark in a byline: the `time` of publication, and a link to the author.

use tagsift::dom::{Element, Node};

use super::date;
use super::value::{Authors, short_text};

/// How many ancestors may say that a time or link belongs to something else than the page.
const ANCESTORS: usize = 12;
/// The page's own are among its first.
const CANDIDATES: usize = 32;

/// The first time that is marked as that of publication, or else the first in the header of the
/// page's own article. Any other may be that of an event, a reply or another page.
pub(super) fn published(top: Node<'_>, times: &[Node<'_>]) -> Option<String> {
    let own = || times.iter().take(CANDIDATES).copied().filter(|&time| !is_elsewhere(top, time));
    own().filter(|&time| is_marked(time)).find_map(value).or_else(|| {
        let headline = top.descendants().filter(|node| node.element() == Element::H1).take(3);
        let headlines: Vec<_> = headline.collect();
        own()
            .filter(|&time| !has_word(time, &["modif", "updat"]) && is_byline(time, &headlines))
            .find_map(value)
    })
}

/// The text of the first link with `rel=author`, and of those beside it.
pub(super) fn author(top: Node<'_>) -> Option<String> {
    let is_author = |node: &Node| {
        let has_word =
            |rel: &str| rel.split_ascii_whitespace().any(|it| it.eq_ignore_ascii_case("author"));
        node.element() == Element::A && node.attribute("rel").is_some_and(|rel| has_word(&rel))
    };
    let mut links = top.descendants().filter(is_author).take(CANDIDATES);
    let first = links.find(|&link| !is_elsewhere(top, link) && short_text(link).is_some())?;
    let mut authors = Authors::default();
    let links = std::iter::once(first).chain(first.next_siblings().filter(is_author));
    links.filter_map(short_text).for_each(|name| authors.add(&name));
    authors.finish()
}

fn value(time: Node<'_>) -> Option<String> {
    let declared = time.attribute("datetime").and_then(|value| date::iso_8601(&value));
    declared.or_else(|| date::iso_8601(&short_text(time)?))
}

fn has_word(node: Node<'_>, words: &[&str]) -> bool {
    ["class", "id", "itemprop"].into_iter().filter_map(|name| node.attribute(name)).any(|value| {
        let start = value.get(..256).unwrap_or(&value).to_ascii_lowercase();
        words.iter().any(|word| start.contains(word))
    })
}

fn is_marked(time: Node<'_>) -> bool {
    time.attribute("pubdate").is_some() || has_word(time, &["publish", "pubdate", "entry-date"])
}

fn around<'d>(top: Node<'d>, marked: Node<'d>) -> impl Iterator<Item = Node<'d>> {
    marked.ancestors().take(ANCESTORS).take_while(move |&node| node != top)
}

/// Whether a node stands in a sidebar or a menu, where it speaks of other pages.
pub(super) fn is_in_margin(top: Node<'_>, marked: Node<'_>) -> bool {
    marked != top
        && around(top, marked).any(|node| matches!(node.element(), Element::Aside | Element::Nav))
}

fn is_elsewhere(top: Node<'_>, marked: Node<'_>) -> bool {
    let is_article = |node: &Node| matches!(node.element(), Element::Article | Element::Body);
    // The classes of a page or an article say what it has, as in `comments-open`.
    is_in_margin(top, marked)
        || around(top, marked)
            .filter(|node| !is_article(node) && node.element() != Element::Html)
            .any(|node| has_word(node, &["comment", "related"]))
}

/// Whether a time stands outside running text, in an article or header that has the headline.
fn is_byline(time: Node<'_>, headlines: &[Node<'_>]) -> bool {
    let is_section = |node: &Node| matches!(node.element(), Element::Article | Element::Header);
    let section = time.ancestors().take(ANCESTORS).find(is_section);
    section.is_some_and(|section| headlines.iter().any(|&headline| section.encloses(headline)))
        && time.parent().and_then(short_text).is_some_and(|line| line.len() < 100)
}
