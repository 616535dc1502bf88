//! Fills each [`selectedcontent`](https://html.spec.whatwg.org/multipage/form-elements.html#the-selectedcontent-element)
//! with a copy of the option that its `select` shows.
//!
//! A browser does that while it parses. Without scripts, only the last copy can be seen.

use super::arena::{Class, Data, Marks};
use super::reorder::{self, Move, reorder};
use super::{Document, Edge, Element, Node, NodeId, NodeKind};
use crate::Error;
use crate::tree_construction::Place;

/// `allowance` is the bytes that the copies may stand for.
pub(super) fn fill(
    document: &mut Document,
    mut allowance: usize,
    max_memory: usize,
) -> Result<(), Error> {
    let mut jobs = Vec::new();
    let mut memory = document.memory() + document.node_count() * reorder::NODE_COST;
    for select in outermost_selects(document) {
        let Parts { option: Some(option), targets } = Parts::of(select) else { continue };
        let copied = &document.arena.records[option.id().index() + 1..option.record.end as usize];
        let weigh = |record| document.arena.weight(record, &document.html);
        let weight = if targets.is_empty() { 0 } else { copied.iter().map(weigh).sum() };
        for target in targets {
            let offset = target.offset() as u64;
            allowance = allowance.checked_sub(weight).ok_or(Error::TooManyCopies { offset })?;
            memory += weight + copied.len() * reorder::NODE_COST;
            if memory > max_memory {
                return Err(Error::TreeTooLarge { offset, limit: max_memory });
            }
            jobs.push((option.id(), target.id()));
        }
    }
    let mut moves = Vec::new();
    for (option, target) in jobs {
        let children: Vec<_> = document.at(target.0).children().map(Node::id).collect();
        copy_children(document, option, target);
        let after = document.node_count() as u32 - 1;
        for child in children {
            // An option that is closed later replaces the children. An earlier one precedes them.
            if option > target {
                document.remove(child);
            } else {
                let place = Place::In(target.0);
                moves.push(Move { after, node: child.0, place });
            }
        }
    }
    reorder(&mut document.arena, &moves, &document.html);
    document.arena.link();
    Ok(())
}

/// Each `select` that is in no `select`, `option` or `selectedcontent`, which would disable its own.
fn outermost_selects<'d>(document: &'d Document) -> Vec<Node<'d>> {
    let mut selects = Vec::new();
    // How many of those are open: in the document, and in each template that is being walked.
    let mut open = vec![0];
    for edge in document.root().traverse().with_templates() {
        let (Edge::Open(node) | Edge::Close(node)) = edge;
        let opens = matches!(edge, Edge::Open(_));
        let disablers = [Element::Select, Element::Option, Element::Selectedcontent];
        if node.kind() == NodeKind::Fragment {
            if opens { open.push(0) } else { _ = open.pop() }
        } else if disablers.into_iter().any(|element| node.is_html(element))
            && let Some(count) = open.last_mut()
        {
            if *count == 0 && node.is_html(Element::Select) {
                selects.push(node);
            }
            *count += if opens { 1 } else { -1 };
        }
    }
    selects
}

/// Whether a `size`, read as a non-negative integer, makes its `select` a list box.
fn is_over_one(size: &str) -> bool {
    let size = size.trim_ascii_start();
    let number = size.strip_prefix('+').unwrap_or(size).trim_start_matches('0');
    !matches!(number.split(|it: char| !it.is_ascii_digit()).next(), Some("" | "1"))
}

/// The selected option of a `select` that is not `multiple`.
#[cfg(feature = "select")]
pub(super) fn selected_option(select: Node<'_>) -> Option<Node<'_>> {
    Parts::of(select).option
}

fn copy_children(document: &mut Document, option: NodeId, target: NodeId) {
    let arena = &mut document.arena;
    let shift = arena.records.len() as u32 - (option.0 + 1);
    for index in option.0 + 1..arena.records[option.index()].end {
        let mut copy = arena.records[index as usize];
        copy.parent = if copy.parent == option.0 { target.0 } else { copy.parent + shift };
        copy.marks.add(Marks::COPY);
        if (copy.class, copy.form) == (Class::Text, Data::Stored) {
            let text = arena.strings[copy.data as usize].clone();
            arena.store(&mut copy, text);
        }
        arena.push(copy);
    }
}

/// Of one `select`: the selected option, and the enabled `selectedcontent` elements.
#[derive(Default)]
struct Parts<'d> {
    option: Option<Node<'d>>,
    targets: Vec<Node<'d>>,
}

impl<'d> Parts<'d> {
    fn of(select: Node<'d>) -> Self {
        let has = |node: Node, name| node.attribute(name).is_some();
        let mut parts = Self::default();
        if has(select, "multiple") {
            return parts;
        }
        let shows_one = !select.attribute("size").is_some_and(|size| is_over_one(&size));
        // How many `optgroup`s are open, how many of them are disabled, and how many `datalist`s.
        let (mut groups, mut disabled, mut lists) = (0, 0, 0);
        let mut edges = select.traverse();
        edges.next();
        while let Some(edge) = edges.next() {
            let (node, step) = match edge {
                Edge::Open(node) => (node, 1),
                Edge::Close(node) => (node, -1),
            };
            match node.element() {
                element if !node.is_html(element) => {}
                Element::Optgroup => {
                    groups += step;
                    disabled += step * i32::from(has(node, "disabled"));
                }
                Element::Datalist => lists += step,
                Element::Option | Element::Select | Element::Selectedcontent if step > 0 => {
                    edges.skip_children();
                    if node.element() == Element::Selectedcontent {
                        parts.targets.push(node);
                    } else if node.element() == Element::Option && groups <= 1 && lists == 0 {
                        let is_default = shows_one && disabled == 0 && !has(node, "disabled");
                        if has(node, "selected") || is_default && parts.option.is_none() {
                            parts.option = Some(node);
                        }
                    }
                }
                _ => {}
            }
        }
        parts
    }
}
