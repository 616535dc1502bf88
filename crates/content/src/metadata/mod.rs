//! What a page declares about itself: its description, its author and when it was published.
//!
//! Each kind of markup is a file here. They are asked in the order of their reliability, and the
//! first value that makes sense wins. Running text is never searched, so nothing is guessed.

mod byline;
mod date;
mod json_ld;
mod meta;
mod microdata;
mod value;

use tagsift::dom::{Element, Node};

/// What a page declares about itself. A field is `None` if the page does not say.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Metadata {
    /// The page's summary of itself, on one line.
    pub description: Option<String>,
    /// The names of the authors, with `"; "` between them.
    pub author: Option<String>,
    /// In ISO 8601: `2024-03-05`, or with the time and offset that the page gives, as in
    /// `2024-03-05T09:30:00+01:00`.
    pub published: Option<String>,
}

impl Metadata {
    /// Fills the fields that are still empty, and calls `other` only if there are any.
    fn or_else(self, other: impl FnOnce() -> Self) -> Self {
        if self.description.is_some() && self.author.is_some() && self.published.is_some() {
            return self;
        }
        let other = other();
        Self {
            description: self.description.or(other.description),
            author: self.author.or(other.author),
            published: self.published.or(other.published),
        }
    }
}

/// Reads the JSON-LD, `meta` elements, microdata, `time` elements and `rel=author` links inside `node`.
///
/// ```
/// let page = tagsift::dom::Document::parse(
///     r#"<meta name=author content="Lu Yu"><time pubdate datetime="2024-03-05 09:30">Tuesday</time>"#,
/// )?;
/// let metadata = tagsift_content::metadata(page.root());
/// assert_eq!(metadata.author.as_deref(), Some("Lu Yu"));
/// assert_eq!(metadata.published.as_deref(), Some("2024-03-05T09:30"));
/// assert_eq!(metadata.description, None);
/// # Ok::<(), tagsift::Error>(())
/// ```
pub fn metadata(node: Node<'_>) -> Metadata {
    let (mut metas, mut scripts, mut times) = (Vec::new(), Vec::new(), Vec::new());
    for node in std::iter::once(node).chain(node.descendants()) {
        match node.element() {
            Element::Meta => metas.push(node),
            Element::Script => scripts.push(node),
            Element::Time => times.push(node),
            _ => {}
        }
    }
    let mut from_meta = meta::read(&metas);
    // JSON-LD often describes a product or a firm, where `meta` describes the page.
    let description = from_meta.description.take();
    let mut found = Metadata { description, ..Metadata::default() }
        .or_else(|| json_ld::read(&scripts))
        .or_else(|| from_meta)
        .or_else(|| microdata::read(node));
    found.published = found.published.or_else(|| byline::published(node, &times));
    found.author = found.author.or_else(|| byline::author(node));
    found
}
