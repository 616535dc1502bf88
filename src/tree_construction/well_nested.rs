//! A shortcut past the tracker, for well-nested tags.
//!
//! In the body or a table, with nothing pending, most start tags only push an element that its end
//! tag pops again. Such elements go to the sink at once, but their push is [`Deferred`]: they reach
//! the stack only if a tag that depends on them comes while they are open. That makes a tree twice as
//! fast to build, and a stream a fifth faster.

use super::active_formatting::attributes_fingerprint;
use super::characters::is_written_space;
use super::{MAX_DEPTH, Mode, NodeId, Open, Place, Sink, Tracker};
use crate::attributes::Source;
use crate::attributes::slots::Slots;
use crate::element::Element::{self, *};
use crate::element::{BLOCK, FORMATTING, IMPLIED_END, Name, SPECIAL};
use crate::lexeme::TokenView;
use crate::{Attributes, Namespace, SimdLevel};

/// What can keep a start tag out of this shortcut, a bit each.
type Obstacles = u16;
const OPEN_P: Obstacles = 1;
/// A `button` or `select`, which may be a fragment's context.
const OPEN_CONTROL: Obstacles = 1 << 1;
const OPEN_ANCHOR: Obstacles = 1 << 2;
const OPEN_OTHER_FORMATTING: Obstacles = 1 << 3;
/// The obstacles above hold at any depth inside an element, short of a table. The others hold only
/// directly in it.
const INHERITED: Obstacles = (1 << 4) - 1;
const IN_HEADING: Obstacles = 1 << 4;
const NOT_IN_BODY: Obstacles = 1 << 5;
const NOT_IN_LIST: Obstacles = 1 << 6;
const NOT_IN_SELECT: Obstacles = 1 << 7;
const NOT_IN_TABLE: Obstacles = 1 << 8;
const NOT_IN_SECTION: Obstacles = 1 << 9;
const NOT_IN_ROW: Obstacles = 1 << 10;
const ALWAYS: Obstacles = 1 << 11;

#[derive(Clone, Copy)]
#[repr(align(8))]
struct Rule {
    stopped_by: Obstacles,
    /// The obstacles in the element are those of its parent that it `keeps`, and these `inside` it.
    keeps: Obstacles,
    inside: Obstacles,
    opens: bool,
}

impl Rule {
    const fn of(element: Element, sets: u8) -> Self {
        let is_common_void =
            matches!(element, Area | Br | Img | Input | Link | Meta | Source | Wbr);
        let (stopped_by, own) = match element {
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
            _ if is_common_void || sets & (SPECIAL | IMPLIED_END) == 0 => (0, 0),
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
        let is_table_part = stopped_by & (NOT_IN_TABLE | NOT_IN_SECTION | NOT_IN_ROW) != 0;
        Self {
            stopped_by: if is_table_part { stopped_by } else { stopped_by | NOT_IN_BODY },
            keeps: if is_table_part { 0 } else { INHERITED },
            inside: own | elsewhere & !lifted | ALWAYS,
            opens: !is_common_void,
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

/// The open elements that are not on the stack yet.
#[derive(Clone, Default)]
pub(super) struct Deferred {
    /// Level 0 stands for the HTML element that they are in. Its key is 0, which no name has.
    levels: [DeferredElement; DEPTH],
    depth: usize,
}

impl Deferred {
    pub(super) fn clear(&mut self) {
        self.depth = 0;
    }

    #[inline(always)]
    fn current(&self) -> &DeferredElement {
        &self.levels[self.depth % DEPTH]
    }

    #[inline(always)]
    pub(super) fn innermost(&self) -> std::option::Option<NodeId> {
        (self.depth > 0).then(|| self.current().node)
    }
}

#[derive(Clone, Copy, Default)]
struct DeferredElement {
    key: u64,
    element: Element,
    obstacles: Obstacles,
    node: NodeId,
    /// Where the tag starts in the input, or the fingerprint of its attributes if it `is_fingerprint`.
    tag: u64,
    is_fingerprint: bool,
}

impl DeferredElement {
    /// The tracker compares those of formatting elements, but never finds two `a`s to compare.
    fn fingerprint(&self, input: &str, simd: SimdLevel) -> u64 {
        if self.is_fingerprint {
            self.tag
        } else if self.element.is(FORMATTING) && self.element != A {
            let source = Source { input: &input[self.tag as usize..], slots: Slots::unknown(simd) };
            attributes_fingerprint(&Attributes::written(source))
        } else {
            0
        }
    }
}

impl<S: Sink> Tracker<S> {
    /// After a token that went through the tracker: whether the next may try this shortcut.
    #[inline(always)]
    pub(crate) fn may_defer(&mut self) -> bool {
        let Open { element, node, .. } = *self.stack.current();
        let in_place = match self.mode {
            Mode::InBody | Mode::InCell => true,
            Mode::InTable | Mode::InTableBody | Mode::InRow => {
                RULES[element as usize].inside & NOT_IN_BODY != 0
            }
            _ => false,
        };
        let may_defer = in_place
            && self.namespace() == Namespace::Html
            && !(self.frameset_ok || self.raw_text.is_some() || self.skip_newline)
            && !self.has_formatting_to_reopen()
            && (S::BUILDS || self.stack.len().max(self.formatting.len()) + DEPTH < MAX_DEPTH);
        if may_defer {
            let (stack, when) = (&self.stack, |holds, obstacles| if holds { obstacles } else { 0 });
            let obstacles = RULES[element as usize].inside
                | when(stack.has(P), OPEN_P)
                | when(
                    stack.has(Button) || stack.has(Select) || self.in_select_fragment(),
                    OPEN_CONTROL,
                )
                | when(self.has_formatting_in_effect(), OPEN_ANCHOR | OPEN_OTHER_FORMATTING);
            let outermost = &mut self.deferred.levels[0];
            (outermost.obstacles, outermost.node) = (obstacles, node);
        }
        may_defer
    }

    /// Takes a start tag if all that it does is open an element. Otherwise changes nothing.
    ///
    /// Names come in no order that a CPU could guess, so there is no branch on the name.
    #[inline(always)]
    pub(crate) fn open_well_nested(&mut self, name: Name, tag: TokenView) -> bool {
        let (Deferred { levels, depth }, rule) = (&mut self.deferred, RULES[name.element as usize]);
        let Some([parent, level, ..]) = levels.get_mut(*depth..) else { return false };
        if parent.obstacles & rule.stopped_by != 0 {
            return false;
        }
        let node =
            self.sink.element(Place::In(parent.node), Namespace::Html, name.element, Some(tag));
        *level = DeferredElement {
            key: name.key,
            element: name.element,
            obstacles: parent.obstacles & rule.keeps | rule.inside,
            node: if S::BUILDS { node } else { level.node },
            tag: tag.lexeme.span.start as u64,
            is_fingerprint: false,
        };
        *depth += usize::from(rule.opens);
        self.earn();
        true
    }

    /// Takes an end tag if it closes the innermost deferred element.
    #[inline(always)]
    pub(crate) fn close_well_nested(&mut self, name: Name) -> bool {
        let closes = self.deferred.current().key == name.key;
        if closes {
            self.deferred.depth -= 1;
            self.earn();
        }
        closes
    }

    /// Takes text if it stays where it stands, and is more than NUL.
    #[inline(always)]
    pub(crate) fn append_well_nested(&mut self, text: TokenView) -> bool {
        let DeferredElement { obstacles, node, .. } = *self.deferred.current();
        let stays = if obstacles & NOT_IN_BODY == 0 {
            text.input.as_bytes().get(text.lexeme.span.start) != Some(&0)
        } else {
            is_written_space(text)
        };
        if stays {
            self.sink.text(Place::In(node), text, None);
        }
        stays
    }

    /// Whether the place for a node may depend on a part of a table that is deferred.
    pub(super) fn may_be_in_table_frame(&self) -> bool {
        self.deferred.current().obstacles & NOT_IN_BODY != 0
            || !matches!(self.mode, Mode::InBody | Mode::InCell)
    }

    /// A stream is about to drop or move `input`.
    #[cfg(feature = "encoding")]
    pub(crate) fn let_go_of(&mut self, input: &str) {
        for level in &mut self.deferred.levels[1..=self.deferred.depth] {
            (level.tag, level.is_fingerprint) = (level.fingerprint(input, self.simd), true);
        }
    }

    /// Puts the deferred elements on the stack.
    #[inline(always)]
    pub(super) fn open_deferred(&mut self, input: &str) {
        if self.deferred.depth > 0 {
            self.push_deferred(input);
        }
    }

    #[inline(never)]
    fn push_deferred(&mut self, input: &str) {
        // These were opened inside the deferred ones.
        let foreign = self.stack.innermost_foreign().to_vec();
        self.stack.pop_from(self.stack.len() - foreign.len());
        for depth in 1..=std::mem::take(&mut self.deferred.depth) {
            let level @ DeferredElement { key, element, node, .. } = self.deferred.levels[depth];
            if element.is(FORMATTING) {
                self.push_formatting(element, level.fingerprint(input, self.simd), node);
            } else {
                self.stack.push(Open::html(Name { element, key }, node));
                self.enter_part(element);
            }
        }
        self.stack.extend(foreign);
    }

    /// The mode and the open and formatting elements, and how many of them were deferred.
    #[cfg(test)]
    pub(crate) fn describe(
        mut self,
        input: &str,
    ) -> (impl PartialEq + std::fmt::Debug + use<S>, usize) {
        let deferred = self.deferred.depth;
        self.open_deferred(input);
        let open: Vec<_> = self.stack.nodes().iter().map(|open| open.key).collect();
        let listed = self.formatting.iter();
        let listed =
            listed.map(|it| (it.element, it.attributes, self.is_open(it).then_some(it.index)));
        ((self.mode, open, Vec::from_iter(listed)), deferred)
    }
}
