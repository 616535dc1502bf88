//! The sink that fills an [`Arena`].
//!
//! Nearly every node comes in document order, and costs one push. The rest is noted as [`Move`]s,
//! which are carried out at the end.
//!
//! The usual nodes lend their record to no call. It would then be written to the stack in small
//! pieces and copied from there in large ones, which stalled the CPU for a tenth of the time.

use std::collections::BTreeMap;

use super::arena::{Arena, Class, Data, Marks, Record};
use super::foreign_names;
use super::reorder::{self, Move, UNPLACED, reorder};
use crate::attributes::Source;
use crate::attributes::slots::Slots;
use crate::element::Element;
use crate::lexeme::{Kind, TokenView};
use crate::tree_construction::{DOCUMENT, NodeId, Place, Sink};
use crate::unescape::Context;
use crate::{Attributes, Namespace, SimdLevel};

/// The end of a name that is not the standard's is looked for each time that it is read, so a
/// longer one is stored.
const LONGEST_WRITTEN_NAME: usize = 64;

pub(super) struct Builder<'a> {
    input: &'a str,
    arena: Arena,
    /// Where the token in hand starts, which is the offset of the elements that it implies.
    pub offset: usize,
    /// The bytes that copies stand for: their tags, and their records.
    pub copied: usize,
    pub has_selected_content: bool,
    moves: Vec<Move>,
    /// Comments after `</body>`, which many pages have. They wait here so that nothing must move.
    trailing: Vec<Record>,
    /// The offsets of the later start tags of `html` and `body`.
    later_tags: BTreeMap<NodeId, Vec<u32>>,
}

impl<'a> Builder<'a> {
    #[inline]
    pub(super) fn new(input: &'a str, root: Class, level: SimdLevel) -> Self {
        // Four real pages in five need less, and a larger one can afford to grow. Small pages are
        // denser, but for a fragment a block over 1 KiB would take the allocator longer than it saves.
        let small_page = input.len().min(16 << 10).saturating_sub(1 << 10);
        let nodes = 24 + input.len().min(4 << 20) / 40 + small_page / 20;
        let mut arena = Arena {
            records: Vec::with_capacity(nodes),
            slots: Vec::with_capacity(nodes / 3),
            level,
            ..Arena::default()
        };
        arena.records.push(Record::new(root, DOCUMENT, 0));
        arena.slots.push(Slots::default());
        Self {
            input,
            arena,
            offset: 0,
            copied: 0,
            has_selected_content: false,
            moves: Vec::new(),
            trailing: Vec::new(),
            later_tags: BTreeMap::new(),
        }
    }

    /// The number of nodes so far.
    #[inline(always)]
    pub(super) fn len(&self) -> usize {
        self.arena.records.len() + self.trailing.len()
    }

    /// The bytes that the nodes so far take, with what [`finish`](Self::finish) will need for them.
    pub(super) fn memory(&self) -> usize {
        let edges = if self.moves.is_empty() { 0 } else { self.len() * reorder::NODE_COST };
        self.arena.memory() + 2 * size_of_val(&*self.trailing) + size_of_val(&*self.moves) + edges
    }

    #[inline]
    pub(super) fn finish(mut self) -> Arena {
        for (element, tags) in std::mem::take(&mut self.later_tags) {
            self.merge_attributes(element, &tags);
        }
        // Those in `html` come before those in the document.
        self.trailing.sort_by_key(|comment| comment.parent == DOCUMENT);
        self.arena.records.append(&mut self.trailing);
        if !self.moves.is_empty() {
            reorder(&mut self.arena, &self.moves, self.input);
        }
        self.arena.link();
        self.arena
    }

    fn merge_attributes(&mut self, element: NodeId, later_tags: &[u32]) {
        let Self { input, arena, .. } = self;
        let first = arena.attributes(&arena.records[element as usize], input);
        let later = later_tags.iter().flat_map(|&start| {
            Attributes::written(Source {
                input: &input[start as usize..],
                slots: Slots::unknown(arena.level),
            })
        });
        let merged: Attributes = first.into_iter().chain(later).collect();
        let record = &mut arena.records[element as usize];
        (record.form, record.data) = (Data::Merged, arena.merged.len() as u32);
        arena.merged.push(merged.into_owned());
    }

    /// Pushes a record that is not to be joined to text.
    #[inline(always)]
    fn insert(&mut self, place: Place, record: Record) -> NodeId {
        let parent = if let Place::In(parent) = place { parent } else { UNPLACED };
        let node = self.arena.push(Record { parent, ..record });
        if !matches!(place, Place::In(_)) {
            self.move_to(node, place);
        }
        node
    }

    /// Stores the name of an element that is not the standard's, unless its source will do.
    #[inline(never)]
    fn note_unusual(&mut self, node: NodeId, tag: Option<TokenView>) {
        let mut record = self.arena.records[node as usize];
        if record.element == Element::Selectedcontent {
            self.has_selected_content = true;
        } else if let Some(tag) = tag {
            let (written, lower) = (&tag.source()[tag.lexeme.name.clone()], tag.name());
            let is_svg = record.class == Class::Element(Namespace::Svg);
            let name = if is_svg { foreign_names::svg_element(&lower) } else { &lower };
            record.element = Element::Other;
            if name != written || name.len() > LONGEST_WRITTEN_NAME {
                self.arena.store(&mut record, name.to_owned());
            }
            self.arena.records[node as usize] = record;
        }
    }

    #[inline(never)]
    fn other_text(&mut self, place: Place, token: TokenView, instead: Option<&str>) {
        let span = token.lexeme.span.clone();
        let mut record =
            Record { data: span.len() as u32, ..Record::new(Class::Text, 0, span.start) };
        match (instead, token.lexeme.kind) {
            (None, Kind::Text | Kind::RawText) if !token.lexeme.dirty => {}
            (None, Kind::Text) => record.form = Data::Encoded(Context::Body),
            (None, Kind::RawText) => record.form = Data::Encoded(token.lexeme.raw_text_context()),
            (None, _) => self.arena.store(&mut record, token.characters().into_owned()),
            (Some(text), _) if token.source().starts_with(text) => record.data = text.len() as u32,
            (Some(text), _) if token.source().ends_with(text) => {
                (record.start, record.data) = ((span.end - text.len()) as u32, text.len() as u32);
            }
            (Some(text), _) => self.arena.store(&mut record, text.to_owned()),
        }
        match place {
            Place::In(parent) => self.arena.push_text(Record { parent, ..record }, self.input),
            _ => _ = self.insert(place, record),
        }
    }
}

impl Sink for Builder<'_> {
    const BUILDS: bool = true;

    #[inline(always)]
    fn element(
        &mut self,
        place: Place,
        namespace: Namespace,
        element: Element,
        tag: Option<TokenView>,
    ) -> NodeId {
        let start = tag.map_or(self.offset, |tag| tag.lexeme.span.start);
        let mut data = 0;
        if let Some(tag) = tag.filter(|tag| !tag.lexeme.slots.is_empty()) {
            data = self.arena.slots.len() as u32;
            self.arena.slots.push(tag.lexeme.slots);
        }
        let record = Record { element, data, ..Record::new(Class::Element(namespace), 0, start) };
        let node = self.insert(place, record);
        if matches!(element, Element::Other | Element::ForeignObject | Element::Selectedcontent) {
            self.note_unusual(node, tag);
        }
        node
    }

    fn content(&mut self, template: NodeId) -> NodeId {
        let content = Record::new(Class::Fragment, template, self.offset);
        self.arena.push(Record { marks: Marks::DETACHED, ..content })
    }

    fn copy(&mut self, place: Place, original: NodeId) -> NodeId {
        let original = self.arena.records[original as usize];
        self.copied += self.arena.weight(&original, self.input);
        self.insert(place, Record { marks: Marks::COPY, ..original })
    }

    #[inline(always)]
    fn text(&mut self, place: Place, token: TokenView, instead: Option<&str>) {
        match (place, instead, token.lexeme.kind) {
            (Place::In(parent), None, Kind::Text) if !self.arena.ends_in_text_of(parent) => {
                let span = &token.lexeme.span;
                let form =
                    if token.lexeme.dirty { Data::Encoded(Context::Body) } else { Data::Plain };
                let record = Record::new(Class::Text, parent, span.start);
                self.arena.push(Record { data: span.len() as u32, form, ..record });
            }
            _ => self.other_text(place, token, instead),
        }
    }

    fn markup(&mut self, place: Place, token: TokenView) {
        let class = match token.lexeme.kind {
            Kind::Doctype => Class::Doctype,
            Kind::Instruction => Class::Instruction,
            _ => Class::Comment,
        };
        let record = Record::new(class, 0, token.lexeme.span.start);
        match place {
            Place::BackIn(parent) => self.trailing.push(Record { parent, ..record }),
            _ => _ = self.insert(place, record),
        }
    }

    fn add_attributes(&mut self, element: NodeId, tag: TokenView) {
        if !tag.attributes().is_empty() {
            self.later_tags.entry(element).or_default().push(tag.lexeme.span.start as u32);
        }
    }

    fn move_to(&mut self, node: NodeId, place: Place) {
        self.moves.push(Move { after: self.arena.records.len() as NodeId - 1, node, place });
    }

    fn remove(&mut self, node: NodeId) {
        let record = &mut self.arena.records[node as usize];
        record.marks.add(Marks::DETACHED);
        // This is the body, and the frameset that replaces it follows the comments after it.
        let parent = record.parent;
        self.arena.records.extend(self.trailing.extract_if(.., |comment| comment.parent == parent));
    }
}
