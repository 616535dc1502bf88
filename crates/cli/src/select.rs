//! `tagsift select`.

use clap::Args;
use tagsift_extract::{Format, Part, Selection, Selector};

use crate::Failure;
use crate::bulk::Bulk;
use crate::omissions::Omissions;

/// Print the HTML, the text or an attribute of each match of a CSS selector
#[derive(Args)]
#[command(after_help = "\
Examples:
  curl -s https://example.com | tagsift select 'main p'
  tagsift select --text h1 mirror/
  tagsift select --attribute content 'meta[property=\"og:image\"]' crawl.warc.gz")]
pub(crate) struct Select {
    /// A list of selectors, as a browser's querySelectorAll takes it
    #[arg(value_name = "CSS")]
    selector: Selector,

    /// Print each match's text, on one line
    #[arg(short, long)]
    text: bool,

    /// Print this attribute's value, for each match that has it
    #[arg(short, long, value_name = "NAME", conflicts_with = "text")]
    attribute: Option<String>,

    #[command(flatten)]
    omissions: Omissions,

    #[command(flatten)]
    bulk: Bulk,
}

impl Select {
    pub(crate) fn run(self) -> Result<(), Failure> {
        let whole = if self.text { Part::Text } else { Part::Html };
        let part = self.attribute.map_or(whole, Part::Attribute);
        let mut options = self.omissions.options()?;
        options.select = vec![Selection::new("matches", self.selector, part)];
        self.bulk.run(Format::Selected, options)
    }
}
