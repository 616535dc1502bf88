//! A fast lane through the tracker, for well-nested tags in the body.
//!
//! The tracker is calm when text has no effect on it and the rules of "in body" apply. Most tags
//! then only push or pop, and leave it calm.

use super::element::Element::{self, *};
use super::element::{BLOCK, FORMATTING, IMPLIED_END, Name, SCOPE, SPECIAL};
use super::stack::Node;
use super::tag_name;
use super::tracker::{MAX_DEPTH, Mode, Tracker};
use crate::Namespace;
use crate::lexer::{Found, Kind};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Start {
    Push,
    Nothing,
    /// Pushes, if there is no `p` to close.
    Block,
    /// As `Block`, if it is directly in a list.
    Item,
    Anchor,
    Other,
}

/// What each element's start tag does, and whether its end tag only pops the current node.
static EFFECTS: [(Start, bool); Element::COUNT] = {
    let (mut table, mut index) = ([(Start::Other, false); Element::COUNT], 0);
    while index < table.len() {
        let (element, sets) = Element::nth(index);
        let start = match element {
            A => Start::Anchor,
            P => Start::Block,
            Li => Start::Item,
            Area | Br | Img | Link | Meta | Source | Wbr => Start::Nothing,
            Svg | Math | Image => Start::Other,
            _ if sets & BLOCK != 0 => Start::Block,
            _ if sets & (SPECIAL | FORMATTING | IMPLIED_END) == 0 => Start::Push,
            _ => Start::Other,
        };
        table[index] = (start, sets & SCOPE == 0 && !matches!(element, Form));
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

    /// Takes a tag if it leaves a calm tracker calm. Otherwise changes nothing.
    #[inline(always)]
    pub(super) fn follow_calmly(&mut self, token: Found, kind: Kind) -> bool {
        let name = tag_name(token);
        let (start, pops) = EFFECTS[name.element as usize];
        let taken = if kind == Kind::StartTag {
            self.push_calmly(start, name, token.lexeme.span.end - token.lexeme.span.start)
        } else {
            pops && self.pop_calmly(name)
        };
        if taken {
            self.earn();
        }
        taken
    }

    #[inline(always)]
    fn push_calmly(&mut self, start: Start, name: Name, len: usize) -> bool {
        if self.stack.len() >= MAX_DEPTH {
            return false;
        }
        match start {
            Start::Push => {}
            Start::Nothing => return true,
            Start::Block if !self.stack.has(P) => {}
            Start::Item
                if !self.stack.has(P) && matches!(self.stack.current().element, Ul | Ol) => {}
            Start::Anchor => return self.open_lone_anchor(len),
            _ => return false,
        }
        self.stack.push(Node::html(name));
        true
    }

    #[inline(always)]
    fn pop_calmly(&mut self, name: Name) -> bool {
        let [.., parent, current] = self.stack.nodes() else { return false };
        // In a fragment, the root stands for a context that may be foreign.
        if current.key != name.key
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
