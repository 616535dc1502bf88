//! A selector as conditions on one element.
//!
//! A combinator is a condition like any other: `ul > li` is an `li` whose parent is a `ul`, and
//! `ul:has(> li)` is a `ul` with a child that is an `li`.

use selectors::parser::NthSelectorData;

use super::attribute::AttributeTest;
use super::memo::Question;
use crate::Namespace;
use crate::dom::Element;
use crate::dom::page_state::FormState;

/// What one element must be.
#[derive(Default)]
pub(super) struct Compound {
    /// Tested first, since it costs one comparison.
    pub element: Option<Element>,
    /// In the order of their [cost](Condition::cost).
    pub conditions: Vec<Condition>,
}

pub(super) enum Condition {
    /// A name that has no [`Element`].
    Name(Box<str>),
    Namespace(Namespace),
    Attribute(AttributeTest),
    Root,
    Scope,
    Empty,
    /// An HTML element with a name that a script could define.
    CustomName,
    /// It matches one of these. With none, it is never true.
    Any(Vec<Compound>),
    Not(Vec<Compound>),
    /// An element on this axis matches.
    Related(Axis, Box<Compound>, Question),
    /// Its place among the siblings that match the list, or among all if that is empty.
    Nth(NthSelectorData, Vec<Compound>, Question),
    Form(FormState),
    Language(Box<[Box<str>]>, Question),
    RightToLeft(Question),
    /// `contenteditable` is on for it.
    Editable(Question),
}

#[derive(Clone, Copy)]
pub(super) enum Axis {
    Parent,
    Ancestor,
    Previous,
    Earlier,
    Child,
    Descendant,
    Next,
    Later,
}

impl Condition {
    pub(super) const NEVER: Self = Self::Any(Vec::new());

    /// A rank by which to order the tests: the element's own record is the cheapest to read, then
    /// its attributes, then other nodes.
    pub(super) fn cost(&self) -> u8 {
        match self {
            Self::Name(_) | Self::Namespace(_) | Self::Root | Self::Scope | Self::CustomName => 0,
            Self::Attribute(_) | Self::Empty => 1,
            Self::Related(Axis::Child | Axis::Descendant | Axis::Later, ..) => 3,
            _ => 2,
        }
    }
}

impl Compound {
    /// Marks each name that a match could have.
    pub(super) fn mark_names(&self, names: &mut [bool; 256]) {
        let list = self.conditions.iter().find_map(|condition| match condition {
            Condition::Any(list) => Some(list),
            _ => None,
        });
        match (self.element, list) {
            (Some(element), _) => names[element as usize] = true,
            (None, Some(list)) => list.iter().for_each(|compound| compound.mark_names(names)),
            (None, None) => names.fill(true),
        }
    }
}
