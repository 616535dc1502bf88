//! From Servo's components to conditions.

use selectors::attr::{
    AttrSelectorOperator as Operator, ParsedAttrSelectorOperation, ParsedCaseSensitivity,
};
use selectors::parser::{Combinator, Component, Selector};

use super::attribute::{AttributeTest, IgnoresCase, Value};
use super::condition::{Axis, Compound, Condition};
use super::error::{self, SelectorError};
use super::grammar::{Grammar, Text};
use super::memo::Question;
use super::pseudo_class::Meaning;
use crate::Namespace;
use crate::dom::Element;

// Parsing and matching recurse this deep.
const MAX_BRACKETS: usize = 32;
const MAX_COMBINATORS: usize = 256;

pub(super) fn compile(css: &str) -> Result<Vec<Compound>, SelectorError> {
    // Servo has a limit too, but inside `:is()` it drops the error, and the selector matches nothing.
    let too_deep = error::tokens(css).find(|token| token.depth > MAX_BRACKETS);
    if let Some(token) = too_deep {
        let cause = format!("brackets nest deeper than the limit of {MAX_BRACKETS}");
        return Err(SelectorError::new(css, token.offset, cause));
    }
    if let Some(error) = error::unsupported(css) {
        return Err(error);
    }
    let list = Grammar::Public.parse(css).map_err(|failure| SelectorError::locate(css, failure))?;
    Compiler::default().list(list.slice()).ok_or_else(|| {
        let cause = format!("it chains more than the limit of {MAX_COMBINATORS} combinators");
        SelectorError::new(css, 0, cause)
    })
}

/// Its methods give `None` for a selector with too many combinators.
#[derive(Default)]
struct Compiler {
    questions: u32,
    /// How many combinators lead to the compound that is being compiled.
    depth: usize,
}

impl Compiler {
    fn question(&mut self) -> Question {
        self.questions += 1;
        Question(self.questions)
    }

    fn list(&mut self, list: &[Selector<Grammar>]) -> Option<Vec<Compound>> {
        let chain =
            |selector: &Selector<Grammar>| self.chain(&mut selector.iter_raw_match_order(), false);
        list.iter().map(chain).collect()
    }

    /// Compiles the compound that `components` start with. Whatever follows its combinator becomes
    /// one of its conditions. Components come from right to left, except in the argument of
    /// `:has()`, where `forward` is true.
    fn chain(
        &mut self,
        components: &mut dyn Iterator<Item = &Component<Grammar>>,
        forward: bool,
    ) -> Option<Compound> {
        let mut compound = Compound::default();
        while let Some(component) = components.next() {
            match component {
                Component::LocalName(name) => {
                    let element = match Element::named(&name.lower_name.0) {
                        Element::Other | Element::ForeignObject => {
                            compound.conditions.push(Condition::Name(name.lower_name.0.clone()));
                            Element::Other
                        }
                        element => element,
                    };
                    compound.element = Some(element);
                }
                Component::Combinator(_) if self.depth == MAX_COMBINATORS => return None,
                Component::Combinator(combinator) => {
                    self.depth += 1;
                    let rest = Box::new(self.chain(components, forward)?);
                    self.depth -= 1;
                    compound.conditions.push(match axis(*combinator, forward) {
                        Some(axis) => Condition::Related(axis, rest, self.question()),
                        None => Condition::NEVER,
                    });
                }
                Component::ExplicitUniversalType
                | Component::ExplicitAnyNamespace
                | Component::RelativeSelectorAnchor => {}
                _ => compound.conditions.push(self.condition(component)?),
            }
        }
        compound.conditions.sort_by_key(Condition::cost);
        Some(compound)
    }

    fn condition(&mut self, component: &Component<Grammar>) -> Option<Condition> {
        let attribute = |name, in_any_namespace, value| {
            Condition::Attribute(AttributeTest::new(name, in_any_namespace, value))
        };
        let identifier = |operator, text: &Text| {
            Some(Value { operator, text: text.0.clone(), ignores_case: IgnoresCase::InQuirksMode })
        };
        Some(match component {
            Component::ID(id) => attribute("id", false, identifier(Operator::Equal, id)),
            Component::Class(it) => attribute("class", false, identifier(Operator::Includes, it)),
            Component::AttributeInNoNamespaceExists { local_name_lower: name, .. } => {
                attribute(&name.0, false, None)
            }
            Component::AttributeInNoNamespace {
                local_name,
                operator,
                value: text,
                case_sensitivity,
            } => attribute(&local_name.0, false, Some(value(*operator, text, *case_sensitivity))),
            Component::AttributeOther(other) => {
                let value = match &other.operation {
                    ParsedAttrSelectorOperation::Exists => None,
                    ParsedAttrSelectorOperation::WithValue {
                        operator,
                        case_sensitivity,
                        value: text,
                    } => Some(value(*operator, text, *case_sensitivity)),
                };
                attribute(&other.local_name_lower.0, other.namespace.is_some(), value)
            }
            Component::Namespace(prefix, _) if &*prefix.0 == "svg" => {
                Condition::Namespace(Namespace::Svg)
            }
            Component::Namespace(..) => Condition::Namespace(Namespace::Html),
            Component::Root => Condition::Root,
            Component::Scope => Condition::Scope,
            Component::Empty => Condition::Empty,
            Component::Is(list) | Component::Where(list) => {
                Condition::Any(self.list(list.slice())?)
            }
            Component::Negation(list) => Condition::Not(self.list(list.slice())?),
            Component::Has(list) => {
                let selectors = list.iter().map(|it| it.selector.iter_raw_parse_order_from(0));
                Condition::Any(
                    selectors.map(|mut it| self.chain(&mut it, true)).collect::<Option<_>>()?,
                )
            }
            Component::Nth(nth) => Condition::Nth(*nth, Vec::new(), self.question()),
            Component::NthOf(of) => {
                Condition::Nth(*of.nth_data(), self.list(of.selectors())?, self.question())
            }
            Component::NonTSPseudoClass(class) => self.pseudo_class(&class.meaning)?,
            // Pseudo-elements, shadow trees, `|name`, and the invalid selectors that `:is()` allows.
            _ => Condition::NEVER,
        })
    }

    fn pseudo_class(&mut self, meaning: &Meaning) -> Option<Condition> {
        Some(match meaning {
            Meaning::Never => Condition::NEVER,
            Meaning::Selector(css) => {
                let list = Grammar::Definition.parse(css).expect("each definition is tested");
                Condition::Any(self.list(list.slice())?)
            }
            Meaning::Form(state) => Condition::Form(*state),
            Meaning::Language(ranges) => Condition::Language(ranges.clone(), self.question()),
            Meaning::RightToLeft => Condition::RightToLeft(self.question()),
            Meaning::Editable => Condition::Editable(self.question()),
            Meaning::CustomName => Condition::CustomName,
        })
    }
}

/// `None` for the combinator that Servo puts before a pseudo-element.
fn axis(combinator: Combinator, forward: bool) -> Option<Axis> {
    let (back, ahead) = match combinator {
        Combinator::Child => (Axis::Parent, Axis::Child),
        Combinator::Descendant => (Axis::Ancestor, Axis::Descendant),
        Combinator::NextSibling => (Axis::Previous, Axis::Next),
        Combinator::LaterSibling => (Axis::Earlier, Axis::Later),
        Combinator::PseudoElement | Combinator::SlotAssignment | Combinator::Part => return None,
    };
    Some(if forward { ahead } else { back })
}

fn value(operator: Operator, text: &Text, case: ParsedCaseSensitivity) -> Value {
    use ParsedCaseSensitivity::*;
    let ignores_case = match case {
        CaseSensitive | ExplicitCaseSensitive => IgnoresCase::Never,
        AsciiCaseInsensitive => IgnoresCase::Always,
        AsciiCaseInsensitiveIfInHtmlElementInHtmlDocument => IgnoresCase::OnHtml,
    };
    Value { operator, text: text.0.clone(), ignores_case }
}
