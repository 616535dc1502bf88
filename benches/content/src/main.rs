//! Times text and Markdown beside htmd and html-to-markdown, or with no argument, on awkward shapes.
//!
//!     cargo run --release --manifest-path benches/content/Cargo.toml -- [FOLDER_OF_PAGES]

#[path = "../../../crates/content/tests/content/shapes.rs"]
mod shapes;

use std::collections::HashSet;
use std::hint::black_box;
use std::time::Instant;

use html_to_markdown_rs::ConversionOptions;
use tagsift::dom::Document;
use tagsift_content::{Base, Options};

const ROUNDS: usize = 5;

fn parse(html: &str) -> Document<'_> {
    Document::parse(html).expect("a page within the limits")
}

fn text(html: &str) -> String {
    tagsift_content::text(parse(html).root(), Options::new())
}

fn markdown(html: &str) -> String {
    tagsift_content::markdown(parse(html).root(), Options::new()).expect("a page within the limits")
}

fn absolute_markdown(html: &str) -> String {
    let page = parse(html);
    let base = Base::new(&page, "https://example.com/a/b").expect("an absolute address");
    tagsift_content::markdown(page.root(), Options::new().resolver(&base))
        .expect("a page within the limits")
}

fn seconds(run: &dyn Fn(&str) -> String, html: &str) -> f64 {
    let start = Instant::now();
    black_box(run(black_box(html)));
    start.elapsed().as_secs_f64()
}

/// The share of the words of `text` that `output` has, to show that both did the same work.
fn recall(text: &str, output: &str) -> f64 {
    let words = |text| HashSet::<&str>::from_iter(str::split(text, |c: char| !c.is_alphanumeric()));
    let wanted = words(text);
    wanted.intersection(&words(output)).count() as f64 / wanted.len() as f64
}

/// The contenders take turns over all the pages, and each keeps its best time for every page.
fn side_by_side(pages: &[String]) {
    let htmd = htmd::HtmlToMarkdown::builder().skip_tags(vec!["head", "script", "style"]).build();
    let mut lean = ConversionOptions::default();
    (lean.extract_metadata, lean.preprocessing.enabled) = (false, false);
    type Convert<'a> = &'a dyn Fn(&str) -> String;
    let contenders: [(&str, Convert); 6] = [
        ("tagsift, the tree alone", &|html| parse(html).node_count().to_string()),
        ("tagsift, text", &text),
        ("tagsift, Markdown", &markdown),
        ("tagsift, Markdown with `Base`", &absolute_markdown),
        ("htmd", &|html| htmd.convert(html).unwrap_or_default()),
        ("html-to-markdown", &|html| {
            let result = html_to_markdown_rs::convert(html, Some(lean.clone()));
            result.ok().and_then(|result| result.content).unwrap_or_default()
        }),
    ];
    let mut best = vec![vec![f64::MAX; pages.len()]; contenders.len()];
    for _ in 0..ROUNDS {
        for ((_, run), best) in contenders.iter().zip(&mut best) {
            for (page, best) in pages.iter().zip(best) {
                *best = seconds(run, page).min(*best);
            }
        }
    }
    let megabytes = pages.iter().map(String::len).sum::<usize>() as f64 / 1e6;
    println!(
        "{} pages, {megabytes:.1} MB\n\n| | MB/s | Words of `text` |\n|---|---|---|",
        pages.len()
    );
    for ((name, run), best) in contenders.iter().zip(best) {
        let found: f64 = pages.iter().map(|page| recall(&text(page), &run(page))).sum();
        let speed = megabytes / best.iter().sum::<f64>();
        println!("| {name} | {speed:.0} | {:.3} |", found / pages.len() as f64);
    }
}

/// A linear converter takes about as long for each byte at both sizes.
fn growth() {
    println!(
        "| Shape | Text, ns a byte | At 8 times the size | Markdown | At 8 times the size |\n|---|---|---|---|---|"
    );
    for (start, unit) in shapes::SHAPES {
        print!("| `{start}{unit}…` |");
        for run in [text, markdown] {
            for count in [2500, 20_000] {
                let html = start.to_string() + &unit.repeat(count);
                let best = (0..ROUNDS).map(|_| seconds(&run, &html)).fold(f64::MAX, f64::min);
                print!(" {:.1} |", best * 1e9 / html.len() as f64);
            }
        }
        println!();
    }
}

fn main() -> std::io::Result<()> {
    let Some(folder) = std::env::args_os().nth(1) else {
        growth();
        return Ok(());
    };
    let mut pages = Vec::new();
    for entry in std::fs::read_dir(folder)? {
        pages.push(String::from_utf8_lossy(&std::fs::read(entry?.path())?).into_owned());
    }
    side_by_side(&pages);
    Ok(())
}
