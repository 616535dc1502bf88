//! The tree that a document and its nodes share.
//!
//! Whoever holds its lock must neither wait for the GIL nor run Python code, or threads could
//! deadlock. Making a `str` does neither. Making a list or a dict can start the cycle collector.

use std::sync::{PoisonError, RwLock};

use self_cell::self_cell;
use tagsift::dom::{Document, Node, NodeId};

use crate::arguments::Html;

self_cell! {
    pub(super) struct Parsed {
        owner: Html,
        #[covariant]
        dependent: Document,
    }
}

pub(super) struct Tree {
    parsed: RwLock<Parsed>,
    pub(super) root: NodeId,
    /// `None` if the input was `str`.
    pub(super) encoding: Option<&'static str>,
}

impl Tree {
    pub(super) fn new(parsed: Parsed, encoding: Option<&'static str>) -> Self {
        Self { root: parsed.borrow_dependent().root().id(), parsed: parsed.into(), encoding }
    }

    #[inline]
    pub(super) fn read<T>(&self, id: NodeId, read: impl FnOnce(Node) -> T) -> T {
        let parsed = self.parsed.read().unwrap_or_else(PoisonError::into_inner);
        read(node(parsed.borrow_dependent(), id))
    }

    /// Removes the nodes that `find` gives, in one step, and returns their number.
    pub(super) fn remove(&self, id: NodeId, find: impl FnOnce(Node) -> Vec<NodeId>) -> usize {
        let mut parsed = self.parsed.write().unwrap_or_else(PoisonError::into_inner);
        parsed.with_dependent_mut(|_, document| {
            let found = find(node(document, id));
            found.iter().for_each(|&id| document.remove(id));
            found.len()
        })
    }
}

#[inline]
fn node<'d>(document: &'d Document, id: NodeId) -> Node<'d> {
    document.get(id).expect("a node keeps its id, even when it is removed")
}
