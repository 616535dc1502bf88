//! Values that are scraped with selectors.

use serde_json::{Value, json};
use tagsift_extract::{Field, Format, Page, PageError, Part, Selection, Selector};

use crate::pages::written;

const SHOP: &str = "<h1> Green\n <b>tea</b><i class=ad>!</i></h1><a href='/a?b&amp;c' title=a@b>one</a><a>two</a>\
                    <table><td>1<td>2</table><script type=application/json>{\"a\":  1}</script>";

fn selected(page: Page<'_>, html: &str) -> Value {
    let record = Page { fields: Field::Url.into(), ..page }.extract(html).unwrap();
    serde_json::from_str::<Value>(&written(Format::Json, &record)).unwrap()["selected"].take()
}

#[test]
fn each_selection_gives_texts_or_attribute_values() {
    for (query, values) in [
        ("h1", &["Green tea!"][..]),
        ("a", &["one", "two"]),
        ("a@href", &["/a?b&c"]),
        ("a[title='a@b']", &["one"]),
        ("a[title='a@b']@HREF", &["/a?b&c"]),
        ("tr, script", &["1 2", "{\"a\": 1}"]),
        ("nav", &[]),
    ] {
        let select = [format!("\"x\"={query}").parse().unwrap()];
        let found = selected(Page { select: &select, ..Page::default() }, SHOP);
        assert_eq!(found, json!({ "\"x\"": values }), "{query}");
    }
}

#[test]
fn a_bad_selection_is_refused() {
    for text in ["h1", "=h1", "a[rel=next]", "x=", "x=a@", "x=a >@href", "x=@href", "x=a@href>b"] {
        assert!(text.parse::<Selection>().is_err(), "{text}");
    }
}

#[test]
fn what_is_dropped_is_left_out_of_text_and_html() {
    let (h1, drop) = (Selector::parse("h1").unwrap(), Selector::parse(".ad").unwrap());
    let select = [Selection::new("t", h1.clone(), Part::Text), Selection::new("h", h1, Part::Html)];
    let found = selected(Page { select: &select, drop: Some(&drop), ..Page::default() }, SHOP);
    assert_eq!(found, json!({"t": ["Green tea"], "h": ["<h1> Green\n <b>tea</b></h1>"]}));
}

#[test]
fn matches_that_nest_without_end_are_refused() {
    let select = ["x=div".parse().unwrap()];
    let page = Page { select: &select, ..Page::default() };
    let padded = |depth| format!("<!--{}-->{}", " ".repeat(1 << 20), "<div>".repeat(depth));
    assert!(page.extract(&padded(256)).is_ok());
    assert_eq!(page.extract(&padded(257)), Err(PageError::NestedMatches { limit: 256 }));
}
