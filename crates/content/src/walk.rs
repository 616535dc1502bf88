//! The one walk over what is shown. Text, Markdown and main content are its visitors.

use tagsift::Namespace;
use tagsift::dom::{Edge, Element, Node, NodeId, NodeKind, Traverse};

use crate::element::{Content, Gap, Look};
use crate::options::{Hidden, Options};
use crate::shadow::{Slots, shadow_root};
use crate::style::WhiteSpace;

pub(crate) trait Visitor<'d> {
    /// Comes before `open`, after `close`, and in place of a `br` or of text that is blank.
    fn gap(&mut self, gap: Gap);

    /// Text that is decoded and not yet collapsed. A `br` among kept lines comes as a line feed.
    fn text(&mut self, node: Node<'d>, text: &str, white_space: WhiteSpace);

    /// An element that is shown. Returns whether to visit its children.
    fn open(&mut self, _node: Node<'d>, _gap: Gap) -> bool {
        true
    }

    /// Comes once for each `open`, whatever that returned.
    fn close(&mut self, _node: Node<'d>, _gap: Gap) {}

    /// A `br`, where line feeds are not kept.
    fn line_break(&mut self) {
        self.gap(Gap::Line);
    }

    /// An element that is hidden, or whose content is not for readers.
    fn pass(&mut self, _node: Node<'d>) {}

    /// Whether the next text is to come with all its white space, whatever its style says.
    fn keeps_white_space(&self) -> bool {
        false
    }

    /// Whether the walk may end here.
    fn is_done(&self) -> bool {
        false
    }
}

/// Shows `top` to a visitor from `start`, or to a second one if hiding would take over three
/// quarters of the words. The options that it returns hide just what that visitor did not see.
pub(crate) fn walk<'d, 'o, V: Visitor<'d>>(
    top: Node<'d>,
    options: Options<'o>,
    mut start: impl FnMut() -> V,
) -> (V, Options<'o>) {
    let mut visitor = start();
    if walk_once(top, options, &mut visitor) {
        let hidden = if options.hidden == Hidden::Keep { Hidden::Keep } else { Hidden::Omit };
        return (visitor, Options { hidden, ..options });
    }
    let options = options.keep_hidden(true);
    visitor = start();
    walk_once(top, options, &mut visitor);
    (visitor, options)
}

/// Returns `false` if too much was hidden, and the walk must be done again with hidden text kept.
#[inline]
pub(crate) fn walk_once<'d>(
    top: Node<'d>,
    options: Options,
    visitor: &mut impl Visitor<'d>,
) -> bool {
    let (omitted, slots) = Walk::run(top, options, visitor);
    // A hidden part of a shadow root hides what fills its slots.
    let options = Options { slots: slots.as_ref().or(options.slots), ..options };
    options.hidden != Hidden::OmitUnlessMost
        || omitted.is_empty()
        || !hides_most(top, &omitted, options)
}

fn hides_most(top: Node, omitted: &[NodeId], options: Options) -> bool {
    let count = |node, hidden, enough| {
        let mut words = Words { count: 0, enough, in_word: false };
        Walk::run(node, Options { hidden, ..options }, &mut words);
        words.count
    };
    let omitted = omitted.iter().filter_map(|&id| top.document().get(id));
    let hidden: usize = omitted.map(|node| count(node, Hidden::Keep, usize::MAX)).sum();
    let enough = hidden.div_ceil(3);
    count(top, Hidden::Omit, enough) < enough
}

/// What a node takes from its ancestors.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Inherited {
    white_space: WhiteSpace,
    is_invisible: bool,
}

/// An open element whose end takes more than the gap that its name has in HTML.
struct Frame<'d> {
    node: Node<'d>,
    gap: Gap,
    child_gap: Gap,
    /// Whether the visitor has opened it.
    is_open: bool,
    outside: Inherited,
}

/// Work that waits while a shadow root or a slot is read.
enum Task<'d> {
    Read(Traverse<'d>),
    /// The children of a host that no slot took, which are hidden.
    Unslotted(Vec<Node<'d>>),
}

struct Walk<'d, 'o, V> {
    top: Node<'d>,
    options: Options<'o>,
    visitor: &'o mut V,
    inherited: Inherited,
    frames: Vec<Frame<'d>>,
    /// The node of the last frame, and the gap around its children.
    framed: Option<NodeId>,
    child_gap: Gap,
    omitted: Vec<NodeId>,
    /// The last is done first.
    tasks: Vec<Task<'d>>,
    /// Of the shadow roots that have been entered.
    slots: Option<Slots>,
}

impl<'d, 'o, V: Visitor<'d>> Walk<'d, 'o, V> {
    /// Returns the hidden nodes that were left out, and the slots of the shadow roots that were read.
    fn run(
        top: Node<'d>,
        options: Options<'o>,
        visitor: &'o mut V,
    ) -> (Vec<NodeId>, Option<Slots>) {
        let mut walk = Self {
            top,
            options,
            visitor,
            inherited: Inherited { white_space: options.white_space, is_invisible: false },
            frames: Vec::new(),
            framed: None,
            child_gap: Gap::None,
            omitted: Vec::new(),
            tasks: Vec::new(),
            slots: None,
        };
        let mut edges = top.traverse();
        while !walk.visitor.is_done() {
            match edges.next() {
                Some(Edge::Open(node)) => match node.kind() {
                    NodeKind::Text => {
                        walk.text(node);
                        edges.skip_node();
                    }
                    NodeKind::Element => match walk.open(node) {
                        Next::Children => {}
                        Next::End => edges.skip_children(),
                        Next::Sibling => edges.skip_node(),
                        Next::Projection => edges = walk.project(node.id(), edges.clone()),
                    },
                    _ => {}
                },
                Some(Edge::Close(node)) => walk.close(node),
                None => match walk.next_task() {
                    Some(next) => edges = next,
                    None => break,
                },
            }
        }
        (walk.omitted, walk.slots)
    }

    /// What is not inlined takes an id, since a `Node` would have to leave its registers for every
    /// element. That cost a third of the walk's time.
    #[inline(always)]
    fn node(&self, id: NodeId) -> Node<'d> {
        self.top.document().get(id).unwrap_or(self.top)
    }

    #[inline(always)]
    fn is_dropped(&self, node: Node<'d>) -> bool {
        self.options.drops(node) && node.id() != self.top.id()
    }

    #[inline(always)]
    fn text(&mut self, node: Node<'d>) {
        let is_kept = self.visitor.keeps_white_space();
        let white_space = if is_kept { WhiteSpace::Keep } else { self.inherited.white_space };
        if white_space == WhiteSpace::Collapse && node.is_blank() || self.is_dropped(node) {
            self.visitor.gap(Gap::Space);
        } else if self.inherited.is_invisible {
            self.omitted.push(node.id());
            self.visitor.gap(Gap::Space);
        } else {
            self.visitor.text(node, &node.text(), white_space);
        }
    }

    #[inline(always)]
    fn open(&mut self, node: Node<'d>) -> Next {
        let is_html = node.namespace() == Some(Namespace::Html);
        if is_html
            && let Some(gap) = Look::plain_gap(node)
            && !(self.inherited.is_invisible || self.is_dropped(node))
            && self.child_gap == Gap::None
        {
            self.visitor.gap(gap);
            return if self.visitor.open(node, gap) { Next::Children } else { Next::End };
        }
        // The shapes of a drawing, which on some pages are most of the elements.
        if node.namespace() == Some(Namespace::Svg)
            && node.first_child().is_none()
            && node.element() != Element::Svg
        {
            return Next::Sibling;
        }
        self.open_unusual(node.id())
    }

    #[inline(never)]
    fn open_unusual(&mut self, id: NodeId) -> Next {
        let node = self.node(id);
        let mut look = Look::of(node);
        let keeps_hidden = self.options.hidden == Hidden::Keep;
        if self.child_gap != Gap::None && node.parent().map(Node::id) == self.framed {
            look.gap = look.gap.max(self.child_gap);
        }
        if self.is_dropped(node) {
            if keeps_hidden || !matches!(look.content, Content::Hidden | Content::Unread) {
                self.visitor.gap(look.gap.max(Gap::Letters));
            }
            return Next::Sibling;
        }
        let mut next = Next::Children;
        match look.content {
            Content::Template => return Next::Projection,
            _ if node == self.top => look.is_visible = None,
            Content::Shown => {}
            Content::Slot => next = Next::Projection,
            Content::Hidden | Content::Fallback if keeps_hidden => {
                if node.first_child().is_some() {
                    look.gap = look.gap.max(Gap::Space);
                }
            }
            Content::Hidden | Content::Fallback | Content::Unread => {
                if look.content != Content::Hidden {
                    self.visitor.gap(look.gap);
                }
                if look.content != Content::Unread && node.first_child().is_some() {
                    self.omitted.push(id);
                }
                self.visitor.pass(node);
                return Next::Sibling;
            }
            Content::LineBreak => {
                match self.inherited {
                    Inherited { white_space: WhiteSpace::Collapse, .. } => {
                        self.visitor.line_break()
                    }
                    Inherited { is_invisible: true, .. } => self.visitor.gap(Gap::Line),
                    Inherited { white_space, .. } => self.visitor.text(node, "\n", white_space),
                }
                return Next::Sibling;
            }
        }

        let outside = self.inherited;
        self.inherited.white_space = look.white_space.unwrap_or(outside.white_space);
        match look.is_visible {
            Some(false) if keeps_hidden => look.gap = look.gap.max(Gap::Space),
            Some(is_visible) => self.inherited.is_invisible = !is_visible,
            None => {}
        }
        let (gap, child_gap, is_open) = (look.gap, look.child_gap, !self.inherited.is_invisible);
        self.frames.push(Frame { node, gap, child_gap, is_open, outside });
        (self.framed, self.child_gap) = (Some(node.id()), child_gap);
        self.visitor.gap(gap);
        if is_open && !self.visitor.open(node, gap) { Next::End } else { next }
    }

    #[inline(always)]
    fn close(&mut self, node: Node<'d>) {
        if self.framed == Some(node.id()) {
            self.close_frame();
        } else if node.kind() == NodeKind::Element {
            let gap = Look::html_gap(node.element());
            self.visitor.close(node, gap);
            self.visitor.gap(gap.at_end());
        }
    }

    #[inline(never)]
    fn close_frame(&mut self) {
        let Some(Frame { node, gap, is_open, outside, .. }) = self.frames.pop() else { return };
        self.inherited = outside;
        self.framed = self.frames.last().map(|frame| frame.node.id());
        self.child_gap = self.frames.last().map_or(Gap::None, |frame| frame.child_gap);
        if is_open {
            self.visitor.close(node, gap);
        }
        self.visitor.gap(gap.at_end());
    }

    /// What to read after the start of a `template` or a `slot`, at which `edges` stand.
    #[inline(never)]
    fn project(&mut self, id: NodeId, mut edges: Traverse<'d>) -> Traverse<'d> {
        let node = self.node(id);
        if node.element() == Element::Slot {
            let mut known = self.slots.iter().chain(self.options.slots);
            let Some(nodes) = known.find_map(|slots| slots.get(id)) else { return edges };
            edges.skip_children();
            self.tasks.push(Task::Read(edges.clone()));
            let nodes = nodes.iter().rev().filter_map(|&id| node.document().get(id));
            self.tasks.extend(nodes.map(|node| Task::Read(node.traverse())));
            return self.next_task().unwrap_or(edges);
        }
        edges.skip_node();
        let root = if node == self.top { node.content() } else { shadow_root(node) };
        let Some(root) = root else { return edges };
        if node != self.top {
            edges.skip_children();
            let unslotted = self.slots.get_or_insert_default().assign(node, root);
            self.tasks.extend([Task::Read(edges), Task::Unslotted(unslotted)]);
        }
        root.traverse()
    }

    fn next_task(&mut self) -> Option<Traverse<'d>> {
        loop {
            match self.tasks.pop()? {
                Task::Read(edges) => return Some(edges),
                Task::Unslotted(mut nodes) if self.options.hidden != Hidden::Keep => {
                    nodes.retain(|&node| !self.options.drops(node) && !Look::is_unread(node));
                    self.omitted.extend(nodes.into_iter().map(Node::id));
                }
                Task::Unslotted(nodes) if nodes.is_empty() => {}
                Task::Unslotted(nodes) => {
                    self.visitor.gap(Gap::Space);
                    self.tasks.extend(nodes.iter().rev().map(|node| Task::Read(node.traverse())));
                }
            }
        }
    }
}

/// Where the walk goes from the start of an element.
enum Next {
    Children,
    End,
    /// Past its end, which is not visited.
    Sibling,
    /// To nodes that are drawn here and stand elsewhere.
    Projection,
}

/// Counts words, until it has enough.
struct Words {
    count: usize,
    enough: usize,
    in_word: bool,
}

impl Visitor<'_> for Words {
    fn gap(&mut self, gap: Gap) {
        self.in_word &= gap < Gap::Space;
    }

    fn text(&mut self, _: Node, text: &str, _: WhiteSpace) {
        let (bytes, is_letter) = (text.as_bytes(), |byte: &u8| *byte > b' ');
        self.count += usize::from(!self.in_word && bytes.first().is_some_and(is_letter));
        // Sums that fit a byte let the compiler take many bytes at a time.
        let mut highest = 0;
        for (before, bytes) in bytes.chunks(128).zip(bytes.get(1..).unwrap_or_default().chunks(128))
        {
            let mut starts = 0_u8;
            for (before, byte) in before.iter().zip(bytes) {
                starts += u8::from(!is_letter(before) & is_letter(byte));
                highest = highest.max(*before);
            }
            self.count += usize::from(starts);
        }
        if highest >= "\u{E00}".as_bytes()[0] {
            self.count += unspaced_words(text);
        }
        self.in_word = bytes.last().map_or(self.in_word, is_letter);
    }

    fn is_done(&self) -> bool {
        self.count >= self.enough
    }
}

/// About how many words `text` has in scripts that put no spaces between them.
fn unspaced_words(text: &str) -> usize {
    let quarters = text.chars().map(|letter| match letter {
        // Kana and ideographs.
        '\u{3040}'..='\u{30FF}' | '\u{3400}'..='\u{9FFF}' => 2,
        // Thai, Lao, Tibetan, Burmese and Khmer.
        '\u{E00}'..='\u{109F}' | '\u{1780}'..='\u{17FF}' => 1,
        _ => 0,
    });
    quarters.sum::<usize>() / 4
}
