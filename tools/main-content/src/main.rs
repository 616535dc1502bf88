//! The Rust half of the trainer, which `extractor.py` runs: `tagsift-features JOB [MODEL...]`.
//!
//! Standard input holds pages, each after a line with its length and the index of its model.
//! Standard output gets a line of JSON for each. For the job `features`, the columns follow it.

use std::error::Error;
use std::io::{self, BufRead, BufWriter, Read, Write};

use serde_json::json;
use tagsift::EncodingHints;
use tagsift::dom::Document;
use tagsift_content::training::{self, Model};

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let job = arguments.next().ok_or("usage: tagsift-features JOB [MODEL...]")?;
    let mut models = Vec::new();
    for path in arguments {
        models.push(Model::read(&std::fs::read(&path)?).ok_or(format!("{path} is cut short"))?);
    }
    let (mut input, mut output) = (io::stdin().lock(), BufWriter::new(io::stdout().lock()));
    while let Some(line) = input.by_ref().lines().next().transpose()? {
        let (length, model) = line.split_once(' ').ok_or("expected a length and a model")?;
        let model = models.get(model.parse::<usize>()?).ok_or("no such model");
        let mut bytes = vec![0; length.parse()?];
        input.read_exact(&mut bytes)?;
        // The labelled pages are mostly in UTF-8, whatever they declare.
        let html = match str::from_utf8(&bytes) {
            Ok(html) => html.into(),
            Err(_) => tagsift::decode(&bytes, EncodingHints::default()).text,
        };
        let page = Document::parse(&html)?;
        let mut columns = Vec::new();
        let answer = match &*job {
            "words" => {
                let (blocks, elements, hints) = training::words(page.root());
                let blocks = blocks.into_iter().map(|it| (it.text, it.opening, it.element));
                let elements = elements.into_iter().map(|it| (it.names, it.lineage));
                json!([blocks.collect::<Vec<_>>(), elements.collect::<Vec<_>>(), hints])
            }
            "features" => {
                let names: Vec<_>;
                (names, columns) = training::features(page.root(), model?).into_iter().unzip();
                json!([names, columns[0].len()])
            }
            "text" => json!(training::main_text(page.root(), model?)),
            "metadata" => {
                let metadata = tagsift_content::metadata(page.root());
                json!({"author": metadata.author, "date": metadata.published})
            }
            _ => return Err(format!("no job is named {job}").into()),
        };
        writeln!(output, "{answer}")?;
        output.write_all(&columns.concat())?;
    }
    Ok(output.flush()?)
}
