//! Recognises the moment at which html5ever 0.40.1's tree builder leaves the standard, from what
//! one token does to its stack of open elements.

use std::cell::RefCell;
use std::rc::Rc;

use html5ever::tree_builder::{Tracer, TreeBuilder};
use html5ever::{QualName, ns};
use markup5ever_rcdom::{Handle, NodeData, RcDom};

use crate::plain::Plain;

/// A known way in which html5ever differs from the standard.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Departure {
    /// Its special elements lack those of SVG and MathML: `<g><td><svg><desc></g>` closes `desc`.
    ForeignNotSpecial,
    /// Its scopes lack `annotation-xml`: `<div><math><annotation-xml></div>` closes it.
    AnnotationNoScope,
}

struct Handles(RefCell<Vec<Handle>>);

impl Tracer for Handles {
    type Handle = Handle;

    fn trace_handle(&self, node: &Handle) {
        self.0.borrow_mut().push(node.clone());
    }
}

/// The open elements, outermost first, and then the builder's other handles, which are HTML
/// elements or a fragment's context.
pub(crate) fn snapshot(builder: &TreeBuilder<Handle, RcDom>) -> Vec<Handle> {
    let handles = Handles(RefCell::default());
    builder.trace_handles(&handles);
    handles.0.into_inner()
}

fn name(node: &Handle) -> Option<&QualName> {
    match &node.data {
        NodeData::Element { name, .. } => Some(name),
        _ => None,
    }
}

pub(crate) fn find(token: &Plain, before: &[Handle], after: &[Handle]) -> Option<Departure> {
    let (Plain::StartTag(tag, ..) | Plain::EndTag(tag)) = token else { return None };
    let table =
        ["caption", "col", "colgroup", "table", "tbody", "td", "tfoot", "th", "thead", "tr"];
    if table.contains(&&**tag) || tag == "template" || tag == "frameset" {
        // These close SVG and MathML in the standard too.
        return None;
    }
    let closed = before.iter().filter(|node| !after.iter().any(|kept| Rc::ptr_eq(node, kept)));
    let closed: Vec<&QualName> = closed.filter_map(name).collect();
    // The rules for foreign content close no HTML element.
    if !closed.iter().any(|name| name.ns == ns!(html)) {
        return None;
    }
    closed.iter().rev().find_map(|name| match (&name.ns, &*name.local) {
        (&ns!(svg), "foreignObject" | "desc" | "title")
        | (&ns!(mathml), "mi" | "mo" | "mn" | "ms" | "mtext") => Some(Departure::ForeignNotSpecial),
        (&ns!(mathml), "annotation-xml") => Some(Departure::AnnotationNoScope),
        _ => None,
    })
}
