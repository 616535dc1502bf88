//! How each element is drawn: by the standard's
//! [style sheet](https://html.spec.whatwg.org/multipage/rendering.html), and by its own attributes.

use tagsift::Namespace;
use tagsift::dom::{Element, Node, NodeKind};

use crate::style::{Display, Style, WhiteSpace};

/// What parts the next word from the last. Of several gaps in a row, the widest stays.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
// As a byte it is loaded as a word, which stalls behind the last store: a fifth of the walk's time.
#[repr(u32)]
pub(crate) enum Gap {
    #[default]
    None,
    /// A space between two numbers, as in `<sup>1</sup>2`, and otherwise nothing.
    Digits,
    /// Also a space between a number and a sign, as in `10<sup>-4</sup>`.
    Signs,
    /// A space before a word, or between a number and one with a sign. Nothing before punctuation.
    Letters,
    Space,
    Line,
}

impl Gap {
    /// Whether anything is written between these two texts. Markup may cut `after` anywhere, so its
    /// end says nothing.
    pub(crate) fn parts(self, before: &str, after: &str) -> bool {
        let (Some(last), Some(first)) = (before.chars().next_back(), after.chars().next()) else {
            return false;
        };
        let unsigned = || after.strip_prefix(['+', '-', '−']).filter(|_| last.is_numeric());
        match self {
            Self::None => false,
            Self::Digits => last.is_numeric() && first.is_numeric(),
            Self::Signs => last.is_numeric() && first.is_numeric() || unsigned().is_some(),
            Self::Letters => {
                !last.is_whitespace() && first.is_alphanumeric()
                    || unsigned().is_some_and(|rest| rest.starts_with(char::is_numeric))
            }
            Self::Space | Self::Line => true,
        }
    }

    /// The gap after an element that has this one before it. In `CO<sub>2</sub>-free`, what looks like
    /// a sign is a hyphen.
    #[inline(always)]
    pub(crate) fn at_end(self) -> Self {
        if self == Self::Signs { Self::Digits } else { self }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Content {
    Shown,
    /// By an attribute, which a script may change.
    Hidden,
    /// The element is drawn as a box, and its content is only for old browsers.
    Fallback,
    /// Not for readers: scripts, titles, ruby readings and the like.
    Unread,
    LineBreak,
    Template,
    Slot,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Look {
    /// Before the element, and as [`Gap::at_end`] says, after it.
    pub gap: Gap,
    /// The least gap around each child.
    pub child_gap: Gap,
    pub content: Content,
    /// This and `is_visible` are inherited where they are `None`.
    pub white_space: Option<WhiteSpace>,
    pub is_visible: Option<bool>,
}

const fn look(gap: Gap, content: Content) -> Look {
    Look { gap, child_gap: Gap::None, content, white_space: None, is_visible: None }
}

const INLINE: Look = look(Gap::None, Content::Shown);
/// Controls and embedded content are drawn apart from their neighbours, so they part words.
const BOX: Look = look(Gap::Space, Content::Shown);
const BLOCK: Look = look(Gap::Line, Content::Shown);
const RAISED: Look = look(Gap::Signs, Content::Shown);
const UNREAD: Look = look(Gap::None, Content::Unread);

#[rustfmt::skip]
static HTML: [Look; 256] = {
    use Element::*;
    let groups: &[(Look, &[Element])] = &[
        (BLOCK, &[
            Address, Article, Aside, Blockquote, Body, Caption, Center, Dd, Details, Dialog, Dir, Div,
            Dl, Dt, Fieldset, Figcaption, Figure, Footer, Form, H1, H2, H3, H4, H5, H6, Header, Hgroup,
            Hr, Html, Legend, Li, Main, Menu, Nav, Ol, Optgroup, Option, P, Search, Section, Select,
            Summary, Table, Td, Th, Tr, Ul,
        ]),
        (Look { white_space: Some(WhiteSpace::Keep), ..BLOCK }, &[Listing, Plaintext, Pre, Textarea, Xmp]),
        (BOX, &[Button, Embed, Img, Input, Marquee, Object]),
        (RAISED, &[Sub, Sup]),
        (look(Gap::Space, Content::Fallback), &[Audio, Canvas, Meter, Progress, Video]),
        (look(Gap::Space, Content::Unread), &[Iframe]),
        (look(Gap::None, Content::Hidden), &[Datalist]),
        (UNREAD, &[Head, Noembed, Noframes, Rp, Rt, Rtc, Script, Selectedcontent, Style, Title]),
        (look(Gap::Line, Content::LineBreak), &[Br]),
        (look(Gap::None, Content::Template), &[Template]),
        (look(Gap::None, Content::Slot), &[Slot]),
    ];
    let (mut table, mut groups) = ([INLINE; 256], groups);
    while let [(look, elements), later @ ..] = groups {
        let mut elements = *elements;
        while let [element, rest @ ..] = elements {
            table[*element as usize] = *look;
            elements = rest;
        }
        groups = later;
    }
    table
};

fn svg(node: Node) -> Look {
    let has = |attribute| node.attribute(attribute).is_some();
    match node.name().unwrap_or_default() {
        _ if is_unread_in_svg(node) => UNREAD,
        _ if node.attribute("display").is_some_and(|value| value == "none") => {
            look(Gap::None, Content::Hidden)
        }
        "foreignObject" | "svg" | "text" | "textPath" => BOX,
        // A new line. Programs that place each letter give an `x` alone.
        "tspan" if has("y") || has("dy") && has("x") => BOX,
        "tspan" if has("dy") || has("baseline-shift") => RAISED,
        _ => INLINE,
    }
}

fn is_unread_in_svg(node: Node) -> bool {
    matches!(node.name(), Some("desc" | "metadata" | "script" | "style" | "title"))
}

fn math_ml(node: Node) -> Look {
    match node.name().unwrap_or_default() {
        "annotation" | "annotation-xml" | "mphantom" | "script" | "style" | "title" => UNREAD,
        "math" | "mspace" | "mtd" => BOX,
        "mfrac" => Look { child_gap: Gap::Space, ..RAISED },
        "mmultiscripts" | "mover" | "mroot" | "msub" | "msubsup" | "msup" | "munder"
        | "munderover" => Look { child_gap: Gap::Signs, ..RAISED },
        "mn" => RAISED,
        _ => INLINE,
    }
}

impl Look {
    /// The gap around an element of HTML, if there is no more to its look than [`Self::html_gap`].
    #[inline(always)]
    pub(crate) fn plain_gap(node: Node) -> Option<Gap> {
        let look = &HTML[node.element() as usize];
        let is_plain = look.content == Content::Shown
            && look.white_space.is_none()
            && node.element() != Element::Noscript;
        (is_plain && !has_style(node)).then_some(look.gap)
    }

    #[inline(always)]
    pub(crate) fn html_gap(element: Element) -> Gap {
        HTML[element as usize].gap
    }

    /// The look of an element, or an inline one for any other node.
    pub(crate) fn of(node: Node) -> Self {
        let look = Self::without_style(node);
        let may_change = node.has_attributes() || node.element() == Element::Dialog;
        if may_change && look != UNREAD { look.with_attributes(node) } else { look }
    }

    /// Whether an element's content is [`Content::Unread`]. No attribute is read, so this may be asked
    /// once for each child of an element whose tag is long.
    pub(crate) fn is_unread(node: Node) -> bool {
        match node.namespace() {
            Some(Namespace::Svg) => is_unread_in_svg(node),
            _ => Self::without_style(node).content == Content::Unread,
        }
    }

    #[inline(always)]
    fn without_style(node: Node) -> Self {
        match node.namespace() {
            Some(Namespace::Svg) => svg(node),
            Some(Namespace::MathMl) => math_ml(node),
            _ if node.element() == Element::Noscript && node.document().is_scripting() => UNREAD,
            _ if matches!(node.element(), Element::Rt | Element::Rtc) && !is_in_ruby(node) => {
                INLINE
            }
            _ => HTML[node.element() as usize],
        }
    }

    fn with_attributes(mut self, node: Node) -> Self {
        let style = node.attribute("style").map(|style| Style::parse(&style)).unwrap_or_default();
        self.white_space = style.white_space.or(self.white_space);
        if style.display.is_some_and(|(_, lays_out_blocks)| lays_out_blocks) {
            self.child_gap = Gap::Line;
        }
        // A page that hides these shows them once its scripts have run.
        if node.is_html(Element::Html) || node.is_html(Element::Body) {
            return self;
        }
        self.is_visible = style.is_visible;
        let by_attribute = || is_hidden_by_attribute(node).then_some(Display::None);
        let Some(display) = style.display.map(|(display, _)| display).or_else(by_attribute) else {
            return self;
        };
        match display {
            Display::None if is_streamed(node) => {}
            Display::None if matches!(self.content, Content::Unread | Content::Template) => {
                self.gap = Gap::None;
            }
            Display::None => self.content = Content::Hidden,
            Display::Inline | Display::InlineBox if style.is_out_of_flow() => {}
            Display::Inline if self.gap == Gap::Line && !stays_block(node) => self.gap = Gap::None,
            Display::Inline => {}
            Display::InlineBox => self.gap = self.gap.min(Gap::Space),
            Display::Block => self.gap = Gap::Line,
        }
        self
    }
}

/// Whether an element's attributes may change its look.
#[inline(always)]
fn has_style(node: Node) -> bool {
    may_hide_itself(node) || node.has_any_attribute(["hidden", "popover", "style"])
}

/// Whether the standard's style sheet may hide an element that has neither `hidden` nor `popover`.
#[inline(always)]
fn may_hide_itself(node: Node) -> bool {
    matches!(node.element(), Element::Dialog | Element::Input)
}

fn is_hidden_by_attribute(node: Node) -> bool {
    let has = |name| node.attribute(name).is_some();
    let is = |name, value| node.attribute(name).is_some_and(|it| it.eq_ignore_ascii_case(value));
    node.namespace() == Some(Namespace::Html)
        && (may_hide_itself(node) || node.has_any_attribute(["hidden", "popover"]))
        && (has("hidden") && !is("hidden", "until-found")
            || match node.element() {
                Element::Dialog => !has("open"),
                Element::Input => is("type", "hidden"),
                _ => has("popover"),
            })
}

/// Outside `ruby`, a reading is drawn as ordinary text. The limit keeps the time linear.
fn is_in_ruby(node: Node) -> bool {
    node.ancestors().take(16).any(|ancestor| ancestor.is_html(Element::Ruby))
}

/// Controls and preformatted text keep their lines under `display: inline`.
fn stays_block(node: Node) -> bool {
    matches!(node.element(), Element::Option | Element::Select) || is_code_block(node.element())
}

/// Whether this element of HTML keeps its white space, as `pre` does.
#[inline]
pub(crate) fn is_code_block(element: Element) -> bool {
    HTML[element as usize].white_space.is_some()
}

/// React sends late content as `<div hidden id="S:0">` or `<table hidden><tbody id="S:0">`, and a
/// script moves it into place.
fn is_streamed(node: Node) -> bool {
    let is_number = |id: &str| !id.is_empty() && id.bytes().all(|byte| byte.is_ascii_hexdigit());
    let is_segment = |node: Node| {
        node.attribute("id")
            .is_some_and(|id| id.rsplit_once("S:").is_some_and(|it| is_number(it.1)))
    };
    let rows = || std::iter::successors(node.first_child(), |child| child.first_child()).take(2);
    is_segment(node) || node.is_html(Element::Table) && rows().any(is_segment)
}

/// Whether a word of the element's `class` passes `test`.
pub(crate) fn has_class(node: Node, test: impl FnMut(&str) -> bool) -> bool {
    node.attribute("class").is_some_and(|class| class.split_ascii_whitespace().any(test))
}

/// The text node of an element that holds nothing else.
#[inline]
pub(crate) fn only_text(node: Node<'_>) -> Option<Node<'_>> {
    node.first_child().filter(|it| it.kind() == NodeKind::Text && it.next_sibling().is_none())
}
