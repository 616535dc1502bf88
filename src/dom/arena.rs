//! How nodes are stored: one vector in document order, and a few side tables.
//!
//! A node's descendants are the records after it, up to its `end`. A template's content and a
//! removed node stay where they are, marked as detached, and every walk steps over them.

use std::borrow::Cow;

use crate::attributes::Source;
use crate::attributes::slots::Slots;
use crate::element::Element;
use crate::tree_construction::NodeId;
use crate::unescape::{self, Context};
use crate::{Attributes, Namespace, Options, SimdLevel, Tokenizer};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Class {
    Element(Namespace),
    Text,
    Document,
    Fragment,
    /// These three are rare and seldom read, so reading one tokenizes it again.
    Doctype,
    Comment,
    Instruction,
}

/// What a record's `data` is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Data {
    /// For text, the length of a source that needs no decoding. For an element, an index of `slots`.
    Plain,
    /// The length of a source of text that is decoded in this way.
    Encoded(Context),
    /// An index of `strings`: text, or an element's name, that the source does not hold as it is.
    Stored,
    /// An index of `merged`.
    Merged,
}

/// Where a node came from, and whether it is still in its parent.
#[derive(Clone, Copy, Default)]
pub(super) struct Marks(u8);

impl Marks {
    pub(super) const DETACHED: Self = Self(1);
    pub(super) const COPY: Self = Self(2);

    #[inline(always)]
    pub(super) fn has(self, mark: Self) -> bool {
        self.0 & mark.0 != 0
    }

    pub(super) fn add(&mut self, mark: Self) {
        self.0 |= mark.0;
    }
}

#[derive(Clone, Copy)]
pub(super) struct Record {
    pub parent: NodeId,
    /// Just past its last descendant. This and `previous` are set by [`Arena::link`].
    pub end: NodeId,
    /// The sibling before it, or 0.
    pub previous: NodeId,
    /// Its offset in the input.
    pub start: u32,
    pub data: u32,
    pub class: Class,
    /// `Other` for all but elements whose name is the standard's, in lower case.
    pub element: Element,
    pub form: Data,
    pub marks: Marks,
}

const _: () = assert!(size_of::<Record>() == 24);

impl Record {
    #[inline(always)]
    pub(super) fn new(class: Class, parent: NodeId, start: usize) -> Self {
        let (element, form, marks) = (Element::Other, Data::Plain, Marks::default());
        Self {
            parent,
            end: 0,
            previous: 0,
            start: start as u32,
            data: 0,
            class,
            element,
            form,
            marks,
        }
    }

    #[inline(always)]
    pub(super) fn is_detached(&self) -> bool {
        self.marks.has(Marks::DETACHED)
    }

    /// Whether text that comes right after this record, in `parent`, is joined to it.
    #[inline(always)]
    pub(super) fn takes_text_of(&self, parent: NodeId) -> bool {
        // One branch, which is seldom taken, where each half alone would be hard to predict.
        (self.class == Class::Text) & (self.parent == parent) && !self.is_detached()
    }
}

/// What a string takes besides its text: its place in the table, and the allocator's smallest block.
const STRING_COST: usize = size_of::<String>() + 32;

#[derive(Clone, Default)]
pub(super) struct Arena {
    /// The vector instructions that decode text and attributes.
    pub level: SimdLevel,
    pub records: Vec<Record>,
    /// Where the attributes of a tag lie, as the lexer found them. The first has no attributes.
    pub slots: Vec<Slots>,
    pub strings: Vec<String>,
    /// About what those take.
    pub string_bytes: usize,
    /// The attributes of an `html` or `body` that had several start tags.
    pub merged: Vec<Attributes<'static>>,
}

impl Arena {
    #[inline(always)]
    pub(super) fn push(&mut self, record: Record) -> NodeId {
        self.records.push(record);
        self.records.len() as NodeId - 1
    }

    /// Whether new text in `parent` must be joined to the last record.
    #[inline(always)]
    pub(super) fn ends_in_text_of(&self, parent: NodeId) -> bool {
        self.records.last().is_some_and(|last| last.takes_text_of(parent))
    }

    /// Pushes text, or joins it to the text before it.
    #[inline(always)]
    pub(super) fn push_text(&mut self, text: Record, input: &str) {
        if self.ends_in_text_of(text.parent) {
            self.join_text(self.records.len() - 1, text, input);
        } else {
            self.records.push(text);
        }
    }

    /// Appends `more` to the text at `index`.
    #[cold]
    pub(super) fn join_text(&mut self, index: usize, more: Record, input: &str) {
        let more = match more.form {
            Data::Stored => std::mem::take(&mut self.strings[more.data as usize]).into(),
            _ => written_text(&more, input, self.level),
        };
        let mut text = self.records[index];
        if text.form != Data::Stored {
            let first = written_text(&text, input, self.level).into_owned();
            self.store(&mut text, first);
        }
        self.strings[text.data as usize].push_str(&more);
        self.string_bytes += more.len();
        self.records[index] = text;
    }

    pub(super) fn store(&mut self, record: &mut Record, string: String) {
        (record.form, record.data) = (Data::Stored, self.strings.len() as u32);
        self.string_bytes += STRING_COST + string.len();
        self.strings.push(string);
    }

    #[inline]
    pub(super) fn text<'d>(&'d self, text: &Record, input: &'d str) -> Cow<'d, str> {
        match text.form {
            Data::Stored => Cow::Borrowed(&self.strings[text.data as usize]),
            _ => written_text(text, input, self.level),
        }
    }

    /// No attributes for what is no element.
    #[inline(always)]
    pub(super) fn attributes<'d>(&self, element: &Record, input: &'d str) -> Attributes<'d> {
        let slots = match (element.class, element.form) {
            (Class::Element(_), Data::Plain) => self.slots[element.data as usize],
            (Class::Element(_), Data::Merged) => return self.merged[element.data as usize].clone(),
            (Class::Element(_), _) => Slots::unknown(self.level),
            _ => Slots::default(),
        };
        Attributes::written(Source { input: &input[element.start as usize..], slots })
    }

    /// A tokenizer whose next token is the one that `record` was made from.
    pub(super) fn tokenizer_at<'d>(&self, record: &Record, input: &'d str) -> Tokenizer<'d> {
        let options = Options::new().manual(true).simd(self.level);
        let mut tokenizer = Tokenizer::with_options(&input[record.start as usize..], options);
        tokenizer.set_cdata_allowed(false);
        tokenizer
    }

    /// The bytes that a copy of `record` stands for: the record, and what reading it goes through.
    pub(super) fn weight(&self, record: &Record, input: &str) -> usize {
        let read = match (record.class, record.form) {
            (Class::Text, Data::Stored) => self.strings[record.data as usize].len(),
            (Class::Text, _) => record.data as usize,
            _ => {
                let mut tokenizer = self.tokenizer_at(record, input);
                tokenizer.next_token();
                tokenizer.span().end
            }
        };
        size_of::<Record>() + read
    }

    /// Sets each record's `end` and `previous`, in one pass from the last to the first.
    pub(super) fn link(&mut self) {
        let records = &mut self.records[..];
        for index in (1..records.len()).rev() {
            let end = records[index].end.max(index as NodeId + 1);
            records[index].end = end;
            let parent = &mut records[records[index].parent as usize];
            parent.end = parent.end.max(end);
            // Of the nodes that end there, the outermost comes last in this loop.
            if let Some(next) = records.get_mut(end as usize) {
                next.previous = index as NodeId;
            }
        }
        records[0].end = records.len() as NodeId;
    }

    /// About how many bytes are in use.
    pub(super) fn memory(&self) -> usize {
        size_of_val(&*self.records) + size_of_val(&*self.slots) + self.string_bytes
    }

    /// The bytes that the two tables which grow with every page have reserved.
    #[inline]
    pub(super) fn tables_size(&self) -> usize {
        self.records.capacity() * size_of::<Record>() + self.slots.capacity() * size_of::<Slots>()
    }
}

#[inline]
fn written_text<'d>(text: &Record, input: &'d str, level: SimdLevel) -> Cow<'d, str> {
    let range = text.start as usize..text.start as usize + text.data as usize;
    match text.form {
        Data::Encoded(context) => unescape::text(input, range, true, context, || level),
        _ => Cow::Borrowed(&input[range]),
    }
}
