//! The `a` and `area` elements.

use std::borrow::Cow;
use std::collections::HashMap;

use tagsift::Namespace;
use tagsift::dom::{Element, Node};
use tagsift_content::{LinkTexts, collapse};

use super::elements::Elements;
use super::resolve::Resolver;
use crate::Links;
use crate::budget::{Budget, OverBudget};
use crate::table::Table;

/// About what the strings of a link take on real pages.
const USUAL_SIZE: usize = 96;

/// What makes an element a link: its URL as written, if it is one.
#[inline(always)]
pub(super) fn href<'a>(
    name: &str,
    namespace: Namespace,
    attribute: impl Fn(&str) -> Option<Cow<'a, str>>,
) -> Option<Cow<'a, str>> {
    match (name, namespace) {
        ("a" | "area", Namespace::Html) => attribute("href"),
        ("a", Namespace::Svg) => attribute("href").or_else(|| attribute("xlink:href")),
        _ => None,
    }
}

/// Links that have nothing but their URL.
pub(super) fn from_urls(
    urls: &[Cow<'_, str>],
    resolver: &Resolver,
    budget: &mut Budget<'_>,
) -> Result<Links, OverBudget> {
    let mut table = table_for(urls.len(), budget)?;
    for written in urls {
        if let url @ Some(_) = resolver.store(written, &mut table, budget)? {
            table.rows.push([url, Some(0..0), None]);
        }
    }
    Ok(Links(table))
}

/// Without `texts`, the links have nothing but their URL.
pub(super) fn read(
    found: &Elements<'_>,
    texts: Option<&LinkTexts>,
    resolver: &Resolver,
    budget: &mut Budget<'_>,
) -> Result<Links, OverBudget> {
    let mut table = table_for(found.links.len(), budget)?;
    budget.borrow(size_of_val(&*found.link_copies))?;
    let mut copies = by_original(&found.link_copies);
    for &link in &found.links {
        let (Some(name), Some(namespace)) = (link.name(), link.namespace()) else { continue };
        let Some(written) = href(name, namespace, |name| link.attribute(name)) else { continue };
        let url @ Some(_) = resolver.store(&written, &mut table, budget)? else { continue };
        let start = table.strings.len();
        let Some(texts) = texts else {
            table.rows.push([url, Some(0..0), None]);
            continue;
        };
        match copies.get_mut(&link.offset()) {
            Some(parts) => {
                parts.insert(0, link);
                texts.push(parts, &mut table.strings);
            }
            None => texts.push(&[link], &mut table.strings),
        }
        let text = table.since(start);
        let rel = link.attribute("rel").and_then(|rel| table.store(&collapse(&rel)));
        budget.charge(table.strings.len() - start)?;
        table.rows.push([url, text, rel]);
    }
    Ok(Links(table))
}

fn table_for(links: usize, budget: &mut Budget<'_>) -> Result<Table<3>, OverBudget> {
    budget.charge(links * Table::<3>::ROW_SIZE)?;
    let strings = String::with_capacity(links.min(1 << 12) * USUAL_SIZE);
    Ok(Table { strings, rows: Vec::with_capacity(links) })
}

/// A copy has the offset of its original. What `selectedcontent` holds only repeats an option.
fn by_original<'d>(copies: &[Node<'d>]) -> HashMap<usize, Vec<Node<'d>>> {
    let mut by_offset = HashMap::<_, Vec<_>>::new();
    for &copy in copies {
        if !copy.parent().is_some_and(|parent| parent.is_html(Element::Selectedcontent)) {
            by_offset.entry(copy.offset()).or_default().push(copy);
        }
    }
    by_offset
}
