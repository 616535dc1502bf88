//! The elements that hold URLs.

use std::borrow::Cow;

use tagsift::{Namespace, Tag};

use super::{Unresolved, Walk};
use crate::Field;
use crate::page::resources::{self, Syntax};

/// The link whose text is being read.
pub(super) struct Anchor {
    /// Its index among the links.
    link: usize,
    /// Where its text starts in the page's.
    start: usize,
    /// How many tables are open inside it.
    pub(super) tables: usize,
}

impl<'a> Walk<'a, '_> {
    pub(super) fn anchor(&mut self, tag: &Tag<'a>, namespace: Namespace, empty: bool) {
        // Links do not nest, so no text is copied twice.
        self.close_anchor();
        if !self.fields.contains(Field::Links) || namespace == Namespace::MathMl {
            return;
        }
        let older = || tag.attributes.get("xlink:href").filter(|_| namespace == Namespace::Svg);
        let Some(url) = tag.attributes.get("href").or_else(older) else { return };
        self.link(url, tag);
        if self.fields.link_details && !empty {
            if !self.fields.contains(Field::Text) {
                self.text.clear();
                self.preformatted = 0;
            }
            let (link, start) = (self.urls.links.len() - 1, self.text.as_str().len());
            self.anchor = Some(Anchor { link, start, tables: 0 });
        }
    }

    #[inline]
    pub(super) fn close_anchor(&mut self) {
        let Some(Anchor { link, start, .. }) = self.anchor.take() else { return };
        let text = self.line.collapse(&self.text.as_str()[start..]);
        self.urls.links[link].details[0] = self.record.links.store(text);
    }

    /// A link that is left open ends with its cell.
    pub(super) fn leave_cell(&mut self) {
        if self.anchor.as_ref().is_some_and(|anchor| anchor.tables == 0) {
            self.close_anchor();
        }
    }

    pub(super) fn area(&mut self, tag: &Tag<'a>) {
        if self.fields.contains(Field::Links)
            && let Some(url) = tag.attributes.get("href")
        {
            self.link(url, tag);
            if let (true, Some(label), Some(link)) =
                (self.fields.link_details, tag.attributes.get("alt"), self.urls.links.last_mut())
            {
                link.details[0] = self.record.links.store(self.line.collapse(&label));
            }
        }
    }

    fn link(&mut self, url: Cow<'a, str>, tag: &Tag<'a>) {
        let rel = self.fields.link_details.then(|| tag.attributes.get("rel")).flatten();
        let rel = rel.and_then(|rel| self.record.links.store(self.line.collapse(&rel)));
        self.urls.links.push(Unresolved { url, details: [Some(0..0), rel] });
    }

    pub(super) fn resources(&mut self, tag: &Tag<'a>, namespace: Namespace) {
        // The parser reads HTML's `image` as `img`.
        let name =
            if tag.name == "image" && namespace == Namespace::Html { "img" } else { &tag.name };
        for &(attribute, syntax) in resources::attributes(name, namespace) {
            match (syntax, tag.attributes.get(attribute)) {
                (_, None) => {}
                (Syntax::Url, Some(url)) => self.resource(url, name, attribute),
                (Syntax::Srcset, Some(Cow::Borrowed(list))) => {
                    resources::srcset(list)
                        .for_each(|url| self.resource(url.into(), name, attribute));
                }
                (Syntax::Srcset, Some(Cow::Owned(list))) => resources::srcset(&list)
                    .for_each(|url| self.resource(url.to_owned().into(), name, attribute)),
            }
        }
    }

    /// An empty attribute loads nothing.
    pub(super) fn resource(&mut self, url: Cow<'a, str>, tag: &str, attribute: &str) {
        if !url.trim_ascii().is_empty() {
            let details = [tag, attribute].map(|name| self.record.resources.store(name));
            self.urls.resources.push(Unresolved { url, details });
        }
    }
}
