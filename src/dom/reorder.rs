//! Puts records into document order, after a page has made tree construction leave it.
//!
//! The tree is rebuilt as one linked list of edges, with an opening and a closing edge for each
//! node: `<p><b></b></p>` is four. Any move is then a splice, whatever the size of what moves.

use super::arena::{Arena, Record};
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

/// The bytes that [`reorder`] needs for each node.
pub(super) const NODE_COST: usize = 2 * size_of::<Link>();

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

/// Appends each record to its parent in turn, with the `moves` between, and sorts them in place.
/// Text that comes to stand beside text is joined to it. The records must be linked afterwards.
pub(super) fn reorder(arena: &mut Arena, moves: &[Move], input: &str) {
    let records = &arena.records;
    let mut edges = Edges(vec![Link::default(); 2 * records.len()]);
    edges.join(opening(DOCUMENT), closing(DOCUMENT));
    let mut moves = moves.iter().peekable();
    for (node, record) in (0..).zip(records).skip(1) {
        edges.join(opening(node), closing(node));
        let parent = if record.parent == UNPLACED { DOCUMENT } else { record.parent };
        edges.insert(opening(node), closing(node), closing(parent));
        while let Some(next) = moves.next_if(|next| next.after == node) {
            edges.carry_out(next);
        }
    }

    let count = number(arena, &edges, input);
    let records = &mut arena.records;
    for index in 0..records.len() {
        while records[index].end as usize != index {
            let place = records[index].end as usize;
            records.swap(index, place);
        }
        (records[index].end, records[index].previous) = (0, 0);
    }
    records.truncate(count);
}

/// Gives each record its new `parent`, and its new index as `end`. Text that is joined to other text
/// goes last. Returns the number of the other records.
fn number(arena: &mut Arena, edges: &Edges, input: &str) -> usize {
    let (mut count, mut first_joined) = (1, arena.records.len() as NodeId);
    // The old index of the record that was numbered last.
    let mut last = DOCUMENT as usize;
    let (mut edge, mut parent) = (edges.next(opening(DOCUMENT)), DOCUMENT);
    arena.records[DOCUMENT as usize].end = DOCUMENT;
    while edge != closing(DOCUMENT) {
        let node = edge / 2;
        let record = Record { parent, end: count, ..arena.records[node as usize] };
        if edge == closing(node) {
            parent = arena.records[node as usize].parent;
        } else if record.takes_text_of(parent) && arena.records[last].takes_text_of(parent) {
            arena.join_text(last, record, input);
            first_joined -= 1;
            arena.records[node as usize] = Record { end: first_joined, ..record };
        } else {
            arena.records[node as usize] = record;
            (parent, last, count) = (count, node as usize, count + 1);
        }
        edge = edges.next(edge);
    }
    count as usize
}
