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
    /// A tag that breaks out of foreign content does not stop at an `annotation-xml` that holds
    /// HTML: `<math><annotation-xml encoding=text/html><svg><br>` closes it.
    BreakoutPassesAnnotation,
    /// It overlooks a `thead` that has no `table` around it: in `<template><thead><svg></table>`,
    /// the end tag closes nothing.
    LoneTheadOverlooked,
    /// In a fragment, an end tag that passes only foreign elements never reaches the rules for
    /// HTML, so a closed formatting element stays in the list, and the form element pointer stays set.
    EndTagStopsAtRoot,
    /// It has the older rules for a `form` in a template: it ignores the one of
    /// `<template><table><form>`, and keeps a form element pointer in a template's fragment.
    FormInTemplate,
    /// It keeps an `input` in the fragment of a `select`.
    InputInSelectFragment,
    /// White space between the parts of a table reopens formatting if their parent is a template:
    /// `<template><tr></tr><p><b></p> `.
    TemplateTextNotTableText,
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

fn is_html(node: &Handle, names: &[&str]) -> bool {
    name(node).is_some_and(|name| name.ns == ns!(html) && names.contains(&&*name.local))
}

fn is_annotation(name: &QualName) -> bool {
    name.ns == ns!(mathml) && &*name.local == "annotation-xml"
}

fn is_integration_point(name: &QualName) -> bool {
    matches!(
        (&name.ns, &*name.local),
        (&ns!(svg), "foreignObject" | "desc" | "title")
            | (&ns!(mathml), "mi" | "mo" | "mn" | "ms" | "mtext")
    )
}

/// Whether html5ever's search for an element in scope ends here.
fn ends_scope(node: &Handle) -> bool {
    let html =
        ["applet", "caption", "marquee", "object", "select", "table", "td", "template", "th"];
    is_html(node, &html) || name(node).is_some_and(is_integration_point)
}

fn holds_table_parts(node: &Handle) -> bool {
    let NodeData::Element { template_contents, .. } = &node.data else { return false };
    let parts = ["caption", "colgroup", "tbody", "td", "tfoot", "th", "thead", "tr"];
    let holds = |content: &Handle| content.children.borrow().iter().any(|it| is_html(it, &parts));
    template_contents.borrow().as_ref().is_some_and(holds)
}

fn is_breakout(tag: &str) -> bool {
    BREAKOUT.split(' ').any(|it| it == tag)
}

/// The departure that `token` met, from the [`snapshot`]s around it.
pub(crate) fn find(
    token: &Plain,
    before: &[Handle],
    after: &[Handle],
    context: Option<&str>,
) -> Option<Departure> {
    if let Plain::Character(text) = token {
        let is_space = text.trim_ascii().is_empty();
        let reopens = after.len() > before.len() && before.iter().any(holds_table_parts);
        return (is_space && reopens).then_some(Departure::TemplateTextNotTableText);
    }
    let (Plain::StartTag(tag, ..) | Plain::EndTag(tag)) = token else { return None };
    let step = Step { tag, is_start: matches!(token, Plain::StartTag(..)), before, after };
    if step.breaks_out_of_annotation() {
        Some(Departure::BreakoutPassesAnnotation)
    } else if step.leaves_lone_thead() {
        Some(Departure::LoneTheadOverlooked)
    } else if tag == "form"
        && (context == Some("template") || before.iter().any(|node| is_html(node, &["template"])))
    {
        Some(Departure::FormInTemplate)
    } else if tag == "input" && step.is_start && context == Some("select") {
        Some(Departure::InputInSelectFragment)
    } else if context.is_some() && step.leaves_formatting_listed() {
        Some(Departure::EndTagStopsAtRoot)
    } else {
        let across = step.looks_across_annotation(context.is_some());
        step.reaches_through_foreign().or(across.then_some(Departure::AnnotationNoScope))
    }
}

/// A tag, and what it did to the builder's handles.
struct Step<'a> {
    tag: &'a str,
    is_start: bool,
    before: &'a [Handle],
    after: &'a [Handle],
}

impl Step<'_> {
    fn closed(&self) -> impl DoubleEndedIterator<Item = &Handle> {
        // A formatting element is there twice while it is both open and listed.
        let count = |all: &[Handle], node| all.iter().filter(|it| Rc::ptr_eq(it, node)).count();
        self.before.iter().filter(move |node| count(self.after, node) < count(self.before, node))
    }

    /// The handles after the document and the root.
    fn open(&self) -> &[Handle] {
        self.after.get(2..).unwrap_or_default()
    }

    fn breaks_out_of_annotation(&self) -> bool {
        let holds_html = |node: &Handle| {
            matches!(
                node.data,
                NodeData::Element { mathml_annotation_xml_integration_point: true, .. }
            )
        };
        let breaks_out =
            if self.is_start { is_breakout(self.tag) } else { matches!(self.tag, "p" | "br") };
        breaks_out && self.closed().any(holds_html)
    }

    /// Whether the tag looks for an element in scope, and only an `annotation-xml` hides it. Most
    /// such tags close the `annotation-xml`, which [`Self::reaches_through_foreign`] sees.
    fn looks_across_annotation(&self, has_context: bool) -> bool {
        let formatting = "a b big code em font i nobr s small strike strong tt u";
        let sought = match (self.is_start, self.tag) {
            (true, "option" | "optgroup" | "hr") => "select",
            (true, "rb" | "rp" | "rt" | "rtc") => "ruby",
            (true, "table") => "p",
            (false, "body" | "html") => "body",
            (true, "a" | "nobr") | (false, "form") => self.tag,
            (false, tag) if formatting.split(' ').any(|it| it == tag) => tag,
            _ => return false,
        };
        let before = &self.before[..self.before.len() - usize::from(has_context)];
        let Some(found) = before.iter().rfind(|it| is_html(it, &[sought])) else { return false };
        let inside = || before.iter().skip_while(|it| !Rc::ptr_eq(it, found)).skip(1);
        // A tag that breaks out may close an `annotation-xml` before it looks.
        let is_open = |node: &Handle| self.after.iter().any(|it| Rc::ptr_eq(it, node));
        let has_looked = |node: &Handle| match sought {
            "p" => {
                let children = node.children.borrow();
                !is_open(found) && children.iter().filter_map(name).any(|it| it.ns == ns!(html))
            }
            _ => is_open(node),
        };
        !inside().any(ends_scope)
            && inside().any(|node| name(node).is_some_and(is_annotation) && has_looked(node))
    }

    fn leaves_lone_thead(&self) -> bool {
        let sections = ["caption", "col", "colgroup", "tbody", "tfoot", "thead"];
        let ends_section =
            if self.is_start { sections.contains(&self.tag) } else { self.tag == "table" };
        ends_section
            && self.after.iter().skip(1).zip(self.open()).any(|(parent, node)| {
                is_html(node, &["thead"])
                    && is_html(parent, &["template", "html"])
                    && self.before.iter().any(|earlier| Rc::ptr_eq(earlier, node))
            })
    }

    fn leaves_formatting_listed(&self) -> bool {
        !self.is_start
            && self.before.len() == self.after.len()
            && self.open().first().and_then(name).is_some_and(|name| name.ns != ns!(html))
            && self.open().iter().any(|node| is_html(node, &[self.tag]))
            && (is_breakout(self.tag) || matches!(self.tag, "a" | "form"))
    }

    /// Whether the rules for HTML saw past an element that should have stopped them.
    fn reaches_through_foreign(&self) -> Option<Departure> {
        // These close SVG and MathML in the standard too.
        let closers = "caption col colgroup frameset table tbody td template tfoot th thead tr";
        // The rules for foreign content close no HTML element.
        if closers.split(' ').any(|it| it == self.tag)
            || !self.closed().filter_map(name).any(|name| name.ns == ns!(html))
        {
            return None;
        }
        self.closed().rev().filter_map(name).find_map(|name| {
            let special = is_integration_point(name).then_some(Departure::ForeignNotSpecial);
            special.or(is_annotation(name).then_some(Departure::AnnotationNoScope))
        })
    }
}
