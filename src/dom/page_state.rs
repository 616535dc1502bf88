//! What selectors have worked out about a whole page. The document keeps it until a node is removed,
//! so that a search of each row of a table does not read the page again.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

#[derive(Clone, Default)]
pub(super) struct PageState {
    pub forms: OnceLock<FormStates>,
    /// The language that a `meta` gives to the whole page.
    pub language: OnceLock<Option<Box<str>>>,
}

/// For each form control, by its index.
pub(super) type FormStates = FxHashMap<u32, Option<FormState>>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum FormState {
    /// The last checked radio button of its group, or a selected option.
    Checked,
    /// A radio button of a group in which none is checked.
    InUncheckedGroup,
    /// The first submit button of its form.
    DefaultButton,
}
