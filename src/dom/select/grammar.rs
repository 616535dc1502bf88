//! What Servo's parser is told to accept, and the types that it fills.

use std::fmt;

use cssparser::{CowRcStr, ParseError, ToCss, serialize_identifier};
use selectors::parser::{self, ParseRelative, SelectorParseErrorKind};

use super::pseudo_class::{self, Meaning};

pub(super) type SelectorList = parser::SelectorList<Grammar>;
pub(super) type Failure = ParseError<Fault>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Grammar {
    Public,
    /// For the definitions of pseudo-classes. They have the prefixes `html|` and `svg|`, and
    /// pseudo-classes of their own, whose names start with `-`.
    Definition,
}

#[derive(Debug)]
pub(super) enum Fault {
    Syntax(SelectorParseErrorKind),
    /// A pseudo-class or pseudo-element, with its colons.
    Unknown(String),
}

impl From<SelectorParseErrorKind> for Fault {
    fn from(kind: SelectorParseErrorKind) -> Self {
        Self::Syntax(kind)
    }
}

impl Grammar {
    pub(super) fn parse(self, css: &str) -> Result<SelectorList, Failure> {
        SelectorList::parse(&self, &mut cssparser::Parser::new(css), ParseRelative::No)
    }
}

/// A name or a value.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Text(pub Box<str>);

impl From<&str> for Text {
    fn from(text: &str) -> Self {
        Self(text.into())
    }
}

/// Only Servo's Bloom filter reads it, which is not used.
impl precomputed_hash::PrecomputedHash for Text {
    fn precomputed_hash(&self) -> u32 {
        0
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct PseudoClass {
    name: Text,
    pub meaning: Meaning,
}

impl parser::NonTSPseudoClass for PseudoClass {
    fn is_active_or_hover(&self) -> bool {
        matches!(&*self.name.0, "active" | "hover")
    }

    fn is_user_action_state(&self) -> bool {
        self.is_active_or_hover() || self.name.0.starts_with("focus")
    }
}

/// A pseudo-element is valid, and matches nothing.
impl parser::PseudoElement for Text {}

#[rustfmt::skip]
const PSEUDO_ELEMENTS: &[&str] = &[
    "after", "backdrop", "before", "checkmark", "cue", "details-content", "file-selector-button",
    "first-letter", "first-line", "grammar-error", "marker", "picker-icon", "placeholder",
    "selection", "spelling-error", "target-text", "view-transition",
];

// Servo asks for these two, for its `Debug` output.
impl ToCss for Text {
    fn to_css<W: fmt::Write>(&self, out: &mut W) -> fmt::Result {
        serialize_identifier(&self.0, out)
    }
}

impl ToCss for PseudoClass {
    fn to_css<W: fmt::Write>(&self, out: &mut W) -> fmt::Result {
        write!(out, ":{}", self.name.0)
    }
}

impl parser::SelectorImpl for Grammar {
    type ExtraMatchingData<'a> = ();
    type AttrValue = Text;
    type Identifier = Text;
    type LocalName = Text;
    type NamespaceUrl = Text;
    type NamespacePrefix = Text;
    type BorrowedNamespaceUrl = Text;
    type BorrowedLocalName = Text;
    type NonTSPseudoClass = PseudoClass;
    type PseudoElement = Text;
}

fn unknown(colons: &str, name: &str) -> Failure {
    ParseError::custom(Fault::Unknown(format!("{colons}{name}")))
}

impl<'i> parser::Parser<'i> for Grammar {
    type Impl = Self;
    type Error = Fault;

    fn parse_slotted(&self) -> bool {
        true
    }

    fn parse_part(&self) -> bool {
        true
    }

    fn parse_host(&self) -> bool {
        true
    }

    fn parse_nth_child_of(&self) -> bool {
        true
    }

    fn parse_is_and_where(&self) -> bool {
        true
    }

    fn parse_has(&self) -> bool {
        true
    }

    fn allow_forgiving_selectors(&self) -> bool {
        *self == Self::Public
    }

    fn namespace_for_prefix(&self, prefix: &Text) -> Option<Text> {
        (*self == Self::Definition).then(|| prefix.clone())
    }

    fn parse_non_ts_pseudo_class(&self, name: CowRcStr<'i>) -> Result<PseudoClass, Failure> {
        let name = name.to_ascii_lowercase();
        let is_visible = *self == Self::Definition || !name.starts_with('-');
        match pseudo_class::named(&name).filter(|_| is_visible) {
            Some(meaning) => Ok(PseudoClass { name: Text(name.into()), meaning }),
            None => Err(unknown(":", &name)),
        }
    }

    fn parse_non_ts_functional_pseudo_class(
        &self,
        name: CowRcStr<'i>,
        arguments: &mut cssparser::Parser<'i>,
        _after_part: bool,
    ) -> Result<PseudoClass, Failure> {
        let name = name.to_ascii_lowercase();
        let meaning = match &*name {
            "lang" => {
                let ranges = arguments.parse_comma_separated(|range| {
                    Ok::<_, Failure>(Box::from(&**range.expect_ident_or_string()?))
                });
                Meaning::Language(ranges?.into())
            }
            "dir" => pseudo_class::direction(&arguments.expect_ident()?.to_ascii_lowercase()),
            "state" => arguments.expect_ident().map(|_| Meaning::Never)?,
            _ => return Err(unknown(":", &format!("{name}()"))),
        };
        Ok(PseudoClass { name: Text(name.into()), meaning })
    }

    fn parse_pseudo_element(&self, name: CowRcStr<'i>) -> Result<Text, Failure> {
        let name = name.to_ascii_lowercase();
        match PSEUDO_ELEMENTS.contains(&&*name) || name.starts_with("-webkit-") {
            true => Ok(Text(name.into())),
            false => Err(unknown("::", &name)),
        }
    }

    fn parse_functional_pseudo_element(
        &self,
        name: CowRcStr<'i>,
        _arguments: &mut cssparser::Parser<'i>,
    ) -> Result<Text, Failure> {
        Err(unknown("::", &format!("{}()", name.to_ascii_lowercase())))
    }
}
