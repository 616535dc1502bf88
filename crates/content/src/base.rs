//! A page's base URL, through the `url` crate.

use tagsift::dom::{Document, Element};
use url::{ParseError, Url};

use crate::Resolve;

/// Resolves URLs against a page's address and its first `base` element. Queries are encoded as
/// UTF-8.
#[derive(Clone, Debug)]
pub struct Base(Url);

impl Base {
    /// The base URL of `document`, which was fetched from `address`.
    ///
    /// # Errors
    ///
    /// If `address` is not an absolute URL.
    pub fn new(document: &Document, address: &str) -> Result<Self, ParseError> {
        let address = Url::parse(address)?;
        let bases = document.root().descendants().filter(|node| node.is_html(Element::Base));
        let href = bases.filter_map(|base| base.attribute("href")).next();
        let base = href.and_then(|href| address.join(&href).ok());
        let base = base.filter(|base| !matches!(base.scheme(), "data" | "javascript"));
        Ok(Self(base.unwrap_or(address)))
    }
}

impl Resolve for Base {
    fn resolve(&self, url: &str, out: &mut String) -> bool {
        self.0.join(url).map(|url| out.push_str(url.as_str())).is_ok()
    }
}
