//! `tagsift markdown`.

use clap::Args;
use tagsift_extract::{Format, Options};

use crate::Failure;
use crate::extract::Bulk;
use crate::omissions::Omissions;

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
    style: Style,

    #[command(flatten)]
    omissions: Omissions,

    #[command(flatten)]
    bulk: Bulk,
}

#[derive(Args)]
pub(crate) struct Style {
    /// In Markdown, write only the text of a link
    #[arg(long)]
    no_links: bool,

    /// In Markdown, leave images out
    #[arg(long)]
    no_images: bool,
}

impl Style {
    pub(crate) fn apply(&self, mut options: Options) -> Options {
        (options.no_links, options.no_images) = (self.no_links, self.no_images);
        options
    }
}

impl Markdown {
    pub(crate) fn run(self) -> Result<(), Failure> {
        let format = if self.main { Format::MainMarkdown } else { Format::Markdown };
        self.bulk.run(format, self.style.apply(self.omissions.options()?))
    }
}
