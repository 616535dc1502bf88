//! What is known of a page from outside it, and what to take from it.

use encoding_rs::Encoding;
use tagsift::Selector;

use crate::{Fields, Selection};

/// What is known of a page besides its content, and what to take from it. Start from
/// `Page::default()`, because it will gain fields.
///
/// ```
/// use tagsift_extract::{Fields, Page};
///
/// let page = Page {
///     url: Some("https://example.com/"),
///     content_type: Some("text/html; charset=windows-1252"),
///     fields: Fields::LINK_URLS,
///     ..Page::default()
/// };
/// let record = page.extract_bytes(b"<a href='/men\xFC?q=s\xFC\xDF'>")?;
/// assert!(record.links.keys().eq(["https://example.com/men%C3%BC?q=s%FC%DF"]));
/// # Ok::<(), tagsift_extract::PageError>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct Page<'a> {
    /// Its absolute address. Without one, or an absolute `base`, relative URLs stay as written.
    pub url: Option<&'a str>,
    /// Its HTTP `Content-Type`, which may name its encoding and says whether it is XHTML.
    pub content_type: Option<&'a str>,
    /// Overrides the encoding that it declares. For text or a node, the encoding that it was in.
    pub encoding: Option<&'static Encoding>,
    /// The fields to fill. [`Fields::DEFAULT`] by default.
    pub fields: Fields,
    /// Keeps hidden text, apart from its neighbours.
    pub keep_hidden: bool,
    /// Leaves the matches out of all text and Markdown.
    pub drop: Option<&'a Selector>,
    /// What to put in `selected`. If there is any, that field is filled whatever `fields` says.
    pub select: &'a [Selection],
    /// In Markdown, a link is only its text.
    pub no_links: bool,
    /// Markdown has no images.
    pub no_images: bool,
}

/// What an archive knows of a page besides its address and its type.
#[derive(Default)]
pub(crate) struct Delivery {
    /// The encoding that the crawler found.
    pub(crate) identified: Option<&'static Encoding>,
    /// The `Location` of a redirect.
    pub(crate) location: Option<String>,
    /// The value of `Refresh`.
    pub(crate) refresh: Option<String>,
    /// The value of each `X-Robots-Tag`.
    pub(crate) robots: Vec<String>,
}
