//! A fast lane through the tracker, for well-nested tags in the body.
//!
//! The tracker is calm when text has no effect on it and the rules of "in body" apply. Most tags
//! then only push or pop, and leave it calm.

use super::element::Element::{self, *};
use super::element::{BLOCK, FORMATTING, IMPLIED_END, Name, SCOPE, SPECIAL};
use super::stack::Node;
use super::tracker::{MAX_DEPTH, Mode, Tracker};
use crate::Namespace;
use crate::lexer::Kind;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Start {
    Push,
    Nothing,
    /// Pushes, if there is no `p` to close.
    Block,
    /// As `Block`, if it is directly in a list.
    Item,
    Anchor,
    /// As `Block`, if it is not directly in another.
    Heading,
    /// Pushes, or for `input` does nothing, if there is no `button` or `select` to close.
    Control,
    Other,
}

/// What each element's start tag does.
static STARTS: [Start; Element::COUNT] = {
    let (mut table, mut index) = ([Start::Other; Element::COUNT], 0);
    while index < table.len() {
        let (element, sets) = Element::nth(index);
        table[index] = match element {
            A => Start::Anchor,
            P => Start::Block,
            Li => Start::Item,
            H1 | H2 | H3 | H4 | H5 | H6 => Start::Heading,
            Button | Input => Start::Control,
            Area | Br | Img | Link | Meta | Source | Wbr => Start::Nothing,
            Svg | Math | Image => Start::Other,
            _ if sets & BLOCK != 0 => Start::Block,
            _ if sets & (SPECIAL | FORMATTING | IMPLIED_END) == 0 => Start::Push,
            _ => Start::Other,
        };
        index += 1;
    }
    table
};

impl Tracker {
    pub(super) fn is_calm(&self) -> bool {
        matches!(self.mode, Mode::InBody | Mode::InCell)
            && self.namespace() == Namespace::Html
            && !(self.frameset_ok || self.in_raw_text || self.skip_newline)
            && !self.has_formatting_to_reopen()
    }

    /// Takes a tag of `len` bytes if it leaves a calm tracker calm. Otherwise changes nothing.
    #[inline(always)]
    pub(super) fn follow_calmly(&mut self, kind: Kind, name: Name, len: usize) -> bool {
        let taken = if kind == Kind::StartTag {
            self.push_calmly(name, len)
        } else {
            self.pop_calmly(name.key)
        };
        if taken {
            self.earn();
        }
        taken
    }

    #[inline(always)]
    fn push_calmly(&mut self, name: Name, len: usize) -> bool {
        if self.stack.len() >= MAX_DEPTH {
            return false;
        }
        let start = STARTS[name.element as usize];
        // One test for the two commonest, which alternate at random.
        let plain = (start == Start::Push) | (start == Start::Block) & !self.stack.has(P);
        if !plain {
            let (stack, current) = (&self.stack, self.stack.current().element);
            match start {
                Start::Anchor => return self.open_lone_anchor(len),
                Start::Item if !stack.has(P) && matches!(current, Ul | Ol) => {}
                Start::Heading if !stack.has(P) && !current.is_heading() => {}
                Start::Control if !stack.has(Button) && !stack.has(Select) => {
                    if name.element == Input {
                        return true;
                    }
                }
                _ => return start == Start::Nothing,
            }
        }
        self.stack.push(Node::html(name));
        true
    }

    #[inline(always)]
    fn pop_calmly(&mut self, key: u64) -> bool {
        let [.., parent, current] = self.stack.nodes() else { return false };
        // In a fragment, the root stands for a context that may be foreign.
        if current.key != key
            || current.is(SCOPE)
            || current.element == Form
            || parent.namespace != Namespace::Html
            || parent.element == Html && self.context.is_some()
        {
            return false;
        }
        if current.is(FORMATTING) && !self.pop_last_entry(current.id) {
            return false;
        }
        self.stack.pop();
        true
    }
}
