//! Every URL that is not a link's.

use tagsift::Namespace;
use tagsift::dom::{Element, Node, NodeKind};
use tagsift_content::collapse;

use super::css;
use super::resolve::Resolver;
use crate::Resources;
use crate::budget::{Budget, OverBudget};
use crate::table::{Cell, Table};

/// Where scripts that load images lazily look for the address.
const LAZY: [&str; 7] = [
    "data-src",
    "data-srcset",
    "data-lazy-src",
    "data-lazy-srcset",
    "data-lazy",
    "data-original",
    "data-poster",
];

/// The attributes that hold a URL, or a list of them if the name ends in `srcset`.
#[inline]
fn attributes(node: Node) -> &'static [&'static str] {
    use Element::*;
    match (node.namespace(), node.element()) {
        (Some(Namespace::Html), element) => match element {
            Img | Source => &["src", "srcset"],
            Script | Iframe | Frame | Embed | Audio | Track => &["src"],
            Link => &["href", "imagesrcset"],
            Video => &["src", "poster"],
            Object => &["data"],
            Form => &["action"],
            Input => &["src", "formaction"],
            Button => &["formaction"],
            Blockquote | Q | Ins | Del => &["cite"],
            Body | Table | Tr | Td | Th => &["background"],
            _ => &[],
        },
        (Some(Namespace::Svg), _) if matches!(node.name(), Some("image" | "use" | "script")) => {
            &["href", "xlink:href"]
        }
        _ => &[],
    }
}

/// A copy of an element loads nothing anew.
#[inline]
pub(super) fn may_hold_urls(node: Node) -> bool {
    let may_name_one = || {
        node.element() == Element::Meta
            || !attributes(node).is_empty()
            || node.has_any_attribute(["style"])
    };
    !node.is_copy() && (node.element() == Element::Style || node.has_attributes() && may_name_one())
}

pub(super) fn read(
    elements: &[Node<'_>],
    resolver: &Resolver,
    budget: &mut Budget<'_>,
) -> Result<Resources, OverBudget> {
    let mut table = Table::default();
    for &node in elements {
        let mut details = None;
        for_each_url(node, |written, attribute| {
            // An empty attribute loads nothing.
            if written.trim_ascii().is_empty() {
                return Ok(());
            }
            let url @ Some(_) = resolver.store(written, &mut table, budget)? else { return Ok(()) };
            let details = details.get_or_insert_with(|| store_details(node, &mut table));
            let size: usize = details.iter().flatten().map(ExactSizeIterator::len).sum();
            budget.charge(Table::<7>::ROW_SIZE + attribute.len() + size)?;
            let [tag, rel, kind, language, alt] = details.clone();
            let attribute = table.store(attribute);
            table.rows.push([url, tag, attribute, rel, kind, language, alt]);
            Ok(())
        })?;
    }
    Ok(Resources(table))
}

/// What all the rows of one element share.
fn store_details(node: Node, table: &mut Table<7>) -> [Cell; 5] {
    let [rel, kind, language, alt] = ["rel", "type", "hreflang", "alt"]
        .map(|name| table.store(&collapse(&node.attribute(name)?)));
    [table.store(node.name().unwrap_or_default()), rel, kind, language, alt]
}

/// Calls `visit` with each URL as written, and the attribute that holds it.
fn for_each_url(
    node: Node,
    mut visit: impl FnMut(&str, &str) -> Result<(), OverBudget>,
) -> Result<(), OverBudget> {
    use Element::{Audio, Iframe, Img, Meta, Source, Style, Video};
    let is_lazy = matches!(node.element(), Img | Source | Iframe | Video | Audio)
        && node.has_any_attribute(LAZY);
    for &name in attributes(node).iter().chain(if is_lazy { &LAZY[..] } else { &[] }) {
        match node.attribute(name) {
            Some(list) if name.ends_with("srcset") => {
                srcset(&list).try_for_each(|url| visit(url, name))?;
            }
            // `data-lazy` is also used as a switch.
            Some(flag) if name.starts_with("data-") && !flag.contains(['/', '.', '?']) => {}
            Some(url) => visit(&url, name)?,
            None => {}
        }
    }
    if let Some(style) = node.attribute("style") {
        css::for_each_url(&style, |url| visit(url, "style"))?;
    }
    match node.element() {
        Meta => meta_refresh(node).map_or(Ok(()), |url| visit(&url, "content")),
        // In SVG, a `style` may hold elements, and so other `style`s.
        Style => (node.children().filter(|child| child.kind() == NodeKind::Text))
            .try_for_each(|text| css::for_each_url(&text.text(), |url| visit(url, ""))),
        _ => Ok(()),
    }
}

/// The URL of a `<meta http-equiv=refresh>`.
pub(super) fn meta_refresh(meta: Node) -> Option<String> {
    meta.attribute("http-equiv")?.trim_ascii().eq_ignore_ascii_case("refresh").then_some(())?;
    refresh(&meta.attribute("content")?).map(String::from)
}

fn is_space(c: char) -> bool {
    c.is_ascii_whitespace()
}

/// The URLs of a `srcset`, which may hold commas themselves:
/// <https://html.spec.whatwg.org/multipage/images.html#parse-a-srcset-attribute>.
fn srcset(mut rest: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        rest = rest.trim_start_matches(|c| c == ',' || is_space(c));
        let end = rest.bytes().position(|byte| byte.is_ascii_whitespace()).unwrap_or(rest.len());
        let url;
        (url, rest) = rest.split_at(end);
        if !url.ends_with(',') {
            let mut in_parentheses = false;
            let end = rest.bytes().position(|byte| {
                in_parentheses = byte == b'(' || (in_parentheses && byte != b')');
                byte == b',' && !in_parentheses
            });
            rest = &rest[end.unwrap_or(rest.len())..];
        }
        (!url.is_empty()).then(|| url.trim_end_matches(','))
    })
}

/// The URL in a `Refresh` header, or in the `content` of its `meta`:
/// <https://html.spec.whatwg.org/multipage/semantics.html#shared-declarative-refresh-steps>.
pub(super) fn refresh(content: &str) -> Option<&str> {
    let content = content.trim_ascii_start();
    let rest = content.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
    if rest.len() == content.len() || !rest.starts_with(|c| c == ';' || c == ',' || is_space(c)) {
        return None;
    }
    let rest = rest.trim_ascii_start();
    let rest = rest.strip_prefix([';', ',']).unwrap_or(rest).trim_ascii_start();
    let named = rest.get(..3).filter(|name| name.eq_ignore_ascii_case("url"));
    let value = named.and_then(|_| rest[3..].trim_ascii_start().strip_prefix('='));
    let url = value.map_or(rest, str::trim_ascii_start);
    match url.chars().next()? {
        quote @ ('"' | '\'') => url[1..].split(quote).next(),
        _ => Some(url),
    }
}
