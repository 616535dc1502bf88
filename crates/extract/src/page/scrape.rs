//! The values of a page's selections.

use tagsift::dom::{Document, Edge, Node};
use tagsift_content::{NodeSet, Options};

use super::PageError;
use crate::budget::Budget;
use crate::{Part, Selection};

/// Each match is read whole, so a page is read as many times as its matches nest. They may nest
/// this deep, or deeper in a page so small that this many bytes are read in all.
const MAX_DEPTH: usize = 256;
const MAX_READ: usize = 256 << 20;

pub(super) struct Scraper<'d, 'o> {
    top: Node<'d>,
    options: Options<'o>,
    dropped: Option<&'o NodeSet>,
    /// A copy of the document without those, once HTML needs it.
    pruned: Option<Document<'d>>,
}

impl<'d, 'o> Scraper<'d, 'o> {
    pub(super) fn new(top: Node<'d>, options: Options<'o>, dropped: Option<&'o NodeSet>) -> Self {
        Self { top, options, dropped, pruned: None }
    }

    pub(super) fn values(
        &mut self,
        selection: &Selection,
        budget: &mut Budget<'_>,
    ) -> Result<Vec<String>, PageError> {
        let limit = MAX_DEPTH.max(MAX_READ / self.top.document().source().len().max(1));
        let (mut values, mut around) = (Vec::new(), Vec::<Node>::new());
        for node in self.top.select(&selection.selector) {
            while around.pop_if(|outer| !outer.encloses(node)).is_some() {}
            around.push(node);
            let value = match &selection.part {
                Part::Attribute(name) => node.attribute(name).map(String::from),
                _ if around.len() > limit => return Err(PageError::NestedMatches { limit }),
                Part::Text => Some(tagsift_content::line(node, self.options)),
                Part::Html => self.html(node),
            };
            budget.charge(size_of::<String>() + value.as_ref().map_or(0, String::len))?;
            values.extend(value);
        }
        Ok(values)
    }

    fn html(&mut self, node: Node<'d>) -> Option<String> {
        let Some(dropped) = self.dropped else { return Some(node.html()) };
        let pruned = self.pruned.get_or_insert_with(|| {
            let mut copy = node.document().clone();
            for edge in node.document().root().traverse().with_templates() {
                match edge {
                    Edge::Open(node) if dropped.contains(node.id()) => copy.remove(node.id()),
                    _ => {}
                }
            }
            copy
        });
        pruned.get(node.id()).map(Node::html)
    }
}
