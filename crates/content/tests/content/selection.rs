//! What must hold of any page's main content. The fuzz target `markdown` shares this file.

use tagsift::dom::Document;
use tagsift_content::{MainContent, Options, text};

/// The main text is lines of the text, in their order, and `boilerplate` leaves the same words.
pub(crate) fn check_selection(html: &str) {
    let page = Document::parse(html).unwrap();
    let options = Options::new().keep_hidden(true);
    let (all, main) = (text(page.root(), options), MainContent::find(page.root(), options));
    let (found, start) = (main.text(), html.get(..300).unwrap_or(html));
    let mut lines = all.lines().map(str::trim_end);
    let mut kept = found.lines().map(str::trim_end).filter(|line| !line.is_empty());
    assert!(kept.all(|kept| lines.any(|line| line == kept)), "{start:?}");
    assert_eq!(found.trim().is_empty(), all.trim().is_empty(), "{start:?}");
    let rest = text(page.root(), options.without(&main.boilerplate()));
    assert!(rest.split_whitespace().eq(found.split_whitespace()), "{start:?}\n{rest:?}\n{found:?}");
}
