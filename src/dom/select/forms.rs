//! The states of form controls that depend on other controls, as they are once a page has loaded.

use std::borrow::Cow;
use std::collections::HashMap;

use super::attribute::has_keyword;
use crate::Namespace;
use crate::dom::page_state::{FormState, FormStates};
use crate::dom::{Document, Edge, Element, Node, selected_content};

pub(super) fn state(control: Node) -> Option<FormState> {
    let document = control.document();
    *document.page_state.forms.get_or_init(|| Forms::of(document).0).get(&control.index)?
}

/// Gathers the state of every control of a document.
#[derive(Default)]
struct Forms(FormStates);

impl Forms {
    /// A template's content and a removed node are trees of their own.
    fn of(document: &Document) -> Self {
        let mut forms = Self::default();
        let nodes = (0..document.node_count() as u32).map(|index| document.at(index));
        nodes.filter(|node| node.parent().is_none()).for_each(|root| forms.read_tree(root));
        forms
    }

    fn read_tree(&mut self, root: Node) {
        let mut tree = Tree::default();
        for form in root.descendants().filter(|node| node.is_html(Element::Form)) {
            if let Some(id) = form.attribute("id") {
                tree.forms_by_id.entry(id).or_insert(form);
            }
        }
        for edge in root.traverse() {
            match edge {
                Edge::Open(node) | Edge::Close(node) if !node.is_html(node.element()) => {}
                Edge::Open(node) => match node.element() {
                    Element::Form => tree.open_forms.push(node),
                    Element::Select => tree.open_selects.push(Select::new(node)),
                    Element::Option => _ = self.0.insert(node.index, tree.option(node)),
                    Element::Input | Element::Button => {
                        _ = self.0.insert(node.index, tree.control(node))
                    }
                    _ => {}
                },
                Edge::Close(node) if node.element() == Element::Form => _ = tree.open_forms.pop(),
                Edge::Close(node) if node.element() == Element::Select => {
                    _ = tree.open_selects.pop()
                }
                Edge::Close(_) => {}
            }
        }
        for group in tree.radio_groups.values() {
            match group.iter().rfind(|radio| radio.attribute("checked").is_some()) {
                Some(radio) => _ = self.0.insert(radio.index, Some(FormState::Checked)),
                None => self
                    .0
                    .extend(group.iter().map(|it| (it.index, Some(FormState::InUncheckedGroup)))),
            }
        }
    }
}

/// A walk over one tree.
#[derive(Default)]
struct Tree<'d> {
    forms_by_id: HashMap<Cow<'d, str>, Node<'d>>,
    open_forms: Vec<Node<'d>>,
    open_selects: Vec<Select<'d>>,
    default_buttons: HashMap<Node<'d>, Node<'d>>,
    /// By form and name. A radio button without a name is a group by itself, so it is its own key.
    radio_groups: HashMap<(Option<Node<'d>>, Cow<'d, str>), Vec<Node<'d>>>,
}

enum Select<'d> {
    Multiple,
    Single(Option<Node<'d>>),
}

impl<'d> Select<'d> {
    fn new(select: Node<'d>) -> Self {
        match select.attribute("multiple") {
            Some(_) => Self::Multiple,
            None => Self::Single(selected_content::selected_option(select)),
        }
    }
}

impl<'d> Tree<'d> {
    fn option(&self, option: Node<'d>) -> Option<FormState> {
        let is_selected = match self.open_selects.last() {
            Some(Select::Single(selected)) => *selected == Some(option),
            _ => option.attribute("selected").is_some(),
        };
        is_selected.then_some(FormState::Checked)
    }

    /// A radio button's state is known only at the end.
    fn control(&mut self, control: Node<'d>) -> Option<FormState> {
        let form = match control.attribute("form") {
            Some(id) => self.forms_by_id.get(&id).copied(),
            None => self.open_forms.last().copied(),
        };
        let is = |kind| has_keyword(control, "type", kind);
        let submits = match control.element() {
            Element::Button => !is("button") && !is("reset"),
            _ if is("radio") => {
                let name = control.attribute("name").unwrap_or_default();
                let owner = if name.is_empty() { Some(control) } else { form };
                self.radio_groups.entry((owner, name)).or_default().push(control);
                false
            }
            _ => is("submit") || is("image"),
        };
        let is_default =
            submits && *self.default_buttons.entry(form?).or_insert(control) == control;
        is_default.then_some(FormState::DefaultButton)
    }
}

/// What a node's `contenteditable` says, unless it inherits.
pub(super) fn is_editable(node: Node) -> Option<bool> {
    node.namespace().filter(|&namespace| namespace == Namespace::Html)?;
    match &*node.attribute("contenteditable")?.to_ascii_lowercase() {
        "" | "true" | "plaintext-only" => Some(true),
        "false" => Some(false),
        _ => None,
    }
}
