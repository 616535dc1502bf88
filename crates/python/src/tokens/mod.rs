//! Tokens for Python. They are found in batches without the GIL, and only then become objects.

mod attributes;
mod batch;
mod classes;
mod document;
mod items;
mod stream;

pub(crate) use classes::{
    Attributes, Cdata, Character, Comment, Doctype, EndTag, ProcessingInstruction, StartTag, Token,
};
pub(crate) use document::tokenize;
pub(crate) use items::Items;
pub(crate) use stream::Stream;
