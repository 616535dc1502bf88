//! `drive WORKLOAD FILE` runs one workload once and prints its time in seconds. The benchmarks that
//! watch a whole process call this. The workload `select=CSS` builds a tree and counts the matches.

use std::hint::black_box;
use std::time::Instant;

use tagsift::dom::Document;
use tagsift::{EncodingHints, Tokenizer};
use tagsift_testkit::workload;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, name, path] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err(
            "usage: drive library|links|dom|stream|one-byte|html5ever|select=CSS FILE".into()
        );
    };
    let html = std::fs::read_to_string(path)?;
    let start = Instant::now();
    black_box(match &**name {
        "library" => workload::tokens(Tokenizer::new(&html)),
        "links" => workload::links(Tokenizer::new(&html)),
        "dom" => workload::dom(Document::parse(&html)?),
        "stream" => workload::streamed_tokens(html.as_bytes(), 16 << 10, EncodingHints::new())?,
        "one-byte" => workload::streamed_tokens(html.as_bytes(), 1, EncodingHints::new())?,
        "html5ever" => workload::html5ever::<false>(&html),
        _ => {
            let css = name.strip_prefix("select=").ok_or(format!("no workload {name}"))?;
            let items = Document::parse(&html)?.select(&css.parse()?).count();
            workload::Tally { items, bytes: 0 }
        }
    });
    println!("{}", start.elapsed().as_secs_f64());
    Ok(())
}
