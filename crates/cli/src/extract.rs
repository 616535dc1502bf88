//! `tagsift extract`, `links` and `text`: pages and archives in bulk.

use std::collections::HashSet;

use clap::Args;
use tagsift_extract::{Field, Fields, Format, Options, Selection};

use crate::Failure;
use crate::bulk::Bulk;
use crate::omissions::{MarkdownOmissions, Omissions};

/// Print a JSON record a page, from pages, archives, folders and URLs
#[derive(Args)]
#[command(after_help = "\
Examples:
  tagsift extract crawl.warc.gz > pages.jsonl
  tagsift extract --fields url,title,text --url https://example.com/ mirror/
  tagsift extract --fields url --select 'price=.price' --select 'image=main img@src' crawl.warc.gz
  tagsift extract --output-dir out --compress zstd crawl/*.warc.gz
  tagsift extract --list warc.paths.gz --prefix https://data.commoncrawl.org/ --output-dir out
  tagsift extract https://example.com")]
pub(crate) struct Extract {
    /// The fields of each record, with commas between; the others cost nothing
    #[arg(short, long, value_name = "LIST", default_value_t = Fields::DEFAULT, long_help = fields_help())]
    fields: Fields,

    /// Put the text of each match of CSS, or the value of its ATTRIBUTE, in `selected` under NAME; may be repeated
    #[arg(short, long, value_name = "NAME=CSS[@ATTRIBUTE]")]
    select: Vec<Selection>,

    #[command(flatten)]
    omissions: Omissions,

    #[command(flatten)]
    markdown: MarkdownOmissions,

    #[command(flatten)]
    bulk: Bulk,
}

/// Print the URL of every link, one a line
#[derive(Args)]
#[command(after_help = "\
Examples:
  tagsift links --url https://example.com/docs/ page.html
  tagsift links crawl.warc.gz | sort | uniq -c | sort -rn | head")]
pub(crate) struct Links {
    #[command(flatten)]
    bulk: Bulk,
}

/// Print the text that a reader sees, with an empty line after each page
#[derive(Args)]
#[command(after_help = "\
Examples:
  tagsift text page.html
  tagsift text --main --drop 'figcaption, .ad' page.html
  tagsift text crawl.warc.gz | wc -w")]
pub(crate) struct Text {
    /// Only the main content, without navigation, notices and other boilerplate
    #[arg(short, long)]
    main: bool,

    #[command(flatten)]
    omissions: Omissions,

    #[command(flatten)]
    bulk: Bulk,
}

fn fields_help() -> String {
    let others = Fields::ALL.iter().filter(|&field| !Fields::DEFAULT.contains(field));
    let others = Vec::from_iter(others.map(Field::name)).join(", ");
    format!(
        "The fields of each record, with commas between; the others cost nothing\n\nThese come only when they are named: {others}"
    )
}

impl Extract {
    pub(crate) fn run(self) -> Result<(), Failure> {
        let mut names = HashSet::new();
        if let Some(again) = self.select.iter().find(|selection| !names.insert(&selection.name)) {
            return Err(Failure::Call(format!("--select gives the name {:?} twice", again.name)));
        }
        if self.fields.contains(Field::Selected) && self.select.is_empty() {
            return Err(Failure::Call("the field selected needs --select NAME=CSS".into()));
        }
        let mut options = self.markdown.apply(self.omissions.options()?);
        (options.fields, options.select) = (self.fields, self.select);
        self.bulk.run(Format::Json, options)
    }
}

impl Links {
    pub(crate) fn run(self) -> Result<(), Failure> {
        self.bulk.run(Format::Links, Options::default())
    }
}

impl Text {
    pub(crate) fn run(self) -> Result<(), Failure> {
        let format = if self.main { Format::MainText } else { Format::Text };
        self.bulk.run(format, self.omissions.options()?)
    }
}
