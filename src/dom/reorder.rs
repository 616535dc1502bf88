//! Puts records into document order, after a page has made tree construction leave it.
//!
//! The tree is rebuilt as one linked list of edges, with an opening and a closing edge for each
//! node: `<p><b></b></p>` is four. Any move is then a splice, whatever the size of what moves.

use super::arena::{Arena, Class, Record};
use crate::tree_construction::{DOCUMENT, NodeId, Place};

/// The parent of a new record that a [`Move`] places at once. No text is joined to such a one.
pub(super) const UNPLACED: NodeId = NodeId::MAX;

/// A step of tree construction other than appending a new node.
pub(super) struct Move {
    /// The newest node at the time.
    pub after: NodeId,
    pub node: NodeId,
    pub place: Place,
}

type Edge = u32;

fn opening(node: NodeId) -> Edge {
    2 * node
}

fn closing(node: NodeId) -> Edge {
    2 * node + 1
}

#[derive(Clone, Copy, Default)]
struct Link {
    previous: Edge,
    next: Edge,
}

struct Edges(Vec<Link>);

impl Edges {
    fn previous(&self, edge: Edge) -> Edge {
        self.0[edge as usize].previous
    }

    fn next(&self, edge: Edge) -> Edge {
        self.0[edge as usize].next
    }

    fn join(&mut self, first: Edge, second: Edge) {
        self.0[first as usize].next = second;
        self.0[second as usize].previous = first;
    }

    /// Puts the edges from `first` to `last`, which are not in the list, before `next`.
    fn insert(&mut self, first: Edge, last: Edge, next: Edge) {
        self.join(self.previous(next), first);
        self.join(last, next);
    }

    fn carry_out(&mut self, &Move { node, place, .. }: &Move) {
        let (first, last) = (opening(node), closing(node));
        self.join(self.previous(first), self.next(last));
        match place {
            Place::In(parent) | Place::BackIn(parent) => self.insert(first, last, closing(parent)),
            Place::Before(sibling) => self.insert(first, last, opening(sibling)),
            Place::AroundChildrenOf(parent) => {
                self.insert(first, first, self.next(opening(parent)));
                self.insert(last, last, closing(parent));
            }
        }
    }
}

/// Appends each record to its parent in turn, with the `moves` between, and writes them out anew.
/// Text that comes to stand beside text is joined to it. The records must be linked afterwards.
pub(super) fn reorder(arena: &mut Arena, moves: &[Move], input: &str) {
    let records = std::mem::take(&mut arena.records);
    let mut edges = Edges(vec![Link::default(); 2 * records.len()]);
    edges.join(opening(DOCUMENT), closing(DOCUMENT));
    let mut moves = moves.iter().peekable();
    for (node, record) in (0..).zip(&records).skip(1) {
        edges.join(opening(node), closing(node));
        let parent = if record.parent == UNPLACED { DOCUMENT } else { record.parent };
        edges.insert(opening(node), closing(node), closing(parent));
        while let Some(next) = moves.next_if(|next| next.after == node) {
            edges.carry_out(next);
        }
    }

    arena.records.reserve_exact(records.len());
    let (mut edge, mut parent) = (opening(DOCUMENT), DOCUMENT);
    while edge != closing(DOCUMENT) {
        let node = edge / 2;
        let record = Record { parent, end: 0, previous: 0, ..records[node as usize] };
        if edge == closing(node) {
            parent = arena.records[parent as usize].parent;
        } else if record.class == Class::Text && !record.is_detached() {
            arena.push_text(record, input);
            edge = closing(node);
        } else {
            parent = arena.push(record);
        }
        edge = edges.next(edge);
    }
}
