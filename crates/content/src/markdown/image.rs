//! The URL of an image, also where a script loads it late.

use std::borrow::Cow;

use tagsift::dom::{Element, Node};

use super::escape;

/// Where such scripts keep the URL, while `src` is a placeholder.
const LAZY: [&str; 3] = ["data-src", "data-lazy-src", "data-original"];

/// How many ancestors may stand between an image and its `noscript`, as `picture` does.
const ANCESTORS: usize = 3;

pub(super) fn url(image: Node<'_>) -> Option<Cow<'_, str>> {
    let is_usable = |url: &Cow<str>| !url.trim_ascii().is_empty() && escape::is_safe_url(url);
    let lazy = image.has_any_attribute(LAZY).then_some(LAZY).into_iter().flatten();
    let first_candidate = |name| {
        let set = image.attribute(name)?;
        Some(Cow::Owned(set.split_ascii_whitespace().next()?.trim_end_matches(',').to_owned()))
    };
    lazy.chain(["src"])
        .filter_map(|name| image.attribute(name))
        .chain(["data-srcset", "srcset"].into_iter().filter_map(first_candidate))
        .find(is_usable)
}

/// Finds the copy of a lazy image that a `noscript` holds, before it or after it.
#[derive(Default)]
pub(super) struct Copies<'d> {
    /// The last image, unless it was a copy, and its URL.
    last: Option<Node<'d>>,
    url: String,
}

impl<'d> Copies<'d> {
    pub(super) fn repeats_last(&mut self, image: Node<'d>, url: &str) -> bool {
        let is_fallback =
            |image: Node| image.ancestors().take(ANCESTORS).any(|it| it.is_html(Element::Noscript));
        let is_copy = self.url == url
            && self.last.is_some_and(|last| is_fallback(last) != is_fallback(image));
        self.last = (!is_copy).then_some(image);
        url.clone_into(&mut self.url);
        is_copy
    }
}
