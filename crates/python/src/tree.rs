//! The tree that a document and its nodes share.
//!
//! Whoever holds its lock must neither wait for the GIL nor run Python code, or threads could
//! deadlock. Making a `str` does neither. Making a list or a dict can start the cycle collector.

use std::sync::{PoisonError, RwLock};

use pyo3::Python;
use pyo3::marker::Ungil;
use self_cell::self_cell;
use tagsift::dom::{Document, Node, NodeId};

use crate::arguments::Html;

/// Work on fewer nodes ends sooner than another thread could take the GIL and give it back.
const MANY_NODES: usize = 20_000;

self_cell! {
    pub(crate) struct Parsed {
        owner: Html,
        #[covariant]
        dependent: Document,
    }
}

pub(crate) struct Tree {
    parsed: RwLock<Parsed>,
    pub(crate) root: NodeId,
    /// `None` if the input was `str`.
    pub(crate) encoding: Option<&'static str>,
}

impl Tree {
    pub(crate) fn new(parsed: Parsed, encoding: Option<&'static str>) -> Self {
        Self { root: parsed.borrow_dependent().root().id(), parsed: parsed.into(), encoding }
    }

    #[inline]
    pub(crate) fn read<T>(&self, id: NodeId, read: impl FnOnce(Node) -> T) -> T {
        let parsed = self.parsed.read().unwrap_or_else(PoisonError::into_inner);
        read(node(parsed.borrow_dependent(), id))
    }

    /// Does work that grows with the node's descendants, without the GIL if they are many.
    pub(crate) fn walk<T: Ungil + Send>(
        &self,
        py: Python<'_>,
        id: NodeId,
        work: impl Sync + Fn(Node) -> T,
    ) -> T {
        let quickly = self.read(id, |node| {
            let end =
                node.next_sibling().map_or(node.document().node_count(), |it| it.id().index());
            (end - id.index() < MANY_NODES).then(|| work(node))
        });
        quickly.unwrap_or_else(|| py.detach(|| self.read(id, &work)))
    }

    /// Removes the nodes that `find` gives, in one step, and returns their number.
    pub(crate) fn remove(&self, id: NodeId, find: impl FnOnce(Node) -> Vec<NodeId>) -> usize {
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
