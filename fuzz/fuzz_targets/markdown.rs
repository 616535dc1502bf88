//! Markdown is harmless and has the words of the text, and main content is a selection from that
//! text. The input is read as a page, and as the choices of a soup.

#![no_main]

#[path = "../../crates/content/tests/content/rendering.rs"]
mod rendering;
#[path = "../../crates/content/tests/content/selection.rs"]
mod selection;

use libfuzzer_sys::fuzz_target;
use tagsift::dom::Document;
use tagsift_content::Options;

fuzz_target!(|input: &[u8]| {
    let options = Options::new().keep_hidden(input.len() % 2 == 1);
    for html in [&*String::from_utf8_lossy(input), &rendering::soup(input)] {
        if let Ok(page) = Document::parse(html) {
            rendering::check(&page, options);
            selection::check_selection(html);
        }
    }
});
