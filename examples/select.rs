//! Prints the text of what a CSS selector matches in a page of any encoding.
//!
//! `cargo run --example select --features select -- examples/page.html 'nav > a'`

use std::error::Error;
use std::process::ExitCode;

use tagsift::EncodingHints;
use tagsift::dom::{Document, Selector};

fn select(bytes: &[u8], css: &str) -> Result<Vec<String>, Box<dyn Error>> {
    let selector = Selector::parse(css)?;
    let html = tagsift::decode(bytes, EncodingHints::new()).text;
    let page = Document::parse(&html)?;
    Ok(page.select(&selector).map(|element| element.text().into_owned()).collect())
}

fn run() -> Result<(), Box<dyn Error>> {
    let [_, path, css] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: select FILE SELECTOR".into());
    };
    let bytes = std::fs::read(path).map_err(|error| format!("{path}: {error}"))?;
    for text in select(&bytes, css)? {
        println!("{text:?}");
    }
    Ok(())
}

fn main() -> ExitCode {
    let Err(error) = run() else { return ExitCode::SUCCESS };
    eprintln!("{error}");
    ExitCode::FAILURE
}

#[test]
fn finds_the_links_of_the_navigation() {
    assert_eq!(select(include_bytes!("page.html"), "nav > a").unwrap(), ["Home", "Today"]);
}
