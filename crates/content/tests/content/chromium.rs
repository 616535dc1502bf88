//! The words of real pages, against Chromium's `innerText`.

use std::collections::HashMap;

use serde_json::Value;
use tagsift::dom::Document;
use tagsift_content::{Options, text};
use tagsift_testkit::chromium::Chromium;
use tagsift_testkit::data;

/// Draws a page in a frame with scripts off and no style sheets. `null` if the page hides itself.
const INNER_TEXT: &str = r#"html => {
    const frame = document.createElement("iframe");
    frame.sandbox = "allow-same-origin";
    document.body.append(frame);
    const page = new DOMParser().parseFromString(html, "text/html");
    page.querySelectorAll("style, link, meta").forEach(element => element.remove());
    const drawn = frame.contentDocument;
    drawn.documentElement.replaceWith(drawn.adoptNode(page.documentElement));
    const isShown = drawn.body.checkVisibility({ visibilityProperty: true });
    const text = isShown ? drawn.body.innerText.toWellFormed() : null;
    frame.remove();
    return text;
}"#;

fn counts(text: &str) -> HashMap<String, usize> {
    let mut counts = HashMap::new();
    for word in text.replace(['\u{AD}', '\u{FEFF}'], "").split_whitespace() {
        *counts.entry(word.to_owned()).or_default() += 1;
    }
    counts
}

#[test]
fn real_pages_have_the_words_that_chromium_shows() {
    let (Some(folder), Some(chromium)) = (data::find("pages/web"), Chromium::find()) else {
        return;
    };
    let (paths, pages): (Vec<_>, Vec<Value>) = data::pages(&folder)
        .map(|(path, bytes)| (path, String::from_utf8_lossy(&bytes).into()))
        .unzip();
    let drawn = chromium.map(INNER_TEXT, &pages);
    let (mut ours, mut theirs, mut both, mut aside) = (0, 0, 0, 0);
    for ((path, html), drawn) in paths.iter().zip(&pages).zip(drawn) {
        let page = Document::parse(html.as_str().unwrap()).unwrap();
        let (found, wanted) =
            (counts(&text(page.root(), Options::new())), counts(drawn.as_str().unwrap_or("")));
        let [found_len, wanted_len] = [&found, &wanted].map(|it| it.values().sum::<usize>());
        if found_len > 4 * wanted_len {
            println!("{path:?} hides itself: {wanted_len} of {found_len} words are drawn");
            aside += 1;
            continue;
        }
        let shared = |(word, count): (&String, &usize)| *count.min(wanted.get(word).unwrap_or(&0));
        let shared: usize = found.iter().map(shared).sum();
        if found_len.max(wanted_len) - shared > 20 {
            let beyond = |a: &HashMap<String, usize>, b: &HashMap<String, usize>| {
                Vec::from_iter(a.keys().filter(|&word| a.get(word) > b.get(word)).take(12).cloned())
            };
            println!("{path:?}\n  {} more: {:?}", found_len - shared, beyond(&found, &wanted));
            println!("  {} fewer: {:?}", wanted_len - shared, beyond(&wanted, &found));
        }
        (ours, theirs, both) = (ours + found_len, theirs + wanted_len, both + shared);
    }
    let (precision, recall) = (both as f64 / ours as f64, both as f64 / theirs as f64);
    println!(
        "precision {precision:.4}, recall {recall:.4}, of {theirs} words; {aside} pages aside"
    );
    assert!(precision >= 0.995 && recall >= 0.998 && aside * 20 < pages.len());
}
