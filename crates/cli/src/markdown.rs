//! `tagsift markdown`.

use clap::Args;
use tagsift_extract::Format;

use crate::Failure;
use crate::bulk::Bulk;
use crate::omissions::{MarkdownOmissions, Omissions};

/// Print each page as Markdown, with an empty line after it
#[derive(Args)]
#[command(after_help = "\
Examples:
  tagsift markdown --url https://example.com/docs/ page.html
  tagsift markdown --main --no-links --no-images crawl.warc.gz")]
pub(crate) struct Markdown {
    /// Only the main content, without navigation, notices and other boilerplate
    #[arg(short, long)]
    main: bool,

    #[command(flatten)]
    markdown: MarkdownOmissions,

    #[command(flatten)]
    omissions: Omissions,

    #[command(flatten)]
    bulk: Bulk,
}

impl Markdown {
    pub(crate) fn run(self) -> Result<(), Failure> {
        let format = if self.main { Format::MainMarkdown } else { Format::Markdown };
        self.bulk.run(format, self.markdown.apply(self.omissions.options()?))
    }
}
