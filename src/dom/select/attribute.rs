//! [Attribute selectors](https://drafts.csswg.org/selectors/#attribute-selectors), and classes and ids,
//! which are tested in the same way.

use selectors::attr::{AttrSelectorOperator as Operator, CaseSensitivity};

use crate::Namespace;
use crate::dom::{Node, QuirksMode};

pub(super) struct AttributeTest {
    name: Box<str>,
    /// The qualified names that it has in a namespace, if the selector allows one: `[*|href]`.
    namespaced: Option<[String; 3]>,
    value: Option<Value>,
}

pub(super) struct Value {
    pub operator: Operator,
    pub text: Box<str>,
    pub ignores_case: IgnoresCase,
}

/// When ASCII case makes no difference to a value.
#[derive(Clone, Copy)]
pub(super) enum IgnoresCase {
    Never,
    Always,
    /// The [legacy attributes](https://html.spec.whatwg.org/multipage/semantics-other.html#case-sensitivity-of-selectors),
    /// such as `type`.
    OnHtml,
    /// Classes and ids.
    InQuirksMode,
}

impl AttributeTest {
    pub(super) fn new(name: &str, in_any_namespace: bool, value: Option<Value>) -> Self {
        let qualified = || ["xlink", "xml", "xmlns"].map(|prefix| format!("{prefix}:{name}"));
        Self { name: name.into(), namespaced: in_any_namespace.then(qualified), value }
    }

    #[inline]
    pub(super) fn matches(&self, node: Node) -> bool {
        let has = |name| {
            let accepts =
                |found: &str| self.value.as_ref().is_none_or(|it| it.accepts(found, node));
            node.attribute(name).is_some_and(|found| accepts(&found))
        };
        let local_name = |name| node.attribute_namespace(name).map(|(_, local)| local);
        let Some(namespaced) = &self.namespaced else {
            return has(&self.name) && local_name(&self.name).is_none();
        };
        has(&self.name) && local_name(&self.name).is_none_or(|local| local == &*self.name)
            || namespaced.iter().any(|name| local_name(name).is_some() && has(name))
    }
}

impl Value {
    #[inline]
    fn accepts(&self, found: &str, node: Node) -> bool {
        if found.len() < self.text.len() {
            return false;
        }
        let ignores_case = match self.ignores_case {
            IgnoresCase::Never => false,
            IgnoresCase::Always => true,
            IgnoresCase::OnHtml => node.namespace() == Some(Namespace::Html),
            IgnoresCase::InQuirksMode => node.document().quirks_mode() == QuirksMode::Quirks,
        };
        let case = match ignores_case {
            true => CaseSensitivity::AsciiCaseInsensitive,
            false => CaseSensitivity::CaseSensitive,
        };
        // Few lists of classes hold the name at all, and that is found out without splitting them.
        (self.operator != Operator::Includes || case.contains(found, &self.text))
            && self.operator.eval_str(found, &self.text, case)
    }
}

/// Whether the attribute `name` is `keyword`, in any case.
pub(super) fn has_keyword(element: Node, name: &str, keyword: &str) -> bool {
    element.attribute(name).is_some_and(|value| value.eq_ignore_ascii_case(keyword))
}
