//! Holds the shipped model's scores. It was trained on these pages, so they are higher than those
//! of docs/main-content.md. They fall when the features, the rules or the walk drift from the model.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read};
use std::path::Path;
use std::process::Command;

use flate2::read::MultiGzDecoder;
use serde_json::json;
use tagsift::dom::Document;
use tagsift_content::{Options, main_text};
use tagsift_testkit::data;

/// A line of JSON for each record of the archive, as `score.py` reads them.
fn main_texts(archive: &Path) -> String {
    let mut archive = BufReader::new(MultiGzDecoder::new(File::open(archive).unwrap()));
    let (mut lines, mut id, mut length) = (String::new(), String::new(), None);
    while let Some(line) = archive.by_ref().lines().next() {
        match line.unwrap().split_once(": ") {
            Some(("WARC-Record-ID", value)) => id = value.to_owned(),
            Some(("Content-Length", value)) => length = value.parse().ok(),
            Some(_) => {}
            None => {
                let Some(length) = length.take() else { continue };
                let mut bytes = vec![0; length];
                archive.read_exact(&mut bytes).unwrap();
                let html = String::from_utf8(bytes).unwrap_or_else(|error| {
                    tagsift::decode(error.as_bytes(), Default::default()).text.into_owned()
                });
                let text = main_text(Document::parse(&html).unwrap().root(), Options::new());
                lines += &format!("{}\n", json!({"id": id, "main_text": text}));
            }
        }
    }
    lines
}

#[test]
fn the_shipped_model_keeps_its_scores() {
    let Some(folder) = data::find("content") else { return };
    let scorer = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tools/main-content/score.py");
    let python = std::env::var_os("PYTHON").unwrap_or("python3".into());
    for (set, least) in [("wcxb", 0.89), ("zyte", 0.974), ("trafilatura", 0.963), ("magic", 0.905)]
    {
        let texts = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("main-text-{set}.jsonl"));
        fs::write(&texts, main_texts(&folder.join(format!("{set}.warc.gz")))).unwrap();
        let labels = folder.join(format!("{set}.jsonl"));
        let scored = Command::new(&python).arg(scorer).args([labels, texts]).output().unwrap();
        let table = String::from_utf8(scored.stdout).unwrap();
        let all = table.lines().find(|line| line.starts_with("all "));
        let all = all.unwrap_or_else(|| panic!("{}", String::from_utf8_lossy(&scored.stderr)));
        let f1: f64 = all.rsplit(' ').next().unwrap().parse().unwrap();
        assert!(f1 >= least, "{set} is below {least}:\n{table}");
    }
}
