//! `tagsift tree`: the DOM, in the dump format of the html5lib tests.

mod arena;

use std::io::{self, BufWriter, Write};

use arena::{Arena, Data, Node};
use clap::Args;
use tagsift::Error;
use tagsift::dom::DomOptions;
use tagsift::dom::html5ever::{QualName, ns};
use tagsift_extract::printable;

use crate::Failure;
use crate::document::{Input, Reading};

/// Print a document's DOM, in the format of the html5lib tests
#[derive(Args)]
#[command(after_help = "\
Control characters other than tab and newline are shown as escapes, such as \\u{1b}.

Example:
  printf '<p>one<b>two<p>three' | tagsift tree")]
pub(crate) struct Tree {
    /// An HTML file, or - for standard input
    #[arg(default_value = "-")]
    file: Input,

    #[command(flatten)]
    reading: Reading,

    /// Refuse elements that nest deeper than this; time grows with the square of the depth
    #[arg(long, value_name = "ELEMENTS", default_value_t = DomOptions::default().max_depth)]
    max_depth: usize,
}

impl Tree {
    pub(crate) fn run(self) -> Result<(), Failure> {
        let bytes = self.file.read()?;
        let text = tagsift::decode(&bytes, self.reading.hints()).text;
        let mut options = DomOptions { max_depth: self.max_depth, ..DomOptions::default() };
        options.tree_builder.scripting_enabled = self.reading.scripting;
        let nodes = options.parse_document(Arena::default(), &text).map_err(|error| {
            let advice =
                if matches!(error, Error::TooDeep { .. }) { "; see --max-depth" } else { "" };
            Failure::input(&self.file, format!("{error}{advice}"))
        })?;
        let mut out = BufWriter::with_capacity(64 << 10, io::stdout().lock());
        dump(&nodes, &mut out)?;
        Ok(out.flush()?)
    }
}

fn dump(nodes: &[Node], out: &mut impl Write) -> io::Result<()> {
    let mut margin = String::from("| ");
    let mut line = |depth: usize, parts: &[&str]| {
        while margin.len() < 2 + 2 * depth {
            margin.push_str("  ");
        }
        out.write_all(&margin.as_bytes()[..2 + 2 * depth])?;
        parts
            .iter()
            .try_for_each(|part| out.write_all(printable(part, &['\n', '\t']).as_bytes()))?;
        out.write_all(b"\n")
    };
    let mut waiting = Vec::from_iter(nodes[0].first_child.map(|first| (first, 0)));
    while let Some((id, depth)) = waiting.pop() {
        let node = &nodes[id];
        waiting.extend(node.next.map(|next| (next, depth)));
        waiting.extend(node.first_child.map(|child| (child, depth + 1)));
        match &node.data {
            Data::Fragment => line(depth, &["content"])?,
            Data::Text(text) => line(depth, &["\"", text, "\""])?,
            Data::Comment(text) => line(depth, &["<!-- ", text, " -->"])?,
            Data::Doctype([name, public, system]) if public.is_empty() && system.is_empty() => {
                line(depth, &["<!DOCTYPE ", name, ">"])?;
            }
            Data::Doctype([name, public, system]) => {
                line(depth, &["<!DOCTYPE ", name, " \"", public, "\" \"", system, "\">"])?;
            }
            Data::Element { name, attributes, .. } => {
                line(depth, &["<", prefix(name), &name.local, ">"])?;
                let mut sorted: Vec<_> = attributes.iter().collect();
                // The sort is stable, so of two `html` or `body` tags the first one's value stays.
                sorted.sort_by_cached_key(|found| {
                    format!("{}{}", prefix(&found.name), found.name.local)
                });
                sorted.dedup_by_key(|found| &found.name);
                for found in sorted {
                    line(
                        depth + 1,
                        &[prefix(&found.name), &found.name.local, "=\"", &found.value, "\""],
                    )?;
                }
            }
        }
    }
    Ok(())
}

fn prefix(name: &QualName) -> &'static str {
    match name.ns {
        ns!(svg) => "svg ",
        ns!(mathml) => "math ",
        ns!(xlink) => "xlink ",
        ns!(xml) => "xml ",
        ns!(xmlns) => "xmlns ",
        _ => "",
    }
}
