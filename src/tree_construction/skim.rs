//! A shortcut past the tracker, for input that can be read again: the answers that need no stack.
//!
//! Outside SVG and MathML a tag's name decides the mode, unless the tag is ignored, and only a
//! `frameset`, or a `col` in a `template`, gets such tags ignored. An `svg` or `math` that holds
//! no HTML and closes itself needs only its own stack. Anything else is [`Unsure`].

use super::open_elements::Open;
use crate::element::{BREAKOUT, Element};
use crate::lexeme::{Kind, TokenView};
use crate::{Namespace, word};

/// The tokens so far do not decide the answer without the tracker.
pub(crate) struct Unsure;

/// The deepest SVG or MathML that a skim follows.
pub(super) const DEPTH: usize = 16;

#[derive(Clone, Default)]
pub(crate) struct Skim {
    /// The names of the open foreign elements, which are all in `foreign`.
    keys: [u64; DEPTH],
    depth: usize,
    foreign: Namespace,
    /// Whether the innermost of them can hold HTML.
    holds_html: bool,
    seen_template: bool,
}

impl Skim {
    /// Whether a fragment with this context starts as a document does, as far as a skim can tell.
    pub(crate) fn serves((namespace, element): (Namespace, Element)) -> bool {
        namespace == Namespace::Html
            && !matches!(element, Element::Frameset | Element::Colgroup | Element::Template)
    }

    #[inline]
    pub(crate) fn namespace(&self) -> Namespace {
        if self.depth == 0 { Namespace::Html } else { self.foreign }
    }

    /// Takes a token and sets its `namespace`. Returns the HTML element that it opens, if any.
    #[inline]
    pub(crate) fn follow(
        &mut self,
        token: TokenView,
        namespace: &mut Namespace,
    ) -> Result<Option<Element>, Unsure> {
        *namespace = self.namespace();
        match token.lexeme.kind {
            Kind::StartTag => {
                let name = token.tag_name();
                if self.depth == 0 {
                    self.foreign = match name.element {
                        Element::Svg => Namespace::Svg,
                        Element::Math => Namespace::MathMl,
                        Element::Frameset => return Err(Unsure),
                        Element::Col if self.seen_template => return Err(Unsure),
                        element => {
                            self.seen_template |= element == Element::Template;
                            return Ok(Some(element));
                        }
                    };
                    *namespace = self.foreign;
                } else if self.holds_html
                    || name.element.is(BREAKOUT)
                    || name.element == Element::Font
                {
                    return Err(Unsure);
                }
                if !token.lexeme.self_closing {
                    *self.keys.get_mut(self.depth).ok_or(Unsure)? = name.key;
                    self.depth += 1;
                    self.holds_html = Open::can_hold_html(self.foreign, name.element);
                }
            }
            Kind::EndTag if self.depth > 0 => {
                let key = token.tag_name().key;
                self.depth =
                    self.keys[..self.depth].iter().rposition(|&open| open == key).ok_or(Unsure)?;
                self.holds_html = false;
            }
            _ => {}
        }
        Ok(None)
    }
}

/// The first three letters of each name that matters, under their [`place`].
static PREFIXES: [u32; 64] = {
    use Element::*;
    let watched = [
        Script, Style, Title, Textarea, Xmp, Iframe, Noembed, Noframes, Noscript, Plaintext, Svg,
        Math, Frameset, Template, Col,
    ];
    let (mut table, mut index) = ([0; 64], 0);
    while index < watched.len() {
        let prefix = prefix(word::pack(watched[index].name().as_bytes()));
        assert!(table[place(prefix)] == 0, "two names share a place: try another multiplier");
        table[place(prefix)] = prefix;
        index += 1;
    }
    table
};

/// The first three bytes, the same in either case.
const fn prefix(name: u64) -> u32 {
    name as u32 & 0x001F_1F1F
}

const fn place(prefix: u32) -> usize {
    (prefix.wrapping_mul(0x66B0_9F19) >> 26) as usize
}

/// A quick test on the packed bytes after `<`. It passes every start tag that a skim acts on in HTML,
/// and few others. Looking up the element instead costs a loop over tokens 3%.
#[inline]
pub(crate) fn may_matter(name: u64) -> bool {
    PREFIXES[place(prefix(name))] == prefix(name)
}
