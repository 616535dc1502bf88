//! The arguments that say what to leave out of a page's text.

use clap::Args;
use tagsift_extract::{Options, Selector};

use crate::Failure;

#[derive(Args)]
pub(crate) struct Omissions {
    /// Leave the matches of this CSS selector out of the text; may be repeated
    #[arg(long, value_name = "CSS")]
    drop: Vec<Selector>,

    /// Keep the text that the page hides
    #[arg(long)]
    keep_hidden: bool,
}

impl Omissions {
    pub(crate) fn options(self) -> Result<Options, Failure> {
        let mut options = Options::default();
        options.keep_hidden = self.keep_hidden;
        if !self.drop.is_empty() {
            let list = Vec::from_iter(self.drop.iter().map(Selector::as_str)).join(", ");
            let list = list.parse().map_err(|error| Failure::Call(format!("--drop: {error}")))?;
            options.drop = Some(list);
        }
        Ok(options)
    }
}

#[derive(Args)]
pub(crate) struct MarkdownOmissions {
    /// In Markdown, write only the text of a link
    #[arg(long)]
    no_links: bool,

    /// In Markdown, leave images out
    #[arg(long)]
    no_images: bool,
}

impl MarkdownOmissions {
    pub(crate) fn apply(&self, mut options: Options) -> Options {
        (options.no_links, options.no_images) = (self.no_links, self.no_images);
        options
    }
}
