//! schema.org in [microdata](https://html.spec.whatwg.org/multipage/microdata.html).

use tagsift::dom::{Edge, Element, Node};

use super::byline::is_in_margin;
use super::value::{Authors, is_aside, line, short_text};
use super::{Metadata, date};

pub(super) fn read(top: Node<'_>) -> Metadata {
    let (mut found, mut authors) = (Metadata::default(), Authors::default());
    // The open items, and the one that named an author first. Later ones are replies or teasers.
    let (mut items, mut authored) = (vec![top], None);
    let mut is_product_page = false;
    let mut edges = top.traverse();
    while let Some(edge) = edges.next() {
        let Edge::Open(node) = edge else { continue };
        let (mut properties, mut kind, mut is_item) = (None, None, false);
        for attribute in node.attributes() {
            match &*attribute.name {
                "itemprop" => properties = Some(attribute.value),
                "itemtype" => kind = Some(attribute.value),
                "itemscope" => is_item = true,
                _ => {}
            }
        }
        if properties.is_none() && !is_item {
            continue;
        }
        while items.pop_if(|item| !item.encloses(node)).is_some() {}
        let kind = kind.as_deref().unwrap_or_default().trim();
        is_product_page |= kind.ends_with("/Product");
        let is_teaser = is_item && properties.is_none() && is_in_margin(top, node);
        let is_review = is_product_page && kind.ends_with("/Review");
        let mut is_read = node != top && (is_aside(kind) || is_teaser || is_review);
        for property in properties.iter().flat_map(|names| names.split_ascii_whitespace()).take(8) {
            match property {
                "author" | "creator" => {
                    if *authored.get_or_insert(items.last().copied()) == items.last().copied() {
                        authors.add(&name(node).unwrap_or_default());
                    }
                    is_read = true;
                }
                "datePublished" | "dateCreated" if found.published.is_none() => {
                    found.published = value(node).and_then(|text| date::iso_8601(&text));
                }
                "description" if found.description.is_none() => found.description = value(node),
                "comment" | "review" | "reviews" | "citation" => is_read = true,
                _ => {}
            }
        }
        // Themes often give `html` or `body` the type of the whole site.
        if is_read && !matches!(node.element(), Element::Html | Element::Body) {
            edges.skip_children();
        } else if is_item {
            items.push(node);
        }
    }
    Metadata { author: authors.finish(), ..found }
}

fn value(property: Node<'_>) -> Option<String> {
    let attribute = property.attribute("content").or_else(|| property.attribute("datetime"));
    attribute.map_or_else(|| short_text(property), |value| line(&value))
}

/// The `name` of a person, or else the property's own value.
fn name(author: Node<'_>) -> Option<String> {
    let is_name = |node: &Node| {
        let properties = node.attribute("itemprop").unwrap_or_default();
        properties.split_ascii_whitespace().any(|property| property == "name")
    };
    value(author.descendants().take(256).find(is_name).unwrap_or(author))
}
