//! A page as the walk shows it: its text, cut into blocks, and the elements that hold them.
//!
//! A block is a line of `text`, or the lines of a `pre`. Blocks are numbered in the order of the text,
//! so those of an element are a range of numbers. A parent comes before its children.

use std::ops::Range;

use tagsift::dom::{Element, Node, NodeId};

use crate::Options;
use crate::element::Gap;
use crate::style::WhiteSpace;
use crate::walk::{Visitor, walk};
use crate::writer::Writer;

/// The most holders and leaves, together. Judging a block takes several hundred bytes, and a page
/// with more is a table or a list of data.
pub(super) const MAX_PARTS: usize = 1 << 20;

/// Where a link leads.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Target {
    #[default]
    None,
    Absolute,
    Relative,
    SamePage,
}

#[derive(Clone, Default)]
pub(super) struct Block {
    /// Its place in the text.
    pub bytes: Range<usize>,
    /// The innermost holder of all its text.
    pub holder: u32,
    pub link_bytes: u32,
    /// That of its last link.
    pub target: Target,
    pub starts_with_link: bool,
    pub text_nodes: u32,
    /// The elements and the images that start after the block before it, and before its own text.
    pub tags_before: u32,
    pub images_before: u32,
}

/// An element with text in it. The first stands for the whole, and is its own parent.
pub(super) struct Holder<'d> {
    pub node: Node<'d>,
    pub parent: u32,
    /// The blocks that lie wholly inside it.
    pub blocks: Range<u32>,
    pub is_block: bool,
}

/// A text node, an image, a rule or a formula.
pub(super) struct Leaf {
    pub id: NodeId,
    /// The block that it is part of, or else the next one.
    pub block: u32,
    pub is_in_block: bool,
}

pub(super) struct Outline<'d> {
    pub text: String,
    pub blocks: Vec<Block>,
    pub holders: Vec<Holder<'d>>,
    pub leaves: Vec<Leaf>,
    /// Whether it ends before the page does.
    pub is_cut: bool,
}

impl<'d> Outline<'d> {
    /// The options that come back show the same text again.
    pub(super) fn new<'o>(node: Node<'d>, options: Options<'o>) -> (Self, Options<'o>) {
        let (builder, options) = walk(node, options, || Builder::new(node));
        (builder.finish(), options)
    }

    #[inline]
    pub(super) fn text_of(&self, block: &Block) -> &str {
        &self.text[block.bytes.clone()]
    }
}

struct Builder<'d> {
    writer: Writer,
    blocks: Vec<Block>,
    holders: Vec<Holder<'d>>,
    leaves: Vec<Leaf>,
    /// The block that is being written, if it has a text node.
    block: Block,
    /// The innermost open holder, and the innermost that has been open since the block began.
    open: u32,
    open_throughout: u32,
    /// Holders from this one on have had no text yet.
    first_empty: u32,
    /// The outermost open link.
    link: (Target, u32),
    /// The outermost open `pre`. The names inside it are a highlighter's, as `comment` is.
    pre: Option<u32>,
    /// The block in which the open `math` began. It is a leaf if it ends there too.
    formula_block: usize,
    tags: u32,
    images: u32,
}

impl<'d> Builder<'d> {
    fn new(top: Node<'d>) -> Self {
        // Room for most pages, and no more than a small part of one deserves.
        let nodes = if top.parent().is_none() { top.document().node_count() } else { 0 };
        let nodes = nodes.min(MAX_PARTS);
        let mut holders = Vec::with_capacity(nodes / 3 + 1);
        holders.push(Holder {
            node: top.document().root(),
            parent: 0,
            blocks: 0..0,
            is_block: true,
        });
        Self {
            writer: Writer::with_capacity(nodes * 8),
            blocks: Vec::with_capacity(nodes / 6),
            holders,
            leaves: Vec::with_capacity(nodes / 4),
            block: Block::default(),
            open: 0,
            open_throughout: 0,
            first_empty: 1,
            link: (Target::None, 0),
            pre: None,
            formula_block: usize::MAX,
            tags: 0,
            images: 0,
        }
    }

    fn add_leaf(&mut self, node: Node<'d>) {
        let (block, is_in_block) = (self.blocks.len() as u32, self.block.text_nodes > 0);
        self.leaves.push(Leaf { id: node.id(), block, is_in_block });
    }

    fn end_block(&mut self) {
        let mut block = std::mem::take(&mut self.block);
        let written = self.writer.as_str().as_bytes();
        let start = self.blocks.last().map_or(0, |last| last.bytes.end);
        // The writer parts two blocks with a line feed, unless the first ends with one.
        let is_parted = !matches!(written[..start], [] | [.., b'\n']) && written.len() > start;
        block.bytes = start + usize::from(is_parted)..written.len();
        self.blocks.push(block);
    }

    fn finish(mut self) -> Outline<'d> {
        self.gap(Gap::Line);
        let is_cut = self.is_done();
        let Self { writer, mut blocks, mut holders, leaves, .. } = self;
        let text = writer.finish();
        for (number, block) in (0..).zip(&mut blocks) {
            block.bytes = block.bytes.start.min(text.len())..block.bytes.end.min(text.len());
            include(&mut holders[block.holder as usize].blocks, number..number + 1);
        }
        for index in (1..holders.len()).rev() {
            let (parent, blocks) = (holders[index].parent, holders[index].blocks.clone());
            if !blocks.is_empty() {
                include(&mut holders[parent as usize].blocks, blocks);
            }
        }
        Outline { text, blocks, holders, leaves, is_cut }
    }
}

#[inline]
fn include(range: &mut Range<u32>, more: Range<u32>) {
    let start = if range.end == 0 { more.start } else { range.start.min(more.start) };
    *range = start..range.end.max(more.end);
}

impl<'d> Visitor<'d> for Builder<'d> {
    #[inline]
    fn gap(&mut self, gap: Gap) {
        self.writer.part(gap);
        if gap == Gap::Line && self.block.text_nodes > 0 {
            self.end_block();
        }
    }

    #[inline]
    fn text(&mut self, node: Node<'d>, text: &str, white_space: WhiteSpace) {
        let before = self.writer.as_str().len();
        self.writer.push(text, white_space);
        let added = self.writer.as_str().len().saturating_sub(before) as u32;
        if added == 0 {
            return;
        }
        let (block, (target, _)) = (&mut self.block, self.link);
        if block.text_nodes == 0 {
            self.open_throughout = self.open;
            block.starts_with_link = target != Target::None;
            (block.tags_before, block.images_before) = (self.tags, self.images);
        }
        if target != Target::None {
            (block.link_bytes, block.target) = (block.link_bytes.saturating_add(added), target);
        }
        block.holder = self.open_throughout.min(self.pre.unwrap_or(u32::MAX));
        block.text_nodes += 1;
        (self.tags, self.images, self.first_empty) = (0, 0, self.holders.len() as u32);
        self.add_leaf(node);
    }

    #[inline]
    fn open(&mut self, node: Node<'d>, gap: Gap) -> bool {
        let parent = std::mem::replace(&mut self.open, self.holders.len() as u32);
        self.holders.push(Holder { node, parent, blocks: 0..0, is_block: gap == Gap::Line });
        self.tags += 1;
        match node.element() {
            Element::A if self.link.0 == Target::None => self.link = (target(node), self.open),
            Element::Pre => self.pre = self.pre.or(Some(self.open)),
            Element::Math => self.formula_block = self.blocks.len(),
            element @ (Element::Img | Element::Hr) => {
                self.images += u32::from(element == Element::Img);
                self.add_leaf(node);
            }
            _ => {}
        }
        true
    }

    #[inline]
    fn close(&mut self, node: Node<'d>, _: Gap) {
        if node.element() == Element::Math
            && std::mem::replace(&mut self.formula_block, usize::MAX) == self.blocks.len()
        {
            self.add_leaf(node);
        }
        let closed = self.open;
        self.open = self.holders[closed as usize].parent;
        self.open_throughout = self.open_throughout.min(self.open);
        if closed == self.link.1 {
            self.link = (Target::None, 0);
        }
        self.pre.take_if(|pre| *pre == closed);
        if closed >= self.first_empty {
            self.holders.pop();
        }
    }

    #[inline]
    fn is_done(&self) -> bool {
        self.holders.len() + self.leaves.len() >= MAX_PARTS
    }
}

fn target(anchor: Node<'_>) -> Target {
    match anchor.attribute("href").as_deref().map(str::as_bytes) {
        None => Target::None,
        Some([] | [b'#', ..] | [b'j', b'a', b'v', b'a', ..]) => Target::SamePage,
        Some([b'h', b't', b't', b'p', ..] | [b'/', b'/', ..]) => Target::Absolute,
        Some(_) => Target::Relative,
    }
}
