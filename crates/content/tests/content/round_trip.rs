//! Markdown says what the text says, on soups, real pages and awkward shapes.

use tagsift::EncodingHints;
use tagsift::dom::Document;
use tagsift_content::{Base, Options, markdown, text};
use tagsift_testkit::{data, soup};

use crate::rendering;

/// `name` is printed if the check fails.
fn check(html: &str, name: &dyn std::fmt::Debug) {
    let page = Document::parse(html).unwrap();
    let result = std::panic::catch_unwind(|| {
        let base = Base::new(&page, "https://example.com/a/").unwrap();
        rendering::check(&page, Options::new());
        rendering::check(&page, Options::new().keep_hidden(true).images(false).resolver(&base));
    });
    assert!(result.is_ok(), "on {name:?}");
}

#[test]
fn soups_of_markup_characters() {
    for seed in soup::seeds() {
        let mut random = soup::Random(seed);
        // A few choices, often repeated, meet each other in more ways.
        let few = Vec::from_iter((0..3 + random.below(40)).map(|_| random.below(256) as u8));
        let choices = Vec::from_iter((0..random.below(50)).map(|_| few[random.below(few.len())]));
        let html = rendering::soup(&choices);
        check(&html, &html);
    }
}

#[test]
fn soups_of_emphasis() {
    let parts =
        ["<b>", "</b>", "<i>", "</i>", "a", "a", " ", ".", "(", "<a href=u>", "</a>", "<br>"];
    for seed in soup::seeds() {
        let mut random = soup::Random(seed);
        let html: String = (0..24).map(|_| parts[random.below(parts.len())]).collect();
        check(&html, &html);
    }
}

#[test]
fn soups_of_misnested_tags() {
    for seed in soup::seeds() {
        let (html, _) = soup::seeded(seed);
        check(&html, &html);
    }
}

#[test]
fn real_pages() {
    let Some(folder) = data::find("pages") else { return };
    for (path, bytes) in data::pages(&folder) {
        check(&tagsift::decode(&bytes, EncodingHints::new()).text, &path);
    }
}

#[test]
fn awkward_shapes_give_bounded_output() {
    for (start, unit) in crate::shapes::SHAPES {
        let html = start.to_string() + &unit.repeat(5000);
        let page = Document::parse(&html).unwrap();
        let (text, markdown) =
            (text(page.root(), Options::new()), markdown(page.root(), Options::new()).unwrap());
        assert!(text.len() <= html.len() && markdown.len() <= 16 * html.len(), "{unit}");
        assert_eq!(markdown.matches('x').count(), text.matches('x').count(), "{unit}");
    }
}

#[test]
fn a_page_that_is_made_to_grow_is_refused() {
    let long = "x".repeat(20_000);
    for html in [
        format!("<base href=/{long}/>{}", "<a href=a>a</a>".repeat(1000)),
        format!("<base href=/{long}/>{}", "<a href=a></a>".repeat(1000)),
        format!("<a href={long}>{}", "<p>a".repeat(1000)),
        format!("{}<pre>a{}", "<blockquote>".repeat(20), "\n".repeat(100_000)),
    ] {
        let page = Document::parse(&html).unwrap();
        let base = Base::new(&page, "https://example.com/").unwrap();
        let error = markdown(page.root(), Options::new().resolver(&base)).unwrap_err();
        assert_eq!(error.limit, 16 * html.len() + (1 << 20));
    }
}
