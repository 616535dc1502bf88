//! A scraper program on tagsift's tokenizer: prints the text of what a CSS selector matches.
//!
//! `cargo run --example select --features html5ever -- examples/page.html 'nav > a'`

use scraper::{Html, HtmlTreeSink, Selector};
use tagsift::EncodingHints;

fn select(html: &str, selector: &str) -> Result<Vec<String>, Box<dyn std::error::Error>> {
    // With scraper alone, this line is `Html::parse_document(html)`.
    let page = tagsift::dom::parse_document(HtmlTreeSink::new(Html::new_document()), html)?;
    let selector = Selector::parse(selector).map_err(|error| error.to_string())?;
    Ok(page.select(&selector).map(|element| element.text().collect()).collect())
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, path, selector] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: select FILE SELECTOR".into());
    };
    let bytes = std::fs::read(path).map_err(|error| format!("{path}: {error}"))?;
    for text in select(&tagsift::decode(&bytes, EncodingHints::new()).text, selector)? {
        println!("{text:?}");
    }
    Ok(())
}

#[test]
fn finds_the_links_of_the_navigation() {
    assert_eq!(select(include_str!("page.html"), "nav > a").unwrap(), ["Home", "Today"]);
}
