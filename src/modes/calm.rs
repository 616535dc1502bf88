//! A fast lane past the tracker, for well-nested tags.
//!
//! The tracker is calm when text has no effect on it and it is in the body or a table. Most start
//! tags then only push an element that its end tag pops again. Such elements wait in a [`Nest`],
//! and reach the tracker only if a tag that depends on them comes while they are open.

use super::element::Element::{self, *};
use super::element::{BLOCK, FORMATTING, IMPLIED_END, Name, SPECIAL};
use super::formatting::attributes_fingerprint;
use super::stack::Node;
use super::tracker::{MAX_DEPTH, Mode, Tracker};
use crate::attributes::Source;
use crate::attributes::slots::Slots;
use crate::{Attributes, Namespace};

/// What can keep a start tag out of the nest, a bit each.
type Bars = u16;
const OPEN_P: Bars = 1;
/// A `button` or `select`.
const OPEN_CONTROL: Bars = 1 << 1;
const OPEN_ANCHOR: Bars = 1 << 2;
const OPEN_OTHER_FORMATTING: Bars = 1 << 3;
/// The bars above hold at any depth inside an element, short of a table. The others hold only
/// directly in it.
const INHERITED: Bars = (1 << 4) - 1;
const IN_HEADING: Bars = 1 << 4;
const NOT_IN_BODY: Bars = 1 << 5;
const NOT_IN_LIST: Bars = 1 << 6;
const NOT_IN_SELECT: Bars = 1 << 7;
const NOT_IN_TABLE: Bars = 1 << 8;
const NOT_IN_SECTION: Bars = 1 << 9;
const NOT_IN_ROW: Bars = 1 << 10;
const ALWAYS: Bars = 1 << 11;

#[derive(Clone, Copy)]
#[repr(align(8))]
struct Rule {
    barred_by: Bars,
    /// The bars inside the element are those of its parent that it `keeps`, and its own.
    keeps: Bars,
    bars: Bars,
    opens: bool,
}

impl Rule {
    const fn of(element: Element, sets: u8) -> Self {
        let is_void = matches!(element, Area | Br | Img | Input | Link | Meta | Source | Wbr);
        let (barred_by, own) = match element {
            A => (OPEN_ANCHOR, OPEN_ANCHOR),
            P => (OPEN_P, OPEN_P),
            Li => (OPEN_P | NOT_IN_LIST, 0),
            H1 | H2 | H3 | H4 | H5 | H6 => (OPEN_P | IN_HEADING, IN_HEADING),
            Button | Input => (OPEN_CONTROL, OPEN_CONTROL),
            Option => (NOT_IN_SELECT, 0),
            Table => (OPEN_P, NOT_IN_BODY),
            Tbody | Tfoot | Thead => (NOT_IN_TABLE, NOT_IN_BODY),
            Tr => (NOT_IN_SECTION, NOT_IN_BODY),
            Td | Th => (NOT_IN_ROW, 0),
            Svg | Math | Image | Nobr => (ALWAYS, 0),
            _ if sets & FORMATTING != 0 => (OPEN_OTHER_FORMATTING, OPEN_OTHER_FORMATTING),
            _ if sets & BLOCK != 0 => (OPEN_P, 0),
            _ if is_void || sets & (SPECIAL | IMPLIED_END) == 0 => (0, 0),
            _ => (ALWAYS, 0),
        };
        let lifted = match element {
            Ul | Ol => NOT_IN_LIST,
            Select => NOT_IN_SELECT,
            Table => NOT_IN_TABLE,
            Tbody | Tfoot | Thead => NOT_IN_SECTION,
            Tr => NOT_IN_ROW,
            _ => 0,
        };
        let elsewhere = NOT_IN_LIST | NOT_IN_SELECT | NOT_IN_TABLE | NOT_IN_SECTION | NOT_IN_ROW;
        let is_table_part = barred_by & (NOT_IN_TABLE | NOT_IN_SECTION | NOT_IN_ROW) != 0;
        Self {
            barred_by: if is_table_part { barred_by } else { barred_by | NOT_IN_BODY },
            keeps: if is_table_part { 0 } else { INHERITED },
            bars: own | elsewhere & !lifted | ALWAYS,
            opens: !is_void,
        }
    }
}

const RULES: [Rule; Element::COUNT] = {
    let (mut rules, mut index) = ([Rule::of(Other, 0); Element::COUNT], 0);
    while index < rules.len() {
        let (element, sets) = Element::nth(index);
        rules[index] = Rule::of(element, sets);
        index += 1;
    }
    rules
};

const DEPTH: usize = 32;

/// The open elements that the tracker has not been told of.
#[derive(Clone, Default)]
pub(super) struct Nest {
    /// Level 0 stands for the HTML element that they are in. Its key is 0, which no name has.
    levels: [Level; DEPTH],
    depth: usize,
}

impl Nest {
    pub(super) fn clear(&mut self) {
        self.depth = 0;
    }
}

#[derive(Clone, Copy, Default)]
struct Level {
    key: u64,
    element: Element,
    bars: Bars,
    /// Where the tag starts in the input, or the fingerprint of its attributes once it `has_left`.
    tag: u64,
    has_left: bool,
}

impl Level {
    /// The tracker compares those of formatting elements, but never finds two `a`s to compare.
    fn attributes(&self, input: &str) -> u64 {
        if self.has_left {
            self.tag
        } else if self.element.is(FORMATTING) && self.element != A {
            let source = Source { input: &input[self.tag as usize..], slots: Slots::UNKNOWN };
            attributes_fingerprint(&Attributes::written(source))
        } else {
            0
        }
    }
}

impl Tracker {
    /// After a token that went the other way: whether the lane is open. If so, readies the nest.
    #[inline(always)]
    pub(super) fn calm_down(&mut self) -> bool {
        let current = self.stack.current().element;
        let in_place = match self.mode {
            Mode::InBody | Mode::InCell => true,
            Mode::InTable | Mode::InTableBody | Mode::InRow => {
                RULES[current as usize].bars & NOT_IN_BODY != 0
            }
            _ => false,
        };
        let calm = in_place
            && self.namespace() == Namespace::Html
            && !(self.frameset_ok || self.in_raw_text || self.skip_newline)
            && !self.has_formatting_to_reopen()
            && self.stack.len().max(self.formatting.len()) + DEPTH < MAX_DEPTH;
        if calm {
            let (stack, when) = (&self.stack, |holds, bars| if holds { bars } else { 0 });
            self.nest.levels[0].bars = RULES[current as usize].bars
                | when(stack.has(P), OPEN_P)
                | when(stack.has(Button) || stack.has(Select), OPEN_CONTROL)
                | when(self.has_formatting_in_effect(), OPEN_ANCHOR | OPEN_OTHER_FORMATTING);
        }
        calm
    }

    /// Takes a start tag if it leaves a calm tracker calm. Otherwise changes nothing.
    ///
    /// Names come in no order that a CPU could guess, so there is no branch on the name.
    #[inline(always)]
    pub(super) fn open_calmly(&mut self, name: Name, start: usize) -> bool {
        let (Nest { levels, depth }, rule) = (&mut self.nest, RULES[name.element as usize]);
        let Some([parent, level, ..]) = levels.get_mut(*depth..) else { return false };
        if parent.bars & rule.barred_by != 0 {
            return false;
        }
        *level = Level {
            key: name.key,
            element: name.element,
            bars: parent.bars & rule.keeps | rule.bars,
            tag: start as u64,
            has_left: false,
        };
        *depth += usize::from(rule.opens);
        self.earn();
        true
    }

    /// Takes an end tag if it closes the innermost element of the nest.
    #[inline(always)]
    pub(super) fn close_calmly(&mut self, key: u64) -> bool {
        let closes = self.nest.levels[self.nest.depth % DEPTH].key == key;
        if closes {
            self.nest.depth -= 1;
            self.earn();
        }
        closes
    }

    /// A stream is about to drop or move `input`.
    #[cfg(feature = "encoding")]
    pub(super) fn let_go_of(&mut self, input: &str) {
        for level in &mut self.nest.levels[1..=self.nest.depth] {
            (level.tag, level.has_left) = (level.attributes(input), true);
        }
    }

    /// Opens the elements of the nest in earnest.
    #[inline(always)]
    pub(super) fn empty_nest(&mut self, input: &str) {
        if self.nest.depth > 0 {
            self.open_nest(input);
        }
    }

    #[inline(never)]
    fn open_nest(&mut self, input: &str) {
        // These were opened inside the nest.
        let foreign = self.stack.innermost_foreign().to_vec();
        self.stack.pop_from(self.stack.len() - foreign.len());
        for depth in 1..=std::mem::take(&mut self.nest.depth) {
            let level @ Level { key, element, .. } = self.nest.levels[depth];
            if element.is(FORMATTING) {
                // The weight matters only to a gauge, which does not use this lane.
                self.push_formatting(element, level.attributes(input), 0);
            } else if let Some(mode) = Mode::inside(element) {
                self.push_part(element, mode);
            } else {
                self.stack.push(Node::html(Name { element, key }));
            }
        }
        self.stack.extend(foreign);
    }
}

#[cfg(test)]
mod tests;
