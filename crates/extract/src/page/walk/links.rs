//! The elements that hold URLs.

use std::borrow::Cow;

use tagsift::{Namespace, Tag};

use super::Walk;
use crate::page::resources::{self, Syntax};
use crate::{Field, Table};

/// What a link or a resource takes besides its strings.
const ROW_COST: usize = Table::<3>::ROW_SIZE + size_of::<Cow<'_, str>>();

/// The link whose text is being read.
pub(super) struct Anchor {
    /// Its index among the links.
    link: usize,
    /// Where its text starts in the page's.
    start: usize,
    /// How many tables are open inside it.
    pub(super) tables: usize,
}

impl<'a> Walk<'a, '_, '_> {
    pub(super) fn anchor(&mut self, tag: &Tag<'a>, namespace: Namespace, empty: bool) {
        // Links do not nest, so no text is copied twice.
        self.close_anchor();
        if !self.fields.contains(Field::Links) || namespace == Namespace::MathMl {
            return;
        }
        let older = || tag.attributes.get("xlink:href").filter(|_| namespace == Namespace::Svg);
        let Some(url) = tag.attributes.get("href").or_else(older) else { return };
        if self.link(url, tag) && self.fields.link_details && !empty {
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
        // It is collapsed, and then stored.
        if self.affords(2 * (self.text.as_str().len() - start)) {
            let text = self.line.collapse(&self.text.as_str()[start..]);
            self.record.links.rows[link][1] = self.record.links.store(text);
        }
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
            && self.link(url, tag)
            && self.fields.link_details
            && let Some(label) = tag.attributes.get("alt")
            && self.affords(2 * label.len())
        {
            let link = self.urls.links.len() - 1;
            self.record.links.rows[link][1] = self.record.links.store(self.line.collapse(&label));
        }
    }

    /// Adds a row to the links, if the budget allows.
    fn link(&mut self, url: Cow<'a, str>, tag: &Tag<'a>) -> bool {
        let rel = self.fields.link_details.then(|| tag.attributes.get("rel")).flatten();
        if !self.affords(ROW_COST + owned_size(&url) + rel.as_ref().map_or(0, |rel| 2 * rel.len()))
        {
            return false;
        }
        let rel = rel.and_then(|rel| self.record.links.store(self.line.collapse(&rel)));
        self.record.links.rows.push([None, Some(0..0), rel]);
        self.urls.links.push(url);
        true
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
        let cost = ROW_COST + owned_size(&url) + tag.len() + attribute.len();
        if !url.trim_ascii().is_empty() && self.affords(cost) {
            let table = &mut self.record.resources;
            let row = [None, table.store(tag), table.store(attribute)];
            table.rows.push(row);
            self.urls.resources.push(url);
        }
    }
}

/// What `text` takes on the heap, where no block is smaller than 32 bytes.
#[expect(clippy::ptr_arg, reason = "whether it is owned is the question")]
fn owned_size(text: &Cow<'_, str>) -> usize {
    if let Cow::Owned(text) = text { text.capacity().max(32) } else { 0 }
}
