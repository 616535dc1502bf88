//! What selectors ask of a whole page. The document keeps it until a node is removed, so that a
//! search of each row of a table does not read the page again.

use std::borrow::Cow;
use std::sync::OnceLock;

use super::forms::{FormState, Forms};
use super::language;
use crate::dom::{Node, NodeKind};

#[derive(Clone, Default)]
pub(in crate::dom) struct PageState {
    forms: OnceLock<Forms>,
    language: OnceLock<Option<Box<str>>>,
}

pub(super) fn form_state(control: Node) -> Option<FormState> {
    let document = control.document();
    document.page_state.forms.get_or_init(|| Forms::of(document)).state(control)
}

/// The language of a node that does not inherit it.
pub(super) fn own_language(node: Node<'_>) -> Option<Cow<'_, str>> {
    if node.kind() != NodeKind::Document {
        return language::declared(node);
    }
    let pragma = node.document().page_state.language.get_or_init(|| language::of_pragma(node));
    pragma.as_deref().map(Cow::Borrowed)
}
