//! A link checker for a folder of pages: prints the line and column of each link to a local file
//! that does not exist.
//!
//! `cargo run --example check_links -- site/*.html`

use std::path::Path;
use std::process::ExitCode;

use tagsift::{EncodingHints, Location, Locator, Tokenizer};
use url::Url;

/// The links of the page at `address` for which `is_broken` holds.
fn broken_links(
    html: &str,
    address: &Url,
    is_broken: impl Fn(&Url) -> bool,
) -> Vec<(Location, String)> {
    let (mut tokenizer, mut locator) = (Tokenizer::new(html), Locator::new(html));
    let mut broken = Vec::new();
    while let Some(tag) = tokenizer.next_start_tag() {
        let spans = tag.attributes.spans(tokenizer.span().start);
        for (attribute, span) in tag.attributes.iter().zip(spans) {
            if matches!(&*attribute.name, "href" | "src")
                && address.join(&attribute.value).ok().is_none_or(|url| is_broken(&url))
            {
                broken.push((locator.locate(span.value.start), attribute.value.into_owned()));
            }
        }
    }
    broken
}

fn main() -> Result<ExitCode, Box<dyn std::error::Error>> {
    let is_missing =
        |url: &Url| url.scheme() == "file" && !url.to_file_path().is_ok_and(|path| path.exists());
    let mut status = ExitCode::SUCCESS;
    for path in std::env::args().skip(1) {
        let bytes = std::fs::read(&path).map_err(|error| format!("{path}: {error}"))?;
        let address =
            Url::from_file_path(Path::new(&path).canonicalize()?).map_err(|()| "not a path")?;
        let page = tagsift::decode(&bytes, EncodingHints::new());
        for (location, link) in broken_links(&page.text, &address, is_missing) {
            println!("{path}:{location}: broken link {link:?}");
            status = ExitCode::FAILURE;
        }
    }
    Ok(status)
}

#[test]
fn reports_the_place_of_the_value_and_ignores_scripts() {
    let address = Url::parse("https://example.com/").unwrap();
    let broken = broken_links(include_str!("page.html"), &address, |url| {
        url.host_str() == Some("example.com") && url.path() != "/"
    });
    assert_eq!(broken, [(Location { line: 11, column: 36 }, "/tides?day=1&port=north".into())]);
}
