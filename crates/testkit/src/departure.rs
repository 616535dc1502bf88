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
    /// A breakout tag does not stop at an `annotation-xml` that holds HTML:
    /// `<math><annotation-xml encoding=text/html><svg><br>` closes it.
    BreakoutPassesAnnotation,
    /// It overlooks a `thead` that has no `table` around it: in `<template><thead><svg></table>`,
    /// the end tag closes nothing.
    LoneTheadOverlooked,
    /// In a fragment, an end tag that passes only foreign elements never reaches the rules for
    /// HTML, so a closed formatting element stays in the list.
    EndTagStopsAtRoot,
}

const BREAKOUT: &str = "b big blockquote body br center code dd div dl dt em embed font h1 h2 h3 h4 \
    h5 h6 head hr i img li listing menu meta nobr ol p pre ruby s small span strong strike sub sup \
    table tt u ul var";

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

pub(crate) fn find(
    token: &Plain,
    before: &[Handle],
    after: &[Handle],
    is_fragment: bool,
) -> Option<Departure> {
    let (Plain::StartTag(tag, ..) | Plain::EndTag(tag)) = token else { return None };
    let closed = before.iter().filter(|node| !after.iter().any(|kept| Rc::ptr_eq(node, kept)));
    let holds_html = |node: &Handle| {
        matches!(node.data, NodeData::Element { mathml_annotation_xml_integration_point: true, .. })
    };
    let is_start = matches!(token, Plain::StartTag(..));
    let breaks_out =
        if is_start { BREAKOUT.split(' ').any(|it| it == tag) } else { tag == "p" || tag == "br" };
    if breaks_out && closed.clone().any(holds_html) {
        return Some(Departure::BreakoutPassesAnnotation);
    }
    let is_html = |node: &Handle, names: &[&str]| {
        name(node).is_some_and(|name| name.ns == ns!(html) && names.contains(&&*name.local))
    };
    let sections = ["caption", "col", "colgroup", "tbody", "tfoot", "thead"];
    let ends_section = if is_start { sections.contains(&&**tag) } else { tag == "table" };
    // After the document and the root.
    let open = after.get(2..).unwrap_or_default();
    let lone_thead = |at: usize| {
        is_html(&after[at + 1], &["template", "html"])
            && before.iter().any(|node| Rc::ptr_eq(node, &open[at]))
    };
    if ends_section && (0..open.len()).any(|at| is_html(&open[at], &["thead"]) && lone_thead(at)) {
        return Some(Departure::LoneTheadOverlooked);
    }
    let is_foreign = |node: &Handle| name(node).is_some_and(|name| name.ns != ns!(html));
    let listed_not_open = open.iter().filter(|node| is_html(node, &[tag])).count() == 1;
    if is_fragment
        && !is_start
        && before.len() == after.len()
        && open.first().is_some_and(is_foreign)
        && listed_not_open
        && (BREAKOUT.split(' ').any(|it| it == tag) || tag == "a")
    {
        return Some(Departure::EndTagStopsAtRoot);
    }
    let table =
        ["caption", "col", "colgroup", "table", "tbody", "td", "tfoot", "th", "thead", "tr"];
    if table.contains(&&**tag) || tag == "template" || tag == "frameset" {
        // These close SVG and MathML in the standard too.
        return None;
    }
    let closed: Vec<&QualName> = closed.filter_map(name).collect();
    // The rules for foreign content close no HTML element.
    if !closed.iter().any(|name| name.ns == ns!(html)) {
        return None;
    }
    // Seen through `annotation-xml`, a `select` or `ruby` makes these tags close what is open.
    let seeker = match &**tag {
        "option" | "optgroup" | "hr" => "select",
        "rb" | "rp" | "rt" | "rtc" => "ruby",
        _ => "",
    };
    let is_annotation = |node: &Handle| name(node).is_some_and(|it| &*it.local == "annotation-xml");
    if is_start && open.iter().skip_while(|node| !is_html(node, &[seeker])).any(is_annotation) {
        return Some(Departure::AnnotationNoScope);
    }
    closed.iter().rev().find_map(|name| match (&name.ns, &*name.local) {
        (&ns!(svg), "foreignObject" | "desc" | "title")
        | (&ns!(mathml), "mi" | "mo" | "mn" | "ms" | "mtext") => Some(Departure::ForeignNotSpecial),
        (&ns!(mathml), "annotation-xml") => Some(Departure::AnnotationNoScope),
        _ => None,
    })
}
