//! schema.org in [JSON-LD](https://www.w3.org/TR/json-ld11/#embedding-json-ld-in-html-documents).
//!
//! Only the items at the top count, and their `mainEntity`. Those further down are comments,
//! reviews and other pages, whose authors and dates are not this page's.

use std::collections::HashMap;

use serde_json::{Deserializer, Value};
use tagsift::dom::Node;

use super::value::{Authors, is_aside, line};
use super::{Metadata, date};

pub(super) fn read(scripts: &[Node<'_>]) -> Metadata {
    let is_json_ld = |script: &&Node| {
        let kind = script.attribute("type").unwrap_or_default();
        let essence = kind.split(';').next().unwrap_or_default();
        essence.trim().eq_ignore_ascii_case("application/ld+json")
    };
    let documents: Vec<_> =
        scripts.iter().filter(is_json_ld).filter_map(|script| parse(&script.text())).collect();
    let mut items = Vec::new();
    documents.iter().for_each(|document| collect(document, &mut items));

    // An author may be a reference to an item, or to one that is written out as a property.
    let named = items.iter().flat_map(|item| [*item, &item["publisher"], &item["author"]]);
    let mut names: HashMap<_, _> =
        named.filter_map(|item| Some((item["@id"].as_str()?, string(&item["name"])?))).collect();

    let is_product_page = items.iter().any(|item| kinds(item).any(|kind| kind == "Product"));
    items.retain(|item| {
        !kinds(item).any(|kind| is_aside(kind) || is_product_page && kind == "Review")
    });
    items.sort_by_key(|item| kinds(item).map(rank).min().unwrap_or(u8::MAX));
    let strings = |key| items.iter().filter_map(move |item| string(&item[key]));
    Metadata {
        description: strings("description").find_map(line),
        author: items.iter().find_map(|item| authors(&item["author"], &mut names)),
        published: ["datePublished", "datePosted", "dateCreated"]
            .into_iter()
            .flat_map(strings)
            .find_map(|text| date::iso_8601(&line(text)?)),
    }
}

/// Pages wrap their JSON in comments and CDATA sections, and break lines inside its strings.
fn parse(script: &str) -> Option<Value> {
    let script = script
        .split_once("<![CDATA[")
        .map_or(script, |(before, after)| if before.contains('{') { script } else { after });
    let json = &script.as_bytes()[script.find(['{', '['])?..];
    let json: Vec<_> = json.iter().map(|&byte| byte.max(b' ')).collect();
    Deserializer::from_slice(&json).into_iter().next()?.ok()
}

/// serde_json refuses values that nest deeper than 128, which bounds the recursion.
fn collect<'j>(value: &'j Value, items: &mut Vec<&'j Value>) {
    for item in each(value).iter().filter(|item| item.is_object()) {
        items.push(item);
        collect(&item["@graph"], items);
        collect(&item["mainEntity"], items);
    }
}

/// Any value may be a list of such values.
fn each(value: &Value) -> &[Value] {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice)
}

fn string(value: &Value) -> Option<&str> {
    each(value).iter().find_map(|value| value.as_str().or_else(|| value["@value"].as_str()))
}

fn kinds(item: &Value) -> impl Iterator<Item = &str> {
    each(&item["@type"]).iter().filter_map(Value::as_str)
}

/// An article says more about a page than the `WebPage` around it, or a video in it.
fn rank(kind: &str) -> u8 {
    match kind {
        _ if kind.ends_with("Article") || kind.ends_with("Posting") => 0,
        "Recipe" | "Report" => 0,
        _ if kind.ends_with("Page") => 2,
        _ if kind.ends_with("Object") => 3,
        _ => 1,
    }
}

/// Takes each name that it uses out of `names`, so that many references read it only once.
fn authors(value: &Value, names: &mut HashMap<&str, &str>) -> Option<String> {
    let mut authors = Authors::default();
    for author in each(value) {
        let id = author.as_str().or_else(|| author["@id"].as_str());
        let name = string(&author["name"]).or_else(|| names.remove(id?)).or_else(|| string(author));
        match (name, string(&author["givenName"]), string(&author["familyName"])) {
            (Some(name), ..) => authors.add(name),
            (None, Some(given), Some(family)) => authors.add(&format!("{given} {family}")),
            _ => {}
        }
    }
    authors.finish()
}
